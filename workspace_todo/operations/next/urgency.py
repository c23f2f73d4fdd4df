"""How urgent a task is: by its own priority and due date, its ancestors', and those of whatever waits for it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

from workspace_todo.model import State, Task
from workspace_todo.tasks.task_set import TaskSet

NO_PRIORITY = 2.5
"""An unmarked task ranks below a medium one, and above one that someone marked low."""

Value = TypeVar("Value", bound=str | int)


class Urgency(NamedTuple):
    priority: int | None
    due: str | None
    priority_from: Task | None = None
    due_from: Task | None = None
    """The waiting task that gives it that value, if it is not its own."""


class Urgencies:
    def __init__(self, task_set: TaskSet) -> None:
        self._task_set = task_set

    def of(self, task: Task) -> Urgency:
        urgency = Urgency(self._own_priority(task), self._own_due(task))
        if (lent := self._priorities.get(task)) and lent[0] < (
            NO_PRIORITY if urgency.priority is None else urgency.priority
        ):
            urgency = urgency._replace(priority=lent[0], priority_from=lent[1])
        if (date := self._dues.get(task)) and (urgency.due is None or date[0] < urgency.due):
            urgency = urgency._replace(due=date[0], due_from=date[1])
        return urgency

    @cached_property
    def inheriting(self) -> set[Task]:
        return {*self._priorities, *self._dues}

    @cached_property
    def _priorities(self) -> dict[Task, tuple[int, Task]]:
        return self._passed_on(self._own_priority)

    @cached_property
    def _dues(self) -> dict[Task, tuple[str, Task]]:
        return self._passed_on(self._own_due)

    def _passed_on(self, value_of: Callable[[Task], Value | None]) -> dict[Task, tuple[Value, Task]]:
        """The most urgent waiter goes first, so each task is reached only once, however long the chain."""
        task_set = self._task_set
        waiters = [
            one for one in task_set.dependencies.blocked_tasks if task_set.readiness.hold_on(one) != State.CANCELLED
        ]
        values = [(value, waiter) for waiter in waiters if (value := value_of(waiter)) is not None]
        reached: dict[Task, tuple[Value, Task]] = {}
        for value, waiter in sorted(values, key=lambda pair: pair[0]):
            stack: list[Task] = task_set.dependencies.prerequisites(waiter)
            while stack:
                task = stack.pop()
                if task.unfinished and task not in reached:
                    reached[task] = (value, waiter)
                    stack += [
                        *task_set.dependencies.prerequisites(task),
                        *task_set.file_of(task).children.get(task.key, []),
                    ]
        return reached

    def _own_priority(self, task: Task) -> int | None:
        """Or else its nearest ancestor's. A plan's steps are in order already, and its P1 only ranks its stories."""
        if task.source and self._task_set.file_of(task).source.is_plan:
            return None
        line = [task, *reversed(self._task_set.ancestors(task))] if task.parent else [task]
        return next((member.priority for member in line if member.priority is not None), None)

    def _own_due(self, task: Task) -> str | None:
        line = [task, *self._task_set.ancestors(task)] if task.parent else [task]
        return min((member.due for member in line if member.due), default=None)
