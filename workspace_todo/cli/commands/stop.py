from functools import partial

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import unfinished_refs_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import starting
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.tasks.refs import is_in_progress


@command("stop", "wtodo stop GoProX#12.3")
@unfinished_refs_argument
@changes_tasks
def stop(app: App, refs: tuple[str, ...]) -> Operation:
    """Put tasks back to open, and release them."""
    return lambda change: starting.stop(
        change, change.resolve_all(refs, among=partial(is_in_progress, change.task_set))
    )
