"""What a copy knows of pull requests beyond their tasks: their branches, and which await the user's review."""

from typing import NamedTuple

from workspace_todo.model import Task
from workspace_todo.sources.forges.issue import PULLS
from workspace_todo.sources.forges.stored import StoredCopy, issues_in
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.files import WorkspaceFiles
from workspace_todo.workspace.model import Repo


class Pull(NamedTuple):
    task: Task
    branch: str
    is_ours: bool
    """Its branch is in the project itself, or the user opened it. In a stranger's fork, a name means nothing."""
    review_asked: int
    """Since when it awaits the user's review, or 0."""


def pulls_of(files: WorkspaceFiles, repo: Repo) -> list[Pull]:
    """Those that some sync saw open, the oldest first."""
    if not repo.issues:
        return []
    file = next((file for file in files.files_of(repo) if file.source.kind == PULLS and file.total), None)
    if file is None:
        return []
    entry = (f"pulls:{file.path}", file.checksum)
    if (rows := files.workspace.cache.get(*entry)) is None:
        rows = _rows_of(file)
        files.workspace.cache.put(*entry, rows)
    return [Pull(file.by_key[key], *facts) for key, *facts in rows if key in file.by_key]


def _rows_of(file: TaskFile) -> list[tuple[str, str, bool, int]]:
    """Plain data for the cache: each task's key, and the rest of its `Pull`."""
    record = StoredCopy(file.source.workspace.state, file.repo.name).record()
    rows = []
    for pull in issues_in(file.data):
        is_ours = not pull.is_from_a_fork or (record is not None and pull.author == record.user)
        if pull.branch:
            rows.append((f"{file.source.name}/{pull.number}", pull.branch, is_ours, pull.review_asked))
    return rows
