"""Backlog.md: a folder with a Markdown file for each task, whose front matter is YAML."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.fields import PRIORITY_WORDS
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, UNFINISHED, Action, Problem, State, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common import trackers
from workspace_todo.sources.kinds.common.front_matter import Fields, fields_of, front_matter
from workspace_todo.sources.kinds.common.trackers import Note, Status, Tracker, as_day, as_line, as_names
from workspace_todo.sources.places import check_place
from workspace_todo.sources.source import Contents, Found, Source
from workspace_todo.system.storage.files import read_regular

_FOLDER_NAMES = ("backlog", ".backlog")
_CONFIG_NAMES = ("config.yml", "config.yaml")
_ROOT_CONFIG = "backlog.config.yml"
_LIVE, _COMPLETED, _ARCHIVE = "tasks", "completed", "archive/tasks"
_TASK_FOLDERS = (_LIVE, _COMPLETED, _ARCHIVE)
_TASK_FILE = r"(?i)[a-z]++-.+\.md"
_SURELY_A_TASK_FILE = r"(?i)([a-z]++-[0-9.]++) - .*\.md"
_OWN_SECTIONS = (
    *("## acceptance criteria", "## definition of done", "## implementation plan", "## implementation notes"),
    *("## final summary", "## comments"),
)

_OPEN: Status = (State.OPEN, ())
_ACTIVE: Status = (State.ACTIVE, ())
_DONE: Status = (State.DONE, ())
_CANCELLED: Status = (State.CANCELLED, ())
# Users name their own statuses. These are in lower case, with letters alone.
_STATUS_WORDS: dict[str, Status] = {
    **dict.fromkeys(("todo", "backlog", "new", "open", "ready", "next", "planned", "draft", "triage"), _OPEN),
    **dict.fromkeys(("inprogress", "doing", "wip", "started", "active"), _ACTIVE),
    **dict.fromkeys(
        ("review", "inreview", "codereview", "needsreview", "readyforreview"), (State.ACTIVE, (IN_REVIEW,))
    ),
    **dict.fromkeys(("blocked", "waiting"), (State.OPEN, (BLOCKED,))),
    **dict.fromkeys(("deferred", "onhold", "paused", "postponed", "later", "someday"), (State.OPEN, (DEFERRED,))),
    **dict.fromkeys(("done", "complete", "completed", "closed", "finished", "archived"), _DONE),
    **dict.fromkeys(("cancelled", "canceled", "wontdo", "wontfix", "rejected", "dropped", "abandoned"), _CANCELLED),
}
_STATUS_AFTER = {
    Action.START: _ACTIVE,
    Action.STOP: _OPEN,
    Action.REOPEN: _OPEN,
    Action.DONE: _DONE,
    Action.CANCEL: _CANCELLED,
}
_COMMANDS = {
    Action.NOTE: "edit {id} --append-notes TEXT",
    Action.CONTEXT: "edit {id} --description TEXT",
    Action.ADD: "create TITLE --parent {id}",
}
_EDIT_OPTIONS = {
    "title": "--title",
    "tags": "--add-label",
    "untags": "--remove-label",
    "priority": "--priority",
    "due": "--due-date",
    "owner": "--assignee",
}


class _BacklogConfig:
    def __init__(self, fields: Fields) -> None:
        self.is_its_own = not fields.keys().isdisjoint(("project_name", "projectName", "statuses"))
        self.prefix = as_line(fields.get("task_prefix")).lower() or "task"
        self.statuses = as_names(fields.get("statuses")) or ["To Do", "In Progress", "Done"]
        self.default = as_line(fields.get("default_status")) or self.statuses[0]
        self.meanings = dict(zip(map(str.lower, self.statuses), _meanings(self.statuses, self.default), strict=True))
        ranked = as_names(fields.get("priorities"))
        self._priorities = {name.lower(): place * 4 // len(ranked) for place, name in enumerate(ranked)}

    def status_for(self, meaning: Status) -> str | None:
        """The one to set. Where several mean the same, the tool's own choice comes first."""
        names = (self.default, self.statuses[-1], *self.statuses)
        return next((name for name in names if self.meanings.get(name.lower()) == meaning), None)

    def priority_named(self, level: int) -> str:
        """The configured priority that comes nearest to this level."""
        names = list(self._priorities) or ["high", "medium", "low"]
        return min(names, key=lambda name: abs((self.priority_of(name) or 0) - level))

    def priority_of(self, name: str) -> int | None:
        return PRIORITY_WORDS.get(name.lower(), self._priorities.get(name.lower()))

    def identity_of(self, task_id: str) -> str:
        """`TASK-07.01`, `task-7.1` and `7.1` are one task."""
        prefix, _, number = task_id.lower().rpartition("-")
        return f"{prefix or self.prefix}-" + ".".join(part.lstrip("0") or "0" for part in number.split("."))


