"""Telling whether a file has changed since it was looked at, mostly without reading it.

A file's size, times and inode are its stamp. The change time cannot be set back, so the stamp shows every edit but
one: a second edit of the same size, within the same tick of the file system's clock. So the version of a file that
was changed just now also has a checksum. Git's index uses the same rule.

On Windows, Python gives the time of creation as the change time, so the time of the last write stands in for it.
"""

import os
import stat
import sys
import time
import zlib

Version = tuple[str, tuple[int, int, int, int] | None, int | None]
"""A path, its stamp if it exists, and its checksum if the stamp could not be trusted yet.

It is a plain tuple, because every entry of the cache holds some.
"""

_COARSEST_TICK_NS = 2_000_000_000  # FAT's
_MOST_BYTES_SUMMED = 32 * 1024 * 1024


def version_of(path: str) -> Version:
    """Take it before reading the file, so that an edit in between counts as a change."""
    try:
        status = os.stat(path)
    except OSError:
        return path, None, None
    stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
    changed_just_now = abs(time.time_ns() - changed) < _COARSEST_TICK_NS
    return path, stamp, _checksum(path) if changed_just_now else None


def confirmed(version: Version) -> Version | None:
    """None if the file has changed. Otherwise its version now, which may no longer need the checksum."""
    path, stamp, checksum = version
    now = version_of(path)
    _, stamp_now, checksum_now = now
    if stamp_now != stamp:
        return None
    if checksum is None:
        return version
    if checksum_now is None:
        checksum_now = _checksum(path)
    return now if checksum_now == checksum else None


def all_confirmed(versions: list[Version]) -> bool:
    """Whether none has changed. Each is brought up to date in the list, so that asking again reads no file."""
    for position, version in enumerate(versions):
        if (now := confirmed(version)) is None:
            return False
        versions[position] = now
    return True


def names_checksum(folder: str) -> int | None:
    """Of what a folder holds. Unlike its version, this stays the same when a file in it is saved by renaming."""
    try:
        with os.scandir(folder) as entries:
            names = [(entry.name, 0 if entry.is_file(follow_symlinks=False) else entry.inode()) for entry in entries]
    except OSError:
        return None
    return zlib.crc32(ascii(sorted(names)).encode())


def _checksum(path: str) -> int:
    """Of a file's bytes, or of which files a folder holds."""
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            with os.scandir(path) as entries:
                return zlib.crc32(ascii(sorted((entry.name, entry.inode()) for entry in entries)).encode())
        if not stat.S_ISREG(mode):
            return 0
        with open(path, "rb", buffering=0) as file:
            return zlib.crc32(file.read(min(os.fstat(file.fileno()).st_size, _MOST_BYTES_SUMMED)))
    except OSError:
        return 0
