from workspace_todo.changes.apply import Operation
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import refs_argument
from workspace_todo.cli.writing import changes_tasks, with_subtasks_option
from workspace_todo.operations import lifecycle


@command("done", "wtodo done GoProX#12.3 pion-mcp#k3fq7x", "wtodo done GoProX#12 --with-subtasks")
@refs_argument
@with_subtasks_option
@changes_tasks
def done(app: App, refs: tuple[str, ...], with_subtasks: bool) -> Operation:
    """Tick tasks off, and say what that unblocks."""
    return lambda change: lifecycle.done(change, change.resolve_all(refs), with_subtasks=with_subtasks)
