import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import unfinished_refs_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import starting
from workspace_todo.operations.transaction.apply import Operation


@command("start", "wtodo start GoProX#12.3")
@unfinished_refs_argument
@click.option("--force", is_flag=True, help="Take a task that another agent holds.")
@changes_tasks
def start(app: App, refs: tuple[str, ...], force: bool) -> Operation:
    """Mark tasks as in progress, and claim them."""
    return lambda change: starting.start(change, change.resolve_all(refs), force=force)
