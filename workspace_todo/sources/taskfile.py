"""A source as it was read. Reading never raises: a source that fails carries its error."""

import marshal
import os
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from workspace_todo.errors import Refused, WtodoError, from_os_error
from workspace_todo.formats.core.fields import field_values
from workspace_todo.model import (
    UNFINISHED,
    Action,
    Problem,
    State,
    Task,
    children_by_parent,
    family_of,
    put_in_source,
)
from workspace_todo.sources.conflicted import read_both_sides
from workspace_todo.sources.holds import is_in_review
from workspace_todo.sources.missing import why_missing
from workspace_todo.sources.places import check_place
from workspace_todo.sources.source import Contents, Source
from workspace_todo.sources.undecoded import UNDECODED, readings_for_handles, undecoded_problems
from workspace_todo.system.storage.files import check_size, read_regular

# A task's fields as plain data, in the order in which `Task` takes them.
_ROW = attrgetter(*("state.value" if name == "state" else name for name in Task.__slots__))
_STATES = {state.value: state for state in State}


class Summary(NamedTuple):
    """What a source held when it was read. Each field is plain data, so the cache can keep it as a tuple."""

    total: int
    counts: dict[str, int]
    problems: list[tuple[Any, ...]]
    has_links: bool
    has_urgent: bool
    has_review: bool
    inferred: bool
    uncounted: int
    marks_start: bool
    is_generated: bool
    packed_tasks: bytes
    """They stay packed until they are asked for, since most commands need only a few files' worth."""


