"""How near each source is to the caller's work, for the order of `next`."""

import os
from collections.abc import Iterable
from enum import IntEnum, auto

from workspace_todo.model import Task
from workspace_todo.sessions.focus.lead import Lead
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import is_within
from workspace_todo.tasks.task_set import TaskSet

_EDITS_WEIGHED = 50


class Nearness(IntEnum):
    CURRENT_PLAN = auto()
    MAIN_FILE = auto()
    OTHER = auto()


class SourceOrder:
    def __init__(self, task_set: TaskSet, lead: Lead | None, own_work: Iterable[Task]) -> None:
        """`own_work` is what the caller holds, and what it did last."""
        self._task_set = task_set
        self._touched: dict[str, set[str]] = {}
        touches = lead.touches[-_EDITS_WEIGHED:] if lead else []
        for touch in touches:
            self._touched.setdefault(touch.repo, set()).add(touch.path)
        self._worked_in = {task_set.file_of(task) for task in own_work}
        self._reasons: dict[TaskFile, str | None] = {}

    def nearness(self, file: TaskFile) -> Nearness:
        if not file.source.name:
            return Nearness.MAIN_FILE
        return Nearness.CURRENT_PLAN if self.why_current(file) else Nearness.OTHER

    def why_current(self, file: TaskFile) -> str | None:
        """Why this is the plan that the caller is in, if it is."""
        if file not in self._reasons:
            self._reasons[file] = self._reason(file) if file.source.is_plan else None
        return self._reasons[file]

    def _reason(self, file: TaskFile) -> str | None:
        task_set, name = self._task_set, file.source.name
        folder = os.path.dirname(file.path)
        if file in self._worked_in:
            return f"you are working through {name}"
        touched = (os.path.join(file.repo.path, path) for path in self._touched.get(file.repo.name, ()))
        if any(is_within(path, folder) for path in [task_set.context.cwd, *touched]):
            return f"you are in the plan {name}"
        if (task_set.branch_of(file.repo) or "").rpartition("/")[2] == os.path.basename(folder):
            return f"{file.repo.name} is on the branch of {name}"
        return f"{name} is the current plan" if file.source.is_current() and not task_set.is_dormant(file) else None
