import sys

import click

from workspace_todo.board.query import Filters
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.views.listing import listing_of


@command(
    "list", "wtodo list firmware", "wtodo list --repo . --ready --sort priority", "wtodo list --state done --tag api"
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@filter_options
def list_tasks(app: App, words: tuple[str, ...], filters: Filters) -> None:
    """List the unfinished tasks of every repo.

    TEXT keeps those with all its words in their title, tags or notes.
    """
    listing = listing_of(app.board, filters._replace(text=" ".join(words)))
    app.show(listing)
    if listing.left_out:
        app.hint(f"{listing.left_out:,} more; raise --limit to see them.")
    elif not listing.total and sys.stdout.isatty():
        app.hint("No task matches.")
