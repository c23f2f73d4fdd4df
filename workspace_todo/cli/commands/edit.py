from typing import Any

import click

from workspace_todo.changes.apply import Operation
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import ref_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import editing


@command(
    "edit",
    'wtodo edit GoProX#12 --title "Port the firmware commands" --tag cli',
    "wtodo edit GoProX#12 --priority 1 --due none",
)
@ref_argument
@click.option("--title", metavar="TEXT", help="The new title. An old handle forwards to the new one.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Add this tag.")
@click.option("--untag", "untags", multiple=True, metavar="TAG", help="Remove this tag.")
@click.option("--priority", metavar="N", help="0 (highest) to 3, or none.")
@click.option("--due", metavar="DATE", help="A date, today, tomorrow, 3d, or none.")
@click.option("--owner", metavar="NAME", help="A name, or none.")
@changes_tasks
def edit(app: App, ref: str, **edits: Any) -> Operation:
    """Change a title, tags, priority, due date or owner."""
    return lambda change: editing.edit(change, change.resolve(ref), editing.Edits(**edits))
