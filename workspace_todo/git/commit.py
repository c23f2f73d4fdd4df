"""Committing the files of one change, and nothing else that the user has staged."""

import os

from workspace_todo.errors import WtodoError
from workspace_todo.git.run import GitFailed, git_in
from workspace_todo.storage.locks import lock_folder
from workspace_todo.workspace.model import Workspace

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def commit_files(workspace: Workspace, repo: str, paths: list[str], companions: list[str], message: str) -> bool:
    """Commit `paths`, and those `companions` that git tracks. A failure is a warning: the edit itself stands."""
    try:
        _commit(workspace, [os.path.realpath(path) for path in paths], companions, message)
    except WtodoError as error:
        workspace.warn(repo, f"the edit is saved but not committed: {error}")
        return False
    return True


def _commit(workspace: Workspace, paths: list[str], companions: list[str], message: str) -> None:
    command = git_in(os.path.dirname(paths[-1]))

    def git(*arguments: str) -> str:
        status, output, complaint = command.execute(
            ["git", *arguments], with_extended_output=True, with_exceptions=False
        )
        if status:
            raise GitFailed(" ".join((complaint or output or "a git hook refused it").split())[:300])
        return str(output)

    def tracked(path: str) -> bool:
        return bool(git("ls-files", "--", f":(literal){path}"))

    git_dir = git("rev-parse", "--absolute-git-dir")
    for marker, operation in _OPERATIONS.items():
        if os.path.exists(os.path.join(git_dir, marker)):
            raise GitFailed(f"a {operation} is in progress", "Commit the file when that is over.")
    with lock_folder(git_dir, workspace.lock_timeout):
        new = [f":(literal){path}" for path in paths if os.path.exists(path) and not tracked(path)]
        ours = [*new, *(f":(literal){path}" for path in [*paths, *companions] if tracked(path))]
        if not ours or not git("status", "--porcelain", "--ignored", "--", *ours):
            return
        if new:
            git("add", "--intent-to-add", "--", *new)
        try:
            git("commit", "--only", "--message", message, "--", *ours)
        except GitFailed:
            if new:
                git("rm", "--cached", "--force", "--", *new)
            raise
