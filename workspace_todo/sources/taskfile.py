"""One repo's TODO file as it is on disk. Reading never raises: a repo that fails carries its error."""

import marshal
import os
from collections import Counter
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from workspace_todo.errors import MissingRepo, Refused, WtodoError, from_os_error
from workspace_todo.model import MAX_BYTES, UNFINISHED, Problem, State, Task, children_by_parent, family_of
from workspace_todo.storage.files import is_within, read_regular
from workspace_todo.workspace.model import Repo, Workspace

if TYPE_CHECKING:
    from workspace_todo.todofile.scan import Document

_ROW = attrgetter(*("state.value" if name == "state" else name for name in Task.__slots__))
_STATES = {state.value: state for state in State}
_EMPTY: Any = ({}, [], False, False, 0, marshal.dumps([]))


class TaskFile:
    def __init__(
        self, repo: Repo, path: str, data: bytes | None, summary: Any = _EMPTY, error: WtodoError | None = None
    ):
        self.repo = repo
        self.path = path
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
        return (
            [task for task in self.tasks if task.state == State.ACTIVE and not task.archived]
            if self.counts[State.ACTIVE]
            else []
        )


def read_task_file(workspace: Workspace, repo: Repo, path: str | None = None) -> TaskFile:
    """The repo's TODO file, or with `path` another file of its tasks, such as a pruned archive."""
    path = path or repo.todo_file()
    try:
        _check_place(workspace, repo, path)
        data = read_regular(path, MAX_BYTES)
        if data is None:
            return TaskFile(repo, path, None, error=_why_missing(workspace, repo, path))
        summary = workspace.cache.get(f"{repo.name}:{path}", (repo.name, data))
        if summary is None:
            from workspace_todo.todofile.encoding import decode, split_lines
            from workspace_todo.todofile.scan import scan

            return remember_scan(workspace, repo, path, data, scan(split_lines(decode(data)[0]), repo.name))
        return TaskFile(repo, path, data, summary)
    except Refused as error:
        return TaskFile(repo, path, None, error=error.at(path))
    except NotADirectoryError:
        return TaskFile(
            repo, path, None, error=WtodoError(f"{repo.path} is a file", "Give the repo's folder as its `path`.")
        )
    except OSError as error:
        return TaskFile(repo, path, None, error=from_os_error(error, "Make it readable."))


def remember_scan(workspace: Workspace, repo: Repo, path: str, data: bytes, document: "Document") -> TaskFile:
    summary = summarise(document)
    workspace.cache.put(f"{repo.name}:{path}", (repo.name, data), summary)
    file = TaskFile(repo, path, data, summary)
    file.tasks = document.tasks
    return file


def summarise(document: "Document") -> tuple[Any, ...]:
    """Plain data for the cache. The tasks stay packed, since most commands need only a few files' worth."""
    tasks = document.tasks
    return (
        dict(Counter(task.state.value for task in tasks if not (task.archived and task.state in UNFINISHED))),
        [tuple(problem) for problem in document.problems],
        any(task.links for task in tasks),
        document.inferred,
        document.uncounted,
        marshal.dumps([_ROW(task) for task in tasks]),
    )


def _unpacked(rows: bytes) -> list[Task]:
    tasks = [Task(*row) for row in marshal.loads(rows)]
    for task in tasks:
        task.state = _STATES[task.state]
    return tasks


def _check_place(workspace: Workspace, repo: Repo, path: str) -> None:
    if os.path.dirname(path) == repo.path and not os.path.islink(path):
        return
    real = os.path.realpath(path)
    if real != path and not (is_within(real, repo.path) or is_within(real, workspace.root)):
        raise Refused(f"it links to {real}, outside both the repo and the workspace", "Put the file itself there.")


def _why_missing(workspace: Workspace, repo: Repo, path: str) -> WtodoError | None:
    if not os.path.isdir(repo.path):
        remedy = "Run `wtodo repo clone`" if repo.url else f"Correct its path in {workspace.config_file}"
        return MissingRepo(f"the folder {repo.path} is missing", f"{remedy}, or run `wtodo repo remove {repo.name}`.")
    if os.path.islink(path):
        return WtodoError(f"{path} is a link to a file that does not exist", "Mend or remove the link.")
    return None
