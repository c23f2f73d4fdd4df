import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.agent import HARNESSES, Agent, two_repos
from tests.systems import posix_only

ORDERS = "Fix the bug, add tests, and update the docs"
every_harness = pytest.mark.parametrize("harness", HARNESSES)


def at_work(space, harness="claude"):
    agent = Agent(two_repos(space), harness)
    agent.runs("start", "api#1")
    agent.runs("checkpoint", "--next", "revoke the staging key")
    return agent


@every_harness
def test_a_session_starts_with_the_brief(space, harness):
    brief = at_work(space, harness).hears("start", source="startup")
    assert "api#1" in brief
    assert "revoke the staging key" in brief
    assert "recovery" not in brief


@pytest.mark.parametrize("harness", ["claude", "codex", "gemini", "cursor", "copilot"])
def test_silent_with_nothing_to_say(space, harness):
    agent = Agent(space, harness)
    answers = [agent.send("start"), agent.send("prompt", prompt="hello"), agent.replies("hi")]
    answers += [agent.send(kind, **agent.edit_of("x")) for kind in ("before_tool", "after_tool")]
    assert [*answers, agent.send("compacting"), agent.send("end"), agent.send("Notification")] == [None] * 8
    assert not (space.root / "memory").exists()


@pytest.mark.parametrize("harness", ["claude", "codex"])
def test_the_brief_follows_compaction_once(space, harness):
    agent = at_work(space, harness)
    agent.send("start", source="startup")
    assert agent.send("compacting", trigger="auto") is None
    brief = agent.hears("start", source="compact")
    assert "revoke the staging key" in brief
    assert "recovery" not in brief
    assert agent.edits("api/x") == ""
    assert agent.asks() == ""


@every_harness
@pytest.mark.parametrize("next_event", [Agent.asks, lambda agent: agent.edits("api/x")], ids=["prompt", "tool"])
def test_a_brief_that_is_owed_rides_on_the_next_event(space, harness, next_event):
    agent = at_work(space, harness)
    agent.send("start")
    agent.send("compacting", trigger="manual")
    assert "revoke the staging key" in next_event(agent)
    assert next_event(agent) == ""


@every_harness
def test_an_event_with_no_session_is_answered_and_not_captured(space, harness, monkeypatch, tmp_path):
    two_repos(space).ok("start", "api#1")
    monkeypatch.setenv("WTODO_SESSION", "outer")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(tmp_path / "env"))
    agent = Agent(space, harness, session=None)
    for _ in range(2):
        brief = agent.hears("start")
        assert "api#1" in brief
        assert "recovery" not in brief
        assert "your active task api#1" in agent.edits("web/x")
        assert "3 steps" in agent.asks(f"{ORDERS} tangerine")
        agent.replies("tangerine")
        agent.send("compacting", prompt="tangerine")
        assert "api#1" in agent.asks("tangerine")
    kept = b"".join(path.read_bytes() for path in space.root.rglob("*") if path.is_file())
    assert b"tangerine" not in kept
    assert b"outer" not in kept
    assert not (tmp_path / "env").exists()


def test_a_subagent_leaves_the_brief_for_its_parent(space):
    agent = at_work(space)
    agent.send("compacting")
    assert agent.edits("api/x", agent_id="helper") == ""
    assert "api#1" in agent.edits("api/x")


@posix_only
@pytest.mark.parametrize("harness", [name for name in HARNESSES if name != "copilot"])  # it tells of no reply
@pytest.mark.parametrize("kind", ["compacting", "end"])
def test_the_last_exchange_is_kept_privately(space, harness, kind):
    agent = at_work(space, harness)
    agent.asks("The code word is tangerine")
    agent.replies("I will use tangerine")
    assert agent.send(kind) is None
    assert 'The user asks (prompt 1): "The code word is tangerine"' in agent.brief
    assert 'Since then, you said: "I will use tangerine"' in agent.brief
    assert "revoke the staging key" in agent.brief
    assert "tangerine" not in Agent(space, harness, "s2").hears("start")
    holders = [path for path in space.root.rglob("*") if path.is_file() and b"tangerine" in path.read_bytes()]
    assert {(path.relative_to(space.root).parts[:2], path.stat().st_mode & 0o777) for path in holders} == {
        ((".wtodo", "local"), 0o600)
    }


