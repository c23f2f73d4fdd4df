"""Which paths git tracks, which is how wtodo knows what may have come with a clone.

Hooks ask this, so git's answer is cached until the index changes.
"""

import os
from unicodedata import normalize

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.git.checkouts import checkout_above, git_folder_of
from workspace_todo.system.git.environment import GIT_SECONDS
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import list_folder, read_regular, relative_path

_MAX_INDEX_BYTES = 1024 * 1024 * 1024
_INDEXES_WITH_WHOLE_PATHS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
_SKIP_WORKTREE = "S"


def tracked_paths(top: str, timeout: float) -> dict[str, bool]:
    """Each path from the top of the checkout, and whether git expects it on disk. Raises GitFailed."""
    if not os.path.lexists(os.path.join(git_folder_of(top), "index")):
        return {}  # nothing was ever added
    from workspace_todo.system.git.run import run_git

    entries = os.fsdecode(run_git(top, "ls-files", "-t", "-z", timeout=timeout)).split("\0")[:-1]
    return {entry[2:]: entry[0] != _SKIP_WORKTREE for entry in entries}


def is_tracked(path: str, cache: Cache, *, exactly: bool = False) -> bool:
    """Whether it exists, and the checkout around it tracks it. In doubt, it does.

    Unless `exactly` is set, a folder counts if anything below it is tracked.
    """
    top = checkout_above(os.path.dirname(path)) if os.path.lexists(path) else None
    if top is None:
        return False
    wanted = _folded(relative_path(path, top))
    try:
        key = (path, exactly, _index_stamp(top))
        answer: bool | None = cache.get(f"tracked {path}", key)
        if answer is None:
            names = [_folded(name) for name in tracked_paths(top, GIT_SECONDS)]
            answer = wanted in names or (not exactly and any(name.startswith(f"{wanted}/") for name in names))
            cache.put(f"tracked {path}", key, answer)
    except FileNotFoundError:
        return False  # nothing was ever added
    except (OSError, WtodoError):
        return _index_may_mention(git_folder_of(top), wanted)
    return answer


def is_left_out(path: str, cache: Cache) -> bool:
    """Whether git tracks the file, and a sparse checkout keeps it off the disk. False if git cannot say."""
    top = checkout_above(os.path.dirname(path))
    if top is None or not os.path.exists(os.path.join(git_folder_of(top), "info", "sparse-checkout")):
        return False
    try:
        key = (path, _index_stamp(top))
        answer: bool | None = cache.get(f"left out {path}", key)
        if answer is None:
            answer = not tracked_paths(top, GIT_SECONDS).get(relative_path(path, top), True)
            cache.put(f"left out {path}", key, answer)
    except (OSError, WtodoError):
        return False
    return answer and not os.path.lexists(path)


def _index_stamp(top: str) -> tuple[int, int, int, int]:
    status = os.stat(os.path.join(git_folder_of(top), "index"))
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _index_may_mention(git_folder: str, wanted: str) -> bool:
    """False only if the path is surely not in the index. So wtodo still trusts its own state where git is missing."""
    try:
        index = read_regular(os.path.join(git_folder, "index"), _MAX_INDEX_BYTES) or b""
    except (OSError, Refused):
        return True
    is_split = any(name.startswith("sharedindex.") for name in list_folder(git_folder))
    return is_split or not index.startswith(_INDEXES_WITH_WHOLE_PATHS) or wanted in _folded(os.fsdecode(index))


def _folded(name: str) -> str:
    """Some file systems ignore letter case and Unicode form, so `.WTODO` in a clone may be our `.wtodo`."""
    if name.isascii():
        return name.lower()
    return normalize("NFC", name).casefold()
