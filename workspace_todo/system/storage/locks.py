"""Exclusion between wtodo processes.

The lock is on a folder, because a lock on a file is lost when the file is replaced. It leaves nothing
on disk, and the system releases it when its holder dies.
"""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from workspace_todo.errors import Locked
from workspace_todo.system.digests import digest

if sys.platform != "win32":
    import fcntl

_POLL_SECONDS = 0.005


@contextmanager
def lock_folder(folder: str, timeout: float) -> Iterator[None]:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            if _flock(descriptor, folder, timeout):
                yield
                return
        finally:
            os.close(descriptor)
    with _lock_file_for(folder, timeout):
        yield


def _flock(descriptor: int, folder: str, timeout: float) -> bool:
    """False where folders cannot be locked, as on NFS."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.EACCES):
                return False
            if time.monotonic() >= deadline:
                raise _busy(folder, timeout) from None
            time.sleep(_POLL_SECONDS)
        else:
            return True


@contextmanager
def _lock_file_for(folder: str, timeout: float) -> Iterator[None]:
    # These are slow to load, and some hooks take a lock on every prompt.
    import tempfile

    import filelock

    name = digest("sha256", os.fsencode(os.path.normcase(os.path.realpath(folder)))).hex()[:16]
    try:
        with filelock.FileLock(os.path.join(tempfile.gettempdir(), f"wtodo-{name}.lock"), timeout=timeout):
            yield
    except filelock.Timeout:
        raise _busy(folder, timeout) from None


def _busy(folder: str, timeout: float) -> Locked:
    return Locked(f"another wtodo has held {folder} for {timeout:g}s", "Nothing was changed; try again.")
