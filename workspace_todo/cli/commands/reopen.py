from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import finished_refs_argument
from workspace_todo.cli.writing import changes_tasks, with_subtasks_option
from workspace_todo.operations import lifecycle
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.tasks.refs import has_ended


@command("reopen", "wtodo reopen GoProX#12.1")
@finished_refs_argument
@with_subtasks_option
@changes_tasks
def reopen(app: App, refs: tuple[str, ...], with_subtasks: bool) -> Operation:
    """Make finished tasks open again."""
    return lambda change: lifecycle.reopen(
        change, change.resolve_all(refs, among=has_ended), with_subtasks=with_subtasks
    )
