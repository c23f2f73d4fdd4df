"""Which checkout a folder lies in, told from the files.

Hooks ask this on every event, so git is run only to learn the branch of a repo that keeps its refs in a reftable.
"""

import os
from typing import NamedTuple

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.git.environment import GIT_SECONDS
from workspace_todo.system.git.lookups import look_up
from workspace_todo.system.storage.files import folder_above_with, list_folder, read_regular
from workspace_todo.system.text.raw import from_raw

_MAX_BYTES = 1024 * 1024
_REFTABLE_STUB = "refs/heads/.invalid"


class LinkedWorktree(NamedTuple):
    top: str
    main: str
    """The top of its main checkout."""

    def in_main_checkout(self, path: str) -> str:
        """The counterpart of a path that lies in the worktree."""
        return self.main + path[len(self.top) :]


def checkout_above(folder: str) -> str | None:
    """The top of the checkout that the folder lies in. No clone can fake one: git never checks out a `.git`."""
    return folder_above_with(folder, ".git")


def git_folder_of(top: str) -> str:
    """A checkout's `.git`, or the folder that it points to."""
    path = os.path.join(top, ".git")
    if not os.path.isfile(path):
        return path
    return os.path.normpath(os.path.join(top, _first_line(path).removeprefix("gitdir: ")))


def common_folder_of(git_folder: str) -> str | None:
    """What a linked worktree shares with the others. None for any other checkout."""
    common = _first_line(os.path.join(git_folder, "commondir"))
    return os.path.realpath(os.path.join(git_folder, common)) if common else None


def branch_at(folder: str) -> str | None:
    """The branch that is checked out or being rebased, or else the commit. None outside git."""
    top = checkout_above(folder)
    if top is None:
        return None
    try:
        head = _head_of(top)
        if is_a_hash(head):
            head = branch_being_rebased(top) or head
    except (OSError, ValueError):
        return None
    return head.removeprefix("refs/heads/") or None


def branch_being_rebased(top: str) -> str | None:
    """Its full name. Until the rebase ends, HEAD is detached and the files have only some of the branch's work."""
    git_folder = git_folder_of(top)
    names = (_first_line(os.path.join(git_folder, state, "head-name")) for state in ("rebase-merge", "rebase-apply"))
    return next((name for name in names if name.startswith("refs/")), None)


def is_a_hash(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")


def linked_worktree(folder: str) -> LinkedWorktree | None:
    """The linked git worktree that the folder lies in, if any."""
    top = checkout_above(folder)
    if top is None or not os.path.isfile(os.path.join(top, ".git")):
        return None
    git_folder = git_folder_of(top)
    common = common_folder_of(git_folder)
    if common is None:
        # A submodule has a pointer too. One that was checked out in a worktree is removed with that worktree.
        is_in_a_worktree = {"worktrees", "modules"} <= set(git_folder.split(os.sep))
        return linked_worktree(os.path.dirname(top)) if is_in_a_worktree and os.path.dirname(top) != top else None
    main = _main_checkout(common)
    return None if main == top else LinkedWorktree(top, main)


def default_worktree(folder: str) -> str | None:
    """If the folder is a bare repo, or holds one as its `.git`: the worktree of its default branch."""
    git_folder = folder if os.path.isdir(os.path.join(folder, "worktrees")) else git_folder_of(folder)
    if not os.path.isdir(os.path.join(git_folder, "worktrees")) or _core_setting(git_folder, "bare") != "true":
        return None
    default = _first_line(os.path.join(git_folder, "HEAD")).removeprefix("ref: ")
    named_after_it = None
    for name in list_folder(os.path.join(git_folder, "worktrees")):
        entry = os.path.join(git_folder, "worktrees", name)
        top = os.path.realpath(os.path.dirname(os.path.join(entry, _first_line(os.path.join(entry, "gitdir")))))
        # Only a real worktree points back. Files that merely look like a repo could name any folder.
        if os.path.realpath(git_folder_of(top)) != os.path.realpath(entry):
            continue
        if default == _REFTABLE_STUB:
            default = _ask_for_ref(top, "main-worktree/HEAD")
        if default and _head_of(top) == default:
            return top
        if default == f"refs/heads/{name}":
            named_after_it = top
    return named_after_it


def _head_of(top: str) -> str:
    """The full name of the branch, or the commit when HEAD is detached. Empty if unknown."""
    head = _first_line(os.path.join(git_folder_of(top), "HEAD")).removeprefix("ref: ")
    return _ask_for_ref(top, "HEAD") if head == _REFTABLE_STUB else head


def _ask_for_ref(top: str, ref: str) -> str:
    """The branch that the ref names, or else its commit. Empty if git cannot say."""
    try:
        answer = look_up(top, "symbolic-ref", "--quiet", ref, timeout=GIT_SECONDS, may_say_no=True)
        if not answer:
            answer = look_up(top, "rev-parse", "--verify", "--quiet", ref, timeout=GIT_SECONDS)
    except WtodoError:
        return ""
    return from_raw(answer).strip()


def _main_checkout(common: str) -> str:
    if default := default_worktree(common):
        return default
    if os.path.basename(common) == ".git":
        return os.path.dirname(common)
    # A submodule's repository lies in that of its superproject, and names its checkout.
    return os.path.realpath(os.path.join(common, _core_setting(common, "worktree")))


def _core_setting(git_folder: str, key: str) -> str:
    """For `bare` and `worktree`, which git itself writes, each on a plain line."""
    for name in ("config", "config.worktree"):
        for line in git_file_text(os.path.join(git_folder, name)).splitlines():
            found, _, value = line.partition("=")
            if found.strip() == key:
                return value.strip().strip('"')
    return ""


def _first_line(path: str) -> str:
    return git_file_text(path).partition("\n")[0].rstrip("\r")


def git_file_text(path: str, max_bytes: int = _MAX_BYTES) -> str:
    """Of one of git's own files. Empty if it is missing, too large, or cannot be read."""
    try:
        return from_raw(read_regular(path, max_bytes) or b"").replace("\0", "")
    except (OSError, Refused, ValueError):
        return ""