class TaskFile:
    def __init__(
        self, source: Source, data: bytes | None, summary: Summary | None = None, error: WtodoError | None = None
    ) -> None:
        """With no summary, it has no task."""
        summary = summary or summarise(Contents([], [], marks_start=True))
        self.source = source
        self.repo = source.repo
        self.path = source.path
        self.error = error
        self.summary = summary
        self._data = data
        self._checksum: int | None = None
        self.total = summary.total
        self.counts = Counter(summary.counts)
        """Tasks by state. One left unfinished in the archive counts nowhere."""
        self.problems = [Problem(*problem) for problem in summary.problems]
        self.has_links = summary.has_links
        self.has_urgent = summary.has_urgent
        """Some unfinished task has a due date, or priority 0."""
        self.has_review = summary.has_review
        self.inferred = summary.inferred
        self.uncounted = summary.uncounted
        self.marks_start = summary.marks_start
        self.is_generated = summary.is_generated
        self.started_unmarked: list[Task] = []
        """The tasks that are active by the event log alone, since the source has no mark for that."""
        self.hidden: set[Task] = set()
        """The tasks that the event log hides. They are in no count."""

    @classmethod
    def unopened(cls, source: Source, checksum: int, summary: Summary) -> "TaskFile":
        """From the cache, for a source whose files still have the versions that they were read at."""
        file = cls(source, None, summary)
        file._checksum = checksum
        return file

    @property
    def data(self) -> bytes | None:
        """None when there is no file yet. For a folder, its files' paths and bytes in a row."""
        if self._data is None and self._checksum is not None:
            try:
                self._data = _joined(self.source, _load(self.source, []))
            except (OSError, Refused):
                return None
        return self._data

    @property
    def checksum(self) -> int:
        """Of the bytes that its tasks were read from."""
        return _checksum_of(self._data or b"") if self._checksum is None else self._checksum

    @property
    def has_changed_since(self) -> bool:
        """Whether `data`, which may have been read later than the tasks, is no longer what they were read from."""
        return self._checksum is not None and (self.data is None or _checksum_of(self.data) != self._checksum)

    @property
    def is_empty(self) -> bool:
        """It has no task, and nothing to say. A README is a source only in case it should get some."""
        return not (self.total or self.problems or self.error)

    @property
    def unfinished(self) -> int:
        return self.counts[State.OPEN] + self.counts[State.ACTIVE]

    @property
    def takes_changes(self) -> bool:
        return bool(self.source.actions) and not (self.is_generated or self.source.is_put_away)

    def takes(self, action: Action) -> bool:
        """Whether this may be written into it."""
        return self.takes_changes and action in self.source.actions

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        """Why not, and what to do instead."""
        if self.is_generated:
            instead = f"take it over with `wtodo add --from {task.ref if task else 'REF'}`"
            if not self.source.name:
                instead = "give the repo another main file, with `todo` in WORKSPACE.toml"
            remedy = f"Change what it is generated from, or {instead}."
            return Refused("it is a generated file, so an edit would be lost", remedy, place=self.path)
        if self.source.is_put_away:
            return Refused("it is archived, and wtodo never writes there", "Edit it by hand.", place=self.path)
        return self.source.refusal(action, task)

    @cached_property
    def tasks(self) -> list[Task]:
        return unpacked(self.summary.packed_tasks)

    @cached_property
    def by_key(self) -> dict[str, Task]:
        return {task.key: task for task in self.tasks}

    @cached_property
    def ids(self) -> set[str | None]:
        return {task.id for task in self.tasks}

    @cached_property
    def former_ids(self) -> dict[str, list[Task]]:
        """By their old id, the tasks that a `renumbered-from:` note covers."""
        former: dict[str, list[Task]] = {}
        for head in (task for task in self.tasks if task.id and task.notes):
            for old in field_values(head.notes, "renumbered-from"):
                for task in family_of(head, self.children):
                    former.setdefault(old.lstrip("#") + task.key.removeprefix(head.key), []).append(task)
        return former

    @cached_property
    def former_keys(self) -> dict[str, Task]:
        # A list of boxes in which nothing repeats is read as it always was, and holds nothing from elsewhere.
        is_worth_asking = self.inferred or not self.marks_start or any(task.every for task in self.tasks)
        keys = self.source.former_keys(self.data or b"", self.tasks) if self.total and is_worth_asking else {}
        return self._keys_while_undecoded() | keys

    def unfinished_that_had(self, key: str, title: str) -> Task | None:
        """By `former_keys`. The answer is cached, since a claim on a task that is gone is asked about for ever."""
        alike = {task.key: task for task in self.tasks if task.unfinished and task.title.startswith(title)}
        if not alike:
            return None
        cache, name = self.source.workspace.cache, f"former keys:{self.path}"
        version = (self.checksum, self.repo.encoding, self.source.name)
        if (present_keys := cache.get(name, version)) is None:
            present_keys = {former: task.key for former, task in self.former_keys.items() if former != task.key}
            cache.put(name, version, present_keys)
        return alike.get(present_keys.get(key, ""))

    def _keys_while_undecoded(self) -> dict[str, Task]:
        """Its tasks by the handles that the same bytes have with no `encoding`, which links may have stored."""
        is_garbled = any(problem.kind == UNDECODED for problem in self.problems)
        is_one_file = self.path in self.source.parts
        if not (self.total and is_one_file and (is_garbled or self.repo.encoding != "utf-8")):
            return {}
        by_line = {task.line: task for task in self.tasks}
        keys: dict[str, Task] = {}
        for data in readings_for_handles(self.data or b""):
            with suppress(Refused):
                former = parse(self.source, data).tasks
                keys |= {old.key: by_line[old.line] for old in former if old.line in by_line}
        return keys

    @cached_property
    def children(self) -> dict[str | None, list[Task]]:
        return children_by_parent(self.tasks)

    @property
    def conflict(self) -> Problem | None:
        """Its git conflict markers, with which it is read but never written."""
        return next((problem for problem in self.problems if problem.kind == "conflict"), None)

    @property
    def active(self) -> list[Task]:
        if not self.counts[State.ACTIVE]:
            return []
        marked = [task for task in self.tasks if task.state == State.ACTIVE and not task.archived]
        return [task for task in marked if task not in self.hidden]

    def hide(self, titles: dict[str, str]) -> None:
        """Hide these tasks and their subtasks, in place of any earlier ones. `titles` is by key."""
        self.counts.update(task.state for task in self.hidden if _is_counted(task))
        self.hidden = set()
        for key, title in titles.items():
            # A merge may have given its id to another task.
            renumbered = [task for task in self.former_ids.get(key.rpartition("/")[2], []) if task.title == title]
            if task := (renumbered[0] if renumbered else self.by_key.get(key)):
                self.hidden.update(family_of(task, self.children))
        self.counts.subtract(task.state for task in self.hidden if _is_counted(task))

    def complete_notes(self, tasks: Iterable[Task]) -> None:
        """Call before showing or searching the whole text of these tasks. Only an issue's is ever cut short."""
        if self.source.is_copy:
            self.source.complete_notes(self.data or b"", tasks)

    def show_as_started(self, titles: dict[str, str]) -> None:
        """Make these open tasks active, in place of any earlier ones. They are given by key, with their titles."""
        self._set_state(self.started_unmarked, State.OPEN)
        held = [self.by_key[key] for key in titles if key in self.by_key]
        self.started_unmarked = [
            task
            for task in held
            if task.unfinished and task.state == State.OPEN and task.title.startswith(titles[task.key])
        ]
        for task in self.started_unmarked:
            if task.unlisted and task not in self.hidden:  # an issue that was not the user's until they started it
                task.unlisted = False
                self.counts[task.state] += 1
        self._set_state(self.started_unmarked, State.ACTIVE)

    def _set_state(self, tasks: list[Task], state: State) -> None:
        for task in tasks:
            if task not in self.hidden:
                self.counts[task.state] -= 1
                self.counts[state] += 1
            task.state = state


