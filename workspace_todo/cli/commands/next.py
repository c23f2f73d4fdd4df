import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.output.next import next_up
from workspace_todo.tasks.query import Filters


@command("next", "wtodo next", "wtodo next --start --group media", "wtodo next --limit 5")
@click.option("--start", is_flag=True, help="Claim it too, in one step, so that no other agent gets the same.")
@filter_options
def next_task(app: App, start: bool, filters: Filters) -> None:
    """Pick the best task that is ready, and say why.

    What you are working on comes first: your task, its family and your repo. Then come what is overdue, priority,
    how much a task unblocks, and plan order.
    """
    app.show(next_up(app.context, filters, start=start))
