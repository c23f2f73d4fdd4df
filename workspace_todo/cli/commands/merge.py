import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.output.data import tasks_data
from workspace_todo.output.merged import GROUPINGS, merged_markdown
from workspace_todo.output.views.listing import listing_of
from workspace_todo.tasks.query import Filters


@command("merge", "wtodo merge > ALL.md", "wtodo merge --by priority --group media")
@click.option("--by", type=click.Choice(GROUPINGS), default="repo", help="How to group them [default: repo].")
@filter_options
def merge(app: App, by: str, filters: Filters) -> None:
    """Print the tasks as one Markdown document.

    Each task links to its source, by a path relative to the current folder.
    """
    listing = listing_of(app.task_set, filters)
    markdown = merged_markdown(app.task_set, listing.tasks, by, app.context.cwd)
    app.emit(lambda: {"tasks": tasks_data(app.task_set, listing.tasks), "markdown": markdown}, lambda: markdown)
    if listing.left_out:
        app.hint(f"{listing.left_out:,} more; raise --limit to see them.")
