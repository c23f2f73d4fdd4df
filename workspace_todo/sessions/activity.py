"""The record that the hooks keep of a session: what the user asked, and what the agent edited, read and ran.

Each kind of entry has a file of JSON lines. An entry is appended in one write, so tool calls that run side by side
lose none, and a damaged line costs only itself. A full file is set aside in place of the one before it, which bounds
both the record and the time to read it.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from workspace_todo.errors import Refused
from workspace_todo.sessions.state import Session
from workspace_todo.startup import Any, NamedTuple
from workspace_todo.storage.files import PRIVATE, read_regular, remove, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    AnyEntry = TypeVar("AnyEntry", "Touch", "ShellCommand", "Prompt")

FORMAT = 1
_LOCK_SECONDS = 0.5
_FULL_AT = {"edits": 32_000, "reads": 16_000, "commands": 32_000, "prompts": 256_000}
"""In bytes."""


class Touch(NamedTuple):
    """A file that was edited or read, or a folder that was searched."""

    time: float = 0.0
    repo: str = ""
    """Empty outside every repo."""
    path: str = ""
    """Relative to the checkout, or outside every repo to the workspace's root."""
    worktree: str = ""
    """Relative to the root, if it is in a linked worktree."""
    prompted: float = 0.0
    """When the user last spoke."""
    requested: float = 0.0
    """When the user last said more than small talk or a question."""


class ShellCommand(NamedTuple):
    time: float = 0.0
    repo: str = ""
    """Where it ran."""
    text: str = ""
    failed: bool = False
    commit: str = ""
    """The short hash and the subject of the commit that it made."""


class Prompt(NamedTuple):
    time: float = 0.0
    repo: str = ""
    """The one that the session was editing until then."""
    text: str = ""
    answers: str = ""
    """The question with which the model's last reply ended, if this is short enough to be its answer."""
    opens_job: bool = False
    """Set when the prompts around it, which showed that, are dropped."""


class SessionRecord:
    def __init__(self, session: Session) -> None:
        self._session = session

    def edits(self) -> list[Touch]:
        """Oldest first, like the others."""
        return self._read("edits", Touch)

    def reads(self) -> list[Touch]:
        return self._read("reads", Touch)

    def commands(self) -> list[ShellCommand]:
        return self._read("commands", ShellCommand)

    def prompts(self) -> list[Prompt]:
        return self._read("prompts", Prompt)

    def add(self, kind: str, entries: Sequence[Touch | ShellCommand | Prompt]) -> None:
        if not entries:
            return
        self._session.prepare()
        # Each write starts a line, so that one that was cut short cannot swallow the next.
        if append_private(self.path_of(kind), b"\n" + _as_lines(entries)) > _FULL_AT[kind]:
            self._set_aside(kind)

    def replace(self, kind: str, entries: Sequence[Touch | ShellCommand | Prompt]) -> None:
        write_atomically(self.path_of(kind), _as_lines(entries), mode=PRIVATE, durable=False)
        remove(f"{self.path_of(kind)}.1")

    def size_of(self, kind: str) -> int:
        try:
            return os.stat(self.path_of(kind)).st_size
        except OSError:
            return 0

    def path_of(self, kind: str) -> str:
        return os.path.join(self._session.folder, f"{kind}.jsonl")

    def _set_aside(self, kind: str) -> None:
        from workspace_todo.storage.locks import lock_folder

        with lock_folder(self._session.folder, _LOCK_SECONDS):
            if self.size_of(kind) > _FULL_AT[kind]:  # or another call was quicker
                os.replace(self.path_of(kind), f"{self.path_of(kind)}.1")

    def _read(self, kind: str, entry_type: type[AnyEntry]) -> list[AnyEntry]:
        blank = entry_type()
        types = [type(value) for value in blank]
        entries = []
        for path in (f"{self.path_of(kind)}.1", self.path_of(kind)):
            for row in _rows_in(path):
                is_ours = type(row) is list and row[:1] == [FORMAT] and [type(value) for value in row[1:]] == types
                if is_ours:
                    entries.append(entry_type(*row[1:]))
        return entries


def _as_lines(entries: Sequence[tuple[object, ...]]) -> bytes:
    lines = (json.dumps([FORMAT, *entry], ensure_ascii=False, separators=(",", ":")) for entry in entries)
    return "\n".join(lines).encode("utf-8", "replace")


def _rows_in(path: str) -> list[Any]:
    try:
        data = read_regular(path, 4 * max(_FULL_AT.values())) or b""
    except (OSError, Refused):
        return []
    lines = [line for line in data.decode("utf-8", "replace").split("\n") if line]
    try:
        return list(json.loads(f"[{','.join(lines)}]"))  # far quicker than line by line
    except (ValueError, RecursionError):
        return [_row_in(line) for line in lines]


def _row_in(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def append_private(path: str, data: bytes) -> int:
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, PRIVATE)
    try:
        os.write(descriptor, data)
        return os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)