class _ProjectFolder(NamedTuple):
    """A folder that may be Backlog.md's."""

    project: str
    folder: str
    parts: tuple[str, ...]


class _TaskPage(NamedTuple):
    task: Task
    folder: str
    parent_id: str
    dependencies: list[str]


class BacklogFolder(Tracker):
    kind = "backlog"
    tool = "Backlog.md"

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        found = list(_candidates(finder))
        projects = {candidate.project for candidate in found}
        # The last name serves beside a BACKLOG.md.
        return [
            Found(folder, (*trackers.names_in(project, "backlog", projects), f"{folder}/{_LIVE}"), parts)
            for project, folder, parts in found
        ]

    def read_parts(self, parts: dict[str, bytes]) -> Contents:
        """Any of the parts may be missing. A task then loses nothing but a parent that is not there."""
        problems: list[Problem] = []
        config = _config_in(self, parts, problems)
        pages = []
        for path in filter(_is_markdown, parts):
            try:
                if page := self._page_of(path, parts[path], config, problems):
                    pages.append(page)
            except Refused as error:
                problems.append(trackers.unreadable(1, error.cause, error.remedy, path))
        if not (pages or config.is_its_own):
            return Contents([], [])  # the folder only has the name

        # Backlog.md gives an archived task's id out again, and the id then means the new task.
        pages.sort(key=lambda page: (_TASK_FOLDERS.index(page.folder), _in_number_order(page.task.key), page.task.file))
        tasks = [page.task for page in pages]
        renamed = trackers.make_keys_unique(tasks)
        problems += (trackers.shared_id(task) for task in renamed if self._folder_of(task.file) != _ARCHIVE)
        keys = {config.identity_of(task.id or ""): task.key for task in reversed(tasks)}
        for page in pages:
            _relate(page, keys, config)
        return Contents(tasks, problems + trackers.cut_bad_parents(tasks))

    @property
    def project_folder(self) -> str:
        root_config = next((path for path in self.parts if os.path.basename(path) == _ROOT_CONFIG), None)
        return os.path.dirname(root_config or self.path)

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        if task and task.archived:
            remedy = (
                f"Its commands do not reach an archived task. Move the file to {os.path.join(self.path, _LIVE)}, "
                f"or copy the task with `{trackers.copy_command(task)}`."
            )
            return self.read_only(remedy, task)
        return super().refusal(action, task)

    def command_for(self, action: Action, task: Task) -> str | None:
        config, task_id = self._config_on_disk(), trackers.id_for_shell(task)
        if action in _STATUS_AFTER and (status := config.status_for(_STATUS_AFTER[action])):
            return f"backlog task edit {task_id} --status {trackers.for_shell(status)}"
        if action in (Action.ARCHIVE, Action.CANCEL, Action.DELETE):
            # Each of the two refuses the other's tasks.
            is_finished = (task.section or "").lower() == config.statuses[-1].lower()
            return f"backlog task {'complete' if is_finished else 'archive'} {task_id}"
        if action in (Action.LINK, Action.UNLINK):
            # The option replaces the list, so the command has to repeat what stays.
            awaited = [key for _, key in task.links]
            if action == Action.LINK:
                return (
                    f"backlog task edit {task_id} --depends-on {trackers.for_shell(','.join([*awaited, 'OTHER_ID']))}"
                )
            return f"backlog task edit {task_id} {'--depends-on IDS_TO_KEEP' if awaited[1:] else '--clear-deps'}"
        return f"backlog task {_COMMANDS[action].format(id=task_id)}" if action in _COMMANDS else None

    def command_with(self, task: Task, options: list[str]) -> str | None:
        return " ".join(["backlog task edit", trackers.id_for_shell(task), *options])

    def option_for(self, field: str, value: str) -> str | None:
        if field == "due" and not value:
            return "--clear-due-date"
        if field == "priority":
            if not value:
                return None
            value = self._config_on_disk().priority_named(int(value))
        return f"{_EDIT_OPTIONS[field]} {trackers.for_shell(value)}" if field in _EDIT_OPTIONS else None

    def _config_on_disk(self) -> _BacklogConfig:
        parts = {}
        for path in self.parts:
            if not _is_markdown(path):
                with suppress(Refused, OSError):
                    check_place(self, path)
                    parts[path] = read_regular(path, self.max_bytes) or b""
        return _config_in(self, parts, [])

    def _folder_of(self, path: str) -> str:
        below = path[len(self.path) + 1 :].replace(os.sep, "/")
        return next((folder for folder in _TASK_FOLDERS if below.startswith(f"{folder}/")), _LIVE)

    def _page_of(self, path: str, data: bytes, config: _BacklogConfig, problems: list[Problem]) -> _TaskPage | None:
        """None for a file that users keep beside the tasks, such as an epic's notes."""
        name = os.path.basename(path)
        lines = [line.rstrip() for line in self.decode(data).lines]
        front, body_start = front_matter(lines)
        fields = fields_of(front)
        is_named_as_a_task = name.lower().startswith(f"{config.prefix}-")
        if not (is_named_as_a_task or fields.keys() >= {"id", "status"}):
            return None
        id_in_name = re.fullmatch(_SURELY_A_TASK_FILE, name)
        task_id = as_line(fields.get("id"))
        if not task_id and fields and id_in_name:
            task_id = as_line(id_in_name[1])
        if not task_id:
            raise Refused("it has no front matter with an id, so it is not read as a task", "Give it one.")
        if any(line.startswith("<<<<<<< ") for line in front):
            message = "its front matter has git conflict markers, so it may be read wrongly"
            problems.append(trackers.unreadable(1, message, "Resolve them.", path))

        folder, written = self._folder_of(path), as_line(fields.get("status"))
        status = config.meanings.get(written.lower()) or _meaning_of_words(written) or _OPEN
        is_a_guess = written.lower() not in config.meanings and status != _OPEN and folder == _LIVE
        if folder == _COMPLETED and status[0] in UNFINISHED:
            status = _DONE
        task = self.new_task(task_id, fields.get("title"), status, 1, fields.get("labels"))
        task.key = trackers.key_for(task_id.lower())
        task.file, task.end, task.section = path, len(lines), written or None
        task.archived, task.inferred = folder != _LIVE, is_a_guess
        task.priority = config.priority_of(as_line(fields.get("priority")))
        task.owner = trackers.as_owner(fields.get("assignee"))
        task.due = as_day(fields.get("due_date"))
        if task.state not in UNFINISHED:
            task.closed = as_day(fields.get("updated_date"))  # it keeps no other date for that
        trackers.set_notes(task, _notes_in(lines, body_start))
        return _TaskPage(task, folder, as_line(fields.get("parent_task_id")), as_names(fields.get("dependencies")))


