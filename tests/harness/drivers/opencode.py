import json
import urllib.request

from tests.harness.drivers.base import MACHINE, SECONDS, Driver, free_port
from tests.harness.model import ERRAND, WINDOW, calls
from tests.harness.peers import BIN


class OpenCode(Driver):
    """Through its server, which its terminal interface uses too."""

    name = "opencode"
    compactions = ("manual", "threshold", "overflow")
    program = BIN.parent / f"opencode-{MACHINE}/bin/opencode"

    def configure(self):
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {"npm_config_offline": "true"}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "made-up"},
            "models": {"m": {"limit": {"context": WINDOW, "output": 2000}}},
        }
        servers = {"wtodo": {"type": "local", "command": ["wtodo", "mcp"], "timeout": 60_000}} if self.has_mcp else {}
        settings = {"provider": {"mock": provider}, "model": "mock/m", "share": "disabled", "mcp": servers}
        self.put(".config/opencode/opencode.json", settings | {"permission": "allow", "snapshot": False})

    def prompt(self, message):
        if not self.process:
            self._port = free_port()
            self.serve([self.program, "serve", "--port", str(self._port)], ready="listening")
        if not self.is_under_way:
            self._session = self._post("/session", title="t")["id"]
        self._post(f"/session/{self._session}/message", parts=[{"type": "text", "text": message}])

    def must_ask(self):
        self.env["OPENCODE_PERMISSION"] = json.dumps({"bash": "ask"})
        return self.shell("touch tidy")

    def compact(self):
        self._post(f"/session/{self._session}/summarize", providerID="mock", modelID="m")

    def clear(self):
        self.is_under_way = False

    def fork(self):
        self._session = self._post(f"/session/{self._session}/fork")["id"]

    def quit(self):
        self._post("/instance/dispose")
        self.is_under_way = False

    def shell(self, command):
        return calls("bash", command=command, description="run")

    def write(self, path):
        return calls("write", filePath=str(self.space.root / path), content="x")

    def mcp(self, tool, **arguments):
        return calls(f"wtodo_{tool}", **arguments)

    def plan(self, step):
        return calls("todowrite", todos=[{"content": step, "status": "in_progress", "priority": "high"}])

    def delegate(self):
        return [calls("task", description="count", prompt=ERRAND, subagent_type="general")]

    def _post(self, path, **body):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"http://127.0.0.1:{self._port}{path}", json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=SECONDS) as answer:
            return json.load(answer)
