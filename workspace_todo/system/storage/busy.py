"""Changing a file that another program has open. Windows lets nobody rename or remove such a file."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from itertools import zip_longest

from workspace_todo.system.storage.access import keep_access

_PAUSES = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)
"""In seconds. A virus scanner, a sync client or another wtodo lets go of a file within their sum."""


def patiently(action: Callable[[], None]) -> None:
    """Does it, and on Windows tries again for about a second while access is denied."""
    if sys.platform == "win32":
        for pause in _PAUSES:
            try:
                return action()
            except PermissionError:
                time.sleep(pause)
    return action()


def replace_users_file(staged: str, target: str) -> None:
    """Renames `staged` to `target`. If an editor on Windows keeps that open, it is written in place instead."""
    try:
        patiently(lambda: os.replace(staged, target))
    except PermissionError as error:
        if sys.platform != "win32" or not os.path.isfile(target):
            raise
        try:
            _copy_in_place(staged, target)
        except PermissionError:
            raise PermissionError(error.errno, "another program has it open, and lets nobody write", target) from None
        patiently(lambda: os.unlink(staged))
        patiently(lambda: os.unlink(spare_for(staged)))


def spare_for(staged: str) -> str:
    """Where the target's old bytes are kept while it is written in place."""
    return f"{staged.removesuffix('.tmp')}.old.tmp"


def _copy_in_place(staged: str, target: str) -> None:
    """A failure leaves the old bytes. After a kill, `mend_if_torn` brings them back."""
    with FileIO(staged) as file:
        new = file.readall()
    with FileIO(target, "r+") as file:
        old = file.readall()
        try:
            with FileIO(spare_for(staged), "x") as spare:
                keep_access(spare_for(staged), target, os.fstat(file.fileno()))
                _fill(spare, old)
            _fill(file, new)
        except BaseException:
            _fill(file, old)
            with suppress(OSError):
                os.unlink(spare_for(staged))
            raise


def mend_if_torn(target: str, old: bytes, new: bytes) -> None:
    """Gives the file its `old` bytes again, if it holds nothing but parts of them and of the `new` ones."""
    shorter, longer = sorted([len(old), len(new)])
    with FileIO(target, "r+") as file:
        now = file.readall()
        if not shorter <= len(now) <= longer:
            return
        # After a loss of power, the part by which a file grew may hold zeros.
        pairs = zip_longest(old, new, fillvalue=0)
        if all(byte in pair for byte, pair in zip(now, pairs, strict=False)):
            _fill(file, old)


def _fill(file: FileIO, data: bytes) -> None:
    file.seek(0)
    while file.tell() < len(data):
        file.write(data[file.tell() :])
    file.truncate()
    os.fsync(file.fileno())
