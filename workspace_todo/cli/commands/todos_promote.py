from typing import Any

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_ref, complete_repo
from workspace_todo.cli.writing import write_options
from workspace_todo.operations.memory.promoting import promote as promote_items
from workspace_todo.output.changes import ChangeView


@command("promote", "wtodo todos promote", "wtodo todos promote --parent GoProX#12")
@click.option(
    "-r", "--repo", metavar="REPO", shell_complete=complete_repo, help="Their repo [default: as `route` decides]."
)
@click.option("--parent", metavar="REF", shell_complete=complete_ref, help="Make them subtasks of this task.")
@write_options
def promote(app: App, **options: Any) -> None:
    """Turn the unfinished items into tasks."""
    app.show(ChangeView(promote_items(app.context, **options)))
