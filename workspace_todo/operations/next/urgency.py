"""How urgent a task is: by its own priority and due date, its ancestors', and those of whatever waits for it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

from workspace_todo.model import State, Task
from workspace_todo.tasks.task_set import TaskSet

NO_PRIORITY = 2.5
"""A task with no priority ranks below a medium one, and above a low one."""

Value = TypeVar("Value", bound=str | int)


class Urgency(NamedTuple):
    priority: int | None
    due: str | None
    priority_from: Task | None = None
    due_from: Task | None = None
    """The waiting task that gives it that value, if it is not its own."""

    @property
    def priority_rank(self) -> float:
        return NO_PRIORITY if self.priority is None else self.priority


class Urgencies:
    def __init__(self, task_set: TaskSet) -> None:
        self._task_set = task_set

    def of(self, task: Task) -> Urgency:
        urgency = Urgency(self._own_priority(task), self._own_due(task))
        if task in self._priorities:
            priority, waiter = self._priorities[task]
            if priority < urgency.priority_rank:
                urgency = urgency._replace(priority=priority, priority_from=waiter)
        if task in self._dues:
            due, waiter = self._dues[task]
            if urgency.due is None or due < urgency.due:
                urgency = urgency._replace(due=due, due_from=waiter)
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
        """For each task that others wait for: the most urgent of their values, and whose it is.

        The most urgent waiter goes first, so each task is reached only once, however long the chain.
        """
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
        """Its priority, or else its nearest ancestor's. A plan's steps have none: its P1 only ranks its stories."""
        if task.source and self._task_set.file_of(task).source.is_plan:
            return None
        line = [task, *reversed(self._task_set.ancestors(task))] if task.parent else [task]
        return next((member.priority for member in line if member.priority is not None), None)

    def _own_due(self, task: Task) -> str | None:
        line = [task, *self._task_set.ancestors(task)] if task.parent else [task]
        return min((member.due for member in line if member.due), default=None)
