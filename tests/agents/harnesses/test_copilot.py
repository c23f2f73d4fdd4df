import json
import os
import uuid

import pytest

from tests.agent import Agent, two_repos
from workspace_todo.agents.harnesses.copilot import HARNESS
from workspace_todo.agents.harnesses.event import HookEvent
from workspace_todo.agents.harnesses.failures import recent_failures
from workspace_todo.agents.hooks import hook_call
from workspace_todo.sessions.state import Session
from workspace_todo.workspace.actor import Actor


@pytest.fixture
def copilot(space):
    agent = Agent(two_repos(space), "copilot")
    agent.runs("start", "api#1")
    return agent


def test_through_claudes_hooks_it_is_answered_in_its_own_form_and_once(copilot, space, monkeypatch):
    claude = Agent(space, "claude")
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert "api#1" in claude.hears("start")  # Claude Code itself, started from Copilot's shell
    assert "api#1" in claude.send("start", timestamp="now")["additionalContext"]
    space.ok("install", "copilot")
    assert claude.send("start", timestamp="now") is None


def test_doctor_speaks_of_that_only_where_copilot_is(space, home, monkeypatch):
    def is_mentioned():
        return "wtodo install copilot" in space.run("doctor").out

    monkeypatch.setenv("PATH", "")
    space.ok("install", "claude")
    assert not is_mentioned()
    (home / ".copilot").mkdir()
    assert is_mentioned()
    space.ok("install", "copilot")
    assert not is_mentioned()


@pytest.mark.parametrize(("code", "failed"), [(0, False), (1, True), (10, True)])
def test_a_failed_command_is_known_by_its_last_line(copilot, code, failed):
    text = f"a job ended with exit code 2>\n<shellId: 0 completed with exit code {code}>"
    result = {"result_type": "success", "text_result_for_llm": text}
    copilot.send("after_tool", tool_name="Bash", tool_input={"command": "make"}, tool_result=result)
    assert ("Last command failed" in copilot.brief) == failed


def test_a_patch_is_an_edit(copilot):
    patch = "*** Begin Patch\n*** Add File: web/new.html\n+x\n*** End Patch"
    assert "that is in web" in copilot.hears("after_tool", tool_name="Edit", tool_input=patch)


def test_a_prompt_that_overtakes_its_start_is_no_crash(copilot):
    copilot.asks()
    brief = copilot.hears("start", source="resume")
    assert "api#1" in brief
    assert "recovery" not in brief


def test_a_subagents_subagent_works_for_the_session_too(copilot, space):
    copilot.send("start")
    for parent, child in [("s1", "child"), ("child", "grandchild")]:
        start = {
            "sessionId": "other",
            "cwd": copilot.cwd,
            "agentName": "a",
            "agent_id": child,
            "parent_agent_id": parent,
        }
        assert "api#1" in space.run("hook", "copilot", stdin=json.dumps(start)).json["additionalContext"]
    ids = {"session_id": "grandchild", "agent_id": "grandchild", "parent_agent_id": "child"}
    copilot.edits("api/deep.txt", **ids)
    assert "deep.txt" in copilot.brief
    answer = copilot.send("before_tool", tool_name="Bash", tool_input={"command": "wtodo done 1"}, **ids)
    assert answer == {"modifiedArgs": {"command": "wtodo done 1 --session s1"}}


@pytest.mark.parametrize("order", [["start", "prompt"], ["prompt", "start"]], ids=" then ".join)
def test_a_resume_after_a_compaction_brings_one_brief_whichever_hook_is_first(copilot, space, order):
    copilot.send("start")
    copilot.send("compacting")
    Session.named(space.context().workspace, "s1").update(running=False, host=os.getpid())  # another process had it
    heard = "".join(copilot.hears(kind, prompt="Go on.", source="resume") for kind in order)
    assert heard.count("# wtodo brief") == 1
    assert copilot.edits("api/x") == ""


def test_a_start_that_comes_second_does_not_take_old_words_for_an_answer_to_the_new_prompt(copilot, tmp_path):
    said = [("user", "Find the leak."), ("assistant", "It is the pool.")]
    transcript = tmp_path / "events.jsonl"
    entries = [{"type": f"{role}.message", "data": {"content": text}} for role, text in said]
    transcript.write_text("\n".join(map(json.dumps, entries)))
    copilot.asks("Find the leak.")
    copilot.send("reply", transcript_path=str(transcript))
    copilot.asks("Now mend the pipe.")
    brief = copilot.hears("start", source="resume", transcript_path=str(transcript))
    assert 'Just before it, you said: "It is the pool."' in brief
    assert "Since then" not in brief


@pytest.mark.parametrize("order", [("start", "prompt"), ("prompt", "start")])
def test_a_fork_has_its_parents_prompts_once_whichever_hook_is_first(space, tmp_path, order):
    parent, fork = (Agent(space, "copilot", session=str(uuid.UUID(int=number))) for number in (1, 2))
    two_repos(space)
    parent.asks("Never touch the archive.")
    notice = {"infoType": "fork", "message": f'Forked from "A" ({parent.session}) as "B" ({fork.session}).'}
    transcript = tmp_path / "events.jsonl"
    transcript.write_text(json.dumps({"type": "session.info", "data": notice}))
    details = {"start": {"source": "resume"}, "prompt": {"prompt": "Use the grid on the landing page."}}
    for event in order:
        fork.send(event, transcript_path=str(transcript), **details[event])
    assert fork.brief.count("Never touch the archive.") == 1
    assert "Use the grid" in fork.brief


def test_a_prompt_waits_for_the_start_that_runs_beside_it(copilot, space, monkeypatch):
    monkeypatch.setattr(hook_call, "_LONGEST_WAIT_SECONDS", 0.01)
    start = hook_call.HookCall(space.context().acting_as(Actor("robin", "s1")), HARNESS, HookEvent("start", "s1", ""))
    with start.one_at_a_time():
        assert "3 steps" in copilot.asks("Fix the bug, add tests, and update the docs"), "but not for ever"
    assert [failure.content["code"] for failure in recent_failures()] == ["locked"]
