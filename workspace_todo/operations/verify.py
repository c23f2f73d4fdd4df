"""What changed outside wtodo, and accepting it."""

from workspace_todo.model import Action, Ref
from workspace_todo.operations.inputs import one_line
from workspace_todo.operations.transaction.baseline import new_baseline, outside_changes
from workspace_todo.operations.transaction.transaction import Transaction
from workspace_todo.sources.earlier import last_written
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.events import Event, stamped
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo


def compare(task_set: TaskSet, repos: list[Repo]) -> dict[TaskFile, str | None]:
    """Each readable file's diff since wtodo's last write: empty if it is the same, None if wtodo never wrote it."""
    workspace = task_set.workspace
    return {
        file: None if last_written(workspace, file.path) is None else outside_changes(workspace, file)
        for file in task_set.files(repos)
        if not file.error
        and (not file.source.name or (file.takes_changes and last_written(workspace, file.path) is not None))
    }


def accept(context: Context, repos: list[Repo], reason: str) -> dict[TaskFile, str | None]:
    """Take the files as they are now for the baseline, and log why. Returns what `compare` found."""
    reason = one_line(reason, "reason")
    with Transaction(context) as transaction:
        found = compare(TaskSet(context), repos)
        events = [Event(Action.ACCEPT, Ref(file.repo.name), text=reason) for file, diff in found.items() if diff]
        baselines = [
            new_baseline(context.workspace, file.path, file.data) for file, diff in found.items() if diff != ""
        ]
        transaction.write([], stamped(context.actor, events), baselines)
    return found
