"""Which uncommitted changes are work, and which only keep track of tasks."""

import os
from collections.abc import Sequence

from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES
from workspace_todo.system.storage.files import is_within
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo


def uncommitted_work(task_set: TaskSet, repo: Repo, dirty_files: Sequence[str], checkout: str = "") -> list[str]:
    """The dirty files, without those that only keep track of tasks. In doubt, a change is work.

    Their names are as `git status` gives them: from the top of `checkout`, which by default is the repo's folder.
    """
    if not dirty_files:
        return []
    top = checkout or repo.path
    ours = [path for file in task_set.files_of(repo) for path in file.source.bookkeeping_paths()]
    ours.append(task_set.workspace.working_file)
    return [name for name in dirty_files if not _is_bookkeeping(top, name.rstrip("/"), ours)]


def _is_bookkeeping(top: str, name: str, ours: list[str]) -> bool:
    if any(part in BOOKKEEPING_NAMES for part in name.split("/")):
        return True
    path = os.path.normpath(os.path.join(top, name))
    if any(is_within(path, own) for own in ours):
        return True

    # Git names an untracked folder, and not the files in it.
    holds_one_of_ours = any(is_within(own, path) for own in ours)
    if not holds_one_of_ours or os.path.islink(path):
        return False
    try:
        inner_names = os.listdir(path)
    except OSError:
        return False
    return all(_is_bookkeeping(top, f"{name}/{inner}", ours) for inner in inner_names)
