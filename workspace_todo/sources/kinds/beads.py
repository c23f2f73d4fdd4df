"""beads: `.beads/issues.jsonl`, an export of its database with one issue on each line."""

import json
import os
import posixpath
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, NOT_WORK, Action, Problem, State, Task
from workspace_todo.sources.finder import ListFinder, SourceFinder
from workspace_todo.sources.kinds.common import trackers
from workspace_todo.sources.kinds.common.trackers import Status, Tracker, as_day, as_line, as_list
from workspace_todo.sources.source import Contents, Found
from workspace_todo.system.clock import local_day
from workspace_todo.system.text.encoding import split_lines

_FILE_NAMES = ("issues.jsonl", "beads.jsonl")  # some releases wrote the second
_SIGNS_OF_A_DATABASE = ("metadata.json", "config.yaml")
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
_BLOCKING = ("blocks", "conditional-blocks")
_TYPES_THAT_ARE_NO_WORK = ("gate", "molecule", "message", "merge-request", "agent", "role", "rig")
_MOST_CHILDREN_AWAITED = 100
_COMMANDS = {
    Action.START: "bd update {id} --status in_progress",
    Action.STOP: "bd update {id} --status open",
    Action.DONE: "bd close {id}",
    Action.CANCEL: "bd close {id} --reason cancelled",
    Action.REOPEN: "bd reopen {id}",
    Action.DELETE: "bd delete {id} --force",
    Action.NOTE: "bd update {id} --append-notes TEXT",
    Action.CONTEXT: "bd update {id} --description TEXT",
    Action.ADD: "bd create TITLE --parent {id}",
    Action.LINK: "bd dep add {id} OTHER_ID",
    Action.UNLINK: "bd dep remove {id} OTHER_ID",
}
_EDIT_OPTIONS = {
    "title": "--title",
    "tags": "--add-label",
    "untags": "--remove-label",
    "priority": "--priority",
    "due": "--due",
    "defer": "--defer",
    "owner": "--assignee",
}
_EXPORT = "bd export -o .beads/issues.jsonl"
_EXPORT_AGAIN = f"Export it again with `{_EXPORT}`."


class _Dependency(NamedTuple):
    type: str
    target_id: str
    any_child_will_do: bool
    """For `waits-for`, which otherwise waits for all the children of its target."""


class BeadsExport(Tracker):
    kind = "beads"
    tool = "beads"
    max_bytes = 64 * 1024 * 1024

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        # In a list of past paths, a missing export is nothing that anyone can mend.
        names = _FILE_NAMES if isinstance(finder, ListFinder) else (*_FILE_NAMES, *_SIGNS_OF_A_DATABASE)
        paths = {}
        for folder in finder.folders(".beads"):
            if name := next((name for name in names if finder.is_file(f"{folder}/{name}")), None):
                paths[posixpath.dirname(folder)] = f"{folder}/{name}"
        return [Found(path, trackers.names_in(project, "beads", paths)) for project, path in paths.items()]

    def read(self, data: bytes) -> Contents:
        if not self._is_exported:
            remedy = f"Run `{_EXPORT}` in {self.project_folder}. `bd config set export.auto true` keeps it up to date."
            raise Refused("beads has not exported its issues, and wtodo cannot read its database", remedy)
        problems: list[Problem] = []
        dependencies: dict[Task, list[_Dependency]] = {}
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
        _wait_for_children(dependencies, by_id, pinned)
        return Contents(tasks, problems + trackers.cut_bad_parents(tasks))

    @property
    def _is_exported(self) -> bool:
        return os.path.basename(self.path) in _FILE_NAMES

    @property
    def project_folder(self) -> str:
        return os.path.dirname(os.path.dirname(self.path))

    def bookkeeping_paths(self) -> list[str]:
        return [*super().bookkeeping_paths(), os.path.dirname(self.path)]  # the tool's own state lies beside it

    def command_for(self, action: Action, task: Task) -> str | None:
        if action not in _COMMANDS:
            return None
        return self._then_exporting(_COMMANDS[action].format(id=trackers.id_for_shell(task)), task)

    def command_with(self, task: Task, options: list[str]) -> str | None:
        return self._then_exporting(" ".join(["bd update", trackers.id_for_shell(task), *options]), task)

    def option_for(self, field: str, value: str) -> str | None:
        if field not in _EDIT_OPTIONS or (field == "priority" and not value):
            return None
        return f"{_EDIT_OPTIONS[field]} {trackers.for_shell(value)}"

    def _then_exporting(self, command: str, task: Task) -> str | None:
        if task.state == State.DELETED:
            return None
        # beads changes its database, and by default leaves the file that we read as it was.
        return f"{command} && bd export -o .beads/{os.path.basename(self.path)}"

    def _task_of(self, issue: dict[str, Any], line: int) -> Task:
        status = _STATUSES.get(as_line(issue.get("status")).lower(), (State.OPEN, ()))
        task = self.new_task(as_line(issue["id"]), issue.get("title"), status, line, issue.get("labels"))
        task.priority = _PRIORITIES.get(as_line(issue.get("priority")))
        task.owner = trackers.as_owner(issue.get("assignee"))
        task.due = local_day(issue.get("due_at"))
        if not task.unfinished:
            task.closed = as_day(issue.get("closed_at") or issue.get("deleted_at"))
        texts = (issue.get(field) for field in ("description", "acceptance_criteria", "notes"))
        trackers.set_notes(task, trackers.as_notes(line, *texts))
        task.defer = local_day(issue.get("defer_until"))
        if _is_no_work(issue):
            task.held = NOT_WORK
        return task


def _is_no_work(issue: dict[str, Any]) -> bool:
    """Whether `bd ready` never offers it, or it is a template that cannot be changed."""
    is_flagged = any(issue.get(flag) is True for flag in (_PINNED, "ephemeral", "is_template"))
    return is_flagged or issue.get("status") == _PINNED or as_line(issue.get("issue_type")) in _TYPES_THAT_ARE_NO_WORK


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


def _dependencies_of(issue: dict[str, Any]) -> list[_Dependency]:
    return [
        _Dependency(
            as_line(entry.get("type")) or "blocks",
            as_line(entry.get("depends_on_id")),
            any_child_will_do='"any-children"' in as_line(entry.get("metadata")),  # which is JSON in a string
        )
        for entry in as_list(issue.get("dependencies"))
        if isinstance(entry, dict)
    ]


def _relate(task: Task, dependencies: list[_Dependency], by_id: dict[str | None, Task], pinned: set[Task]) -> None:
    """In beads nothing waits for an issue that is missing, deleted or pinned."""
    links = []
    for kind, target_id, _ in dependencies:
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


def _wait_for_children(
    dependencies: dict[Task, list[_Dependency]], by_id: dict[str | None, Task], pinned: set[Task]
) -> None:
    """`waits-for` is a gate on the children of its target, whatever the state of the target itself."""
    open_children: dict[str | None, list[Task]] = {}
    with_a_closed_child = set()
    for task in dependencies:
        if task.state == State.DONE:
            with_a_closed_child.add(task.parent)
        elif task.unfinished and task not in pinned:
            open_children.setdefault(task.parent, []).append(task)
    for task, its_dependencies in dependencies.items():
        for kind, target_id, any_child_will_do in its_dependencies:
            target = by_id.get(target_id)
            if kind != "waits-for" or target is None or (any_child_will_do and target.key in with_a_closed_child):
                continue
            awaited = open_children.get(target.key, [])[:_MOST_CHILDREN_AWAITED]
            task.links += tuple(("depends-on", child.key) for child in awaited if child is not task)
