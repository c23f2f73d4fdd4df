from tests.harness.drivers.base import SERVER, Driver, JsonLines
from tests.harness.model import calls


class Pi(Driver):
    name = "pi"
    compactions = ("manual", "threshold", "overflow")

    def configure(self):
        self.env["PI_OFFLINE"] = "1"
        self.put(".pi/agent/models.json", {"providers": {"mock": self.model.provider}})
        settings = {"compaction": {"keepRecentTokens": 50, "reserveTokens": 5000}, "cacheWarming": "off"}
        self.put(".pi/agent/settings.json", settings)
        self.put(
            ".pi/agent/mcp.json", {"mcpServers": {"wtodo": SERVER | {"exposure": "direct"}} if self.has_mcp else {}}
        )

    def prompt(self, message):
        if not self.process:
            command = ["pi", "--mode", "rpc", "--provider", "mock", "--model", "m", "--approve"]
            self._lines = JsonLines(command, self.folder, self.env)
            self.process = self._lines.process
        self._lines.send({"type": "prompt", "message": message}, until=lambda event: event["type"] == "agent_settled")

    def must_ask(self):
        """It asks only where an extension has it do so."""
        gate = 'export default (pi) => pi.on("tool_call", async (_, ctx) => void (await ctx.ui.confirm("Run?", "")));'
        self.put(".pi/agent/extensions/gate.js", gate)
        return self.shell("touch tidy")

    def compact(self):
        self._lines.send({"type": "compact"}, until=lambda event: event["type"] == "response")

    def clear(self):
        self._lines.send({"type": "new_session"}, until=lambda event: event["type"] == "response")

    def fork(self):
        self._lines.send({"type": "clone"}, until=lambda event: event["type"] == "response")

    def quit(self):
        self._lines.close()
        self.process = None

    def shell(self, command):
        return calls("bash", command=command)

    def write(self, path):
        return calls("write", path=str(self.space.root / path), content="x")

    def mcp(self, tool, **arguments):
        return calls(f"mcp__wtodo__{tool}", **arguments)

    def plan(self, step):
        return calls("todo_write", todos=[{"content": step, "status": "in_progress"}])
