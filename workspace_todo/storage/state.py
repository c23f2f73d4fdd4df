"""The `.wtodo/` folder: which parts may be committed, and which stay on this machine."""

from __future__ import annotations

import os
import zlib

from workspace_todo.startup import NamedTuple
from workspace_todo.storage.files import read_if_there, write_atomically

_GIT_FILES = {
    ".gitignore": b"# events/ and checkpoints/ may be committed. The rest stays here.\ncache/\nlocal/\n*.tmp\n",
    ".gitattributes": b"*.jsonl merge=union\n",
}


class StateFolder(NamedTuple):
    root: str
    """The workspace's."""

    @property
    def path(self) -> str:
        return os.path.join(self.root, ".wtodo")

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
        return os.path.join(self.path, "local")

    @property
    def _clone_id_file(self) -> str:
        return os.path.join(self.local, "clone-id")

    def prepare(self) -> None:
        """Call before writing anything but the cache, so that git never sees a private file."""
        for name, content in _GIT_FILES.items():
            if not os.path.exists(path := os.path.join(self.path, name)):
                write_atomically(path, content, durable=False)
        os.makedirs(self.local, mode=0o700, exist_ok=True)

    def clone_id(self) -> str:
        """Tells this copy of the workspace from others, so that no two write to one file. Empty before any write."""
        stored = (read_if_there(self._clone_id_file) or b"")[:8] if os.access(self.local, os.X_OK) else b""
        return stored.decode() if stored.isalnum() else ""

    def ensure_clone_id(self) -> None:
        """Call under the workspace's lock."""
        if not self.clone_id():
            write_atomically(self._clone_id_file, os.urandom(4).hex().encode(), durable=False)


def file_name_for(text: str) -> str:
    """A safe, readable and distinct file name for any text, such as a session id."""
    readable = "".join(char if char.isascii() and char.isalnum() else "-" for char in text[:40]).strip("-")
    return f"{readable or 'x'}-{zlib.crc32(text.encode('utf-8', 'replace')):08x}"
