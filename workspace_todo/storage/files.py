"""Reading files within a limit, and replacing them in one step."""

import os
import stat

from workspace_todo.errors import Refused

PRIVATE = 0o600


def read_regular(path: str, limit: int) -> bytes | None:
    """The file's bytes, or None if there is no such file. A pipe, a device or a file past `limit` is refused."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise Refused("it is not a regular file", "Put a text file there.")
    check_size(status.st_size, limit)
    with open(path, "rb", buffering=0) as file:
        return file.read()


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refused(f"the file is over the limit of {limit >> 20} MB", "Split it, or move old entries out.")


def read_if_there(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return None


def list_folder(path: str) -> list[str]:
    """Sorted names, without hidden ones; none if the folder is missing, or is another user's private one."""
    try:
        return sorted(name for name in os.listdir(path) if not name.startswith("."))
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return []


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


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
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return path


def write_atomically(path: str, data: bytes, *, mode: int | None = None, durable: bool = True) -> None:
    """Replace the file, or the one it links to. Readers see the old bytes or the new, and a failure leaves the old."""
    target = os.path.realpath(path)
    temporary = temporary_beside(target)
    try:
        stage(temporary, target, data, mode=mode, durable=durable)
        os.replace(temporary, target)
    except BaseException:
        remove(temporary)
        raise


def temporary_beside(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name[:100]}.wtodo-{os.urandom(4).hex()}.tmp")


def stage(temporary: str, target: str, data: bytes, *, mode: int | None = None, durable: bool = True) -> None:
    """Write `data` to a new file that is fit to replace `target`: same mode and, where we may, same owner."""
    try:
        original = os.stat(target)
    except FileNotFoundError:
        original = None
        os.makedirs(os.path.dirname(target), exist_ok=True)
    if original and not stat.S_ISREG(original.st_mode):
        raise Refused(f"{target} is not a regular file, so it was not replaced")
    if original and not (original.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise Refused(f"{target} is read-only", "Make it writable and try again.")
    if original and mode is None:
        mode = stat.S_IMODE(original.st_mode)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if original and hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(temporary, original.st_uid, original.st_gid)
        if mode is not None:
            os.chmod(temporary, mode)
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None


def remove(path: str) -> None:
    try:  # noqa: SIM105 - hooks import this module, and contextlib would slow them
        os.unlink(path)
    except FileNotFoundError:
        pass