def test_a_reply_to_an_earlier_prompt_stands_before_the_request(space):
    agent = at_work(space)
    agent.replies("Shall I use tangerine?")
    agent.asks("Rotate the production key first")
    agent.send("compacting")
    assert 'Just before it, you said: "Shall I use tangerine?"' in agent.brief
    assert "Since then" not in agent.brief


def test_claudes_transcript_gives_the_exchange_in_mid_run(space, tmp_path):
    def said(role, content, **flags):
        return json.dumps({"type": role, "message": {"role": role, "content": content}, **flags})

    lines = [
        said("user", "An older question"),
        said("user", "Which key goes first?"),
        said("assistant", [{"type": "text", "text": "The staging one."}, {"type": "tool_use", "name": "Read"}]),
        said("user", [{"type": "tool_result", "content": "a file"}]),
        said("assistant", [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "It is older."}]),
        said("user", "A subagent's order", isSidechain=True),
        said("user", "<command-name>/compact</command-name>"),
        '{"type": "system"}\n[]\n{"torn',
    ]
    (tmp_path / "transcript.jsonl").write_text("\n".join(lines))
    agent = at_work(space)
    agent.send("compacting", transcript_path=str(tmp_path / "transcript.jsonl"))
    assert 'The user asks (prompt 1): "Which key goes first?"' in agent.brief
    assert 'Since then, you said: "The staging one.\\nIt is older."' in agent.brief


@pytest.fixture
def dead_process():
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        return process.pid


def test_a_crash_is_reported_once(space, dead_process):
    at_work(space, "pi").send("start", pid=dead_process)
    assert "recovery" in Agent(space, "codex", "s2").hears("start")
    assert "recovery" not in Agent(space, "codex", "s3").hears("start")


def test_resuming_a_session_that_never_ended_is_a_recovery(space):
    agent = at_work(space)
    agent.send("start", source="startup")
    assert "recovery" in agent.hears("start", source="resume")
    agent.send("end")
    assert "recovery" not in agent.hears("start", source="resume")


def test_a_session_that_is_still_running_is_no_crash(space):
    at_work(space, "pi").send("start", pid=os.getpid())
    assert "recovery" not in Agent(space, "pi", "s2").hears("start", pid=psutil.Process().ppid())


@pytest.mark.parametrize(("hours", "recovery", "kept"), [(23, True, 2), (25, False, 2), (31 * 24, False, 1)])
def test_an_old_crash_is_no_news(space, dead_process, hours, recovery, kept):
    at_work(space, "pi").send("start", pid=dead_process)
    (state,) = space.root.glob(".wtodo/local/hooks/*/state.json")
    os.utime(state, (time.time() - hours * 3600,) * 2)
    assert ("recovery" in Agent(space, "pi", "s2").hears("start")) == recovery
    assert len(list(state.parent.parent.iterdir())) == kept


@posix_only
def test_the_host_is_the_process_above_the_shell(space):
    agent = at_work(space)
    line = f"'{sys.executable}' -m workspace_todo hook claude; true"
    subprocess.run(["sh", "-c", line], input=json.dumps(agent.payload("start")), text=True, capture_output=True)
    (state,) = space.root.glob(".wtodo/local/hooks/*/state.json")
    assert json.loads(state.read_text())["host"] == os.getpid()


@every_harness
def test_a_prompt_of_several_steps_gets_a_nudge(space, harness):
    agent = Agent(space, harness)
    assert "3 steps. Plan first" in agent.asks(ORDERS)
    assert agent.asks("Fix the bug and add tests") == ""


@pytest.mark.parametrize("setting", ["multi_step_threshold = 4", 'injection_mode = "silent"', "enabled = false"])
def test_settings_turn_the_nudge_off(space, setting):
    space.configure(f"[agent]\n{setting}")
    assert Agent(space).asks(ORDERS) == ""


def test_a_notification_is_no_prompt(space):
    assert Agent(space).send("prompt", prompt=ORDERS, source="system") is None


