import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.output.page import printable
from workspace_todo.output.views.listing import listing_of, listing_to_read
from workspace_todo.tasks.query import Filters


@command(
    "list", "wtodo list firmware", "wtodo list --repo . --ready --sort priority", "wtodo list --state done --tag api"
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@filter_options
@click.option("--refs", "only_refs", is_flag=True, help="Print the refs alone, one on each line.")
def list_tasks(app: App, words: tuple[str, ...], filters: Filters, only_refs: bool) -> None:
    """List the unfinished tasks of every repo.

    TEXT keeps those with all its words in their title, tags or notes. A terminal groups them by repo unless --sort
    is given, and folds deferred ones into a count. `ls` is short for `list`.
    """
    filters = filters._replace(text=" ".join(words))
    if app.on_terminal and not only_refs:
        is_sorted = click.get_current_context().get_parameter_source("sort") != click.core.ParameterSource.DEFAULT
        listing, page = listing_to_read(app.task_set, filters, by_repo=not is_sorted)
        app.emit(listing.data, lambda: page, paged=True)
        if not (listing.total or page.blocks):
            app.hint("No task matches.")
    elif only_refs:
        listing = listing_of(app.task_set, filters)
        app.emit(listing.data, lambda: "".join(f"{printable(task.ref)}\n" for task in listing.tasks))
    else:
        listing = listing_of(app.task_set, filters)
        app.show(listing)
    if listing.left_out:
        app.hint(f"{listing.left_out:,} more; raise --limit to see them.")
