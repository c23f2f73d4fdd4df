from tests.harness.drivers.base import MACHINE, SERVER, Driver, JsonLines
from tests.harness.model import ERRAND, calls
from tests.harness.peers import BIN


class ClaudeCode(Driver):
    name = "claude"
    compactions = ("manual", "threshold", "overflow")
    nearly_full = 990_000

    def configure(self):
        off = ("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING")
        self.env |= dict.fromkeys((*off, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1")
        self.env |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": "made-up"}
        self.put("mcp.json", {"mcpServers": {"wtodo": SERVER} if self.has_mcp else {}})

    def prompt(self, message):
        if not self.process:
            command = [BIN.parent / f"@anthropic-ai/claude-code-{MACHINE}/claude", "-p", "--verbose", *self.options]
            command += ["--input-format", "stream-json", "--output-format", "stream-json"]
            command += ["--mcp-config", self.home / "mcp.json", "--permission-mode", "acceptEdits"]
            self._lines = JsonLines([*command, "--allowedTools", "Bash,Read,Write,mcp__wtodo"], self.folder, self.env)
            self.process = self._lines.process
        said = {"type": "user", "message": {"role": "user", "content": message}}
        self._lines.send(said, until=lambda event: event["type"] == "result")

    def must_ask(self):
        """Set it up so that it asks for a permission, and return the step at which it does."""
        self.options = ["--permission-prompt-tool", "stdio"]
        return calls("WebFetch", url=self.model.url, prompt="Read it.")

    def compact(self):
        self.prompt("/compact")

    def clear(self):
        self.prompt("/clear")

    def fork(self):
        self.quit()
        self.options = ["--continue", "--fork-session"]

    def quit(self):
        self._lines.close()
        self.process = None

    def shell(self, command):
        return calls("Bash", command=command)

    def write(self, path):
        return calls("Write", file_path=str(self.space.root / path), content="x")

    def mcp(self, tool, **arguments):
        return calls(f"mcp__wtodo__{tool}", **arguments)

    def plan(self, step):
        return calls("TaskCreate", subject=step, description=step)

    def delegate(self):
        return [
            calls("Agent", description="count", prompt=ERRAND, subagent_type="general-purpose", run_in_background=False)
        ]
