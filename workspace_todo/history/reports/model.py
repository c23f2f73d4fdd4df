"""What a report holds, whatever its format."""

from datetime import date, datetime
from typing import NamedTuple

from workspace_todo.history.model import HistoryEntry
from workspace_todo.model import Task
from workspace_todo.sessions.needs.model import Need
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.overview import Goal, RepoStatus
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Warnings

NEWS = ("completed", "added", "dropped")
STANDING = ("in_progress", "blocked", "overdue", "stale", "inbox")
SECTIONS = (*NEWS, *STANDING)


class ReportEntry(NamedTuple):
    task: Task
    """One that has left its file since it ended has the line 0."""
    news: HistoryEntry | None = None
    """How it was completed, added, dropped or started."""
    seconds: float = 0.0
    """Time spent on it, in all."""
    seconds_in_period: float = 0.0
    told_before: bool = False
    """The previous report said the same. Only `--since last` looks for that."""


class Concern(NamedTuple):
    kind: str
    repo: str
    message: str
    """About a task, it continues the task's title: `is done but not pushed`."""
    ref: str | None = None
    title: str | None = None
    told_before: bool = False


class Point(NamedTuple):
    day: date
    open: int
    finished: int
    """Since the chart's first day began."""


class Report(NamedTuple):
    task_set: TaskSet
    since: datetime
    until: datetime
    fetched: bool
    repos: list[RepoStatus]
    files: list[TaskFile]
    """The sources that it covers, the empty ones too."""
    sections: dict[str, list[ReportEntry]]
    findings: list[Concern]
    seconds: float
    """Time spent in the period."""
    trend: list[Point]
    """Empty unless it was asked for."""
    goals: list[Goal]
    """Those that it covers, or that wait for a repo that it covers. They come with the trend."""
    warnings: Warnings
    needs: list[Need]
    on_disk: TaskSet
    """It has the tasks of `needs` and of other branches. It is `task_set`, unless that has them as they were pushed."""
