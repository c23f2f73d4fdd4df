"""Saying how old the copy of a forge's issues is."""

from collections.abc import Iterable
from datetime import datetime

from workspace_todo.sources.forges.stored import StoredCopy, age_in_words
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.task_set import TaskSet


def synced_at(file: TaskFile) -> str | None:
    """For JSON. None for any source but a copy."""
    synced = _time_of(file)
    return datetime.fromtimestamp(synced).astimezone().isoformat(timespec="seconds") if synced else None


def copy_age(file: TaskFile) -> str:
    """Such as `synced 2h 05m ago`. Empty for any source but a copy."""
    return oldest_copy_age([file])


def oldest_copy_age(files: Iterable[TaskFile]) -> str:
    oldest = min(filter(None, map(_time_of, files)), default=None)
    return age_in_words(oldest) if oldest else ""


def copy_hints(task_set: TaskSet) -> list[str]:
    """For a view that has read its sources."""
    if age := oldest_copy_age(task_set.loaded_files()):
        return [f"Issues and pull requests were {age}."]
    workspace = task_set.workspace
    is_wanted = any(repo.issues for repo in workspace.repos)
    if is_wanted and not workspace.state.gate.names(workspace.state.forge_copies):
        return ["No issues are copied yet: run `wtodo sync`."]
    return []


def _time_of(file: TaskFile) -> float | None:
    """It is read anew each time, since a sync with no news changes no source, and the board lives long."""
    record = StoredCopy(file.source.workspace.state, file.repo.name).record() if file.source.is_copy else None
    return record.synced if record else None
