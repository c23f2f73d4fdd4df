"""Reading files within a limit, and replacing them in one step."""

import os
import stat
from contextlib import suppress

from workspace_todo.errors import Refused
from workspace_todo.system.storage.access import keep_access
from workspace_todo.system.storage.busy import patiently, replace_users_file

PRIVATE = 0o600
NO_LINK = getattr(os, "O_NOFOLLOW", 0)
NO_WAIT = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
"""Opening a pipe would otherwise wait for its other end."""

_RESERVED = (".git", ".wtodo")


def read_regular(path: str, limit: int) -> bytes | None:
    """The file's bytes, or None if there is no such file. A pipe, a device or a file past `limit` is refused."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise Refused("it is not a regular file", "Put a text file there.")
    return read_opened(os.open(path, os.O_RDONLY | NO_WAIT), limit)


def read_opened(descriptor: int, limit: int) -> bytes:
    """Reads a regular file to its end, and closes it."""
    try:
        size = os.fstat(descriptor).st_size
        check_size(size, limit)
        data = os.read(descriptor, size + 1)
        # The size may be out of date, or made up, as under /proc.
        while len(data) != size and (more := os.read(descriptor, 1 << 20)):
            data += more
            check_size(len(data), limit)
        return data
    finally:
        os.close(descriptor)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refused(f"the file is over the limit of {limit >> 20} MB", "Split it, or move old entries out.")


def read_if_there(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return None


def size_or_zero(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0


def modified_or_zero(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0.0


def list_folder(path: str) -> list[str]:
    """Sorted names, without hidden ones; none if the folder is missing, or is another user's private one."""
    try:
        return sorted(name for name in os.listdir(path) if not name.startswith("."))
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return []


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def reserved_part(path: str, root: str) -> str | None:
    """`.git` or `.wtodo`, if the path leads into one. Folders that it shares with the root do not count."""
    shared = root
    while not is_within(path, shared) and os.path.dirname(shared) != shared:
        shared = os.path.dirname(shared)
    if not is_within(path, shared):
        shared = ""  # it is on another drive
    for part in path[len(shared) :].split(os.sep):
        # Some file systems ignore letter case, dots and spaces at the end, or characters that are not printed.
        name = part if part.isprintable() else "".join(filter(str.isprintable, part))
        if name.lower().rstrip(". ") in _RESERVED:
            return part
    return None


def check_not_reserved(path: str, root: str) -> None:
    """Refuses a path in `.git` or `.wtodo`. Text in the first can make git run a command, and ours is believed."""
    if part := reserved_part(path, root):
        raise Refused(f"it leads into {part}, where wtodo keeps no tasks or notes", "Name a file outside that folder.")


def folder_above_with(folder: str, name: str) -> str | None:
    """The nearest folder, from this one upward, that holds something of that name."""
    while not os.path.exists(os.path.join(folder, name)):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


def relative_path(path: str, start: str) -> str:
    """A path to store: relative, with forward slashes. Only another drive leaves it absolute."""
    try:
        return with_slashes(os.path.relpath(path, start))
    except ValueError:
        return path


def with_slashes(path: str) -> str:
    """A path to show. Windows takes forward slashes too, and no shell or quotation reads them as escapes."""
    return path.replace(os.sep, "/")


def write_atomically(path: str, data: bytes, *, mode: int | None = None, durable: bool = True) -> None:
    """Replace the file, or the one it links to. Readers see the old bytes or the new, and a failure leaves the old."""
    target = os.path.realpath(path)
    temporary = temporary_beside(target)
    try:
        stage(temporary, target, data, mode=mode, durable=durable)
        replace_users_file(temporary, target)
    except BaseException:
        remove(temporary)
        raise


def temporary_beside(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name[:100]}.wtodo-{os.urandom(4).hex()}.tmp")


def is_temporary_beside(path: str, target: str) -> bool:
    folder, name = os.path.split(target)
    is_named_so = os.path.basename(path).startswith(f".{name[:100]}.wtodo-") and path.endswith(".tmp")
    return is_named_so and os.path.dirname(path) == folder


def stage(temporary: str, target: str, data: bytes, *, mode: int | None = None, durable: bool = True) -> None:
    """Write `data` to a new file that is fit to replace `target`: same mode and group and, where we may, owner."""
    try:
        original = os.stat(target)
    except FileNotFoundError:
        original = None
        os.makedirs(os.path.dirname(target), exist_ok=True)
    if original and not stat.S_ISREG(original.st_mode):
        raise Refused(f"{target} is not a regular file, so it was not replaced")
    if original and not (original.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise Refused(f"{target} is read-only", "Make it writable and try again.")
    write_new(temporary, target, data, like=original, mode=mode, durable=durable)


def write_new(
    temporary: str, target: str, data: bytes, *, like: os.stat_result | None, mode: int | None, durable: bool
) -> None:
    """`like` is the status of the target, if the new file is to give the same people the same access."""
    if like and mode is None:
        mode = stat.S_IMODE(like.st_mode)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if like:
            keep_access(temporary, target, like)
        if mode is not None:
            os.chmod(temporary, mode)
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        patiently(lambda: os.unlink(path))
