"""The record that the hooks keep of a session: what the user asked, and what the agent edited, read and ran.

Each kind of entry has a file of JSON lines. An entry is appended in one write, so tool calls that run side by side
lose none, and a damaged line costs only itself. A full file is set aside in place of the one before it, which bounds
both the record and the time to read it. Of the edits that go, the last in each repo is kept.
"""

import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from workspace_todo.errors import Refused
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.state import Session

AnyEntry = TypeVar("AnyEntry", "Touch", "ShellCommand", "Prompt")

FORMAT = 2
_LOCK_SECONDS = 0.5
_ENOUGH_FOR_A_LEAD = 2800
_REPOS_KEPT = 50
_FULL_AT = {"edits": 16_000, "reads": 16_000, "commands": 48_000, "prompts": 600_000}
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
    head: str = ""
    """The commit that an edit was made on. Empty where that is not known."""

    def as_text(self) -> str:
        return self.path


class ShellCommand(NamedTuple):
    time: float = 0.0
    repo: str = ""
    """Where it ran."""
    text: str = ""
    failed: bool = False
    commit: str = ""
    """The short hash and the subject of the commit that it made."""
    error: str = ""
    """The end of its output, if it failed."""

    def as_text(self) -> str:
        return f"{self.text}\n{self.commit}\n{self.error}"


class Prompt(NamedTuple):
    time: float = 0.0
    words: str = ""
    """The user's own, with a sign in the place of each paste."""
    with_pastes: str = ""
    """Empty if nothing was pasted."""
    said_before: str = ""
    """The end of what the agent had just said."""
    cut_in: bool = False
    """It came before the agent had ended its turn."""
    dropped_before: int = 0
    """How many prompts between this one and the one before are no longer kept."""


class SessionRecord:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._gate = session.gate

    def edits(self) -> list[Touch]:
        """Oldest first, like the others."""
        return self._read("edits", Touch)

    def latest_edits(self) -> list[Touch]:
        """Only as many as say where the work is."""
        data = self._gate.read_end(self.path_of("edits"), _ENOUGH_FOR_A_LEAD)
        if len(data) < _ENOUGH_FOR_A_LEAD:
            return self.edits()
        return _entries_in(data.partition(b"\n")[2], Touch)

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
        self._gate.append(self.path_of(kind), b"\n" + _as_lines(entries))
        if self.size_of(kind) > _FULL_AT[kind]:
            self._set_aside(kind)

    def replace(self, kind: str, entries: Sequence[Touch | ShellCommand | Prompt]) -> None:
        self._session.prepare()
        self._gate.write(self.path_of(kind), _as_lines(entries))
        for ending in (".1", ".2"):
            self._gate.remove(self.path_of(kind) + ending)

    def size_of(self, kind: str) -> int:
        status = self._gate.stat(self.path_of(kind))
        return status.st_size if status else 0

    def last_edited(self) -> float:
        """0 if it has edited nothing."""
        path = self.path_of("edits")
        status = self._gate.stat(path) or self._gate.stat(f"{path}.1")
        return status.st_mtime if status else 0.0

    def path_of(self, kind: str) -> str:
        return os.path.join(self._session.folder, f"{kind}.jsonl")

    def _set_aside(self, kind: str) -> None:
        with self._gate.lock(self._session.folder, _LOCK_SECONDS):
            if self.size_of(kind) > _FULL_AT[kind]:  # or another call was quicker
                if kind == "edits":
                    self._keep_the_last_edit_in_each_repo()
                self._gate.rename(self.path_of(kind), f"{self.path_of(kind)}.1")

    def _keep_the_last_edit_in_each_repo(self) -> None:
        path = self.path_of("edits")
        going = _entries_in(self._bytes_of(f"{path}.2") + b"\n" + self._bytes_of(f"{path}.1"), Touch)
        last = sorted({edit.repo: edit for edit in going}.values())
        self._gate.write(f"{path}.2", _as_lines(last[-_REPOS_KEPT:]))

    def _read(self, kind: str, entry_type: type[AnyEntry]) -> list[AnyEntry]:
        path = self.path_of(kind)
        return _entries_in(b"\n".join(self._bytes_of(path + ending) for ending in (".2", ".1", "")), entry_type)

    def _bytes_of(self, path: str) -> bytes:
        try:
            return self._gate.read(path, 4 * max(_FULL_AT.values())) or b""
        except (OSError, Refused):
            return b""


def _as_lines(entries: Sequence[tuple[object, ...]]) -> bytes:
    lines = (json.dumps([FORMAT, *entry], separators=(",", ":")) for entry in entries)
    return "\n".join(lines).encode()


def _entries_in(data: bytes, entry_type: type[AnyEntry]) -> list[AnyEntry]:
    lines = [line for line in data.decode("utf-8", "replace").split("\n") if line]
    try:
        rows = json.loads(f"[{','.join(lines)}]")  # far quicker than line by line
    except (ValueError, RecursionError):
        rows = [_row_in(line) for line in lines]
    types = [int, *map(type, entry_type())]  # of the version, and of each field's default
    entries = []
    for stored in rows:
        row = _upgraded(stored, entry_type) if type(stored) is list else []
        if list(map(type, row)) == types and row[0] == FORMAT:
            entries.append(entry_type(*row[1:]))
    return entries


def _upgraded(row: list[Any], entry_type: type[AnyEntry]) -> list[Any]:
    """A row of format 1 in today's. Its texts passed a weaker mask."""
    if entry_type is Touch and row[:1] in ([1], [FORMAT]) and len(row) == len(Touch._fields):
        return [FORMAT, *row[1:], ""]  # it has no `head`
    if row[:1] != [1]:
        return row
    row = [masked(value) if type(value) is str else value for value in row]
    if entry_type is Prompt and len(row) == 6:
        # It held the time, the repo, the words, the agent's question and whether it opened a job.
        return [FORMAT, *Prompt(time=row[1], words=row[3], said_before=row[4])]
    return [FORMAT, *row[1:], ""]


def _row_in(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
