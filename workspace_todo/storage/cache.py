"""Results that are slow to compute, each stored with everything it was computed from.

An entry counts only when that key is equal, so there is no timestamp to trust and nothing to invalidate.
A missing, corrupt or read-only cache is only slower.
"""

import marshal
import os
import sys
import zlib

from workspace_todo import __version__
from workspace_todo.errors import WtodoError
from workspace_todo.storage.files import PRIVATE, write_atomically

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


class Cache:
    def __init__(self, folder: str | None) -> None:
        """With no folder, nothing is kept."""
        self.folder = folder
        self._code = _code_version() if folder else ()

    def get(self, name: str, key: object) -> object:
        """The value stored under this key, or None."""
        if not self.folder:
            return None
        try:
            with open(self._path(name), "rb", buffering=0) as file:
                stored = memoryview(file.read())
            if stored[:4] != _checksum(stored[4:]):
                return None
            code, stored_key, value = marshal.loads(stored[4:])
        except (OSError, ValueError, EOFError, TypeError):
            return None
        return value if code == self._code and stored_key == key else None

    def put(self, name: str, key: object, value: object) -> None:
        if not self.folder:
            return
        payload = marshal.dumps((self._code, key, value))  # type: ignore[arg-type]
        ignore_file = os.path.join(self.folder, ".gitignore")
        try:
            if not os.path.exists(ignore_file):
                write_atomically(ignore_file, b"*\n", durable=False)
            write_atomically(self._path(name), _checksum(payload) + payload, mode=PRIVATE, durable=False)
        except (OSError, WtodoError):
            return

    def _path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{zlib.crc32(name.encode('utf-8', 'replace')):08x}"


def _checksum(payload: bytes | memoryview) -> bytes:
    return zlib.crc32(payload).to_bytes(4, "big")


def _code_version() -> tuple[object, ...]:
    """Changes with an upgrade, and with a pull into an editable install, which keeps the version number."""
    newest = max(
        entry.stat().st_mtime_ns
        for layer in ("todofile", "workspace", "sources", "board")
        for entry in os.scandir(os.path.join(_PACKAGE, layer))
        if entry.name.endswith(".py")
    )
    return __version__, sys.hexversion, newest
