"""Taskmaster: one JSON file with a list of tasks for each of its tags."""

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, Action, Problem, State, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common import trackers
from workspace_todo.sources.kinds.common.trackers import Status, Tracker, as_line, as_list, key_for
from workspace_todo.sources.source import Contents, Found

_FOLDER = ".taskmaster"
_DEFAULT_TAG = "master"
_STATUSES: dict[str, Status] = {
    "in-progress": (State.ACTIVE, ()),
    "review": (State.ACTIVE, (IN_REVIEW,)),
    "blocked": (State.OPEN, (BLOCKED,)),
    "deferred": (State.OPEN, (DEFERRED,)),
    "done": (State.DONE, ()),
    "completed": (State.DONE, ()),
    "cancelled": (State.CANCELLED, ()),
}
_PRIORITIES = {"critical": 0, "high": 1, "medium": 2, "low": 3}
_COMMANDS = {
    Action.START: "set-status --id={id} --status=in-progress",
    Action.STOP: "set-status --id={id} --status=pending",
    Action.DONE: "set-status --id={id} --status=done",
    Action.CANCEL: "set-status --id={id} --status=cancelled",
    Action.REOPEN: "set-status --id={id} --status=pending",
    Action.LINK: "add-dependency --id={id} --depends-on=OTHER_ID",
    Action.UNLINK: "remove-dependency --id={id} --depends-on=OTHER_ID",
}
_TASK_COMMANDS = _COMMANDS | {
    Action.DELETE: "remove-task --id={id}",
    Action.NOTE: "update-task --id={id} --append --prompt=TEXT",
    Action.CONTEXT: "update-task --id={id} --append --prompt=TEXT",
    Action.ADD: "add-subtask --parent={id} --title=TITLE",
}
_SUBTASK_COMMANDS = _COMMANDS | {
    Action.DELETE: "remove-subtask --id={id}",
    Action.NOTE: "update-subtask --id={id} --prompt=TEXT",
    Action.CONTEXT: "update-subtask --id={id} --prompt=TEXT",
}
_MEND = "Mend it, or restore it from git."

_Spans = dict[int, tuple[int, int]]
"""The first and last line of each JSON object, by its `id()`."""


class _Entry(NamedTuple):
    task: Task
    parent: Task | None
    awaited: list[str]
    """The keys that it depends on."""


class TaskmasterFile(Tracker):
    kind = "taskmaster"
    tool = "Taskmaster"

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        old = [(folder, f"{folder}/tasks.json") for folder in finder.folders("tasks")]
        new = [(folder, f"{folder}/tasks/tasks.json") for folder in finder.folders(_FOLDER)]
        # Of a project that has both, Taskmaster reads the new one.
        paths = {posixpath.dirname(folder): path for folder, path in [*old, *new] if finder.is_file(path)}
        return [Found(path, trackers.names_in(project, "taskmaster", paths)) for project, path in paths.items()]

    def read(self, data: bytes) -> Contents:
        try:
            document, spans = _parsed(self.decode(data).text)
        except Refused:
            if self._is_in_the_old_place and b'"testStrategy"' not in data:
                return Contents([], [])
            raise
        lists = _lists_by_tag(document)
        if self._is_in_the_old_place and not any(_is_its_own(task) for tasks in lists.values() for task in tasks):
            return Contents([], [])
        if not lists and document != {}:
            raise Refused("it has no list of tasks, as Taskmaster writes them", _MEND)

        problems: list[Problem] = []
        for tag, value in document.items():
            if tag not in lists and isinstance(value, dict) and "tasks" in value:
                message = f"the tasks of the tag {as_line(tag)} are no list"
                trackers.add_problem(problems, spans[id(value)][0], message, _MEND)
        entries = [entry for tag in lists for entry in self._entries(tag, lists[tag], spans, problems)]
        tasks = [entry.task for entry in entries]
        problems += map(trackers.shared_id, trackers.make_keys_unique(tasks))
        keys = {task.key for task in tasks}
        for task, parent, awaited in entries:
            task.parent = parent.key if parent else None
            task.links = tuple(("depends-on", self._as_target(key, keys)) for key in dict.fromkeys(awaited))
        return Contents(tasks, problems)

    @property
    def project_folder(self) -> str:
        above = os.path.dirname(os.path.dirname(self.path))
        return above if self._is_in_the_old_place else os.path.dirname(above)

    def bookkeeping_paths(self) -> list[str]:
        return [*super().bookkeeping_paths(), os.path.dirname(self.path)]  # the tool's own state lies beside it

    def command_for(self, action: Action, task: Task) -> str | None:
        commands = _SUBTASK_COMMANDS if task.parent else _TASK_COMMANDS
        if action not in commands:
            return None
        return self._spelled(commands[action].format(id=trackers.id_for_shell(task)), task)

    def command_with(self, task: Task, options: list[str]) -> str | None:
        """Taskmaster has a model rewrite a task by a prompt, and can only append to a subtask."""
        if task.parent:
            return None
        prompt = trackers.for_shell(" ".join(options))
        return self._spelled(f"update-task --id={trackers.id_for_shell(task)} --prompt={prompt}", task)

    def option_for(self, field: str, value: str) -> str | None:
        if field == "priority" and value:
            return f"Set the priority to {list(_PRIORITIES)[int(value)]}."
        return f"Set the title to: {value}" if field == "title" else None

    def _spelled(self, arguments: str, task: Task) -> str:
        # Without a tag it would change the task of that id in whichever list is current.
        tag = trackers.for_shell(task.section or _DEFAULT_TAG)
        command = f"task-master {arguments}"
        has_no_tag_option = arguments.startswith("set-status")
        return f"TASKMASTER_TAG={tag} {command}" if has_no_tag_option else f"{command} --tag={tag}"

    @property
    def _is_in_the_old_place(self) -> bool:
        """Whether it is `tasks/tasks.json`, a name that other programs use too."""
        return os.path.basename(os.path.dirname(os.path.dirname(self.path))) != _FOLDER

    def _entries(self, tag: str, records: list[Any], spans: _Spans, problems: list[Problem]) -> Iterator[_Entry]:
        """Each task of one tag, followed by its subtasks."""
        section = None if tag == _DEFAULT_TAG else as_line(tag)
        prefix = "" if tag == _DEFAULT_TAG else f"{key_for(tag)}/"

        def entry(record: dict[str, Any], parent: Task | None) -> _Entry:
            above = f"{parent.id}." if parent else ""
            own_id = as_line(record["id"])
            # Taskmaster takes the text "1.2" for a whole id. Any number, even 1.2, it lists after the parent's id.
            if not isinstance(record["id"], trackers.DecimalText):
                own_id = own_id.removeprefix(above)
            task = self._task_of(above + own_id, record, spans[id(record)])
            task.key, task.section = prefix + task.key, section
            # For a subtask, a number without a dot is a sibling.
            awaited = (name if "." in name else above + name for name in trackers.as_names(record.get("dependencies")))
            return _Entry(task, parent, [prefix + key_for(name) for name in awaited])

        for record in _with_ids(records, 1, spans, problems):
            head = entry(record, None)
            yield head
            for subtask in _with_ids(as_list(record.get("subtasks")), spans[id(record)][0], spans, problems):
                yield entry(subtask, head.task)

    def _task_of(self, task_id: str, record: dict[str, Any], span: tuple[int, int]) -> Task:
        status = _STATUSES.get(as_line(record.get("status")).lower(), (State.OPEN, ()))
        task = self.new_task(task_id, record.get("title"), status, span[0], record.get("tags"))
        task.end = span[1]
        task.priority = _PRIORITIES.get(as_line(record.get("priority")).lower())
        task.owner = trackers.as_owner(record.get("assignee"))
        trackers.set_notes(task, trackers.as_notes(task.line, record.get("description"), record.get("details")))
        return task

    def _as_target(self, key: str, keys: set[str]) -> str:
        """A missing task blocks, as in Taskmaster. A missing `TAG/3` could be taken for task 3 of a source `TAG`."""
        return f"{self.name}/{key}" if "/" in key and key not in keys else key


