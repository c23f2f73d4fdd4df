"""Which checkout a folder lies in, told from the files alone. Hooks ask this on every event, so it runs no git."""

import os

from workspace_todo.storage.files import folder_above_with


def checkout_above(folder: str) -> str | None:
    return folder_above_with(folder, ".git")


def linked_worktree(folder: str) -> tuple[str, str] | None:
    """If the folder lies in a linked git worktree: the top of that worktree, and of its main checkout."""
    top = checkout_above(folder)
    if top is None or not os.path.isfile(pointer := os.path.join(top, ".git")):
        return None
    try:
        git_dir = os.path.join(top, _read_line(pointer).removeprefix("gitdir: "))
        common = os.path.realpath(os.path.join(git_dir, _read_line(os.path.join(git_dir, "commondir"))))
    except (OSError, ValueError):
        return None  # a submodule has a pointer too, but no common directory
    return top, os.path.dirname(common) if os.path.basename(common) == ".git" else common


def _read_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4096).rstrip(b"\r\n"))
