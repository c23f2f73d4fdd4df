"""OpenClaw. Its shim is `shims/openclaw.js`."""

import os
import re
import shlex

from workspace_todo.agents.harnesses.event import Payload, ToolKind
from workspace_todo.agents.harnesses.harness import Advice, folder_in, raw_text
from workspace_todo.agents.harnesses.shim import PROTOCOL, ShimHarness
from workspace_todo.errors import WtodoError

_ALLOW = "openclaw config set plugins.entries.wtodo.hooks.allowConversationAccess true"
_ALLOWED = (
    r"""\bwtodo["']?\s*+:\s*+\{(?:[^{}]|\{[^{}]*+\}){0,2000}?\{[^{}]*?allowConversationAccess["']?\s*+:\s*+true"""
)


class OpenClaw(ShimHarness):
    name = "openclaw"
    title = "OpenClaw"
    integration = "plugin"
    tools = {"exec": ToolKind.SHELL}

    def manifests(self, about: str) -> dict[str, Payload]:
        workspace = {"type": "string", "description": "The folder that holds WORKSPACE.toml."}
        return {
            "package.json": {
                "name": "wtodo",
                "version": f"{PROTOCOL}.0.0",
                "description": about,
                "type": "module",
                "openclaw": {"extensions": ["./index.js"]},
            },
            "openclaw.plugin.json": {
                "id": "wtodo",
                "name": "wtodo",
                "description": about,
                "activation": {"onStartup": True},
                "contracts": {"agentToolResultMiddleware": ["openclaw"]},
                "configSchema": {
                    "type": "object",
                    "additionalProperties": False,
                    "properties": {"workspace": workspace},
                },
            },
        }

    def home_folder(self) -> str:
        home = folder_in("OPENCLAW_HOME") or os.path.expanduser("~")
        return folder_in("OPENCLAW_STATE_DIR") or os.path.join(home, ".openclaw")

    def agents_md_folder(self) -> str:
        return os.path.join(self.home_folder(), "workspace")

    def consent(self, root: str | None, folder: str) -> list[Advice]:
        commands = (f"openclaw plugins install --link {shlex.quote(self.shim_folder(folder))}", _ALLOW)
        advice = [Advice("OpenClaw needs your consent to load the plugin and to let it add to prompts:", commands)]
        if root is None:
            choice = "openclaw config set plugins.entries.wtodo.config.workspace ROOT"
            advice.append(Advice("If the agent's folder is in no wtodo workspace:", (choice,)))
        return advice

    def missing_consent(self, root: str | None, folder: str) -> WtodoError | None:
        """Looks for the one setting that must be there. It does not parse the config, which is JSON5 with includes."""
        path = os.environ.get("OPENCLAW_CONFIG_PATH") or os.path.join(self.home_folder(), "openclaw.json")
        text = raw_text(os.path.expanduser(path))
        if "$include" in text or re.search(_ALLOWED, text):
            return None
        commands = " and ".join(f"`{command}`" for command in self.consent(root, folder)[0].commands)
        cause = "OpenClaw has not been told to let the wtodo plugin add to prompts, so no brief reaches the model"
        return WtodoError(cause, f"Run {commands}.", place=path)

    def from_a_member_repo(self, folder: str) -> list[str]:
        return []  # the plugin serves its workspace wherever the agent is

    def after_uninstall(self) -> list[Advice]:
        return [Advice("Take it out of OpenClaw's configuration too:", ("openclaw plugins uninstall wtodo",))]


HARNESS = OpenClaw()
