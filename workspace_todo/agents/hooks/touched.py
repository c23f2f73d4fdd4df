"""Which files a tool call edits, and which it reads or searches, whatever the harness calls the tool."""

import os
import re

from workspace_todo.agents.harnesses.event import HookEvent, ToolKind, text_at
from workspace_todo.agents.hooks.powershell import PowerShellReading
from workspace_todo.agents.hooks.shell import ShellReading, could_be_path, joined
from workspace_todo.system.storage.spelling import real_path

_PATH_KEYS = ("file_path", "path", "notebook_path", "dir_path", "target_directory")
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")
_PATCH_START = "*** Begin Patch"
_MOST_PATHS = 50


class ToolCall:
    """What one tool call edited, read and ran. Its paths are absolute and resolved."""

    def __init__(self, event: HookEvent, cwd: str, previous_event: float | None = None) -> None:
        """`previous_event` is when the session was last heard from. A file that is newer was written since."""
        self.edited: list[str] = []
        self.only_mentioned: list[str] = []
        """Those of `edited` that a command only names, and that have changed lately. Another may have done that."""
        self.read: list[str] = []
        self.command = ""
        """Empty unless it is a shell command that does more than call wtodo."""
        self.folder = cwd
        self.committed_in: str | None = None
        kind, arguments = event.tool_kind, event.arguments
        given = [text_at(arguments, key) for key in _PATH_KEYS]
        named = [joined(cwd, path) for path in given if path and could_be_path(path)]
        if kind is ToolKind.SHELL:
            self._take_in_command(event, previous_event)
        elif kind is ToolKind.PATCH:
            self.edited = _paths_in_patch(text_at(arguments, "command") or text_at(arguments, "input"), cwd)
        elif kind is ToolKind.EDIT:
            self.edited = named
        elif kind is ToolKind.READ:
            self.read = named
        elif kind is ToolKind.SEARCH:
            self.read = named or [cwd]
        elif kind is ToolKind.GLOB:
            self.read = named or [joined(cwd, text_at(arguments, "pattern").partition("*")[0])]
        if event.failed and kind is not ToolKind.SHELL:
            self.read = self.edited + self.read  # it only tried
            self.edited = []
        self.edited = _resolved(self.edited)
        self.read = _resolved(self.read)

    def _take_in_command(self, event: HookEvent, previous_event: float | None) -> None:
        command = text_at(event.arguments, "command")
        start = next(filter(None, (text_at(event.arguments, key) for key in _FOLDER_KEYS)), "")
        reading = PowerShellReading if event.in_powershell else ShellReading
        shell = reading(command, joined(self.folder, start))
        self.folder = real_path(shell.folder)
        self.read = shell.read
        if shell.runs_something:
            self.command = command
        written = shell.written
        if _PATCH_START in command:
            written = written + _paths_in_patch(command, shell.folder)
        perhaps = shell.mentioned_files()
        if event.failed:
            perhaps += written  # it may have stopped anywhere, so the files alone can tell
        else:
            self.edited = written
            self.committed_in = shell.committed_in
        if previous_event is not None:
            changed = [path for path in perhaps if _is_a_file_newer_than(path, previous_event)]
            self.only_mentioned = _resolved([path for path in changed if path not in self.edited])
            self.edited += changed


def _paths_in_patch(patch: str, folder: str) -> list[str]:
    paths = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)", patch)
    return [joined(folder, path) for path in paths if could_be_path(path)]


def _is_a_file_newer_than(path: str, moment: float) -> bool:
    try:
        return os.path.isfile(path) and os.stat(path).st_mtime > moment
    except OSError:
        return False


def _resolved(paths: list[str]) -> list[str]:
    """The real path of each file, once."""
    real = [real_path(path) for path in paths[:_MOST_PATHS] if _names_a_file(path)]
    return list(dict.fromkeys(real))


def _names_a_file(path: str) -> bool:
    has_a_variable = "$" in path  # only the shell knows its value
    is_a_device = path.startswith("/dev/") and not path.startswith("/dev/shm/")
    return not (has_a_variable or is_a_device)
