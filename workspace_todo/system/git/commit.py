"""Committing the files of one change, and nothing else that the user has staged."""

import os

from workspace_todo.system.git.history import exactly
from workspace_todo.system.git.run import GitFailed, call_git
from workspace_todo.system.storage.locks import lock_folder
from workspace_todo.system.text.raw import from_raw

_OPERATION_BY_FILE = {"rebase-merge": "rebase", "rebase-apply": "rebase", "MERGE_HEAD": "merge"}
# In a reftable these are no files.
_OPERATION_BY_REF = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
# Settings could otherwise strip the message as a comment, or label it with another encoding.
_COMMIT = ("-c", "i18n.commitEncoding=UTF-8", "commit", "--only", "--cleanup=whitespace")
_SKIP_WORKTREE = "S"


def commit_files(paths: list[str], companions: list[str], message: str, lock_timeout: float) -> bool:
    """Commit `paths`, and those `companions` that git tracks. False if the last commit has them as they are.

    If it fails, git's index is left as it was.
    """
    paths = [os.path.realpath(path) for path in paths]
    folder = os.path.dirname(paths[-1])
    git_folder = _git(folder, "rev-parse", "--absolute-git-dir")
    _check_ready(folder, git_folder)
    with lock_folder(git_folder, lock_timeout):
        tracked = [path for path in [*paths, *companions] if _is_tracked(folder, path)]
        new = [path for path in paths if path not in tracked and os.path.exists(path)]
        if not new and not any(_differs_from_head(folder, path) for path in tracked):
            return False
        before = _resolved(folder, "HEAD")
        try:
            if new:
                # This may add some files, and then fail on one that git ignores.
                _git(folder, "add", "--intent-to-add", "--", *map(exactly, new))
            _git(folder, *_COMMIT, "--message", message, "--", *map(exactly, [*new, *tracked]))
        finally:
            is_committed = _resolved(folder, "HEAD") != before
            if not is_committed and (added := [path for path in new if _is_tracked(folder, path)]):
                _git(folder, "update-index", "--force-remove", "--", *added)
    return is_committed


def _check_ready(folder: str, git_folder: str) -> None:
    under_way = [name for file, name in _OPERATION_BY_FILE.items() if os.path.exists(os.path.join(git_folder, file))]
    under_way += [name for ref, name in _OPERATION_BY_REF.items() if _resolved(folder, ref)]
    if under_way:
        raise GitFailed(f"a {under_way[0]} is in progress", "Commit the file when that is over.")
    if call_git(folder, "symbolic-ref", "--quiet", "HEAD", timeout=None).status:
        # As in a submodule, where the next `git submodule update` would leave the commit behind.
        raise GitFailed("HEAD is on no branch, so a commit could get lost", "Switch to a branch, and commit the file.")


def _is_tracked(folder: str, path: str) -> bool:
    """Raises GitFailed for a file that a commit would pass over without a word."""
    entry = _git(folder, "ls-files", "-t", "--", exactly(path))
    if entry.startswith(_SKIP_WORKTREE):
        raise GitFailed(f"git is told to skip {path}", "Run `git update-index --no-skip-worktree` on it.")
    return bool(entry)


def _differs_from_head(folder: str, path: str) -> bool:
    """By content, since settings and flags in the index can hide a change from `git status`."""
    on_disk = _git(folder, "hash-object", "--", path) if os.path.exists(path) else ""
    entry = _git(folder, "ls-tree", "HEAD", "--", exactly(path)) if _resolved(folder, "HEAD") else ""
    committed = entry.split()[2] if entry else ""
    return on_disk != committed


def _resolved(folder: str, ref: str) -> bytes:
    """Empty if there is no such commit."""
    return call_git(folder, "rev-parse", "--verify", "--quiet", ref, timeout=None).output


def _git(folder: str, *arguments: str) -> str:
    answer = call_git(folder, *arguments, timeout=None)
    output = from_raw(answer.output).removesuffix("\n")
    if answer.status:
        raise GitFailed(" ".join((answer.complaint or output or "a git hook refused it").split())[:300])
    return output
