"""All that wtodo knows of one harness. The hook, the install commands and doctor's checks are derived from it."""

import os
import sys
from collections.abc import Mapping
from typing import NamedTuple

from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, Reply, ToolKind
from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.storage.files import read_regular

_MAX_SETTINGS_BYTES = 8 * 1024 * 1024

# Many harnesses, and their extensions, name a tool so.
_COMMON_TOOLS = {
    "edit": ToolKind.EDIT,
    "write": ToolKind.EDIT,
    "apply_patch": ToolKind.PATCH,
    "read": ToolKind.READ,
    "grep": ToolKind.SEARCH,
    "find": ToolKind.SEARCH,
    "ls": ToolKind.SEARCH,
    "glob": ToolKind.GLOB,
    "bash": ToolKind.SHELL,
    "shell": ToolKind.SHELL,
    "powershell": ToolKind.SHELL,
    "todowrite": ToolKind.CHECKLIST,
    "todo_write": ToolKind.CHECKLIST,
}


class Advice(NamedTuple):
    """Something that the user still has to do."""

    text: str
    commands: tuple[str, ...] = ()


class Harness:
    """A harness subclasses `SettingsHarness` or `ShimHarness`, and overrides what differs.

    In the methods, `folder` is where the integration is installed, and `root` is None for a global install.
    """

    name: str
    title: str
    integration: str
    """What the harness calls the thing that `install` adds."""
    session_variables: tuple[str, ...] = ()
    """Where its shell finds the session's id, if the harness puts it there by itself. The best comes first."""
    tools: Mapping[str, ToolKind] = {}
    """Its own names for tools, in lower case."""
    checklist_tool = ""
    """How the nudge names its checklist. Empty unless every model has that tool."""
    one_session_at_a_time = False
    """A process that starts a session has left its last one."""
    forks_checklists = False
    """A session may start with the checklist of the one that it was forked from."""
    runs_repeated_hooks = False
    """Installed in both a workspace and the home folder, each hook runs twice."""
    hides_subagents = False
    """A subagent's events look like its parent's, and only its start and end tell them apart."""
    may_skip_start = False
    """The first prompt may come with no start before it."""
    starts_beside_prompt = False
    """The hooks for a start and for its first prompt may run at the same time."""
    ends_late = False
    """The end of a session may be told after the user has begun the next."""
    has_own_skills = False
    """It reads skills from its own folder, and not from the shared `.agents`."""
    has_git_bash = False
    """On Windows its usual shell tool runs Git Bash. Most run PowerShell there, whatever they call the tool."""
    plugin_variable = ""
    """If wtodo has a plugin for it: a variable that is set for a plugin's hooks, and for no others."""

    most_injected = 0
    """The most text from a hook that it passes to the model uncut, as `size_of` measures it. 0 if it has no limit."""

    def size_of(self, text: str) -> int:
        return len(text)

    def sender_of(self, payload: Payload) -> "Harness | None":
        """The harness that sent this event to our hook for this one. None if its own hook answers it too."""
        return self

    def read(self, payload: Payload) -> HookEvent | None:
        """The event in wtodo's terms. None for one that wtodo has no use for."""
        raise NotImplementedError

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        raise NotImplementedError

    def kind_of_tool(self, tool: str) -> ToolKind | None:
        return self.tools.get(tool.lower()) or _COMMON_TOOLS.get(tool.lower())

    def is_powershell(self, shell_tool: str) -> bool:
        return shell_tool.lower() == "powershell" or (sys.platform == "win32" and not self.has_git_bash)

    def settings_beside_plugin(self, folder: str | None = None) -> list[str]:
        """The files that may turn its plugin on, or hold our hooks too, for an agent that starts in this folder.

        The weakest comes first. With no folder, they are those of the agent whose hook is running.
        """
        return []

    def last_exchange(self, event: HookEvent) -> tuple[str, str]:
        """The user's latest prompt, and all that the agent has said since. Either is empty where it is not known.

        For an event that brings a new prompt, they are the prompt and the words before that one.
        """
        if event.kind in (EventKind.PROMPT, EventKind.REPLY):
            return "", ""
        return event.prompt, event.reply

    def is_present(self) -> bool:
        """Its command is on PATH, or it has a folder in the user's home. It is never run."""
        from shutil import which

        return which(self.name) is not None or os.path.isdir(self.home_folder())

    def workspace_folder(self, root: str) -> str:
        return os.path.join(root, f".{self.name}")

    def home_folder(self) -> str:
        return os.path.join(os.path.expanduser("~"), f".{self.name}")

    def agents_md_folder(self) -> str | None:
        """Where it reads an AGENTS.md that holds for every project."""
        return None

    def consent(self, root: str | None, folder: str) -> list[Advice]:
        if root is None:
            return []
        return [Advice(f"Start {self.name} in {root}, and trust that folder and its hooks if it asks.")]

    def missing_consent(self, root: str | None, folder: str) -> WtodoError | None:
        """What the user has yet to allow, where a file shows that."""
        return None

    def remark_on_others(self, root: str, installed: list[str]) -> WtodoError | None:
        """What goes wrong in this harness, given the names of those for which wtodo is installed."""
        return None

    def from_a_member_repo(self, folder: str) -> list[str]:
        """The commands that serve an agent which starts inside a member repo."""
        return [f"wtodo install {self.name} --global"]

    def after_uninstall(self) -> list[Advice]:
        return []


def utf16_length(text: str) -> int:
    """The length that JavaScript gives a text, in which an emoji counts twice."""
    return len(text.encode("utf-16-le", "replace")) // 2


def folder_in(variable: str) -> str:
    """The folder that an environment variable names; empty if it is not set."""
    value = os.environ.get(variable)
    return os.path.abspath(os.path.expanduser(value)) if value else ""


def raw_text(path: str) -> str:
    """A harness's file, good enough to search in whatever its encoding. Empty if it cannot be read."""
    try:
        return (read_regular(path, _MAX_SETTINGS_BYTES) or b"").replace(b"\0", b"").decode("utf-8", "replace")
    except (OSError, Refused):
        return ""
