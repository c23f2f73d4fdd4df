"""The files of a repo that may hold work, and are in no count."""

from typing import NamedTuple

from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.files import WorkspaceFiles
from workspace_todo.workspace.model import Repo


class NotCounted(NamedTuple):
    path: str
    reason: str
    unfinished: int = 0
    can_be_added: bool = True
    """Whether naming it in `sources` would have more of it read."""


def not_counted_in(files: WorkspaceFiles, repo: Repo) -> list[NotCounted]:
    """Sources in which no task was recognised come first, then candidates with open boxes, and then the rest."""
    files.files_of(repo)  # which reads them all at once
    unread = [
        NotCounted(file.path, "no task was recognised", can_be_added=file.source.is_read_with_caution)
        for file in map(files.read, files.sources(repo))
        if _is_unread(file)
    ]
    candidates = [
        NotCounted(path, omission.reason, omission.unfinished)
        for path, omission in files.repo_sources(repo).omissions.items()
        if omission.reason
    ]
    candidates.sort(key=lambda one: (not one.unfinished, one.path.count("/"), one.path))
    return [*unread, *candidates]


def _is_unread(file: TaskFile) -> bool:
    if file.total or file.error or file.source.is_put_away:
        return False
    return file.source.promises_tasks or any(problem.kind == "no-tasks" for problem in file.problems)
