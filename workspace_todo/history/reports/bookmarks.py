"""What the previous report saw.

A time alone would not do: a commit may be pushed days after it was made, and an edit is seen before its commit.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from workspace_todo.history.comparing import tasks_as_written
from workspace_todo.history.model import list_name_in
from workspace_todo.history.reports.model import NEWS, Concern, Report, ReportEntry
from workspace_todo.model import STATES, Ref, State, Task
from workspace_todo.sessions.needs.model import NeedKind
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.context import Context

FORMAT = 1
_MAX_BYTES = 256 * 1024 * 1024


Rows = list[list[Any]]
"""The key, id, title, state and parent of each task."""


class SeenSource(NamedTuple):
    path: str
    """Relative to the repo."""
    tasks: Rows | None
    """None if no report could read it yet."""


class Seen(NamedTuple):
    branch: str | None
    tasks: Rows | None
    """Those of the main file. None if no report could read it yet."""
    sources: dict[str, SeenSource] | None
    """The others, by name. None in a bookmark from before they were read."""

    def tasks_in(self, source_name: str) -> Rows | None:
        """None if the bookmark does not tell. A source that it does not name had no task."""
        if not source_name:
            return self.tasks
        if self.sources is None:
            return None
        return self.sources[source_name].tasks if source_name in self.sources else []

    @property
    def all_tasks(self) -> Rows:
        return [row for name in ("", *(self.sources or ())) for row in self.tasks_in(name) or ()]


def rows_of(file: TaskFile) -> Rows:
    return [[task.key, task.id, task.title, task.state, task.parent] for task in tasks_as_written(file)]


def tasks_from(rows: Rows, repo: str) -> list[Task]:
    return [
        Task(repo, key, id_, title, State(state), False, False, 0, 0, None, parent)
        for key, id_, title, state, parent in rows
    ]


class Bookmark(NamedTuple):
    time: datetime
    repos: dict[str, Seen]
    concerns: list[str]
    """Whatever was blocked, overdue, stale or amiss, or started with no mark in its file."""
    output: str | None = None
    """The file that the report went to, relative to the workspace root."""


def bookmark_of(report: Report, previous: Bookmark | None) -> Bookmark:
    files: dict[str, list[TaskFile]] = {}
    for file in report.files:
        files.setdefault(file.repo.name, []).append(file)
    repos = {}
    for status in report.repos:
        name = status.file.repo.name
        earlier = previous.repos.get(name) if previous else None
        if os.path.isdir(status.file.repo.path):
            repos[name] = _seen_in(files.get(name, []), status.git.branch if status.git else None, earlier)
        elif earlier:
            repos[name] = earlier
    concerns = [concern_in(name, item) for name in ("blocked", "overdue", "stale") for item in report.sections[name]]
    concerns += [concern_about(finding) for finding in report.findings]
    # An agent waits after each of its turns, which is no news for a scheduled report.
    lasting = [need for need in report.needs if need.kind is not NeedKind.WAITING]
    concerns += [f"{need.kind} {need.task.ref if need.task else need.repo}" for need in lasting]
    # No file shows these starts, so no row does.
    unmarked = {task for file in report.files for task in file.started_unmarked}
    concerns += [concern_in("started", item) for item in report.sections["in_progress"] if item.task in unmarked]
    return Bookmark(report.until, repos, concerns)


def concern_in(section: str, entry: ReportEntry) -> str:
    return f"{section} {entry.task.ref}"


def concern_about(finding: Concern) -> str:
    return f"{finding.kind} {finding.ref or finding.repo}"


def _seen_in(files: list[TaskFile], branch: str | None, earlier: Seen | None) -> Seen:
    """A source that cannot be read keeps what was last seen of it, so that its news is told once it can."""
    main: Rows | None = []
    sources = {}
    for file in files:
        name = file.source.name
        rows: Rows | None = None
        if not file.error:
            rows = rows_of(file)
        elif earlier:
            rows = earlier.tasks_in(name)
        if not name:
            main = rows
        elif rows != []:
            sources[name] = SeenSource(relative_path(file.path, file.repo.path), rows)
    return Seen(branch, main, sources)


def has_news(report: Report, bookmark: Bookmark, previous: Bookmark) -> bool:
    """Whether a task has changed, or a concern has come up. Time passing is no news, nor is a concern that ended."""
    unseen = {name for name, seen in previous.repos.items() if seen.sources is None}

    def was_out_of_sight(ref: Ref) -> bool:
        """It lies in a source that the previous bookmark is too old to know of."""
        return ref.repo in unseen and bool(list_name_in(ref))

    entries = (item.news for name in NEWS for item in report.sections[name] if item.news)
    since = previous.time.timestamp()
    is_recent = any(one.time > since and (one.is_logged or was_out_of_sight(one.ref)) for one in entries)
    new_concerns = set(bookmark.concerns).difference(previous.concerns)
    has_new_concern = not all(was_out_of_sight(Ref(concern.partition(" ")[2])) for concern in new_concerns)
    return is_recent or has_new_concern or _tasks_in(bookmark, unseen) != _tasks_in(previous, unseen)


def _tasks_in(bookmark: Bookmark, main_only: set[str]) -> dict[str, Rows]:
    tasks = {name: seen.tasks if name in main_only else seen.all_tasks for name, seen in bookmark.repos.items()}
    return {name: rows for name, rows in tasks.items() if rows}


class Bookmarks:
    """The bookmarks of one workspace, each under a name that says which reports share it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._gate = context.workspace.state.gate
        self.folder = os.path.join(context.workspace.state.local, "reports")

    @contextmanager
    def locked(self, timeout: float) -> Iterator[None]:
        """Held from reading a bookmark to moving it, so that of two reports at once only one tells the news."""
        self._context.workspace.state.prepare()
        with self._gate.lock(self.folder, timeout):
            yield

    def load(self, name: str) -> Bookmark | None:
        path = self._path(name)
        if (data := self._gate.read(path, _MAX_BYTES)) is None:
            return None
        try:
            stored = json.loads(data)
            check_format_version(stored["v"], FORMAT, path, "Upgrade wtodo, or delete that file.")
            repos = {repo: _loaded(seen) for repo, seen in stored["repos"].items()}
            time = datetime.fromisoformat(stored["time"]).astimezone()
            return Bookmark(time, repos, [str(concern) for concern in stored["concerns"]], stored.get("output"))
        except DAMAGE:
            self._context.warn(None, f"{path} is damaged, so this report counts as the first.")
            return None

    def save(self, name: str, bookmark: Bookmark) -> None:
        repos = {repo: _stored(seen) for repo, seen in bookmark.repos.items()}
        stored = {"v": FORMAT, "time": clock.stamp(bookmark.time), "repos": repos, "concerns": bookmark.concerns}
        if bookmark.output:
            stored["output"] = bookmark.output
        self._gate.write(self._path(name), json.dumps(stored).encode() + b"\n", durable=True)

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, f"{file_name_for(name)}.json")


def _stored(seen: Seen) -> dict[str, Any]:
    stored: dict[str, Any] = {"branch": seen.branch, "tasks": seen.tasks}
    if seen.sources is not None:
        stored["sources"] = {name: source._asdict() for name, source in seen.sources.items()}
    return stored


def _loaded(stored: dict[str, Any]) -> Seen:
    """Raises one of Python's own errors if it is damaged."""
    sources = None
    if "sources" in stored:
        sources = {name: SeenSource(str(one["path"]), one["tasks"]) for name, one in stored["sources"].items()}
    seen = Seen(stored["branch"], stored["tasks"], sources)
    for key, task_id, title, state, parent in seen.all_tasks:
        if state not in STATES or not all(type(text) is str for text in (key, title, task_id or "", parent or "")):
            raise ValueError
    return seen
