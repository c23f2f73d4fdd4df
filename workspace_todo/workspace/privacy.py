"""Whether a file is private, and where what comes from it may be written.

A file is private if git ignores it, or if it shuts out users who can read the workspace. The second is relative, so
that someone whose every file is closed to others still shares tasks through git. The copy of a forge's issues is
as private as their project.
"""

import os
import stat
from typing import NamedTuple

from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.ignoring import is_ignored
from workspace_todo.system.git.index import is_surely_tracked
from workspace_todo.system.storage.files import PRIVATE, is_within
from workspace_todo.system.storage.state import PUBLIC_MARK
from workspace_todo.workspace.model import Workspace

_GROUP_AND_OTHERS = (stat.S_IRWXG, stat.S_IRWXO)
_READ, _ENTER = 0o444, 0o111


class Privacy(NamedTuple):
    is_ignored: bool
    shut_out: int
    """The permission bits of the group, of others or of both, if they can read the workspace and not this file."""

    def covers(self, other: "Privacy") -> bool:
        """Whether it is at least as private, in both ways."""
        if other.is_ignored and not self.is_ignored:
            return False
        let_in_only_here = other.shut_out & ~self.shut_out
        return not let_in_only_here


PUBLIC = Privacy(is_ignored=False, shut_out=0)


def privacy_of(workspace: Workspace, path: str) -> Privacy:
    """The file need not exist yet. A link is private if it or its target is."""
    if is_within(path, workspace.state.forge_copies):
        is_public = os.path.exists(os.path.join(os.path.dirname(path), PUBLIC_MARK))
        return PUBLIC if is_public else Privacy(is_ignored=True, shut_out=_shut_out(workspace, path))
    real = os.path.realpath(path)
    link = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    is_kept_out_of_git = any(_git_ignores(workspace, place) for place in {real, link})
    return Privacy(is_kept_out_of_git, _shut_out(workspace, real))


def is_private(workspace: Workspace, path: str) -> bool:
    return privacy_of(workspace, path) != PUBLIC


def may_copy(workspace: Workspace, *, origin: str, to: str) -> bool:
    """Whether text from one file reaches nobody new in the other."""
    privacy = privacy_of(workspace, origin)
    return privacy == PUBLIC or privacy_of(workspace, to).covers(privacy)


def mode_for_a_copy(workspace: Workspace, origin: str) -> int | None:
    """For a new file that takes text from this one. None if any mode will do."""
    shut_out = _shut_out(workspace, os.path.realpath(origin))
    if not shut_out:
        return None
    read_and_write = (_mode(origin) or 0) & 0o666
    return (read_and_write & ~shut_out) | PRIVATE


def _git_ignores(workspace: Workspace, path: str) -> bool:
    """No rule applies to a tracked file. If git cannot say, an untracked one counts as ignored."""
    top = checkout_above(os.path.dirname(path))
    if top is None or is_surely_tracked(top, path, workspace.cache, workspace.git_timeout):
        return False
    return is_ignored(top, path, workspace.cache, workspace.git_timeout) is not False


def _shut_out(workspace: Workspace, real_path: str) -> int:
    workspace_mode = (_mode(workspace.root) or 0) | (_mode(workspace.config_file) or 0)
    shut_out = 0
    for users in _GROUP_AND_OTHERS:
        if workspace_mode & users & _READ and not _can_read(users, real_path, workspace.root):
            shut_out |= users
    return shut_out


def _can_read(users: int, path: str, root: str) -> bool:
    """Whether these users may read the file, and enter each folder on the way there from the root."""
    needed = _READ
    while not is_within(root, path) and path != os.path.dirname(path):
        mode = _mode(path)
        if mode is not None and not mode & users & needed:
            return False
        path, needed = os.path.dirname(path), _ENTER
    return True


def _mode(path: str) -> int | None:
    try:
        return os.stat(path).st_mode
    except OSError:
        return None
