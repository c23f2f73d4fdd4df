from tests.harness.drivers.base import MACHINE, SERVER, Driver, JsonLines
from tests.harness.model import ERRAND, WINDOW, calls
from tests.harness.peers import BIN, wait_until
from tests.harness.terminal import Terminal


class CopilotCli(Driver):
    """Over the Agent Client Protocol, which keeps one process for the whole conversation."""

    name = "copilot"
    command = (BIN.parent / f"@github/copilot-{MACHINE}/copilot", "--allow-all-tools", "--disable-builtin-mcps")
    compactions = ("manual", "threshold")
    briefs_late_after = ("threshold",)

    def configure(self):
        provider = {"BASE_URL": f"{self.model.url}/v1", "API_KEY": "made-up"}
        provider |= {"MAX_PROMPT_TOKENS": str(WINDOW), "MAX_OUTPUT_TOKENS": "2000"}
        self.env |= {f"COPILOT_PROVIDER_{name}": value for name, value in provider.items()}
        self.env |= {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_MODEL": "m"}
        self.env["XDG_CACHE_HOME"] = str(BIN.parent.parent / "cache")  # it unpacks itself there, once
        self.put(".copilot/config.json", {"trustedFolders": [str(self.space.root)]})
        servers = {"wtodo": SERVER | {"type": "local", "tools": ["*"]}} if self.has_mcp else {}
        self.put(".copilot/mcp-config.json", {"mcpServers": servers})

    def prompt(self, message):
        if not self.process:
            self._connect()
            self._session = self._call("session/new", cwd=str(self.folder), mcpServers=[])["sessionId"]
        self._call("session/prompt", sessionId=self._session, prompt=[{"type": "text", "text": message}])

    def must_ask(self):
        self.command = [word for word in self.command if word != "--allow-all-tools"]
        return self.shell("touch tidy")

    def quit(self):
        self._lines.close()
        self.process = None

    def fork(self):
        """Only its terminal interface can. The fork is then taken up here."""
        self.quit()
        terminal = self.process = Terminal([*self.command, "--resume", self._session], self.folder, self.env)
        terminal.wait_for("help")
        terminal.enter("/fork", until="Forked from")
        wait_until(self._forks_on_disk, lambda: "the fork was not saved")  # it draws first, and writes later
        self.kill()
        (fork,) = self._forks_on_disk()
        self._connect()
        self._call("session/load", sessionId=fork, cwd=str(self.folder), mcpServers=[])
        self._session = fork

    def _forks_on_disk(self):
        transcripts = self.home.glob(".copilot/session-state/*/events.jsonl")
        return [path.parent.name for path in transcripts if b"Forked from" in path.read_bytes()]

    def _connect(self):
        self._lines = JsonLines([*self.command, "--acp"], self.folder, self.env)
        self.process = self._lines.process
        self._call("initialize", protocolVersion=1, clientCapabilities={})

    def _call(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self._lines.send(request, until=lambda event: "result" in event)["result"]

    def compact(self):
        self.prompt("/compact")

    def shell(self, command):
        return calls("bash", command=command, description="run")

    def write(self, path):
        return calls("create", path=str(self.space.root / path), file_text="x")

    def mcp(self, tool, **arguments):
        return calls(f"wtodo-{tool}", **arguments)

    def delegate(self):
        return [
            calls("task", description="count", prompt=ERRAND, agent_type="general-purpose", name="count", mode="sync")
        ]
