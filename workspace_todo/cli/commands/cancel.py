from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import unfinished_refs_argument
from workspace_todo.cli.writing import changes_tasks, with_subtasks_option
from workspace_todo.operations import lifecycle
from workspace_todo.operations.transaction.apply import Operation


@command("cancel", "wtodo cancel GoProX#14")
@unfinished_refs_argument
@with_subtasks_option
@changes_tasks
def cancel(app: App, refs: tuple[str, ...], with_subtasks: bool) -> Operation:
    """Close tasks that will not be done."""
    return lambda change: lifecycle.cancel(change, change.resolve_all(refs), with_subtasks=with_subtasks)
