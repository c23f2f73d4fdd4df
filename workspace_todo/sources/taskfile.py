"""A source as it was read. Reading never raises: a source that fails carries its error."""

import marshal
import os
from collections import Counter
from functools import cached_property
from operator import attrgetter
from typing import Any

from workspace_todo.errors import MissingRepo, Refused, WtodoError, from_os_error
from workspace_todo.git.index import is_tracked
from workspace_todo.model import (
    MAX_BYTES,
    UNFINISHED,
    Problem,
    State,
    Task,
    children_by_parent,
    family_of,
    put_in_source,
)
from workspace_todo.sources.places import check_place
from workspace_todo.sources.source import Contents, Source
from workspace_todo.storage.files import check_size, read_regular

_ROW = attrgetter(*("state.value" if name == "state" else name for name in Task.__slots__))
_STATES = {state.value: state for state in State}
_EMPTY: Any = ({}, [], False, False, 0, marshal.dumps([]))


class TaskFile:
    def __init__(self, source: Source, data: bytes | None, summary: Any = _EMPTY, error: WtodoError | None = None):
        self.source = source
        self.repo = source.repo
        self.path = source.path
        self.data = data
        """None when there is no file yet."""
        self.error = error
        counts, problems, has_links, inferred, uncounted, self._rows = summary
        self.counts: Counter[str] = Counter(counts)
        """Tasks by state. One left unfinished in the archive counts nowhere."""
        self.problems = [Problem(*problem) for problem in problems]
        self.has_links: bool = has_links
        self.inferred: bool = inferred
        self.uncounted: int = uncounted

    @cached_property
    def tasks(self) -> list[Task]:
        return _unpacked(self._rows)

    @cached_property
    def by_key(self) -> dict[str, Task]:
        return {task.key: task for task in self.tasks}

    @cached_property
    def ids(self) -> set[str | None]:
        return {task.id for task in self.tasks}

    @cached_property
    def former_ids(self) -> dict[str, list[Task]]:
        """By their old id, the tasks that a `renumbered-from:` note covers."""
        from workspace_todo.todofile.fields import field_values

        former: dict[str, list[Task]] = {}
        for head in (task for task in self.tasks if task.id and task.notes):
            for old in field_values(head.notes, "renumbered-from"):
                for task in family_of(head, self.children):
                    former.setdefault(old.lstrip("#") + task.key.removeprefix(head.key), []).append(task)
        return former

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
        return [task for task in self.tasks if task.state == State.ACTIVE and not task.archived]


def read_source(source: Source) -> TaskFile:
    try:
        check_place(source, source.path)
        data = read_regular(source.path, MAX_BYTES)
        if data is None:
            return TaskFile(source, None, error=_why_missing(source))
        if summary := source.workspace.cache.get(*_cache_entry(source, data)):
            return TaskFile(source, data, summary)
        return remember(source, data, parse(source, data))
    except Refused as error:
        return TaskFile(source, None, error=error.at(source.path))
    except NotADirectoryError:
        error_of_repo = WtodoError(f"{source.repo.path} is a file", "Give the repo's folder as its `path`.")
        return TaskFile(source, None, error=error_of_repo)
    except OSError as error:
        return TaskFile(source, None, error=from_os_error(error, "Make it readable."))


def parse(source: Source, data: bytes) -> Contents:
    """For bytes from anywhere, such as a commit. The limits for a file on disk hold here too."""
    check_size(len(data), MAX_BYTES)
    contents = source.read(data)
    put_in_source(contents.tasks, source.name)
    return contents


def remember(source: Source, data: bytes, contents: Contents) -> TaskFile:
    summary = summarise(contents)
    source.workspace.cache.put(*_cache_entry(source, data), summary)
    file = TaskFile(source, data, summary)
    file.tasks = contents.tasks
    return file


def summarise(contents: Contents) -> tuple[Any, ...]:
    """Plain data for the cache. The tasks stay packed, since most commands need only a few files' worth."""
    tasks = contents.tasks
    counts = Counter(task.state for task in tasks if not (task.archived and task.state in UNFINISHED))
    return (
        {state.value: number for state, number in counts.items()},
        [tuple(problem) for problem in contents.problems],
        any(task.links for task in tasks),
        contents.inferred,
        contents.uncounted,
        marshal.dumps([_ROW(task) for task in tasks]),
    )


def _cache_entry(source: Source, data: bytes) -> tuple[str, object]:
    return f"{source.repo.name}:{source.path}", (source.repo.name, source.name, type(source).__name__, data)


def _unpacked(rows: bytes) -> list[Task]:
    tasks = [Task(*row) for row in marshal.loads(rows)]
    for task in tasks:
        task.state = _STATES[task.state]
    return tasks


def _why_missing(source: Source) -> WtodoError | None:
    workspace, repo, path = source.workspace, source.repo, source.path
    if not os.path.isdir(repo.path):
        remedy = "Run `wtodo repo clone`" if repo.url else f"Correct its path in {workspace.config_file}"
        return MissingRepo(f"the folder {repo.path} is missing", f"{remedy}, or run `wtodo repo remove {repo.name}`.")
    if os.path.islink(path):
        return WtodoError(f"{path} is a link to a file that does not exist", "Mend or remove the link.")
    if _is_an_absent_submodule(source):
        return MissingRepo(f"the submodule {repo.path} is not checked out", "Run `git submodule update --init`.")
    return None


def _is_an_absent_submodule(source: Source) -> bool:
    """Git tracks no other empty folder. It would neither see a file there, nor check the submodule out over one."""
    folder = source.repo.path
    return not os.listdir(folder) and is_tracked(folder, source.workspace.cache, exactly=True)
