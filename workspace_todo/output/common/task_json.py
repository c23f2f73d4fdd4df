"""A task as JSON, the same in every answer."""

from workspace_todo.model import Task
from workspace_todo.output.common.view import Data
from workspace_todo.tasks.branches.model import OnBranch
from workspace_todo.tasks.task_set import TaskSet


def task_data(task_set: TaskSet, task: Task) -> Data:
    return {
        "ref": task.ref,
        "repo": task.repo,
        "source": task.source or None,
        "id": task.id,
        "title": task.title,
        "state": task.state,
        "archived": task.archived,
        "hidden": task_set.is_hidden(task),
        "inferred": task.inferred,
        "file": task_set.path_of(task),
        "line": task.line,
        "url": task_set.url_of(task),
        "section": task.section,
        "parent": task.parent_ref,
        "tags": task.tags,
        "priority": task.priority,
        "due": task.due,
        "defer": task.defer,
        "every": task.every,
        "owner": task.owner,
        "notes": task.notes,
        "depends_on": [target.ref for target in task_set.dependencies.of(task)],
        "blocked": task_set.dependencies.is_blocked(task),
        "branches": [_branch_data(one) for one in task_set.branches.of(task)],
        "pulls": [pull.task.ref for pull in task_set.pulls.finishing(task)],
    }


def _branch_data(one: OnBranch) -> Data:
    return {"branch": one.branch, "worktree": one.worktree, "state": one.stage, "committed": one.committed}


def tasks_data(task_set: TaskSet, tasks: list[Task]) -> list[Data]:
    return [task_data(task_set, task) for task in tasks]
