import json
import shlex
from itertools import count

from tests.harness.drivers.base import FINDING, REQUEST, SERVER, Driver, free_port
from tests.harness.model import ERRAND, PADDING, calls, says
from tests.harness.peers import wtodo

_NUMBERS = count(1)


class OpenClaw(Driver):
    """Its gateway is slow to start, so one serves every test, with a session for each."""

    name = "openclaw"
    compactions = ("manual", "threshold", "overflow")

    def configure(self):
        # The agent has a folder of its own, outside the workspace, as it does by default.
        self.folder = self.home
        (self.home / ".openclaw" / "workspace").mkdir(parents=True)
        self.env |= {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_SKIP_CHANNELS": "1"}
        compaction = {"mode": "default", "keepRecentTokens": 50, "memoryFlush": {"enabled": False}}
        defaults = {"skipBootstrap": True, "model": {"primary": "mock/m"}, "heartbeat": {"every": "0m"}}
        auth = {"mode": "token", "token": "test"}
        server = SERVER | {"args": ["mcp", "-w", str(self.space.root)]}
        config = {
            "models": {"providers": {"mock": self.model.provider}, "catalogRefresh": {"enabled": False}},
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "tools": {"toolSearch": False},
            "logging": {"file": str(self.home / "openclaw.log")},
            "gateway": {"mode": "local", "bind": "loopback", "port": free_port(), "auth": auth},
            "agents": {"defaults": defaults | {"compaction": compaction}},
            "plugins": {"allow": ["wtodo"], "slots": {"memory": "none"}},
            "mcp": {"servers": {"wtodo": server} if self.has_mcp else {}},
        }
        self.put(".openclaw/openclaw.json", config)

    def start_gateway(self):
        """After the steps that `install` prints."""
        link, allow = json.loads(wtodo(self.space, self.env, "install", self.name, "--json"))["steps"][0]["commands"]
        # These flags give the answers that a user gives at the prompts.
        self.run(*shlex.split(link), "--force", "--accept-capabilities")
        self.run(*shlex.split(allow))
        self.serve(["openclaw", "gateway", "run"], ready="[gateway] ready")

    def prompt(self, message):
        if not self.is_under_way:
            self.session = f"agent:main:test{next(_NUMBERS)}"
        self.run("openclaw", "agent", "--session-key", self.session, "-m", message + PADDING)

    def compact(self):
        assert json.loads(self.run("openclaw", "sessions", "compact", self.session, "--json"))["compacted"]

    def force(self, kind, first_step):
        if kind != "threshold":
            super().force(kind, first_step)
            return
        # It looks at the size between turns only.
        self.say(REQUEST, first_step, self.failing(), says(PADDING + FINDING, tokens=self.nearly_full))
        earlier = self.model.requests
        self.say("ok go on", *self.retries(1))
        self.model.requests[:0] = earlier

    def fork(self):
        """It forks before a prompt, so one is said that the fork is to lack."""
        self.say("Drop the whole page.")
        prompts = [
            one for one in self.call("chat.history", sessionKey=self.session)["messages"] if one["role"] == "user"
        ]
        entry = prompts[-1]["__openclaw"]["id"]
        self.session = self.call("sessions.fork", sessionKey=self.session, entryId=entry)["sessionKey"]

    def quit(self):
        self.call("sessions.delete", key=self.session)
        self.is_under_way = False

    def call(self, method, **params):
        return json.loads(self.run("openclaw", "gateway", "call", method, "--json", "--params", json.dumps(params)))

    def shell(self, command):
        return calls("exec", command=command)

    def write(self, path):
        return calls("write", path=str(self.space.root / path), content="x")

    def mcp(self, tool, **arguments):
        return calls(f"wtodo__{tool}", **arguments)

    def delegate(self):
        return [calls("sessions_spawn", task=ERRAND, expectsCompletionMessage=False)]
