"""The `.wtodo/` folder: which parts may be committed, and which stay on this machine."""

import os
import zlib
from typing import NamedTuple

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.storage.gate import Gate

STATE_NAME = ".wtodo"
JOURNAL_PREFIX = "journal."
PUBLIC_MARK = "public"
"""An empty file in the copy of a project that anyone may read. A copy without it is private."""

_IGNORE_ALL = b"*\n"
_GIT_FILES = {
    ".gitignore": b"# events/ and checkpoints/ may be committed. The rest stays here.\ncache/\nlocal/\n*.tmp\n",
    ".gitattributes": b"*.jsonl merge=union\n",
}


class StateFolder(NamedTuple):
    root: str
    """The workspace's."""
    local_name: str = "local"
    """Another, where a clone has brought a folder of this name."""

    @property
    def gate(self) -> Gate:
        return Gate(self.path)

    @property
    def path(self) -> str:
        return os.path.join(self.root, STATE_NAME)

    @property
    def events(self) -> str:
        return os.path.join(self.path, "events")

    @property
    def checkpoints(self) -> str:
        return os.path.join(self.path, "checkpoints")

    @property
    def cache(self) -> str:
        return os.path.join(self.path, "cache")

    @property
    def local(self) -> str:
        return os.path.join(self.path, self.local_name)

    @property
    def private_events(self) -> str:
        return os.path.join(self.local, "events")

    @property
    def private_checkpoints(self) -> str:
        return os.path.join(self.local, "checkpoints")

    @property
    def forge_copies(self) -> str:
        return os.path.join(self.local, "issues")

    @property
    def _clone_id_file(self) -> str:
        return os.path.join(self.local, "clone-id")

    def prepare(self) -> None:
        """Call before writing anything but the cache, so that git never sees a private file."""
        gate = self.gate
        self._check_writable()
        gate.make_folder(self.local, 0o700)
        for name, content in _GIT_FILES.items():
            if not os.path.lexists(path := os.path.join(self.path, name)):
                gate.write(path, content, mode=None)
        hide_from_git(self.local)

    def _check_writable(self) -> None:
        """Raises unless `.wtodo` can be written. Every change needs its lock, journal, event and undo record there."""
        folder = next(filter(os.path.isdir, (self.local, self.path)), self.root)
        if os.path.isdir(folder) and not os.access(folder, os.W_OK):
            remedy = (
                f"If an agent's sandbox forbids it, start the agent in {self.root}, or with `--add-dir {self.root}`; "
                "wtodo's MCP tools run outside the sandbox. Otherwise check the folder's permissions."
            )
            raise WtodoError("wtodo records each change here, and may not write to it", remedy, place=self.path)

    def clone_id(self) -> str:
        """Tells this copy of the workspace from others, so that no two write to one file. Empty before any write."""
        try:
            stored = (self.gate.read(self._clone_id_file) or b"")[:8]
        except (PermissionError, Refused):
            return ""
        return stored.decode() if stored.isalnum() else ""

    def ensure_clone_id(self) -> None:
        """Call under the workspace's lock."""
        if not self.clone_id():
            self.gate.write(self._clone_id_file, os.urandom(4).hex().encode(), mode=None)


def hide_from_git(folder: str) -> None:
    """Makes git ignore all of a folder in `.wtodo`, whatever rules came with a clone."""
    gate, path = gate_to(folder), os.path.join(folder, ".gitignore")
    is_a_file = gate.check_replaceable(path) is not None
    if not is_a_file or gate.read_end(path, len(_IGNORE_ALL) + 1) != _IGNORE_ALL:
        gate.write(path, _IGNORE_ALL, mode=None)


def gate_to(path: str) -> Gate:
    """That of the `.wtodo` folder in which the path lies. A path in none is its own gate's top."""
    root, found, _ = path.rpartition(f"{os.sep}{STATE_NAME}{os.sep}")
    return Gate(f"{root}{os.sep}{STATE_NAME}" if found else path)


def file_name_for(text: str) -> str:
    """A safe, readable and distinct file name for any text, such as a session id."""
    readable = "".join(char if char.isascii() and char.isalnum() else "-" for char in text[:40]).strip("-")
    return f"{readable or 'x'}-{zlib.crc32(text.encode('utf-8', 'replace')):08x}"
