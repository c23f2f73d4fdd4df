from tests.harness.drivers.base import SERVER, Driver
from tests.harness.model import ERRAND, calls
from tests.harness.terminal import Terminal


class GeminiCli(Driver):
    """In its terminal interface, which alone has /compress and /clear."""

    name = "gemini"
    compactions = ("manual", "threshold")
    approval_mode = "yolo"
    nearly_full = 400_000
    subagent_ends = (calls("complete_task", result={"response": "Nine."}),)

    def configure(self):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": "made-up"}
        self.env |= {"GEMINI_CLI_NO_RELAUNCH": "true", "TERM": "xterm-256color"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-pro", "compressionThreshold": 0.2, "disableLoopDetection": True},
            "mcpServers": {"wtodo": SERVER} if self.has_mcp else {},
        }
        self.put(".gemini/settings.json", settings)
        self.put(".gemini/trustedFolders.json", {str(self.space.root): "TRUST_FOLDER"})

    def prompt(self, message):
        if not self.process:
            self.process = Terminal(["gemini", "--approval-mode", self.approval_mode], self.folder, self.env)
            self.process.wait_for("Type your message")
        self.process.enter(message, until="Ready")

    def must_ask(self):
        self.approval_mode = "default"
        return self.shell("touch tidy")

    def compact(self):
        self.process.enter("/compress", until="compressed from")

    def clear(self):
        self.process.enter("/clear", until=r"Gemini CLI v\d.*Type your message")

    def quit(self):
        self.process.enter("/quit")
        self.process.wait()
        self.process = None

    def shell(self, command):
        return calls("run_shell_command", command=command)

    def write(self, path):
        return calls("write_file", file_path=str(self.space.root / path), content="x")

    def mcp(self, tool, **arguments):
        return calls(f"mcp_wtodo_{tool}", **arguments)

    def plan(self, step):
        return calls("write_todos", todos=[{"description": step, "status": "in_progress"}])

    def delegate(self):
        return [calls("invoke_agent", agent_name="generalist", prompt=ERRAND)]
