"""What has changed lately in a checkout. Each function raises WtodoError if git fails."""

import posixpath

from workspace_todo.system.git.lookups import look_up, uncommitted_in
from workspace_todo.system.text.raw import from_raw

_MOST_NAMED = 100


def changed_since(checkout: str, paths: list[str], since: float, timeout: float) -> set[str]:
    """Those that a commit has changed since then, or that differ from the last commit, or that git does not have."""
    named = paths
    if len(paths) > _MOST_NAMED:
        # Too many for a command line, so git is asked about the folders two levels up.
        named = sorted({posixpath.dirname(posixpath.dirname(path)) or "." for path in paths})
    pathspecs = [f":(literal){path}" for path in named]
    everything = ("--untracked-files=all", "--ignored=traditional", "--ignore-submodules=dirty")
    changed = set(uncommitted_in(checkout, pathspecs, *everything, timeout=timeout))
    if not changed.issuperset(paths):
        log = ("log", "--format=", "--name-only", "-z", "--no-renames", f"--max-age={int(since)}")
        output = look_up(checkout, *log, "--", *pathspecs, timeout=timeout)
        changed.update(name.lstrip("\n") for name in from_raw(output).split("\0"))
    return changed.intersection(paths)


def last_commit_time(checkout: str, folder: str, timeout: float) -> float:
    """Of the latest commit on any local branch. For a folder inside the checkout, of the latest that changed it."""
    only_there = [] if folder == checkout else ["."]
    output = look_up(folder, "log", "-1", "--format=%ct", "--branches", "HEAD", "--", *only_there, timeout=timeout)
    return float(output or 0)


def uncommitted_paths(folder: str, timeout: float) -> list[str]:
    """What differs from the last commit below this folder. The paths are relative to the checkout."""
    return list(uncommitted_in(folder, ["."], "--untracked-files=normal", "--ignore-submodules=dirty", timeout=timeout))
