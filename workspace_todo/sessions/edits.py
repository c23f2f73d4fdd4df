"""What became of the edits on a session's record. Hooks import this."""

import os
from collections.abc import Mapping

from workspace_todo.errors import WtodoError
from workspace_todo.sessions.activity import Touch
from workspace_todo.system.git.checkouts import is_a_hash
from workspace_todo.system.git.head import head_commit
from workspace_todo.system.git.lookups import look_up
from workspace_todo.system.text.raw import from_raw
from workspace_todo.workspace.model import Workspace

PARENT = "~"
"""After the hash in an edit's `head`, it stands for that commit's parent, as it does in git."""


def folder_of(workspace: Workspace, touch: Touch) -> str | None:
    """Its repo's folder, in the checkout that was touched. None outside every repo."""
    repo = workspace.find_repo(touch.repo)
    if repo is None:
        return None
    return os.path.normpath(os.path.join(workspace.root, touch.worktree)) if touch.worktree else repo.home


def not_yet_committed(top: str, edits: Mapping[str, Touch], timeout: float) -> list[str]:
    """Those of the files that no commit has changed since their edit. They are named from the top of the checkout.

    Git is asked only if the checkout has moved to another commit. If it cannot say, nothing was committed.
    """
    now = head_commit(top)
    by_range: dict[str, list[str]] = {}
    for path, edit in edits.items():
        if not is_a_hash(edit.head.removesuffix(PARENT)):
            by_range.setdefault(f"--since=@{int(edit.time)}", []).append(path)
        elif edit.head != now:
            by_range.setdefault(f"^{edit.head}", []).append(path)
    committed = set()
    for commits, paths in by_range.items():
        command = ("--literal-pathspecs", "log", "--format=", "--name-only", "--no-renames", "-z", commits, "HEAD")
        try:
            names = from_raw(look_up(top, *command, "--", *paths, timeout=timeout))
        except WtodoError:
            continue
        committed.update(names.split("\0"))
    return [path for path in edits if path not in committed]
