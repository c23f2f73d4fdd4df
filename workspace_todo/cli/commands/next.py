import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_unfinished
from workspace_todo.cli.options import filter_options
from workspace_todo.output.next import next_up
from workspace_todo.tasks.query import Filters


@command("next", "wtodo next", "wtodo next --start --group media", "wtodo next --limit 5")
@click.option("--start", is_flag=True, help="Claim it too, in one step, so that no other agent gets the same.")
@click.option("--goal", metavar="REF", shell_complete=complete_unfinished, help="Only the steps toward this task.")
@filter_options
def next_task(app: App, start: bool, goal: str | None, filters: Filters) -> None:
    """Pick the best task that is ready, and say why.

    What you are working on comes first: your task, its family and your repo. Then come what is due within
    three days, the steps of goals, priority, and the order of the lines. Guesses and dormant repos come last.
    """
    app.show(next_up(app.context, filters, start=start, goal=goal))
