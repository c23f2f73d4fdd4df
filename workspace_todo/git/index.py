"""Whether git tracks a path, which is how wtodo knows what may have come with a clone.

Hooks ask this, and git may be missing or may refuse the checkout. So it reads the index itself, as gitformat-index(5)
describes it, and caches the answer until the index changes.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from workspace_todo.errors import Refused
from workspace_todo.git.checkouts import checkout_above, git_folder_of
from workspace_todo.storage.cache import Cache
from workspace_todo.storage.files import list_folder, read_regular, relative_path

_MAX_BYTES = 1024 * 1024 * 1024
_HEADER_BYTES = 12
_STAT_BYTES = 40
_HASH_BYTES = (20, 32)  # SHA-1 and SHA-256. The index does not say which it uses.
_HAS_MORE_FLAGS = 0x4000
_NAME_LENGTH = 0xFFF
_PREFIX_COMPRESSED = 4


def is_tracked(path: str, cache: Cache, *, exactly: bool = False) -> bool:
    """Whether it exists, and the checkout around it tracks it. In doubt, it does.

    Unless `exactly` is set, a folder counts if anything below it is tracked.
    """
    top = checkout_above(os.path.dirname(path)) if os.path.lexists(path) else None
    if top is None:
        return False
    try:
        folder = git_folder_of(top)
        status = os.stat(os.path.join(folder, "index"))
        key = (path, exactly, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        answer: bool | None = cache.get(f"tracked {path}", key)
        if answer is None:
            answer = _is_in_index(folder, _folded(os.fsencode(relative_path(path, top))), exactly)
            cache.put(f"tracked {path}", key, answer)
    except FileNotFoundError:
        return False  # nothing was ever added
    except (OSError, Refused):
        return True
    return answer


def tracked_paths(top: str) -> list[str]:
    """Relative to the top of the checkout, with forward slashes. A split index may add some that are gone."""
    try:
        names = [name for index in _indexes(git_folder_of(top)) for name in _all_names(index) or []]
    except (OSError, Refused):
        return []
    return os.fsdecode(b"\0".join(names)).split("\0") if names else []


def _indexes(git_folder: str) -> Iterator[bytes]:
    # A split index keeps most of its entries in a shared file.
    shared = [name for name in list_folder(git_folder) if name.startswith("sharedindex.")]
    return (read_regular(os.path.join(git_folder, name), _MAX_BYTES) or b"" for name in ["index", *shared])


def _is_in_index(git_folder: str, wanted: bytes, exactly: bool) -> bool:
    return any(_lists(index, wanted, exactly) for index in _indexes(git_folder))


def _lists(index: bytes, wanted: bytes, exactly: bool) -> bool:
    version = int.from_bytes(index[4:8], "big")
    is_spelled_out = wanted in index.lower()
    if version < _PREFIX_COMPRESSED and wanted.isascii() and not is_spelled_out:
        return False
    if (written := _all_names(index)) is None:
        return is_spelled_out or version > _PREFIX_COMPRESSED
    names, below = [_folded(name) for name in written], wanted + b"/"
    return wanted in names or (not exactly and any(name.startswith(below) for name in names))


def _all_names(index: bytes) -> list[bytes] | None:
    """None if it has no layout that we know."""
    for hash_bytes in _HASH_BYTES:
        try:
            return _names(index, int.from_bytes(index[4:8], "big"), hash_bytes)
        except (ValueError, IndexError):
            continue
    return None


def _names(index: bytes, version: int, hash_bytes: int) -> list[bytes]:
    """Raises ValueError or IndexError if the entries do not have this layout."""
    names, name, position = [], b"", _HEADER_BYTES
    for _ in range(int.from_bytes(index[8:12], "big")):
        entry = position
        position += _STAT_BYTES + hash_bytes
        flags = index[position] << 8 | index[position + 1]
        position += 4 if flags & _HAS_MORE_FLAGS else 2
        if version == _PREFIX_COMPRESSED:
            dropped, position = _number_at(index, position)
            end = index.index(b"\0", position)
            name = name[: len(name) - dropped] + index[position:end]
            position = end + 1
        else:
            end = index.index(b"\0", position)
            name = index[position:end]
            position = entry + ((end - entry) // 8 + 1) * 8  # padded to a multiple of eight
        if flags & _NAME_LENGTH != min(len(name), _NAME_LENGTH):
            raise ValueError
        names.append(name)
    return names


def _number_at(index: bytes, position: int) -> tuple[int, int]:
    """A number in git's encoding of seven bits to a byte, and the position after it."""
    number = index[position] & 0x7F
    while index[position] & 0x80:
        position += 1
        number = (number + 1) << 7 | index[position] & 0x7F
    return number, position + 1


def _folded(name: bytes) -> bytes:
    """Some file systems ignore letter case and Unicode form, so `.WTODO` in a clone may be our `.wtodo`."""
    if name.isascii():
        return name.lower()
    from unicodedata import normalize

    return normalize("NFC", name.decode("utf-8", "replace")).casefold().encode()
