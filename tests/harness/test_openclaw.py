"""The real OpenClaw gateway, set up by `wtodo install openclaw` and the consent steps that it prints."""

import json
import os
import shlex
import signal
import socket
import subprocess
import time

import pytest

from tests.harness.model import OVERFLOW, PADDING, WINDOW, calls, says, text_of, tool_results
from tests.harness.peers import (
    assert_knows_the_work,
    assert_resumes,
    begin_work,
    environment,
    work_silently,
    workspace_at,
    wtodo,
)

pytestmark = pytest.mark.harness
SESSION = "agent:main:main"


class OpenClaw:
    def __init__(self, folder, model):
        self.model = model
        self.space = workspace_at(folder / "work")
        # The agent has a folder of its own, outside the workspace, as it does by default.
        self.home = folder / "home"
        (self.home / ".openclaw" / "workspace").mkdir(parents=True)
        self.env = environment(self.home, OPENCLAW_NO_AUTO_UPDATE="1", OPENCLAW_SKIP_CHANNELS="1")
        (self.home / ".openclaw" / "openclaw.json").write_text(json.dumps(self._config()))

    def run(self, *arguments):
        options = {"cwd": self.home, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": 600}
        done = subprocess.run(["openclaw", *arguments], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def say(self, message="Go on."):
        self.run("agent", "--agent", "main", "-m", message + PADDING)

    def wtodo(self, *arguments):
        return wtodo(self.space, self.env, *arguments)

    def work_on(self, next_step):
        self.model.will(calls("exec", command=begin_work(next_step)))
        self.say()

    def _config(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        compaction = {"mode": "default", "keepRecentTokens": 50, "memoryFlush": {"enabled": False}}
        defaults = {"skipBootstrap": True, "model": {"primary": "mock/m"}, "heartbeat": {"every": "0m"}}
        return {
            "models": {"providers": {"mock": self.model.provider}, "catalogRefresh": {"enabled": False}},
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "tools": {"toolSearch": False},
            "logging": {"file": str(self.home / "openclaw.log")},
            "gateway": {"mode": "local", "bind": "loopback", "port": port, "auth": {"mode": "token", "token": "test"}},
            "agents": {"defaults": defaults | {"compaction": compaction}},
            "plugins": {"allow": ["wtodo"], "slots": {"memory": "none"}},
        }


@pytest.fixture(scope="module")
def claw(tmp_path_factory, model):
    claw = OpenClaw(tmp_path_factory.mktemp("openclaw"), model)
    link, allow = json.loads(claw.wtodo("install", "openclaw", "--json"))["steps"][0]["commands"]
    # These flags give the answers that a user gives at the prompts.
    claw.run(*shlex.split(link)[1:], "--force", "--accept-capabilities")
    claw.run(*shlex.split(allow)[1:])
    log = claw.home / "gateway.log"
    with log.open("w") as output:
        options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, "start_new_session": True}
        gateway = subprocess.Popen(["openclaw", "gateway", "run"], cwd=claw.home, env=claw.env, **options)
    try:
        deadline = time.monotonic() + 600
        while "[gateway] ready" not in log.read_text():
            assert gateway.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield claw
    finally:
        if gateway.poll() is None:
            os.killpg(gateway.pid, signal.SIGKILL)
        gateway.wait()


def test_manual_compaction(claw, model):
    claw.work_on("revoke the staging key")
    claw.say("The code word is tangerine.")
    model.will()
    assert json.loads(claw.run("sessions", "compact", SESSION, "--json"))["compacted"]
    claw.say()
    assert_knows_the_work(model.first_after_compaction(), "revoke the staging key")
    assert "tangerine" in claw.wtodo("brief", "--session", SESSION)
    assert "tangerine" not in claw.wtodo("brief", "--session", "another")


def test_threshold_compaction(claw, model):
    claw.work_on("publish the new certificate")
    model.will(says(tokens=WINDOW - 1000))
    claw.say("The code word is pomelo.")
    claw.say()
    assert_knows_the_work(model.first_after_compaction(), "publish the new certificate")
    assert "pomelo" in claw.wtodo("brief", "--session", SESSION)


def test_overflow_compaction_in_mid_run(claw, model):
    claw.say()
    model.will(calls("exec", command=begin_work("tell the mobile team")), OVERFLOW)
    claw.say()
    assert_knows_the_work(model.first_after_compaction(), "tell the mobile team")


@pytest.mark.parametrize("kind", ["manual", "threshold", "overflow"])
def test_an_agent_that_never_calls_wtodo_resumes(claw, model, kind):
    """The main session lasts, so this is one job after others, and the task that they started is left open."""
    work_silently(claw.space, model, claw.say, ("write", "exec"), kind)
    model.will(*{"manual": [], "threshold": [says(tokens=WINDOW - 1000)], "overflow": [OVERFLOW]}[kind])
    if kind == "manual":
        assert json.loads(claw.run("sessions", "compact", SESSION, "--json"))["compacted"]
    if kind == "threshold":
        claw.say()
    claw.say()
    assert_resumes(model.first_after_compaction(), kind)


def test_nudge_and_wrong_repo_guard(claw, model):
    page = str(claw.space.root / "web" / "page.html")
    model.will(calls("exec", command=begin_work("go on")), calls("read", path=page), calls("read", path=page))
    claw.say("Fix the bug, add tests, and update the docs.")
    assert "3 steps" in text_of(model.requests[0])
    first, second = tool_results(model.last)[-2:]
    assert "hello" in first
    assert "that is in web, but your active task api#1" in first
    assert "active task" not in second


def test_strict_mode_holds_edits_until_a_task_is_active(claw, model):
    config, api = claw.space.config.read_text(), claw.space.root / "api"
    claw.space.configure('[agent]\ninjection_mode = "strict"')
    model.will(
        calls("exec", command="wtodo stop 'api#1'"),
        calls("write", path=str(api / "early.txt"), content="x"),
        calls("exec", command="wtodo start 'api#1'"),
        calls("write", path=str(api / "late.txt"), content="x"),
    )
    claw.say()
    claw.space.config.write_text(config)
    assert "strict mode" in tool_results(model.last)[-3]
    assert [path.name for path in api.glob("*.txt")] == ["late.txt"]


def test_doctor_accepts_the_config_that_openclaw_wrote(claw):
    findings = json.loads(claw.wtodo("doctor", "--json"))["findings"]
    assert [finding for finding in findings if finding["kind"] in ("integration", "hook-failure")] == []


def test_one_shot_runs_from_a_global_install_are_no_crashes(tmp_path, model):
    claw = OpenClaw(tmp_path / "local", model)
    claw.wtodo("install", "openclaw", "--global")
    config = json.loads((path := claw.home / ".openclaw" / "openclaw.json").read_text())
    entry = {"hooks": {"allowConversationAccess": True}, "config": {"workspace": str(claw.space.root)}}
    config["plugins"]["entries"] = {"wtodo": entry}
    path.write_text(json.dumps(config))
    model.will(calls("exec", command=begin_work("revoke the staging key")))
    for _ in range(2):
        claw.run("agent", "--local", "--agent", "main", "-m", "Go on.")
    assert_knows_the_work(text_of(model.last), "revoke the staging key")
    assert "this is a recovery" not in text_of(model.last)
