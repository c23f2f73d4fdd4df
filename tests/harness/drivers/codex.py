import json

from tests.harness.drivers.base import FINDING, REQUEST, Driver, JsonLines
from tests.harness.model import ERRAND, OVERFLOW, WINDOW, calls

_TRUSTED = {"bypass_hook_trust": True}


class Codex(Driver):
    name = "codex"
    compactions = ("threshold", "manual", "overflow")
    # It compacts after an overflow only while the sum of all reported sizes is well below its model's window.
    nearly_full = WINDOW // 2 + 1000
    well_filled = 1000

    def configure(self):
        self.env["MOCK_KEY"] = "made-up"
        server = '[mcp_servers.wtodo]\ncommand = "wtodo"\nargs = ["mcp"]\nrequired = true\nstartup_timeout_sec = 60'
        server += '\ntools.update.approval_mode = "approve"'  # as docs/agents.md advises. The other tools need none.
        settings = f"""
            model_provider = "mock"
            model_auto_compact_token_limit = {WINDOW // 2}
            check_for_update_on_startup = false
            sandbox_mode = "workspace-write"
            approval_policy = "never"
            analytics.enabled = false
            feedback.enabled = false
            features = {{ daemon_auto_start = false, plugins = false }}
            tools.update_plan.enabled = true
            sandbox_workspace_write = {{ exclude_slash_tmp = true, exclude_tmpdir_env_var = true }}
            projects."{self.space.root}".trust_level = "trusted"
            [model_providers.mock]
            name = "mock"
            base_url = "{self.model.url}/v1"
            env_key = "MOCK_KEY"
            wire_api = "responses"
            {server if self.has_mcp else ""}
        """
        self.put(".codex/config.toml", settings)

    def prompt(self, message):
        if self.process:
            self._ask("turn/start", input=[{"type": "text", "text": message}])
            return
        again = ["resume", "--last"] if self.is_under_way else []
        self.run(
            "codex", "exec", *self.options, *again, "--skip-git-repo-check", "--dangerously-bypass-hook-trust", message
        )

    def force(self, kind, first_step):
        if kind != "threshold" and not self.process:
            self._move_to_server()
        if kind == "overflow":
            # That turn fails, and the next begins by compacting.
            self.say(REQUEST, first_step, self.failing()._replace(text=FINDING), OVERFLOW)
            self.say("ok go on", *self.retries(1))
        else:
            super().force(kind, first_step)

    def stay_open(self, **settings):
        self._connect()
        self._thread = self._call("thread/start", cwd=str(self.folder), config=_TRUSTED, **settings)["thread"]["id"]

    def must_ask(self):
        self.stay_open(approvalPolicy="on-request")
        asking = {"sandbox_permissions": "require_escalated", "justification": "May I?"}
        return self._script("exec_command", {"cmd": "touch tidy", **asking})

    def compact(self):
        self._ask("thread/compact/start")

    def fork(self):
        self._move_to_server()
        self._thread = self._call("thread/fork", threadId=self._thread, config=_TRUSTED)["thread"]["id"]

    def _move_to_server(self):
        """Codex's own interfaces use it. `codex exec` cannot compact on request, and exits on an overflow."""
        self._connect()
        self._thread = self._call("thread/list", sourceKinds=["exec"])["data"][0]["id"]
        self._call("thread/resume", threadId=self._thread, config=_TRUSTED)

    def _connect(self):
        self._lines = JsonLines(["codex", "app-server"], self.folder, self.env)
        self.process = self._lines.process
        self._call("initialize", clientInfo={"name": "test", "version": "1"})

    def _call(self, method, **params):
        return self._lines.send({"id": 1, "method": method, "params": params}, until=lambda e: "result" in e)["result"]

    def _ask(self, method, **params):
        request = {"id": 1, "method": method, "params": params | {"threadId": self._thread}}
        self._lines.send(request, until=lambda event: event.get("method") == "turn/completed")

    def shell(self, command):
        return self._script("exec_command", {"cmd": command})

    def write(self, path):
        return self._script(
            "apply_patch", f"*** Begin Patch\n*** Add File: {self.space.root / path}\n+x\n*** End Patch"
        )

    def mcp(self, tool, **arguments):
        return self._script(f"mcp__wtodo__{tool}", arguments)

    def plan(self, step):
        return self._script("update_plan", {"plan": [{"step": step, "status": "in_progress"}]})

    def delegate(self):
        spawn = calls("collaboration.spawn_agent", task_name="count", message=ERRAND, fork_turns="none")
        return [spawn, calls("collaboration.wait_agent")]

    def _script(self, tool, argument):
        return calls("exec", script=f"text(JSON.stringify(await tools.{tool}({json.dumps(argument)})))")