def _parsed(text: str) -> tuple[Any, _Spans]:
    if not text.strip():
        return {}, {}
    objects: list[dict[str, Any]] = []

    def keep(found: dict[str, Any]) -> dict[str, Any]:
        objects.append(found)
        return found

    try:
        document = json.loads(text, object_hook=keep, parse_int=str, parse_float=trackers.number_as_text, strict=False)
    except json.JSONDecodeError as error:
        if "\n<<<<<<< " in f"\n{text}":
            raise Refused("it has git conflict markers", "Resolve them first.") from None
        raise Refused(f"it is not valid JSON at line {error.lineno}, column {error.colno}", _MEND) from None
    except RecursionError:
        raise Refused("its JSON is nested too deeply", _MEND) from None
    return document, dict(zip(map(id, objects), _object_spans(text), strict=True))


def _object_spans(text: str) -> Iterator[tuple[int, int]]:
    """For valid JSON, in the order in which the objects end. That is the order in which `json` makes them."""
    line, counted_to = 1, 0
    opened = []
    for token in re.finditer(r'"(?:[^"\\]++|\\.)*+"|([{}])', text):
        if not token[1]:
            continue
        line += text.count("\n", counted_to, token.start())
        counted_to = token.start()
        if token[1] == "{":
            opened.append(line)
        else:
            yield opened.pop(), line


def _lists_by_tag(document: Any) -> dict[str, list[Any]]:
    """A file from before there were tags has its one list at the top."""
    if not isinstance(document, dict):
        return {}
    holders = {_DEFAULT_TAG: document} | {tag: value for tag, value in document.items() if _holds_a_list(value)}
    return {tag: holder["tasks"] for tag, holder in holders.items() if _holds_a_list(holder)}


def _holds_a_list(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("tasks"), list)


def _is_its_own(record: object) -> bool:
    """Whether the record is surely Taskmaster's. An id, a title and a status are not enough to tell."""
    if not (isinstance(record, dict) and record.keys() >= {"id", "title", "status"}):
        return False
    is_numbered = as_line(record["id"]).isdigit()
    has_its_fields = "dependencies" in record and ("details" in record or "subtasks" in record)
    return "testStrategy" in record or (is_numbered and has_its_fields)


def _with_ids(records: list[Any], line_above: int, spans: _Spans, problems: list[Problem]) -> Iterator[dict[str, Any]]:
    for record in records:
        if not isinstance(record, dict):
            trackers.add_problem(problems, line_above, "an entry below this line is no task, and is left out", _MEND)
        elif as_line(record.get("id")):
            yield record
        else:
            trackers.add_problem(problems, spans[id(record)][0], "this task has no id, and is left out", _MEND)
