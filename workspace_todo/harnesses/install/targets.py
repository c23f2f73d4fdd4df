"""Where each harness looks for its integration, and what the user still has to do."""

import os
import shlex
from typing import NamedTuple

from workspace_todo.harnesses.install.agents_md import AgentsBlock
from workspace_todo.harnesses.install.hook_settings import HookSettings
from workspace_todo.harnesses.install.parts import Part
from workspace_todo.harnesses.install.shim_files import shim_files
from workspace_todo.storage.files import relative_path
from workspace_todo.storage.state import StateFolder, file_name_for
from workspace_todo.workspace.locate import user_state_folder

TARGETS = ("openclaw", "pi", "claude", "codex", "gemini", "cursor", "agents-md")
_SETTINGS_FILES = {"claude": "settings.json", "codex": "hooks.json", "gemini": "settings.json", "cursor": "hooks.json"}


class Step(NamedTuple):
    text: str
    commands: tuple[str, ...] = ()


class Target:
    def __init__(self, name: str, root: str | None) -> None:
        """With no workspace root, the target is in the home folder."""
        self.name = name
        self.root = root
        self.folder = os.path.join(root, f".{name}") if root else home_folder_of(name)
        self.shim = os.path.join(self.folder, "extensions", "wtodo")

    def command(self, verb: str) -> str:
        return f"wtodo {verb} {self.name}{'' if self.root else ' --global'}"

    def relative(self, path: str) -> str:
        return relative_path(path, self.root or os.path.expanduser("~"))

    def record_file(self, name: str) -> str:
        """Where `install` keeps something that `uninstall` needs to know."""
        folder = StateFolder(self.root).local if self.root else user_state_folder()
        return os.path.join(folder, "installed", f"{file_name_for(name)}.json")

    def parts(self) -> list[Part]:
        if self.name in _SETTINGS_FILES:
            return [HookSettings(os.path.join(self.folder, _SETTINGS_FILES[self.name]), self.name)]
        if self.name == "agents-md":
            return [AgentsBlock(os.path.join(folder, "AGENTS.md")) for folder in self._agents_md_folders()]
        return [*shim_files(self.shim, self.name)]

    def steps_after_install(self) -> list[Step]:
        return [*self._consent(), *self._member_repos()]

    def steps_after_uninstall(self) -> list[Step]:
        if self.name != "openclaw":
            return []
        return [Step("Take it out of OpenClaw's configuration too:", ("openclaw plugins uninstall wtodo",))]

    def _agents_md_folders(self) -> list[str]:
        if self.root:
            return [self.root]
        own = [home_folder_of("codex"), home_folder_of("pi"), os.path.join(home_folder_of("openclaw"), "workspace")]
        present, home = list(filter(os.path.isdir, own)), os.path.expanduser("~")
        return [*present, home] if not present or os.path.exists(os.path.join(home, "AGENTS.md")) else present

    def _consent(self) -> list[Step]:
        if self.name == "openclaw":
            commands = (
                f"openclaw plugins install --link {shlex.quote(self.shim)}",
                "openclaw config set plugins.entries.wtodo.hooks.allowConversationAccess true",
            )
            steps = [Step("OpenClaw needs your consent to load the plugin and to let it add to prompts:", commands)]
            choice = "openclaw config set plugins.entries.wtodo.config.workspace ROOT"
            return steps if self.root else [*steps, Step("If the agent's folder is in no wtodo workspace:", (choice,))]
        if self.name == "codex":
            return [Step("Codex skips new hooks until you trust them: run /hooks in Codex.")]
        if self.root and self.name != "agents-md":
            return [Step(f"Start {self.name} in {self.root}, and trust that folder and its hooks if it asks.")]
        return []

    def _member_repos(self) -> list[Step]:
        if not self.root or self.name == "openclaw":
            return []
        one_run = {
            "claude": f"claude --settings {shlex.quote(os.path.join(self.folder, 'settings.json'))}",
            "pi": f"pi --extension {shlex.quote(os.path.join(self.shim, 'index.js'))}",
        }.get(self.name)
        text = "An agent that starts inside a member repo may not look here. To serve it too:"
        for_good = f"wtodo install {self.name} --global"
        return [Step(text, (for_good, f"{one_run}   # or this, for one run") if one_run else (for_good,))]


def home_folder_of(harness: str) -> str:
    def named(variable: str) -> str:
        return os.path.abspath(os.path.expanduser(value)) if (value := os.environ.get(variable)) else ""

    home = os.path.expanduser("~")
    moved = {
        "claude": named("CLAUDE_CONFIG_DIR"),
        "codex": named("CODEX_HOME"),
        "gemini": os.path.join(named("GEMINI_CLI_HOME") or home, ".gemini"),
        "pi": named("PI_CODING_AGENT_DIR") or os.path.join(home, ".pi", "agent"),
        "openclaw": named("OPENCLAW_STATE_DIR") or os.path.join(named("OPENCLAW_HOME") or home, ".openclaw"),
    }
    return moved.get(harness) or os.path.join(home, f".{harness}")
