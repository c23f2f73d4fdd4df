"""beads: `.beads/issues.jsonl`, an export of its database with one issue on each line."""

import json
import os
import posixpath
from collections.abc import Iterable, Iterator
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, Action, Problem, State, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common import trackers
from workspace_todo.sources.kinds.common.trackers import Status, Tracker, as_day, as_line, as_list
from workspace_todo.sources.source import Contents, Found
from workspace_todo.system.text.encoding import split_lines

_FILE_NAMES = ("issues.jsonl", "beads.jsonl")  # some releases wrote the second
_PINNED = "pinned"
_STATUSES: dict[str, Status] = {
    "in_progress": (State.ACTIVE, ()),
    "hooked": (State.ACTIVE, ()),
    "review": (State.ACTIVE, (IN_REVIEW,)),
    "in_review": (State.ACTIVE, (IN_REVIEW,)),
    "blocked": (State.OPEN, (BLOCKED,)),
    "deferred": (State.OPEN, (DEFERRED,)),
    _PINNED: (State.OPEN, (_PINNED,)),
    "closed": (State.DONE, ()),
    "tombstone": (State.DELETED, ()),
}
_PRIORITIES = {"0": 0, "1": 1, "2": 2, "3": 3, "4": 3}
_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
_COMMANDS = {
    Action.START: "bd update {id} --status in_progress",
    Action.STOP: "bd update {id} --status open",
    Action.DONE: "bd close {id}",
    Action.CANCEL: "bd close {id} --reason cancelled",
    Action.REOPEN: "bd reopen {id}",
    Action.DELETE: "bd delete {id} --force",
    Action.EDIT: "bd update {id} --title TITLE",
    Action.NOTE: "bd update {id} --append-notes TEXT",
    Action.CONTEXT: "bd update {id} --description TEXT",
    Action.ADD: "bd create TITLE --parent {id}",
    Action.LINK: "bd dep add {id} OTHER_ID",
    Action.UNLINK: "bd dep remove {id} OTHER_ID",
}
_EXPORT_AGAIN = "Export it again with `bd export -o .beads/issues.jsonl`."

_Dependencies = list[tuple[str, str]]
"""Pairs of a type and the id at the far end."""


class BeadsExport(Tracker):
    kind = "beads"
    tool = "beads"
    max_bytes = 64 * 1024 * 1024

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        paths = {}
        for folder in finder.folders(".beads"):
            if name := next((name for name in _FILE_NAMES if finder.is_file(f"{folder}/{name}")), None):
                paths[posixpath.dirname(folder)] = f"{folder}/{name}"
        return [Found(path, trackers.names_in(project, "beads", paths)) for project, path in paths.items()]

    def read(self, data: bytes) -> Contents:
        problems: list[Problem] = []
        dependencies: dict[Task, _Dependencies] = {}
        updated: dict[Task, str] = {}
        pinned: set[Task] = set()
        for line, issue in _issues_in(self.decode(data).text, problems):
            task = self._task_of(issue, line)
            dependencies[task], updated[task] = _dependencies_of(issue), as_line(issue.get("updated_at"))
            if issue.get("status") == _PINNED:
                pinned.add(task)
        tasks = list(dependencies)
        if problems and not tasks:
            raise Refused("no line of it is an issue of beads", _EXPORT_AGAIN)

        # A merge can leave two versions of an issue. As in an import, the newer one is the issue.
        newest_first = sorted(tasks, key=lambda task: (updated[task], task.line), reverse=True)
        problems += map(trackers.shared_id, trackers.make_keys_unique(newest_first))
        by_id = {task.id: task for task in reversed(newest_first)}
        for task in tasks:
            _relate(task, dependencies[task], by_id, pinned)
        return Contents(tasks, problems + trackers.cut_bad_parents(tasks))

    @property
    def project_folder(self) -> str:
        return os.path.dirname(os.path.dirname(self.path))

    def bookkeeping_paths(self) -> list[str]:
        return [*super().bookkeeping_paths(), os.path.dirname(self.path)]  # the tool's own state lies beside it

    def command_for(self, action: Action, task: Task) -> str | None:
        if action not in _COMMANDS or task.state == State.DELETED:
            return None
        # beads changes its database, and by default leaves the file that we read as it was.
        export = f"bd export -o .beads/{os.path.basename(self.path)}"
        return f"{_COMMANDS[action].format(id=trackers.id_for_shell(task))} && {export}"

    def _task_of(self, issue: dict[str, Any], line: int) -> Task:
        status = _STATUSES.get(as_line(issue.get("status")).lower(), (State.OPEN, ()))
        task = self.new_task(as_line(issue["id"]), issue.get("title"), status, line, issue.get("labels"))
        task.priority = _PRIORITIES.get(as_line(issue.get("priority")))
        task.owner = trackers.as_owner(issue.get("assignee"))
        task.due = as_day(issue.get("due_at"))
        if not task.unfinished:
            task.closed = as_day(issue.get("closed_at") or issue.get("deleted_at"))
        texts = (issue.get(field) for field in ("description", "acceptance_criteria", "notes"))
        trackers.set_notes(task, trackers.as_notes(line, *texts))
        task.defer = as_day(issue.get("defer_until"))
        return task


def _issues_in(text: str, problems: list[Problem]) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=trackers.number_as_text, strict=False)
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if not line:
            continue
        try:
            record = decoder.decode(line) if line.startswith("{") else None
        except (ValueError, RecursionError):
            record = None
        if record is None:
            trackers.add_problem(problems, number, "this line is no JSON object", _EXPORT_AGAIN)
        elif record.get("_type", "issue") != "issue":
            continue  # such as a memory
        elif as_line(record.get("id")):
            yield number, record
        else:
            trackers.add_problem(problems, number, "this issue has no id, and is left out", _EXPORT_AGAIN)


def _dependencies_of(issue: dict[str, Any]) -> _Dependencies:
    entries = (entry for entry in as_list(issue.get("dependencies")) if isinstance(entry, dict))
    return [(as_line(entry.get("type")) or "blocks", as_line(entry.get("depends_on_id"))) for entry in entries]


def _relate(task: Task, dependencies: _Dependencies, by_id: dict[str | None, Task], pinned: set[Task]) -> None:
    """In beads nothing waits for an issue that is missing, deleted or pinned."""
    links = []
    for kind, target_id in dependencies:
        target = by_id.get(target_id)
        if target is None or target is task or target.state == State.DELETED:
            continue
        if kind == "parent-child" and task.parent is None:
            task.parent = target.key
        else:
            blocks = kind in _BLOCKING and target not in pinned
            links.append(("depends-on" if blocks else "related-to", target.key))
    task.links = tuple(dict.fromkeys(links))
    parent_by_id = by_id.get((task.id or "").rpartition(".")[0])
    if task.parent is None and parent_by_id and parent_by_id.state != State.DELETED:
        task.parent = parent_by_id.key
