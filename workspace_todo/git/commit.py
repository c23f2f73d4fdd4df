"""Committing the files of one change, and nothing else that the user has staged."""

import os

from workspace_todo.git.run import GitFailed, call_git
from workspace_todo.storage.locks import lock_folder

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def commit_files(paths: list[str], companions: list[str], message: str, lock_timeout: float) -> None:
    """Commit `paths`, and those `companions` that git tracks."""
    paths = [os.path.realpath(path) for path in paths]

    def git(*arguments: str) -> str:
        answer = call_git(os.path.dirname(paths[-1]), *arguments, timeout=None)
        output = os.fsdecode(answer.output).removesuffix("\n")
        if answer.status:
            raise GitFailed(" ".join((answer.complaint or output or "a git hook refused it").split())[:300])
        return output

    def tracked(path: str) -> bool:
        return bool(git("ls-files", "--", f":(literal){path}"))

    git_dir = git("rev-parse", "--absolute-git-dir")
    for marker, operation in _OPERATIONS.items():
        if os.path.exists(os.path.join(git_dir, marker)):
            raise GitFailed(f"a {operation} is in progress", "Commit the file when that is over.")
    if call_git(os.path.dirname(paths[-1]), "symbolic-ref", "--quiet", "HEAD", timeout=None).status:
        # As in a submodule, where the next `git submodule update` would leave the commit behind.
        raise GitFailed("HEAD is on no branch, so a commit could get lost", "Switch to a branch, and commit the file.")
    with lock_folder(git_dir, lock_timeout):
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
