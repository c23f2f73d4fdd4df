"""A hook never harms its host, and costs it little."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agent import HARNESSES, KINDS, Agent, two_repos
from tests.support import Space
from workspace_todo.agents.harnesses.failures import recent_failures
from workspace_todo.agents.hooks import run
from workspace_todo.agents.hooks.handlers import prompt
from workspace_todo.output.doctor.integrations import examine_integrations
from workspace_todo.system.storage.locks import lock_folder

ORDERS = "Fix the bug, add tests, and update the docs"


def causes(space):
    return "\n".join(finding.message for finding in examine_integrations(space.context().workspace))


@pytest.mark.parametrize("harness", ["claude", "cursor", "pi"])
@pytest.mark.parametrize("garbage", [b"", b"\xff\x00\xfe", b"[]", b"{", b"{}", b"[" * 100_000], ids=range(6))
def test_garbage_is_left_for_doctor(space, harness, garbage):
    assert space.run("hook", harness, stdin=garbage) == (0, "", "")
    assert f"the {harness} hook gave up" in causes(space)


def test_an_event_past_the_limit_is_skipped(space, monkeypatch):
    monkeypatch.setattr(run, "MAX_EVENT_BYTES", 1 << 20)
    assert Agent(space).asks(ORDERS + " " * (1 << 20)) == ""
    assert "over the limit of 1 MB" in causes(space)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_event_that_came_through_powershell_is_read(space, encoding):
    event = json.dumps(Agent(space, "cursor").payload("prompt", prompt=ORDERS)) + "\r\n"
    assert "3 steps" in space.run("hook", "cursor", stdin=event.encode(encoding)).json["additional_context"]


@pytest.mark.parametrize("arguments", [[], ["emacs"], ["--nonsense"], ["claude", "--nonsense", "extra"]])
def test_no_argument_makes_it_block(space, arguments):
    assert space.run("hook", *arguments)[:2] == (0, "")


def test_a_broken_config_is_left_for_doctor(space):
    space.config.write_text("version = = 1")
    assert [Agent(space).send(kind) for kind in KINDS] == [None] * len(KINDS)
    space.config.write_text("version = 1")
    assert causes(space).count("WORKSPACE.toml:1: not valid TOML") == 1


def test_no_workspace_leaves_no_file_there(tmp_path):
    nowhere = Space(tmp_path / "nowhere", config=None)
    assert [Agent(nowhere).send(kind) for kind in KINDS] == [None] * len(KINDS)
    assert list(nowhere.root.iterdir()) == []
    assert "there is no WORKSPACE.toml" in causes(nowhere)
    nowhere.ok("init")
    assert causes(nowhere) == ""


def test_a_held_lock_costs_the_checkpoint_and_not_the_brief(space, tmp_path):
    agent = Agent(two_repos(space))
    agent.runs("start", "api#1")
    with lock_folder(str(space.root / ".wtodo" / "local"), 1):
        assert agent.send("compacting") is None
        assert "api#1" in agent.hears("start", source="compact")
    assert "for 0.5s" in causes(space)
    assert causes(Space(tmp_path / "unrelated")) == ""


@pytest.mark.parametrize("content", ["", "[]", '{"version": "x"}', '{"exchanges": "many"}', '{"version": 2}'])
def test_damaged_or_newer_state_costs_nothing_that_is_owed(space, content):
    agent = Agent(two_repos(space))
    agent.runs("start", "api#1")
    agent.asks()
    (state,) = space.root.glob(".wtodo/local/hooks/*/state.json")
    state.write_text(content)
    assert "3 steps" in agent.asks(ORDERS)
    assert "api#1" in agent.hears("start")
    assert ("newer wtodo" in causes(space)) == (state.read_text() == content) == ("2" in content)


def test_the_brief_arrives_where_no_state_can_be_written(space):
    (two_repos(space).root / ".wtodo" / "local").mkdir(parents=True)
    (space.root / ".wtodo" / "local" / "hooks").write_text("in the way")
    assert "api#1" in Agent(space).hears("start")
    assert "3 steps" in Agent(space).asks(ORDERS)


def test_a_bug_is_logged_without_the_prompt(space, monkeypatch):
    monkeypatch.setattr(prompt, "count_steps", int)
    assert Agent(space).asks("peel, slice and serve the tangerine") == ""
    assert "ValueError at prompt.py" in causes(space)
    assert "tangerine" not in causes(space)


def test_no_field_of_any_shape_is_a_bug(space):
    two_repos(space).configure('[agent]\ninjection_mode = "strict"')
    Agent(space).runs("start", "api#1")
    texts = st.sampled_from(["Bash", "TaskUpdate", "TodoWrite", "Edit", "compact", "\0", "\ud800", "~x", "/" * 5000])
    keys = st.sampled_from(["command", "path", "todos", "taskId", "task", "content", "status", "injection_mode"])
    values = st.recursive(
        st.none() | st.integers() | texts, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=4
    )
    names = "session_id cwd prompt source tool_name tool_input tool_response transcript_path flags todos pid"

    @settings(max_examples=60)
    @given(st.sampled_from(HARNESSES), st.sampled_from(KINDS), st.dictionaries(st.sampled_from(names.split()), values))
    def send(harness, kind, fields):
        Agent(space, harness).send(kind, **fields)
        assert [failure for *_, failure in recent_failures() if failure["code"] == "bug"] == []

    send()


def test_a_caller_that_never_closes_the_pipe_gets_its_answer(space):
    with space.spawn("hook", "claude") as process:
        print(json.dumps(Agent(space).payload("prompt", prompt=ORDERS)), file=process.stdin, flush=True)
        assert process.wait(60) == 0
        assert "3 steps" in process.stdout.read()


@pytest.mark.parametrize("kind", ["prompt", "before_tool", "after_tool"])
@pytest.mark.parametrize("starter", ["s1", "an earlier session"])
def test_the_frequent_events_load_only_light_modules(space, kind, starter):
    two_repos(space).configure('[agent]\ninjection_mode = "strict"')
    agent = Agent(space)
    Agent(space, session=starter).runs("start", "api#1")
    agent.edits("api/x")
    program = """
import __future__, collections.abc, gc, _json, marshal, os, re, select, sys, time, zlib, encodings.utf_8_sig
before = set(sys.modules)
from workspace_todo.__main__ import main
os._exit = sys.exit
try:
    main()
finally:
    print(*set(sys.modules) - before, file=sys.stderr)
"""
    event = json.dumps(agent.payload(kind, prompt=ORDERS, **agent.edit_of("web/x")))
    done = subprocess.run(
        [sys.executable, "-c", program, "hook", "claude"], input=event, capture_output=True, text=True
    )
    assert ("wtodo:" in done.stdout) == (kind != "before_tool")
    heavy = ("click", "rich", "git", "tomlkit", "psutil", "subprocess", "workspace_todo.cli", "workspace_todo.sources")
    assert [name for name in done.stderr.split() if name in heavy] == []
