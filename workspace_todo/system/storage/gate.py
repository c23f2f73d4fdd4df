"""The one way to wtodo's own files.

A clone can put anything at any of their paths. So the gate follows no link, opens only regular files, bounds what it
reads, and stays inside its folder. Hooks import this.
"""

import os
import stat
import sys
from contextlib import AbstractContextManager
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.system.storage import files
from workspace_todo.system.storage.busy import patiently

if sys.platform == "win32":
    from workspace_todo.system.storage import windows

DEFAULT_LIMIT = 8 * 1024 * 1024


class Gate(NamedTuple):
    """Each method takes a whole path at or below `top`, and raises Refused if something else is in the way."""

    top: str
    top_may_be_a_link: bool = False
    """For a folder that no clone can reach, and that its user may keep anywhere."""

    def read(self, path: str, limit: int = DEFAULT_LIMIT) -> bytes | None:
        """None if there is no such file."""
        descriptor = self._open_to_read(path)
        if descriptor is None:
            return None
        try:
            return files.read_opened(descriptor, limit)
        except Refused as error:
            raise error.at(path) from None

    def read_end(self, path: str, size: int) -> bytes:
        """The last `size` bytes, or fewer."""
        descriptor = self._open_to_read(path)
        if descriptor is None:
            return b""
        with open(descriptor, "rb") as file:
            file.seek(max(os.fstat(descriptor).st_size - size, 0))
            return file.read(size)

    def write(self, path: str, data: bytes, *, mode: int | None = files.PRIVATE, durable: bool = False) -> None:
        """Replace the file in one step. A link there is replaced itself. With no mode, it keeps the old file's."""
        self.make_folder(os.path.dirname(path))
        old = self.check_replaceable(path)
        temporary = files.temporary_beside(path)
        try:
            files.write_new(temporary, path, data, like=None if mode else old, mode=mode, durable=durable)
            patiently(lambda: os.replace(temporary, path))
        except BaseException:
            files.remove(temporary)
            raise

    def append(self, path: str, data: bytes, *, mode: int = files.PRIVATE) -> None:
        """Add to the file, which is made if need be. It is one write, so several processes' data is not interleaved."""
        self.make_folder(os.path.dirname(path))
        self._is_file(path)  # refuses anything else that is there
        if sys.platform == "win32":
            descriptor = windows.open_to_append(path)
        else:
            descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | files.NO_LINK | files.NO_WAIT, mode)
        with open(descriptor, "ab") as file:
            file.write(data)

    def create_empty(self, path: str) -> bool:
        """Make an empty file. Of several who try at once, one gets True."""
        self.make_folder(os.path.dirname(path))
        if self.stat(path):
            return False
        try:
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, files.PRIVATE))
        except FileExistsError:
            return False
        return True

    def touch(self, path: str) -> None:
        """Set its time to now, if it is there."""
        if self._is_file(path):
            os.utime(path)

    def stat(self, path: str) -> os.stat_result | None:
        """Of the entry itself, even if that is a link. None if there is none."""
        *folders, _ = self._steps_to(path)
        return _lstat(path) if all(map(self._is_folder, folders)) else None

    def names(self, folder: str) -> list[str]:
        """The folder's names, sorted, without hidden ones. Empty if it is missing, no folder, or another user's."""
        try:
            is_there = all(map(self._is_folder, self._steps_to(folder)))
        except (Refused, PermissionError):
            return []
        return files.list_folder(folder) if is_there else []

    def rename(self, path: str, new_path: str) -> None:
        self.stat(path)  # refuses a path that leads out
        self.make_folder(os.path.dirname(new_path))
        self.check_replaceable(new_path)
        patiently(lambda: os.replace(path, new_path))

    def remove(self, path: str) -> bool:
        """Remove a file, or a link itself. Of several who try at once, one gets True."""
        status = self.stat(path)
        if status is None:
            return False
        if stat.S_ISDIR(status.st_mode):
            raise _in_the_way(path, status, "file")
        try:
            patiently(lambda: os.unlink(path))
        except FileNotFoundError:
            return False
        return True

    def remove_tree(self, path: str) -> None:
        """Remove whatever is there, as far as we may. Of a link, only the link goes."""
        status = self.stat(path)
        if status and stat.S_ISDIR(status.st_mode):
            from shutil import rmtree

            rmtree(path, ignore_errors=True)
        else:
            self.remove(path)

    def make_folder(self, folder: str, mode: int = 0o777) -> None:
        """Make the folder, and those above it. `mode` is for the last one."""
        for step in self._steps_to(folder):
            if not self._is_folder(step):
                os.makedirs(step, mode if step == folder else 0o777, exist_ok=True)

    def lock(self, folder: str, timeout: float) -> AbstractContextManager[None]:
        """For a `with` statement. It makes the folder if need be, and raises Locked after `timeout` seconds."""
        from workspace_todo.system.storage.locks import lock_folder

        self.make_folder(folder)
        return lock_folder(folder, timeout)

    def check_folder(self, folder: str) -> None:
        """Raises Refused if something is in the folder's way. `names` would take it for empty."""
        for step in self._steps_to(folder):
            self._is_folder(step)

    def check_replaceable(self, path: str) -> os.stat_result | None:
        """Raises Refused for a folder. Returns the status of the regular file that is there, if one is."""
        status = self.stat(path)
        if status and stat.S_ISDIR(status.st_mode):
            raise _in_the_way(path, status, "file")
        return status if status and stat.S_ISREG(status.st_mode) else None

    def _open_to_read(self, path: str) -> int | None:
        try:
            return os.open(path, os.O_RDONLY | files.NO_LINK | files.NO_WAIT) if self._is_file(path) else None
        except FileNotFoundError:
            return None  # another process removed it just now

    def _steps_to(self, path: str) -> list[str]:
        """Each path from the top down to this one."""
        if not files.is_within(path, self.top) or os.path.normpath(path) != path or "\0" in path:
            raise Refused(f"{path!r} is not in {self.top}, so it was left alone")
        steps = [self.top]
        for name in path[len(self.top) :].split(os.sep)[1:]:
            steps.append(steps[-1] + os.sep + name)
        return steps

    def _is_folder(self, path: str) -> bool:
        if self.top_may_be_a_link and path == self.top and os.path.isdir(path):
            return True
        status = _lstat(path)
        if status and not stat.S_ISDIR(status.st_mode):
            raise _in_the_way(path, status, "folder")
        return status is not None

    def _is_file(self, path: str) -> bool:
        status = self.stat(path)
        if status and not stat.S_ISREG(status.st_mode):
            raise _in_the_way(path, status, "file")
        return status is not None


def _lstat(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except FileNotFoundError:
        return None


def _in_the_way(path: str, status: os.stat_result, wanted: str) -> Refused:
    kinds = {stat.S_IFLNK: "link", stat.S_IFDIR: "folder", stat.S_IFREG: "file"}
    found = kinds.get(stat.S_IFMT(status.st_mode), "pipe or device")
    return Refused(f"it is a {found}, where wtodo keeps a {wanted} of its own", "Move it away.", place=path)
