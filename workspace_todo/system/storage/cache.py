"""Results that are slow to compute.

One rule says when an entry counts: nothing that it was computed from has changed. That is wtodo's own code, the
values in its key, and the files whose versions were stored with it. A missing, corrupt or read-only cache is only
slower.

A clone can bring entries too, and `marshal` is not safe on a stranger's bytes. So each entry begins with a seal: the
inode and change time of the folder's `.gitignore`. The system sets both, and no clone, copy or archive can choose them.
"""

import marshal
import os
import sys
import zlib
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import workspace_todo
from workspace_todo.errors import WtodoError
from workspace_todo.system.storage.state import gate_to, hide_from_git
from workspace_todo.system.storage.versions import Version, confirmed

_PACKAGE = os.path.dirname(workspace_todo.__file__)
_MAX_BYTES = 512 * 1024 * 1024
# On Windows a file's mode shuts nobody out, but Python gives a folder of mode 700 an access list that does.
_FOLDER_MODE = 0o700 if sys.platform == "win32" else 0o777


class Cache(NamedTuple):
    """Keys and values are plain data: no enum, named tuple or other class."""

    folder: str | None
    """With none, nothing is kept."""

    def get(self, name: str, key: object) -> Any:
        """The value stored under this name, or None if it no longer counts."""
        if not self.folder:
            return None
        try:
            stored = gate_to(self.folder).read(self._path(name), _MAX_BYTES)
            if stored is None or not stored.startswith(seal := self._seal()):
                return None
            body = memoryview(stored)[len(seal) :]
            if body[:4] != _checksum(body[4:]):
                return None
            code, stored_key, versions, value = marshal.loads(body[4:])
        except (OSError, WtodoError, ValueError, EOFError, TypeError):
            return None
        if code != _code_version() or stored_key != key:
            return None
        current = [now for version in versions if (now := confirmed(version))]
        if len(current) < len(versions):
            return None
        if current != versions:
            self.put(name, key, value, current)  # without the checksums, so that the next reader can skip the files
        return value

    def put(self, name: str, key: object, value: object, files: Iterable[Version] = ()) -> None:
        if not self.folder:
            return
        payload = marshal.dumps((_code_version(), key, list(files), value))  # type: ignore[arg-type]
        gate = gate_to(self.folder)
        try:
            gate.make_folder(self.folder, _FOLDER_MODE)
            hide_from_git(self.folder)
            gate.write(self._path(name), self._seal() + _checksum(payload) + payload)
        except (OSError, WtodoError):
            return

    @property
    def _ignore_file(self) -> str:
        return f"{self.folder}{os.sep}.gitignore"

    def _seal(self) -> bytes:
        """Call once the gate has let us into the folder."""
        status = os.lstat(self._ignore_file)
        return b"%d %d\n" % (status.st_ino, status.st_ctime_ns)

    def _path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{zlib.crc32(name.encode('utf-8', 'replace')):08x}"


def _checksum(payload: bytes | memoryview) -> bytes:
    return zlib.crc32(payload).to_bytes(4, "big")


@cache
def _code_version() -> tuple[object, ...]:
    """Changes whenever wtodo's code does. An install writes every file anew, but in a clone any may change alone."""
    paths = [__file__]
    if os.path.exists(os.path.join(os.path.dirname(_PACKAGE), "pyproject.toml")):
        for folder, subfolders, names in os.walk(_PACKAGE):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            paths += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    return workspace_todo.__version__, sys.hexversion, max(os.stat(path).st_mtime_ns for path in paths)
