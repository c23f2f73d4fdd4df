"""Taking tasks out of the views, and bringing them back. Only the event log knows, so their files stay as they are."""

from workspace_todo.errors import Refused
from workspace_todo.model import Action, Task
from workspace_todo.operations.transaction.change import Change


def hide(change: Change, tasks: list[Task]) -> None:
    """Their subtasks are hidden with them. A claim on one of the tasks themselves ends."""
    for task in tasks:
        if change.task_set.is_hidden(task):
            change.leave(task, "already hidden")
        else:
            change.record_for(Action.HIDE, task, "`list --all` still shows it, and `edit --unhide` brings it back")


def unhide(change: Change, tasks: list[Task]) -> None:
    task_set, chosen = change.task_set, set(tasks)
    for task in tasks:
        hidden_above = [ancestor for ancestor in task_set.ancestors(task) if task_set.is_hidden(ancestor)]
        if hidden_above and hidden_above[0] not in chosen:
            raise Refused(f"{task.ref} is hidden with {hidden_above[0].ref}", "Unhide that task.")
        if task_set.is_hidden(task):
            change.record_for(Action.UNHIDE, task)
        else:
            change.leave(task, "not hidden")
