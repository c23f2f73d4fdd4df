"""How urgent a task is: by its own priority and due date, its ancestors', and those of whatever waits for it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

from workspace_todo.model import State, Task
from workspace_todo.tasks.task_set import TaskSet

NO_PRIORITY = 2.5
"""A task with no priority ranks below a medium one, and above a low one."""
_RANK_OF_A_GUESS = {0: 2.1, 1: 2.2, 2: 2.3, 3: 3.1}
"""A guessed priority ranks below the stated ones, unless that would put a high one below a low one."""

Value = TypeVar("Value", bound=str | int)


class Urgency(NamedTuple):
    priority: int | None
    due: str | None
    priority_is_guessed: bool = False
    priority_from: Task | None = None
    due_from: Task | None = None
    """The waiting task that gives it that value, if it is not its own."""

    @property
    def priority_rank(self) -> float:
        if self.priority is None:
            return NO_PRIORITY
        return _RANK_OF_A_GUESS[self.priority] if self.priority_is_guessed else self.priority


class Urgencies:
    def __init__(self, task_set: TaskSet) -> None:
        self._task_set = task_set

    def of(self, task: Task) -> Urgency:
        urgency = Urgency(None, self._own_due(task))
        if holder := self._holder_of_priority(task):
            urgency = urgency._replace(priority=holder.priority, priority_is_guessed=holder.has_guessed_priority)
        if task in self._priorities:
            priority, waiter = self._priorities[task]
            if priority < urgency.priority_rank:
                urgency = urgency._replace(priority=priority, priority_is_guessed=False, priority_from=waiter)
        if task in self._dues:
            due, waiter = self._dues[task]
            if urgency.due is None or due < urgency.due:
                urgency = urgency._replace(due=due, due_from=waiter)
        return urgency

    @cached_property
    def _priorities(self) -> dict[Task, tuple[int, Task]]:
        return self._passed_on(self._stated_priority)

    @cached_property
    def _dues(self) -> dict[Task, tuple[str, Task]]:
        return self._passed_on(self._own_due)

    def _passed_on(self, value_of: Callable[[Task], Value | None]) -> dict[Task, tuple[Value, Task]]:
        """For each task that others wait for: the most urgent of their values, and whose it is."""
        dependencies = self._task_set.dependencies
        values = {}
        for waiter in dependencies.blocked_tasks:
            if self._passes_urgency_on(waiter) and (value := value_of(waiter)) is not None:
                values[waiter] = value
        most_urgent_first = sorted(values, key=lambda waiter: values[waiter])
        return {task: (values[waiter], waiter) for task, waiter in dependencies.awaited_by(most_urgent_first).items()}

    def _passes_urgency_on(self, waiter: Task) -> bool:
        is_given_up = self._task_set.readiness.hold_on(waiter) == State.CANCELLED or self._task_set.is_hidden(waiter)
        return not (is_given_up or waiter.inferred)

    def _stated_priority(self, task: Task) -> int | None:
        holder = self._holder_of_priority(task)
        return holder.priority if holder and not holder.has_guessed_priority else None

    def _holder_of_priority(self, task: Task) -> Task | None:
        """Itself, or else its nearest ancestor with one. A plan's steps have none: its P1 only ranks its stories."""
        if task.source and self._task_set.file_of(task).source.is_plan:
            return None
        line = [task, *reversed(self._task_set.ancestors(task))]
        holders = [member for member in line if member.priority is not None]
        stated = [member for member in holders if not member.has_guessed_priority]
        return next(iter(stated or holders), None)

    def _own_due(self, task: Task) -> str | None:
        line = [task, *self._task_set.ancestors(task)]
        return min((member.due for member in line if member.due), default=None)
