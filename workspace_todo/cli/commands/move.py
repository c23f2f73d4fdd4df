import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_ref, complete_repo
from workspace_todo.cli.options import ref_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations.placing import Destination, move_to
from workspace_todo.operations.transaction.apply import Operation


@command(
    "move",
    "wtodo move workspace#4 GoProX",
    "wtodo move GoProX#14 --before GoProX#13",
    'wtodo move "rtp statistics" --section Docs',
)
@ref_argument
@click.argument("repo", required=False, shell_complete=complete_repo)
@click.option("--before", metavar="REF", shell_complete=complete_ref, help="Put it before this task.")
@click.option("--after", metavar="REF", shell_complete=complete_ref, help="Put it after this task.")
@click.option("--parent", metavar="REF", shell_complete=complete_ref, help="Make it a subtask of this task.")
@click.option("--section", metavar="TEXT", help="Put it under this heading, which is made if there is none.")
@changes_tasks
def move(app: App, ref: str, **where: str | None) -> Operation:
    """Move a task, with all under it, to another repo or place.

    If it gets a new ref, links to it are rewritten, and the old ref forwards.
    """
    return lambda change: move_to(change, change.resolve(ref), Destination(**where))
