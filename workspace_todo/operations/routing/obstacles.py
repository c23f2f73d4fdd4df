"""Whether a repo can take a task just now."""

import os

from workspace_todo.errors import Conflict
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo


def obstacle_in(task_set: TaskSet, repo: Repo) -> str | None:
    """Why it cannot, in a few words. A longer cause, with its remedy, becomes a warning."""
    file = task_set.file_to_add_to(repo)
    if file.error:
        task_set.context.warn(repo.name, str(file.error))
        return f"{repo.name} cannot be read"
    if file.conflict:
        return f"{repo.name} has git conflict markers in its TODO file"
    if _is_read_only(file.path) or file.is_generated:
        return f"{repo.name} is read-only"
    if not repo.protect:
        return None
    from workspace_todo.operations.transaction.baseline import check_protection  # it loads much of the write path

    try:
        check_protection(task_set.workspace, file)
    except Conflict as error:
        task_set.context.warn(repo.name, str(error))
        return f"{repo.name} is protected, and was changed outside wtodo"
    return None


def _is_read_only(path: str) -> bool:
    """A file is replaced by a new one, so its folder must be writable too."""
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if os.path.exists(target) and not (os.stat(target).st_mode & 0o222 and os.access(target, os.W_OK)):
        return True
    return os.path.isdir(folder) and not os.access(folder, os.W_OK)