def test_the_reminder_counts_exchanges_since_the_agents_own_checkpoint(space):
    agent = at_work(space)
    space.configure("[agent]\ncheckpoint_reminder = 2")

    def reminded(prompts):
        return ["no checkpoint" in agent.asks() for _ in range(prompts)]

    assert reminded(6) == [False, False, True, False, True, False]
    agent.runs("checkpoint", "--progress", "half")
    assert reminded(2) == [False, False]
    agent.send("compacting")
    assert reminded(1) == [True]


@posix_only
def test_claudes_shell_joins_the_session(space, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(script := tmp_path / "env.sh"))
    script.write_text("export OTHER=kept")
    Agent(space, session=(session := "it's $(odd)")).send("start")
    shown = subprocess.check_output(["sh", "-c", f'. {script}; echo "$OTHER $WTODO_SESSION"'], text=True)
    assert shown == f"kept {session}\n"


@pytest.mark.parametrize(("harness", "variable"), [("codex", "CODEX_THREAD_ID"), ("cursor", "CURSOR_CONVERSATION_ID")])
def test_a_shell_that_names_its_session_joins_it(space, monkeypatch, harness, variable):
    with monkeypatch.context() as shell:
        shell.setenv(variable, "s1")
        two_repos(space).ok("start", "api#1")
    assert "api#1" in Agent(space, harness, "s1").edits("web/page.html")
    Agent(space, harness).send("start")
    assert Agent(space, harness, "s2").edits("web/other.html") == ""


def test_the_env_file_grows_only_when_the_session_changes(space, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(script := tmp_path / "env.sh"))
    for session in ("s1", "s1", "s2", "s2"):
        Agent(space, session=session).send("start")
    assert script.read_text().split() == ["export", "WTODO_SESSION=s1", "export", "WTODO_SESSION=s2"]


@pytest.mark.parametrize(
    ("harness", "tool"),
    [("claude", ""), ("gemini", ""), ("codex", ""), ("pi", "todo_write"), ("opencode", "todowrite")],
)
def test_the_nudge_names_a_checklist_tool_only_if_every_model_has_it(space, harness, tool):
    nudge = Agent(space, harness).asks(ORDERS)
    assert f"Plan first: {f'put them in {tool},' if tool else 'pipe them'}" in nudge


def test_codexs_plan_becomes_the_checklist(space):
    agent = Agent(space, "codex")
    agent.uses("update_plan", plan=[{"step": "Sand", "status": "completed"}, {"step": "Oil", "status": "pending"}, 3])
    assert [(todo["content"], todo["status"]) for todo in agent.runs("todos")["todos"]] == [
        ("Sand", "completed"),
        ("Oil", "pending"),
    ]


def test_codexs_late_end_offers_its_work_to_the_session_that_began_meanwhile(space):
    old, new, busy = (Agent(space, "codex", session) for session in ("s1", "s2", "s3"))
    two_repos(space)
    old.send("start")
    old.edits("web/page.html")
    assert "page.html" not in new.hears("start") + busy.hears("start")
    busy.edits("api/x")
    old.send("end")
    assert "page.html" in new.asks()
    assert new.asks() == ""
    assert busy.asks() == ""
    Agent(space, "codex", "did nothing").send("end")
    assert new.asks() == ""


@pytest.mark.parametrize("order", [["prompt"], ["start", "prompt"], ["prompt", "start"]], ids=" then ".join)
def test_cursor_gets_one_brief_however_its_start_comes(space, order):
    agent = at_work(space, "cursor")
    heard = [agent.hears(kind, prompt="Go on.") for kind in [*order, "prompt"]]
    assert ["revoke the staging key" in text for text in heard] == [True] + [False] * len(order)
    assert "recovery" not in heard[0]


def test_cursors_workspace_may_be_any_of_its_folders(space, home):
    agent = at_work(space, "cursor")
    assert "api#1" in agent.hears("start", workspace_roots=[str(home), 7, str(space.root / "api")])


def test_opencodes_quotes_round_a_prompt_are_not_the_users(space):
    agent = Agent(space, "opencode")
    assert "3 steps" in agent.asks(f'"{ORDERS}"')
    agent.asks('"Alpha" must not become "beta"')
    assert 'Alpha\\" must not become' in agent.brief
