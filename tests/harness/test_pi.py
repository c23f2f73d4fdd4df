"""The real pi, set up by `wtodo install pi`, driven over its RPC mode."""

import json
import queue
import subprocess
import threading

import pytest

from tests.harness.drivers import pi as drivers
from tests.harness.model import OVERFLOW, PADDING, WINDOW, calls, text_of, tool_results
from tests.harness.peers import (
    assert_knows_the_work,
    begin_work,
    words_kept,
    wtodo,
)

pytestmark = pytest.mark.harness
NEXT = "revoke the staging key"


class Pi:
    def __init__(self, folder, env, *options):
        command = ["pi", "--mode", "rpc", "--provider", "mock", "--model", "m", "--approve", *options]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, cwd=folder, env=env, **pipes)
        self.seen = []
        self._lines = queue.Queue()
        threading.Thread(target=lambda: [*map(self._lines.put, self.process.stdout), self._lines.put("")]).start()

    def send(self, kind, until="response", **fields):
        print(json.dumps({"type": kind, **fields}), file=self.process.stdin, flush=True)
        while line := self._lines.get(timeout=120):
            self.seen.append(event := json.loads(line))
            assert event["type"] != "extension_error" and event.get("success", True), event
            if event["type"] == until:
                return event.get("data")
        raise AssertionError("pi has exited")

    def say(self, message="Go on."):
        self.send("prompt", until="agent_settled", message=message + PADDING)

    def command(self, line):
        self.send("prompt", message=line)
        return self.shown("notify", "message")[-1]

    def shown(self, method, key):
        return [event.get(key) for event in self.seen if event.get("method") == method]

    @property
    def session(self):
        return self.send("get_state")["sessionId"]

    @property
    def compactions(self):
        return [event["reason"] for event in self.seen if event["type"] == "compaction_end"]

    def quit(self):
        self.process.stdin.close()
        self.process.wait(60)


@pytest.fixture
def env(space, home, model):
    model.will()
    return drivers.Pi(space, home, model).env


@pytest.fixture
def start(space, env):
    started = []

    def start_pi(*options, folder=space.root):
        started.append(Pi(folder, env, *options))
        return started[-1]

    yield start_pi
    for pi in started:
        pi.process.kill()
        pi.process.wait()


@pytest.fixture
def working(start, model):
    pi = start()
    model.will(calls("bash", command=begin_work(NEXT)))
    pi.say()
    pi.say()
    return pi


def todos(*statuses):
    return [{"content": f"Step {n}", "activeForm": "Stepping", "status": s} for n, s in enumerate(statuses, 1)]


def test_manual_compaction(working, model, space):
    working.say("The code word is tangerine.")
    model.will()
    working.send("compact")
    working.say()
    assert working.compactions == ["manual"]
    assert_knows_the_work(text := model.first_after_compaction(), NEXT)
    assert "tangerine" in text
    shared = [*(space.root / ".wtodo" / "checkpoints").iterdir(), space.root / "memory" / "working.md"]
    assert not any("tangerine" in path.read_text() for path in shared)


def test_threshold_compaction_in_mid_run(working, model):
    model.will(calls("bash", command="echo hello", tokens=WINDOW - 1000))
    working.say()
    assert working.compactions == ["threshold"]
    assert_knows_the_work(model.first_after_compaction(), NEXT)


def test_overflow_compaction(working, model):
    model.will(OVERFLOW)
    working.say()
    assert working.compactions == ["overflow"]
    assert_knows_the_work(model.first_after_compaction(), NEXT)


def test_the_brief_keeps_its_place_so_that_the_cache_holds(working, model):
    earlier = model.last["messages"]
    working.say()
    assert model.last["messages"][: len(earlier)] == earlier


def test_a_prompt_in_mid_run_is_kept_and_one_from_an_extension_is_not(start, model, space, home):
    (other := home / "nag.js").write_text("""export default function (pi) {
      pi.registerCommand("nag", { handler: async () => pi.sendUserMessage("Carry on, says an extension.") });
    }""")
    pi = start("--extension", str(other))
    model.will(calls("bash", command="until [ -e go ]; do sleep 0.1; done"))
    pi.send("prompt", until="tool_execution_start", message="Port the page.")
    pi.send("steer", message="Use the grid.")
    (space.root / "go").touch()
    pi.send("get_state", until="agent_settled")
    pi.send("prompt", until="agent_settled", message="/nag")
    assert "says an extension" in text_of(model.last)
    assert words_kept(space) == ["Port the page.", "Use the grid."]


def test_a_resumed_session_is_briefed_on_its_new_prompt_and_told_of_a_crash(working, start, model):
    working.process.kill()
    working.process.wait()
    start("--continue").say("Now fix the footer.")
    (brief,) = [message["content"] for message in model.last["messages"] if "# wtodo brief" in message["content"]]
    assert "Now fix the footer" in brief
    assert "recovery" in brief


def test_only_a_crash_is_a_recovery(working, start, model):
    working.process.kill()
    working.process.wait()
    second = start()
    second.say()
    assert "recovery" in text_of(model.last)
    assert NEXT in text_of(model.last)
    second.quit()
    start().say()
    assert NEXT in text_of(model.last)
    assert "recovery" not in text_of(model.last)


