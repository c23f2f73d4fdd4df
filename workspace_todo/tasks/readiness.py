"""What keeps a task from being offered today, and what needs attention."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from workspace_todo.model import DEFERRED, NOT_WORK, State, Task
from workspace_todo.sources.holds import own_hold
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.tasks.activity import Activity
from workspace_todo.tasks.branches.branches import Branches
from workspace_todo.tasks.tree import TaskTree

OVERDUE, DUE_TODAY, PRIORITY_0, DUE_SOON = "overdue", "due_today", "priority_0", "due_soon"
_REASONS_IN_ORDER = (OVERDUE, DUE_TODAY, PRIORITY_0, DUE_SOON)
SOON_DAYS = 3
TAKEN_OVER, ON_A_BRANCH = "taken_over", "on_a_branch"
_NEEDS_NO_ATTENTION = (DEFERRED, State.CANCELLED, NOT_WORK, TAKEN_OVER, ON_A_BRANCH)
_ORIGINAL_IN_A_TITLE = r"\(from ([^()]+#[^()]+)\)"
_ORIGINAL_IN_A_NOTE = r"from: (.+?#.+?) \("


class Attention(NamedTuple):
    task: Task
    reason: str


class Readiness:
    """As of the day on which it is made. What holds for a task holds for its subtasks too."""

    def __init__(self, tree: TaskTree, activity: Activity, branches: Branches) -> None:
        self._branches = branches
        self._tree = tree
        self._activity = activity
        self.today = clock.today().isoformat()
        self._soon = (clock.today() + timedelta(SOON_DAYS)).isoformat()

    def deferred_until(self, task: Task) -> str | None:
        """The day from which it is offered, if that is still to come."""
        if not (task.defer or task.parent) or not task.unfinished:
            return None
        latest, by_key = task.defer or "", self._tree.file_of(task).by_key
        while task.parent:
            task = by_key[task.parent]
            latest = max(latest, task.defer or "")
        return latest if latest > self.today else None

    def is_taken_over(self, task: Task) -> bool:
        """Whether an unfinished copy in a main file speaks for this task of another source."""
        return bool(task.source) and task.ref in self._copied

    @cached_property
    def _copied(self) -> set[str]:
        files = map(self._tree.main_file, self._tree.workspace.repos)
        return {ref for file in files for task in file.tasks if task.unfinished for ref in originals_of(task)}

    def hold_on(self, task: Task) -> str | None:
        """One of `deferred`, `blocked`, `review`, `cancelled`, `taken_over` and `on_a_branch`. No dependency counts."""
        if self.is_taken_over(task):
            return TAKEN_OVER
        if any(map(self._branches.is_out_of_reach, self._line(task))):
            return ON_A_BRANCH
        if not (task.defer or task.held or task.tags or task.parent):
            return None
        if self.deferred_until(task):
            return DEFERRED
        for member in self._line(task):
            if member.state == State.CANCELLED:
                return State.CANCELLED
            held = own_hold(member)
            has_come_back = held == DEFERRED and member.defer is not None
            is_its_own_alone = held == NOT_WORK and member is not task
            if held and member.unfinished and not (has_come_back or is_its_own_alone):
                return held
        return None

    def is_overdue(self, task: Task) -> bool:
        return task.due is not None and task.due < self.today and task.unfinished

    def is_due_soon(self, due: str | None) -> bool:
        """Whether that day is past, or at most SOON_DAYS away."""
        return due is not None and due <= self._soon

    def attention(self, files: Iterable[TaskFile]) -> list[Attention]:
        """Overdue, the oldest first, then due today, priority 0, and due soon. No guess is among them."""
        found = {}
        for file in files:
            if not file.has_urgent:
                continue
            for task in self._tree.listed(file):
                if (reason := self._reason_for(task)) and self.hold_on(task) not in _NEEDS_NO_ATTENTION:
                    found[task] = reason
        only_by_priority = [task for task in found if found[task] == PRIORITY_0]
        left_out = {task for task in only_by_priority if not found.keys().isdisjoint(self._tree.ancestors(task))}
        left_out |= self._dormant_among([task for task in only_by_priority if not self.is_due_soon(task.due)])
        tasks = [task for task in found if task not in left_out]
        tasks.sort(key=lambda task: (_REASONS_IN_ORDER.index(found[task]), task.due or "9", task.priority != 0))
        return [Attention(task, found[task]) for task in tasks]

    def _reason_for(self, task: Task) -> str | None:
        if not task.unfinished or task.inferred:
            return None
        if task.due and task.due <= self.today:
            return DUE_TODAY if task.due == self.today else OVERDUE
        if task.priority == 0 and not task.has_guessed_priority:
            return PRIORITY_0
        return DUE_SOON if self.is_due_soon(task.due) else None

    def _dormant_among(self, tasks: list[Task]) -> set[Task]:
        repos = self._activity.dormant({self._tree.repo_of(task) for task in tasks})
        return {task for task in tasks if task.repo in repos or self._tree.is_dormant(self._tree.file_of(task))}

    def _line(self, task: Task) -> list[Task]:
        return [task, *self._tree.ancestors(task)] if task.parent else [task]


def originals_of(task: Task) -> Iterator[str]:
    """The refs that `add --from` copied this task from. A form that holds no notes has the ref in the title."""
    if "(from " in task.title:
        yield from re.findall(_ORIGINAL_IN_A_TITLE, task.title)
    for note in task.notes:
        if note.startswith("from: ") and (found := re.match(_ORIGINAL_IN_A_NOTE, note)):
            yield found[1]