def _candidates(finder: SourceFinder) -> Iterator[_ProjectFolder]:
    root_configs = {posixpath.dirname(path): path for path in finder.named([_ROOT_CONFIG])}
    projects = {folder: posixpath.dirname(folder) for name in _FOLDER_NAMES for folder in finder.folders(name)}
    for folder, project in projects.items():
        inner = [f"{folder}/{name}" for name in _CONFIG_NAMES if name in finder.entries(folder)]
        config = root_configs.get(project) or next(iter(inner), None)
        files = _task_files(finder, folder)
        if config:
            yield _ProjectFolder(project, folder, (config, *files))
        elif _has_a_sure_task(files):
            yield _ProjectFolder(project, folder, tuple(files))

    # A configuration at the top may name any folder. The finder opens no file, so that is known by its tasks' names.
    homeless = root_configs.keys() - set(projects.values())
    if not homeless:
        return
    with_task_folders = [posixpath.dirname(path) for name in (_LIVE, _COMPLETED) for path in finder.folders(name)]
    for folder in dict.fromkeys(with_task_folders):
        above = [project for project in homeless if f"{folder}/".startswith(f"{project}/") or not project]
        is_anothers = any(f"{folder}/".startswith(f"{other}/") for other in projects)
        if folder and above and not is_anothers and _has_a_sure_task(files := _task_files(finder, folder)):
            project = max(above, key=len)
            homeless.remove(project)
            yield _ProjectFolder(project, folder, (root_configs[project], *files))


