"""When the issues of a copy were opened and closed. No commit has them, but the forge dates each."""

from collections.abc import Iterator

from workspace_todo.history.model import HistoryEntry, Origin
from workspace_todo.model import ACTION_FOR_STATE, Action, State
from workspace_todo.sources.forges.stored import issues_in
from workspace_todo.sources.taskfile import TaskFile

_LONGEST_DELAY = 30 * 86400
"""A sync may bring news that is so old, and that no report has told."""


def forge_changes(file: TaskFile, since: float) -> Iterator[HistoryEntry]:
    """Older ones may be among them."""
    since -= _LONGEST_DELAY
    for issue in issues_in(file.data):
        task = file.by_key.get(f"{file.source.name}/{issue.number}")
        if task is None or task.unlisted:
            continue
        if issue.created and issue.created >= since:
            author = issue.author or None
            yield HistoryEntry(issue.created, Action.ADD, task.ref, task.title, Origin.FORGE, author, state=State.OPEN)
        if not task.unfinished and issue.ended >= since:
            action = ACTION_FOR_STATE[task.state]
            yield HistoryEntry(
                issue.ended, action, task.ref, task.title, Origin.FORGE, estimated=issue.is_gone, state=task.state
            )
