import sys

import click

from workspace_todo.board.query import Filters, matching
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.render.data import tasks_data
from workspace_todo.render.tasklist import list_page


@command(
    "list", "wtodo list firmware", "wtodo list --repo . --ready --sort priority", "wtodo list --state done --tag api"
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@filter_options
def list_tasks(app: App, words: tuple[str, ...], filters: Filters) -> None:
    """List the unfinished tasks of every repo.

    TEXT keeps those with all its words in their title, tags or notes.
    """
    found = matching(app.board, filters._replace(text=" ".join(words)))
    tasks = found[: filters.limit]
    app.emit(lambda: {"tasks": tasks_data(app.board, tasks), "total": len(found)}, lambda: list_page(app.board, tasks))
    if len(found) > len(tasks):
        app.hint(f"{len(found) - len(tasks):,} more; raise --limit to see them.")
    elif not found and sys.stdout.isatty():
        app.hint("No task matches.")
