import json

import pytest

from tests.agent import Agent, two_repos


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
    assert ("api#1" in brief, "recovery" in brief) == (True, False)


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