def read_source(source: Source, earlier: TaskFile | None = None) -> TaskFile:
    """The source as it is on disk. If its bytes are those of the `earlier` reading, they are not scanned again."""
    try:
        problems: list[Problem] = []
        parts = _load(source, problems)
        data = _joined(source, parts)
        if data is None:
            return TaskFile(source, None, error=why_missing(source))
        if earlier and earlier.checksum == _checksum_of(data) and not problems:
            return TaskFile(source, data, earlier.summary)
        contents = parse_parts(source, parts)
        contents.problems.extend([*problems, *undecoded_problems(source, parts, contents)])
        file = TaskFile(source, data, summarise(contents))
        file.tasks = contents.tasks
        return file
    except Refused as error:
        return TaskFile(source, None, error=error.at(source.path))
    except NotADirectoryError:
        error_of_repo = WtodoError(f"{source.repo.path} is a file", "Give the repo's folder as its `path`.")
        return TaskFile(source, None, error=error_of_repo)
    except OSError as error:
        return TaskFile(source, None, error=from_os_error(error, "Make it readable."))


def parse(source: Source, data: bytes) -> Contents:
    """For bytes from anywhere, such as a commit. The limits for a file on disk hold here too."""
    return parse_parts(source, {source.path: data})


def parse_parts(source: Source, parts: dict[str, bytes]) -> Contents:
    for data in parts.values():
        check_size(len(data), source.max_bytes)
    if any(b"<<" in data or b">>>>>>>" in data for data in parts.values()):
        contents = read_both_sides(source, parts)
    else:
        contents = source.read_parts(parts)
    put_in_source(contents.tasks, source.name)
    return contents


def summarise(contents: Contents) -> Summary:
    tasks = contents.tasks
    counts = Counter(task.state for task in tasks if _is_counted(task))
    return Summary(
        total=len(tasks),
        counts={state.value: number for state, number in counts.items()},
        problems=[tuple(problem) for problem in contents.problems],
        has_links=any(task.links for task in tasks),
        has_urgent=any((task.due or task.priority == 0) and task.unfinished for task in tasks),
        has_review=any(is_in_review(task) for task in tasks),
        inferred=contents.inferred,
        uncounted=contents.uncounted,
        marks_start=contents.marks_start,
        is_generated=contents.is_generated,
        packed_tasks=packed(tasks),
    )


def _is_counted(task: Task) -> bool:
    was_left_unfinished = task.archived and task.state in UNFINISHED
    return not (task.unlisted or was_left_unfinished)


def _load(source: Source, problems: list[Problem]) -> dict[str, bytes]:
    """The files that exist. One of a folder's that cannot be read becomes a problem, and hides no other."""
    parts = {}
    for path in source.parts:
        try:
            check_place(source, path)
            if (data := read_regular(path, source.max_bytes)) is not None:
                parts[path] = data
        except (Refused, OSError) as error:
            if path == source.path:
                raise
            failure = error if isinstance(error, Refused) else from_os_error(error, "Make it readable.")
            problems.append(Problem(1, "unreadable", failure.cause, failure.remedy, path))
    return parts


def _joined(source: Source, parts: dict[str, bytes]) -> bytes | None:
    if source.path in source.parts:
        return parts.get(source.path)
    return b"\0".join(os.fsencode(path) + b"\0" + data for path, data in parts.items())


def _checksum_of(data: bytes) -> int:
    """Two sums and the length, since a match stands for the same bytes."""
    return len(data) << 64 | zlib.adler32(data) << 32 | zlib.crc32(data)


def packed(tasks: list[Task]) -> bytes:
    return marshal.dumps([_ROW(task) for task in tasks])


def unpacked(rows: bytes) -> list[Task]:
    tasks = [Task(*row) for row in marshal.loads(rows)]
    for task in tasks:
        task.state = _STATES[task.state]
    return tasks
