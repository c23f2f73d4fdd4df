"""The files of a repo that may hold work which is in no count."""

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
    """Sources that were not read in full come first, then candidates with open boxes, and then the rest."""
    files.files_of(repo)  # which reads them all at once
    unread = [one for file in map(files.read, files.sources(repo)) if (one := _left_out_of(files, file))]
    candidates = [
        NotCounted(path, omission.reason, omission.unfinished)
        for path, omission in files.repo_sources(repo).omissions.items()
        if omission.reason
    ]
    candidates.sort(key=lambda one: (not one.unfinished, one.path.count("/"), one.path))
    return [*unread, *candidates]


def _left_out_of(files: WorkspaceFiles, file: TaskFile) -> NotCounted | None:
    if file.error or file.source.is_put_away or file.source.is_copy:
        return None
    remarks = [problem for problem in file.problems if problem.kind in ("no-tasks", "not-counted")]
    if not file.total and (remarks or file.source.promises_tasks):
        return NotCounted(file.path, "no task was recognised", can_be_added=file.source.is_read_with_caution)
    if remarks:
        return NotCounted(file.path, f"in part: {remarks[0].message}", can_be_added=False)
    if file.total and file.uncounted > file.total and (file.inferred or file.source.may_be_main):
        reason = "in part: most of its bullets have no status"
        return NotCounted(file.path, reason, can_be_added=file.source.is_read_with_caution and file.inferred)
    if file.total == file.counts.total():  # none is unlisted, so its tasks need not be loaded
        return None
    listed = set(files.listed(file, with_hidden=True))
    idle = sum(task.unfinished and task.unlisted and task not in listed for task in file.tasks)
    return NotCounted(file.path, "they seem to be criteria, or done", idle) if idle else None
