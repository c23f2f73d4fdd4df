"""Which paths git tracks, which is how wtodo knows what may have come with a clone.

Hooks ask this, so git's answer is cached until the index changes.
"""

import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from workspace_todo.errors import Refused, WtodoError, from_os_error
from workspace_todo.system.git.checkouts import checkout_above, git_folder_of
from workspace_todo.system.git.environment import GIT_SECONDS
from workspace_todo.system.git.lookups import look_up
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import list_folder, read_regular, relative_path
from workspace_todo.system.storage.spelling import folded
from workspace_todo.system.text.raw import from_raw

_MAX_INDEX_BYTES = 1024 * 1024 * 1024
_INDEXES_WITH_WHOLE_PATHS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
_SKIP_WORKTREE = "S"


class _IndexStamp(NamedTuple):
    """Git replaces its index and never edits it, so this shows every change."""

    inode: int
    size: int
    modified: int
    changed: int


def tracked_paths(top: str, cache: Cache, timeout: float) -> Mapping[str, bool]:
    """Each path from the top of the checkout, and whether git expects it on disk. Raises WtodoError."""
    stamp = _index_stamp(top)
    return _read_index(top, stamp, cache, timeout) if stamp else {}


def is_tracked(path: str, cache: Cache, timeout: float = GIT_SECONDS, *, exactly: bool = False) -> bool:
    """Whether it exists, and the checkout around it tracks it. In doubt, it does.

    Unless `exactly` is set, a folder counts if anything below it is tracked.
    """
    top = checkout_above(os.path.dirname(path))
    if top is None or not os.path.lexists(path):
        return False
    wanted = folded(relative_path(path, top))  # `.WTODO` in a clone may be our `.wtodo`

    def is_among(paths: Mapping[str, bool]) -> bool:
        names = [folded(name) for name in paths]
        if wanted in names:
            return True
        return not exactly and any(name.startswith(f"{wanted}/") for name in names)

    try:
        return _cached_answer(f"tracked {exactly} {path}", is_among, top, cache, timeout)
    except WtodoError:
        return _index_may_mention(git_folder_of(top), wanted)


def is_surely_tracked(top: str, path: str, cache: Cache, timeout: float) -> bool:
    """Whether git lists this very path. False if git cannot say."""
    wanted = relative_path(path, top)
    try:
        return _cached_answer(f"in the index {path}", lambda paths: wanted in paths, top, cache, timeout)
    except WtodoError:
        return False


def is_left_out(path: str, cache: Cache, timeout: float) -> bool:
    """Whether git tracks the file, and a sparse checkout keeps it off the disk. False if git cannot say."""
    top = checkout_above(os.path.dirname(path))
    if top is None or os.path.lexists(path):
        return False
    if not os.path.exists(os.path.join(git_folder_of(top), "info", "sparse-checkout")):
        return False
    wanted = relative_path(path, top)
    try:
        return _cached_answer(f"left out {path}", lambda paths: paths.get(wanted) is False, top, cache, timeout)
    except WtodoError:
        return False


def _cached_answer(
    question: str, judge: Callable[[Mapping[str, bool]], bool], top: str, cache: Cache, timeout: float
) -> bool:
    """What `judge` makes of the tracked paths. Each answer has its own entry, since the paths may be many."""
    stamp = _index_stamp(top)
    if stamp is None:
        return False
    key = (question, top, *stamp)
    answer: bool | None = cache.get(question, key)
    if answer is None:
        answer = judge(_read_index(top, stamp, cache, timeout))
        cache.put(question, key, answer)
    return answer


@lru_cache(maxsize=1)
def _read_index(top: str, stamp: _IndexStamp, cache: Cache, timeout: float) -> Mapping[str, bool]:
    name, key = f"index {top}", (top, *stamp)
    listing = cache.get(name, key)
    if listing is None:
        listing = look_up(top, "ls-files", "-t", "-z", timeout=timeout)
        cache.put(name, key, listing)
    entries = from_raw(listing).split("\0")[:-1]
    return {entry[2:]: entry[0] != _SKIP_WORKTREE for entry in entries}


def _index_stamp(top: str) -> _IndexStamp | None:
    """None if nothing was ever added. Raises WtodoError if the index cannot be looked at."""
    try:
        status = os.stat(os.path.join(git_folder_of(top), "index"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise from_os_error(error) from None
    return _IndexStamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _index_may_mention(git_folder: str, wanted: str) -> bool:
    """False only if the path is surely not in the index. So wtodo still trusts its own state where git is missing."""
    try:
        index = read_regular(os.path.join(git_folder, "index"), _MAX_INDEX_BYTES) or b""
    except (OSError, Refused):
        return True
    is_split = any(name.startswith("sharedindex.") for name in list_folder(git_folder))
    return is_split or not index.startswith(_INDEXES_WITH_WHOLE_PATHS) or wanted in folded(from_raw(index))
