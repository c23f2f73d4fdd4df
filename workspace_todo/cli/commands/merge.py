import click

from workspace_todo.board.query import Filters, matching
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.render.data import tasks_data
from workspace_todo.render.merged import GROUPINGS, merged_markdown


@command("merge", "wtodo merge > ALL.md", "wtodo merge --by priority --group media")
@click.option("--by", type=click.Choice(GROUPINGS), default="repo", help="How to group them [default: repo].")
@filter_options
def merge(app: App, by: str, filters: Filters) -> None:
    """Print the tasks as one Markdown document.

    Each task links to its source, by a path relative to the current folder.
    """
    found = matching(app.board, filters)
    tasks = found[: filters.limit]
    markdown = merged_markdown(app.board, tasks, by, app.context.cwd)
    app.emit(lambda: {"tasks": tasks_data(app.board, tasks), "markdown": markdown}, lambda: markdown)
    if len(found) > len(tasks):
        app.hint(f"{len(found) - len(tasks):,} more; raise --limit to see them.")
