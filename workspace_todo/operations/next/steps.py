"""The step that follows a task: what the brief names, and what `done --next` starts."""

from collections.abc import Iterator

from workspace_todo.model import Task
from workspace_todo.operations.next.ready import Ranking
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.refs import resolve_to_read
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX


def next_step(task_set: TaskSet, ranking: Ranking, task: Task, *, with_goals: bool = False) -> Task | None:
    """The best ready task among those nearest to this one. `with_goals` looks as far as the goals that it serves."""
    for scope in _scopes(task_set, task, with_goals):
        others = (other for other in scope if other is not task and not task_set.file_of(other).conflict)
        if picks := ranking.best(others, 1):
            return picks[0].task
    return None


def candidates_for(task_set: TaskSet, filters: Filters, goal: str | None) -> list[Task]:
    """The tasks that pass the filters. With a goal, only it, its subtasks and all that they wait for."""
    tasks = matching(task_set, filters)
    if not goal:
        return tasks
    family = task_set.family(resolve_to_read(task_set, goal))
    steps = {*family, *task_set.dependencies.awaited_by(family)}
    return [task for task in tasks if task in steps]


def _scopes(task_set: TaskSet, task: Task, with_goals: bool) -> Iterator[list[Task]]:
    """Its own steps while it is unfinished, those of each ancestor from the nearest outward, its plan, its goals."""
    if task.unfinished:
        yield _steps_of(task_set, task)
    for ancestor in reversed(task_set.ancestors(task)):
        yield _steps_of(task_set, ancestor)
    file = task_set.file_of(task)
    if file.source.is_plan:
        yield file.tasks
    if with_goals:
        family = task_set.family(task_set.top(task))
        waiting = (waiter for member in family for waiter in task_set.dependencies.waiting_on(member))
        for goal in dict.fromkeys(task_set.top(waiter) for waiter in waiting if waiter.repo == INBOX):
            yield _steps_of(task_set, goal)


def _steps_of(task_set: TaskSet, head: Task) -> list[Task]:
    """Its subtasks, and the families of what it and they wait for in any repo."""
    family = task_set.family(head)
    awaited = [target.task for member in family for target in task_set.dependencies.of(member) if target.task]
    return list(dict.fromkeys([*family[1:], *(step for task in awaited for step in task_set.family(task))]))