def test_nudge_and_wrong_repo_guard(working, model):
    model.will(calls("read", path="web/page.html"), calls("bash", command="grep -r hello web"))
    working.say("Fix the bug, add tests, and update the docs.")
    assert "3 steps" in text_of(model.requests[0])
    first, second = tool_results(model.last)[-2:]
    assert "hello" in first
    assert "that is in web, but your active task api#1" in first
    assert "active task" not in second


def test_strict_mode_holds_edits_until_there_is_a_plan(start, model, space):
    pi = start("--todo-mode", "strict", "--todo-snapshot", "false")
    model.will(
        calls("write", path="api/early.txt", content="x"),
        calls("todo_write", todos=todos("in_progress")),
        calls("write", path="api/late.txt", content="x"),
    )
    pi.say()
    assert "strict mode" in tool_results(model.last)[0]
    assert [path.name for path in (space.root / "api").glob("*.txt")] == ["late.txt"]
    settings = {line.split()[0]: line.split()[1:] for line in pi.command("/todos config").splitlines()}
    assert settings["injection_mode"] == ['"strict"', "flag"]
    assert settings["snapshot_every_call"] == ["false", "flag"]


def test_checklist_footer_command_and_fork(start, model, space, env):
    pi = start()
    model.will(calls("todo_write", todos=todos("in_progress", "pending")))
    pi.say("One.")
    model.will(calls("todo_write", todos=todos("completed", "in_progress", "pending")))
    pi.say("Two.")
    assert pi.shown("setStatus", "statusText")[-2:] == ["▣ 0/2", "▣ 1/3"]
    assert "◐ Step 2" in pi.command("/todos")
    newest, oldest = pi.command("/todos list").split()
    assert "Step 3" in pi.command(f"/todos show {newest}")
    assert "Step 3" not in pi.command(f"/todos show {oldest}")

    parent = pi.session
    pi.send("fork", entryId=pi.send("get_fork_messages")["messages"][-1]["entryId"])
    assert pi.session != parent
    assert pi.command("/todos").splitlines() == ["▣ 0/2", "◐ Step 1", "☐ Step 2"]
    assert pi.shown("setStatus", "statusText")[-1] == "▣ 0/2"
    pi.command("/todos clear")
    assert pi.shown("setStatus", "statusText")[-1] is None
    pi.send("clone")
    assert pi.command("/todos") == "▣ 0/0"
    assert wtodo(space, env, "todos", "--session", parent).startswith("▣ 1/3")


def test_a_bad_checklist_is_an_error_that_the_model_sees(start, model):
    model.will(calls("todo_write", todos=[{"content": " ", "status": "pending"}]))
    start().say()
    assert "item 1 of the checklist" in tool_results(model.last)[-1]


def test_disabled_or_outside_a_workspace_it_adds_nothing(start, model, space, env, home):
    wtodo(space, env, "install", "pi", "--global")
    for pi in (start("--todo-disabled"), start(folder=home)):
        pi.say("Fix the bug, add tests, and update the docs.")
        assert "wtodo:" not in text_of(model.last)
        assert "# wtodo brief" not in text_of(model.last)
        assert "todo_write" not in json.dumps(model.last["tools"])


@pytest.mark.parametrize("folder", ["api", "."], ids=["in a member repo", "installed twice"])
def test_global_install(start, model, space, env, folder):
    wtodo(space, env, "install", "pi", "--global")
    start("--todo-mode", "hint", folder=space.root / folder).say()
    assert text_of(model.last).count("# wtodo brief") == 1
    assert "api#1" in text_of(model.last)


@pytest.mark.parametrize("options", [(), ("--todo-mode", "hint")])
def test_steps_aside_for_another_todo_extension(start, model, space, env, home, options):
    other = home / "@aprimediet" / "todo" / "index.js"
    other.parent.mkdir(parents=True)
    other.write_text("""export default function (pi) {
      pi.registerFlag("todo-mode", { type: "string" });
      pi.registerCommand("todos", { handler: async (_args, ctx) => ctx.ui.notify("theirs", "info") });
      pi.registerTool({ name: "todo_write", label: "t", description: "t", parameters: { type: "object" },
        execute: async () => ({ content: [{ type: "text", text: "theirs" }], details: {} }) });
    }""")
    pi = start("--extension", str(other), *options)
    model.will(calls("todo_write", todos=todos("in_progress")))
    pi.say()
    assert tool_results(model.last) == ["theirs"]
    assert pi.command("/todos") == "theirs"
    assert pi.shown("setStatus", "statusText") == []
    assert "◐ Step 1" in wtodo(space, env, "todos", "--session", pi.session)


def test_pi_works_on_when_wtodo_is_gone(start, model, space):
    (space.root / ".pi/extensions/wtodo/wtodo.json").write_text(json.dumps({"command": [str(space.root / "gone")]}))
    pi = start()
    model.will(calls("write", path="api/new.txt", content="x"))
    pi.say()
    assert (space.root / "api" / "new.txt").exists()
    assert "wtodo install pi" in pi.shown("notify", "message")[0]
