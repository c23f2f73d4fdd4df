"""A TODO.md that ai-todo writes too.

ai-todo keeps a folder beside the file, with its serial, a checksum, a copy of the last text that it accepted, and
its archives. Its layout of the Markdown itself is one of the dialects in `formats`.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from workspace_todo.errors import Conflict
from workspace_todo.model import MAX_BYTES, Action
from workspace_todo.sources.bookkeeping import AI_TODO_FOLDERS
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.todo import MERGE_DRIVER, TodoFile
from workspace_todo.sources.source import Found, Source
from workspace_todo.system.digests import digest
from workspace_todo.system.storage.files import list_folder, read_regular
from workspace_todo.workspace.privacy import may_copy

if TYPE_CHECKING:
    from workspace_todo.system.storage.journal import Write

ARCHIVE_PREFIX = "TODO_ARCHIVE_"

_TAMPER_PROOF = rb"(?im)^security:(?:[^\n]*+\n(?=[ \t#\r\n]))*?[^\n#]*?tamper_proof:[ \t]*+(?:true|yes|on)\b"
_MERGE_DRIVERS = {
    "*.serial": MERGE_DRIVER,
    "state/checksum": MERGE_DRIVER,
    "state/TODO.md": MERGE_DRIVER,
    "archives/*.md": MERGE_DRIVER,
    "*.log": "union",
    "state/*.log": "union",
}


class AiTodoFile(TodoFile):
    kind = "ai-todo"
    is_managed = True

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        for found in super().find(finder):
            if os.path.basename(found.path).lower() == "todo.md":
                finder.entries(posixpath.dirname(found.path))  # so that a new folder of ai-todo's is noticed
                if state_folder_of(finder.absolute(found.path)):
                    yield found

    @cached_property
    def _folder(self) -> str:
        return state_folder_of(self.path) or os.path.join(os.path.dirname(self.path), AI_TODO_FOLDERS[0])

    @property
    def _checksum(self) -> str:
        return os.path.join(self._folder, "state", "checksum")

    def archives(self) -> list[Source]:
        if self.name:
            return []
        folders = (os.path.join(os.path.dirname(self.path), state, "archives") for state in AI_TODO_FOLDERS)
        paths = [os.path.join(folder, name) for folder in folders for name in list_folder(folder)]
        return super().archives() + [
            self._archive(path) for path in paths if path.endswith(".md") and os.path.exists(path)
        ]

    def archive_for(self, day: date) -> Source:
        """ai-todo makes a new file for each pruning."""
        if self.name:
            raise self.refusal(Action.PRUNE)
        stem = os.path.join(self._folder, "archives", f"{ARCHIVE_PREFIX}{day}")
        path, number = f"{stem}.md", 0
        while os.path.lexists(path):
            number += 1
            path = f"{stem}_{number}.md"
        return self._archive(path)

    def highest_issued(self) -> int:
        return serial_in(self._folder)

    def is_half_written(self, data: bytes | None) -> bool:
        return data == b""  # it empties the file before it writes, and takes no lock

    def check_accepted(self, data: bytes) -> None:
        """Refreshing a checksum that already differs would approve someone else's edit."""
        stored = _read(self._checksum)
        enforced = re.search(_TAMPER_PROOF, _read(os.path.join(self._folder, "config.yaml")) or b"")
        if enforced and stored and stored.strip() != checksum_of(data):
            raise Conflict(
                f"{self.path} was edited outside ai-todo, whose tamper_proof setting is on",
                "Review it with `ai-todo tamper diff`, then run `ai-todo tamper accept REASON`.",
            )

    def companion_writes(self, data: bytes, highest_root: int) -> list[Write]:
        from workspace_todo.system.storage.journal import Write

        wanted = {}
        if os.path.exists(self._checksum):
            wanted[self._checksum] = checksum_of(data) + b"\n"
            copy = accepted_copy_of(self._folder)
            if may_copy(self.workspace, origin=self.path, to=copy):
                wanted[copy] = data
        if highest_root > self.highest_issued():
            wanted[_serial_file(self._folder)] = str(highest_root).encode()
        # A link here could lead anywhere, and ai-todo makes none.
        return [Write(path, new, _read(path)) for path, new in wanted.items() if os.path.realpath(path) == path]

    def related_paths(self) -> list[str]:
        return [*super().related_paths(), self._folder, *(archive.path for archive in self.archives())]

    def merge_drivers(self) -> dict[str, dict[str, str]]:
        return {} if self.name else super().merge_drivers() | {self._folder: _MERGE_DRIVERS}


def state_folder_of(todo_file: str) -> str | None:
    """ai-todo's folder, if it manages this file."""
    folder, name = os.path.split(todo_file)
    if name.lower() != "todo.md":
        return None
    return next(filter(os.path.isdir, (os.path.join(folder, state) for state in AI_TODO_FOLDERS)), None)


def serial_in(state_folder: str) -> int:
    """The last root number issued."""
    digits = (_read(_serial_file(state_folder)) or b"").strip()
    return int(digits) if digits.isdigit() and len(digits) <= 18 else 0


def is_serial_file(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)) in AI_TODO_FOLDERS and path.endswith(".serial")


def todo_file_checked_by(path: str) -> str | None:
    """The TODO.md, if the path is that of its checksum or of its accepted copy."""
    above, state = os.path.split(os.path.dirname(path))
    beside, folder = os.path.split(above)
    if state == "state" and folder == AI_TODO_FOLDERS[0]:
        return os.path.join(beside, "TODO.md")
    return None


def accepted_copy_of(state_folder: str) -> str:
    return os.path.join(state_folder, "state", "TODO.md")


def checksum_of(data: bytes) -> bytes:
    return digest("sha256", data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")).hex().encode()


def _serial_file(state_folder: str) -> str:
    return os.path.join(state_folder, f"{os.path.basename(state_folder)}.serial")


def _read(path: str) -> bytes | None:
    return read_regular(path, MAX_BYTES)
