import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.output.merge import GROUPINGS, MergeView
from workspace_todo.tasks.query import Filters


@command("merge", "wtodo merge > ALL.md", "wtodo merge --by priority --group media")
@click.option("--by", type=click.Choice(GROUPINGS), default="repo", help="How to group them [default: repo].")
@filter_options
def merge(app: App, by: str, filters: Filters) -> None:
    """Print the tasks as one Markdown document.

    Each task links to its source, by a path relative to the current folder.
    """
    app.show(MergeView(app.task_set, filters, by))
