"""The plans that nobody has touched for long, for a view that leaves them out."""

from collections.abc import Iterable

from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.model import Repo


def dormant_files(task_set: TaskTree, repos: Iterable[Repo]) -> set[TaskFile]:
    return {file for repo in repos for file in task_set.files_of(repo) if task_set.is_dormant(file)}
