"""A folder with one Markdown file for each task, which has its status in its front matter."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from workspace_todo.errors import Refused
from workspace_todo.formats.core.fields import read_priority
from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.status import SaidState, in_a_field, is_only_a_state
from workspace_todo.model import UNFINISHED, Action, Problem, State, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common import trackers
from workspace_todo.sources.kinds.common.front_matter import Fields, fields_of, front_matter
from workspace_todo.sources.kinds.common.trackers import Tracker, as_day, as_line, as_names
from workspace_todo.sources.naming import names_from
from workspace_todo.sources.source import Contents, Found
from workspace_todo.workspace.edited import MARKDOWN_SUFFIXES

_FOLDER_OF_TASKS = r"(?i)(?:.*[\W_])?(?:tickets?|issues?|tasks?|todos?|backlog|bugs|stories)"
_ARCHIVES = ("archive", "archived")
# Articles, specifications and decisions have these too.
_OF_ANY_PAGE = r"(?i)draft|active|proposed|new|idea|ready|rejected|superseded|obsolete|implemented|released|.*review"
_ONLY_TELL_OF_THE_FOLDER = ("readme.md", "index.md", "_index.md")
_LOWEST_PRIORITY = 3


class TicketFolder(Tracker):
    kind = "tickets"
    is_found_by_content = True

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        from workspace_todo.sources.kinds.common.glances import glances_in  # a warm read never needs it

        glances = glances_in(finder)
        if not any(glance.status for glance in glances.values()):
            return
        statuses: dict[str, dict[str, str]] = defaultdict(dict)
        for path, glance in glances.items():
            if _may_be_a_ticket(path) and not finder.is_taken(path):
                statuses[_home_of(path)][path] = glance.status
        with_a_list = {posixpath.dirname(path) for path in finder.named(["tasks.md"])} - {""}
        for home, by_path in statuses.items():
            above, name = posixpath.split(home)
            describes_a_list = above in with_a_list and not re.fullmatch(_FOLDER_OF_TASKS, home)
            if home and not describes_a_list and _are_tickets(home, list(by_path.values())):
                yield Found(home, (*names_from(name, above), f"{home}/tickets"), _files_in(finder, home))

    def read_parts(self, parts: dict[str, bytes]) -> Contents:
        problems: list[Problem] = []
        fields_by_task: dict[Task, Fields] = {}
        for path, data in parts.items():
            try:
                lines = [normalise(line).rstrip() for line in self.decode(data).lines]
                front, body_start = front_matter(lines)
                fields = {name.lower().replace("-", "_"): value for name, value in fields_of(front).items()}
                if _first_of(fields, "status", "state"):
                    fields_by_task[self._task_from(path, fields, lines, body_start)] = fields
            except Refused as error:
                problems.append(trackers.unreadable(1, error.cause, error.remedy, path))
        tasks = list(fields_by_task)
        problems += map(trackers.shared_id, trackers.make_keys_unique(tasks))
        _relate(fields_by_task)
        problems += trackers.cut_bad_parents(tasks)
        return Contents(tasks, problems, inferred=any(task.inferred for task in tasks))

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        remedy = "Edit it by hand, or with the tool that made it."
        if task:
            remedy += f" `{trackers.copy_command(task)}` makes a copy that wtodo can change."
        return Refused("wtodo only reads a folder of tickets", remedy, place=task.file if task else self.path)

    def _task_from(self, path: str, fields: Fields, lines: list[str], body_start: int) -> Task:
        body = [(number, line) for number, line in enumerate(lines, 1) if number > body_start and line]
        heading = ""
        if body and re.match(r"#{1,2} ", body[0][1]):
            heading = body.pop(0)[1].lstrip("# ")
        written = as_line(_first_of(fields, "status", "state"))
        tray = os.path.basename(os.path.dirname(path))
        # A ticket that is moved to `done` often keeps its old status.
        by_tray = _state_in(tray) if is_only_a_state(tray) else None
        said = by_tray if by_tray and by_tray.state not in UNFINISHED else _state_in(written)
        status = (said.state, said.tags) if said else (State.OPEN, ())

        task_id = as_line(fields.get("id")) or _stem_of(path)
        title = _first_of(fields, "title") or heading or _first_of(fields, "name", "summary")
        task = self.new_task(task_id, title, status, 1, _first_of(fields, "tags", "labels"))
        task.file, task.end, task.section = path, len(lines), written
        task.inferred = said is None
        task.archived = tray.lower() in _ARCHIVES
        task.priority = _priority_in(as_line(fields.get("priority")))
        task.owner = trackers.as_owner(_first_of(fields, "assignee", "assignees", "owner"))
        task.due = as_day(_first_of(fields, "due", "due_date"))
        if task.state not in UNFINISHED:
            task.closed = as_day(_first_of(fields, "closed", "closed_at", "completed", "completed_at"))
        trackers.set_notes(task, trackers.bounded(body))
        return task


def _may_be_a_ticket(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return name.endswith(MARKDOWN_SUFFIXES) and name not in _ONLY_TELL_OF_THE_FOLDER


def _home_of(path: str) -> str:
    """Its folder. Where the files move between folders such as `open` and `done`, the one above those."""
    folder = posixpath.dirname(path)
    above, name = posixpath.split(folder)
    return above if above and _is_a_tray(name) else folder


def _is_a_tray(folder_name: str) -> bool:
    return is_only_a_state(folder_name) or folder_name.lower() in _ARCHIVES


def _are_tickets(home: str, statuses: list[str]) -> bool:
    """Most must have a task's status. Unless the folder's name tells, two must have one that only a task has."""
    known = [status for status in statuses if _state_in(status)]
    if 2 * len(known) <= len(statuses):
        return False
    sure = [status for status in known if not re.fullmatch(_OF_ANY_PAGE, status)]
    return len(sure) >= 2 or re.fullmatch(_FOLDER_OF_TASKS, home) is not None


def _files_in(finder: SourceFinder, home: str) -> tuple[str, ...]:
    """Whether or not git has seen them yet."""
    trays = [folder for folder in finder.subfolders(home) if _is_a_tray(posixpath.basename(folder))]
    paths = (f"{folder}/{name}" for folder in (home, *trays) for name in finder.entries(folder))
    return tuple(path for path in paths if _may_be_a_ticket(path) and not finder.is_taken(path))


def _relate(fields_by_task: dict[Task, Fields]) -> None:
    """Set parents and dependencies. A ticket is named by its id or its file, and a name that fits none is dropped."""
    keys = {name.lower(): task.key for task in fields_by_task for name in (_stem_of(task.file), task.id or "")}
    for task, fields in fields_by_task.items():
        task.parent = keys.get(as_line(fields.get("parent")).lower())
        needed = as_names(_first_of(fields, "deps", "depends_on", "dependencies", "blocked_by"))
        task.links = tuple(("depends-on", keys[name]) for name in map(str.lower, needed) if name in keys)


def _state_in(status: str) -> SaidState | None:
    return in_a_field(status) or in_a_field(re.sub(r"[_-]", " ", status))


def _priority_in(written: str) -> int | None:
    if number := re.fullmatch(r"[pP]?([0-9])", written):
        return min(int(number[1]), _LOWEST_PRIORITY)
    return read_priority(written)


def _first_of(fields: Fields, *names: str) -> object:
    return next((fields[name] for name in names if fields.get(name)), None)


def _stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