def _task_files(finder: SourceFinder, folder: str) -> list[str]:
    paths = (path for below in _TASK_FOLDERS for path in finder.files_below(f"{folder}/{below}"))
    return [path for path in paths if re.fullmatch(_TASK_FILE, posixpath.basename(path))]


def _has_a_sure_task(paths: list[str]) -> bool:
    return any(re.fullmatch(_SURELY_A_TASK_FILE, posixpath.basename(path)) for path in paths)


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(".md")


def _config_in(source: Source, parts: dict[str, bytes], problems: list[Problem]) -> _BacklogConfig:
    for path, data in parts.items():
        if not _is_markdown(path):
            try:
                return _BacklogConfig(fields_of(source.decode(data).text.splitlines()))
            except Refused as error:
                message = f"{error.cause}, so the usual statuses are assumed"
                problems.append(trackers.unreadable(1, message, error.remedy, path))
    return _BacklogConfig({})


def _meanings(statuses: list[str], default: str) -> list[Status]:
    """What each of a project's statuses means.

    The last is finished. Any other means what its words say, or else is under way if it comes after the start of work.
    """
    by_words = [_meaning_of_words(status) for status in statuses]
    if _ACTIVE in by_words:
        first_active = by_words.index(_ACTIVE)
    else:
        first_active = statuses.index(default) + 1 if default in statuses else 1
    # `Done` before `Released` is a step on the way. Before `Won't do` or `Archived` it is the end.
    ends_earlier = by_words[-1] == _CANCELLED or statuses[-1].lower() == "archived"
    meanings = []
    for place, meaning in enumerate(by_words[:-1]):
        if meaning is None or (meaning == _DONE and not ends_earlier):
            meaning = _ACTIVE if place >= first_active else _OPEN
        meanings.append(meaning)
    return [*meanings, _CANCELLED if by_words[-1] == _CANCELLED else _DONE]


def _meaning_of_words(status: str) -> Status | None:
    return _STATUS_WORDS.get("".join(filter(str.isalpha, status.lower())))


def _in_number_order(key: str) -> list[tuple[int, str]]:
    return [(len(part), part) for part in key.split(".")]


def _relate(page: _TaskPage, keys: dict[str, str], config: _BacklogConfig) -> None:
    """`keys` is by identity. A dependency on a missing task stays, and so blocks, as it does in Backlog.md."""
    task = page.task
    parent_id = page.parent_id or (task.id or "").rpartition(".")[0]
    task.parent = keys.get(config.identity_of(parent_id)) if parent_id else None
    awaited = (keys.get(config.identity_of(name)) or trackers.key_for(name.lower()) for name in page.dependencies)
    task.links = tuple(("depends-on", key) for key in dict.fromkeys(awaited))


def _notes_in(lines: list[str], body_start: int) -> list[Note]:
    """The description, and then the criteria. The plan and the notes of the work are left in the file."""
    description, criteria = [], []
    is_past_the_description = False
    for number, line in enumerate(map(str.strip, lines[body_start:]), body_start + 1):
        is_marker = line.startswith("<!--") and line.endswith("-->")
        if line.lower().startswith(_OWN_SECTIONS):
            is_past_the_description = True
        elif is_past_the_description:
            if line.startswith(("- [ ] ", "- [x] ", "- [X] ")):
                criteria.append((number, line.removeprefix("- ")))
        elif not (is_marker or line.lower() == "## description"):
            description.append((number, line))
    return [*trackers.bounded(description), *trackers.bounded(criteria)]
