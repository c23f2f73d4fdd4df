"""`show`: one repo, or one task."""

from collections.abc import Sequence

from workspace_todo.model import Task
from workspace_todo.output.show.repo import RepoView, repo_view
from workspace_todo.output.show.task import TaskView, task_view
from workspace_todo.tasks.refs import repo_or_task
from workspace_todo.tasks.task_set import TaskSet


def detail_of(
    task_set: TaskSet, typed: str, *, everything: bool = False, sources: Sequence[str] = ()
) -> RepoView | TaskView:
    """The view of whatever `typed` names. The options matter only for a repo."""
    found = repo_or_task(task_set, typed)
    if isinstance(found, Task):
        return task_view(task_set, found)
    return repo_view(task_set, found, everything=everything, sources=sources)
