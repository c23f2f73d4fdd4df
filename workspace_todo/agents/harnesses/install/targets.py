"""What `install` can be asked for, and which files that means in a workspace or in the home folder."""

import os
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from workspace_todo.agents.harnesses import registry
from workspace_todo.agents.harnesses.harness import Advice
from workspace_todo.agents.harnesses.install.agents_md import AgentsBlock
from workspace_todo.agents.harnesses.install.hook_settings import HookSettings
from workspace_todo.agents.harnesses.install.program import can_run
from workspace_todo.agents.harnesses.install.shim_files import OwnFile, shim_files
from workspace_todo.agents.harnesses.install.skill import skill_file
from workspace_todo.agents.harnesses.settings_hooks import SettingsHarness
from workspace_todo.agents.harnesses.shim import ShimHarness
from workspace_todo.errors import Refused
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import check_not_reserved, is_within, relative_path
from workspace_todo.system.storage.gate import Gate
from workspace_todo.system.storage.state import StateFolder, file_name_for
from workspace_todo.workspace.locate import user_gate, user_state_folder
from workspace_todo.workspace.private_state import state_of

AGENTS_MD, SKILL = "agents-md", "skill"
TARGETS = (*registry.NAMES, AGENTS_MD, SKILL)


class Part(Protocol):
    """One file of an integration: settings with our hooks in them, AGENTS.md, or a file of our own."""

    path: str

    def installed(self, text: str | None) -> str:
        """The file's text with our part in it and up to date. None stands for a missing file."""

    def removed(self, text: str) -> str | None:
        """The text without our part; None if nothing else is in it."""

    def programs(self, text: str) -> list[str]:
        """What our part, as it stands, tells the harness to run."""

    def is_current(self, text: str) -> bool:
        """Whether our part is what this version installs, apart from where wtodo is."""


class InstallTarget:
    def __init__(self, name: str, root: str | None) -> None:
        """With no workspace root, the target is in the home folder."""
        self.name = name
        self.root = root
        self.harness = registry.harness_named(name) if name in registry.NAMES else None
        if self.harness:
            self.folder = self.harness.workspace_folder(root) if root else self.harness.home_folder()
        else:
            self.folder = os.path.join(self._base, f".{name}")

    def command(self, verb: str) -> str:
        return f"wtodo {verb} {self.name}{'' if self.root else ' --global'}"

    def relative(self, path: str) -> str:
        return relative_path(path, self._base)

    def record_file(self, name: str) -> str:
        """Where `install` keeps something that `uninstall` needs to know."""
        folder = self._state.local if self._state else user_state_folder()
        return os.path.join(folder, "installed", f"{file_name_for(name)}.json")

    def read_record(self, path: str) -> bytes | None:
        """The record's bytes. None if it is missing or something else is in its place: an uninstall can do without."""
        try:
            return self._gate.read(path)
        except Refused:
            return None

    def write_record(self, path: str, data: bytes) -> None:
        self.prepare_records()
        self._gate.write(path, data, durable=True)

    def remove_record(self, path: str) -> None:
        with suppress(Refused):
            self._gate.remove(path)

    def prepare_records(self) -> None:
        if self._state:
            self._state.prepare()

    def check_place(self, path: str) -> None:
        """Refuse a path that leads out of the workspace, as a link that came with a clone may."""
        if self.root is None:
            return
        real = os.path.realpath(path)
        if not is_within(real, self.root):
            remedy = f"Put the file itself there, or run `{self.command('install')} --global`."
            raise Refused(f"it links to {real}, outside the workspace", remedy)
        check_not_reserved(real, self.root)

    def parts(self) -> list[Part]:
        if isinstance(self.harness, SettingsHarness):
            return [HookSettings(os.path.join(self.folder, self.harness.settings_file), self.harness)]
        if isinstance(self.harness, ShimHarness):
            return [*shim_files(self.folder, self.harness)]
        if self.name == SKILL:
            return [skill_file(folder) for folder in self._skill_folders()]
        return [AgentsBlock(os.path.join(folder, "AGENTS.md")) for folder in self._agents_md_folders()]

    def owns_whole(self, path: str) -> bool:
        """Whether the file is ours alone, rather than the user's with a part of ours in it."""
        return any(part.path == path and isinstance(part, OwnFile) for part in self.parts())

    def advice_after_install(self) -> list[Advice]:
        advice: list[Advice] = []
        commands = [f"{self.command('install')} --global"]
        if self.harness:
            advice = self.harness.consent(self.root, self.folder)
            commands = self.harness.from_a_member_repo(self.folder)
        if self.root and commands:
            text = "An agent that starts inside a member repo may not look here. To serve it too:"
            advice.append(Advice(text, tuple(commands)))
        if not can_run("wtodo"):
            advice.append(Advice("Put `wtodo` on PATH, since the agent runs it by that name."))
        return advice

    def advice_after_uninstall(self) -> list[Advice]:
        return self.harness.after_uninstall() if self.harness else []

    @cached_property
    def _state(self) -> StateFolder | None:
        return state_of(self.root, Cache(None))[0] if self.root else None

    @property
    def _gate(self) -> Gate:
        return self._state.gate if self._state else user_gate()

    @property
    def _base(self) -> str:
        return self.root or os.path.expanduser("~")

    def _skill_folders(self) -> list[str]:
        apart = [harness for harness in registry.all_harnesses() if harness.has_own_skills]
        shared = os.path.join(self._base, ".agents")
        if self.root:
            return [shared, *(harness.workspace_folder(self.root) for harness in apart)]
        return [shared, *(harness.home_folder() for harness in apart if harness.is_present())]

    def _agents_md_folders(self) -> list[str]:
        if self.root:
            return [self.root]
        folders = (harness.agents_md_folder() for harness in registry.all_harnesses())
        present = [folder for folder in folders if folder and os.path.isdir(folder)]
        home_too = not present or os.path.exists(os.path.join(self._base, "AGENTS.md"))
        return [*present, self._base] if home_too else present
