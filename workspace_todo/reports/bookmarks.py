"""What the previous report saw.

A time alone would not do: a commit may be pushed days after it was made, and an edit is seen before its commit.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from workspace_todo import clock
from workspace_todo.errors import Refused
from workspace_todo.model import STATES, State, Task
from workspace_todo.reports.model import NEWS, Report
from workspace_todo.storage.state import file_name_for
from workspace_todo.workspace.context import Context

FORMAT = 1
_MAX_BYTES = 256 * 1024 * 1024


class Seen(NamedTuple):
    branch: str | None
    tasks: list[list[Any]]
    """The key, id, title, state and parent of each."""

    def as_tasks(self, repo: str) -> list[Task]:
        rows = self.tasks
        return [
            Task(repo, key, id_, title, State(state), False, False, 0, 0, None, up)
            for key, id_, title, state, up in rows
        ]


class Bookmark(NamedTuple):
    time: datetime
    repos: dict[str, Seen]
    concerns: list[str]
    """Whatever was blocked, overdue, stale or amiss."""
    output: str | None = None
    """The file that the report went to, relative to the workspace root."""


def bookmark_of(report: Report, previous: Bookmark | None) -> Bookmark:
    """A repo that cannot be read keeps what was last seen of it, so that its news is told once it can."""
    repos = {}
    for file, _, git, _ in report.repos:
        if not file.error:
            rows = [[task.key, task.id, task.title, task.state, task.parent] for task in file.tasks]
            repos[file.repo.name] = Seen(git.branch if git else None, rows)
        elif previous and file.repo.name in previous.repos:
            repos[file.repo.name] = previous.repos[file.repo.name]
    concerns = [f"{name} {item.task.ref}" for name in ("blocked", "overdue", "stale") for item in report.sections[name]]
    concerns += [f"{finding.kind} {finding.ref or finding.repo}" for finding in report.findings]
    return Bookmark(report.until, repos, concerns)


def has_news(report: Report, mark: Bookmark, previous: Bookmark) -> bool:
    """Time passing is no news, and neither is a concern that went away by itself."""
    entries = (item.news for name in NEWS for item in report.sections[name] if item.news)
    logged_since = any(entry.is_logged and entry.time > previous.time.timestamp() for entry in entries)
    has_new_concern = not set(mark.concerns).issubset(previous.concerns)
    return _tasks_in(mark) != _tasks_in(previous) or logged_since or has_new_concern


def _tasks_in(mark: Bookmark) -> dict[str, list[list[Any]]]:
    return {name: seen.tasks for name, seen in mark.repos.items() if seen.tasks}


class Bookmarks:
    """The marks of one workspace, each under a name that says which reports share it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._gate = context.workspace.state.gate
        self.folder = os.path.join(context.workspace.state.local, "reports")

    @contextmanager
    def locked(self, timeout: float) -> Iterator[None]:
        """Held from reading a mark to moving it, so that of two reports at once only one tells the news."""
        self._context.workspace.state.prepare()
        with self._gate.lock(self.folder, timeout):
            yield

    def load(self, name: str) -> Bookmark | None:
        path = self._path(name)
        if (data := self._gate.read(path, _MAX_BYTES)) is None:
            return None
        try:
            stored = json.loads(data)
            if stored["v"] > FORMAT:
                raise Refused(f"{path} was written by a newer wtodo", "Upgrade wtodo, or delete that file.")
            repos = {repo: _checked(Seen(seen["branch"], seen["tasks"])) for repo, seen in stored["repos"].items()}
            time = datetime.fromisoformat(stored["time"]).astimezone()
            return Bookmark(time, repos, [str(concern) for concern in stored["concerns"]], stored.get("output"))
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            self._context.warn(None, f"{path} is damaged, so this report counts as the first.")
            return None

    def save(self, name: str, mark: Bookmark) -> None:
        repos = {repo: seen._asdict() for repo, seen in mark.repos.items()}
        stored = {"v": FORMAT, "time": clock.stamp(mark.time), "repos": repos, "concerns": mark.concerns}
        stored |= {"output": mark.output} if mark.output else {}
        self._gate.write(self._path(name), json.dumps(stored).encode() + b"\n", mode=None, durable=True)

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, f"{file_name_for(name)}.json")


def _checked(seen: Seen) -> Seen:
    for key, task_id, title, state, parent in seen.tasks:
        if state not in STATES or not all(type(text) is str for text in (key, title, task_id or "", parent or "")):
            raise ValueError
    return seen
