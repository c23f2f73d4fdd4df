"""A checkout's branch, and what is not committed or pushed."""

from typing import NamedTuple

from workspace_todo.system.git.run import run_git

# How many space-separated columns precede the path, by entry type, in `git status --porcelain=v2`.
_COLUMNS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10, "?": 1}
# To tell whether a submodule is dirty, git would run in it, and start the filters that its settings name.
_OPTIONS = ("--untracked-files=normal", "--ahead-behind", "--ignore-submodules=dirty")


class GitState(NamedTuple):
    branch: str | None
    """None on a detached HEAD."""
    head: str | None
    """None before the first commit."""
    upstream: str | None
    ahead: int | None
    behind: int | None
    dirty_files: tuple[str, ...]


def git_state(folder: str, timeout: float) -> GitState:
    output = run_git(folder, "status", "--porcelain=v2", "--branch", "-z", *_OPTIONS, timeout=timeout)
    headers: dict[str, str] = {}
    dirty = []
    entries = iter(output.decode("utf-8", "replace").split("\0"))
    for entry in entries:
        if entry.startswith("# "):
            name, _, value = entry[2:].partition(" ")
            headers[name] = value
        elif entry[:1] in _COLUMNS_BEFORE_PATH:
            dirty.append(entry.split(" ", _COLUMNS_BEFORE_PATH[entry[0]])[-1])
            if entry[0] == "2":
                next(entries, None)  # the name it was renamed from
    ahead = behind = None
    if "branch.ab" in headers:
        ahead, behind = (abs(int(count)) for count in headers["branch.ab"].split())
    branch, head = headers.get("branch.head"), headers.get("branch.oid")
    return GitState(
        None if branch == "(detached)" else branch,
        None if head == "(initial)" else head,
        headers.get("branch.upstream"),
        ahead,
        behind,
        tuple(dirty),
    )
