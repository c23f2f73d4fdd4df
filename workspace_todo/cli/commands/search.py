import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option, source_option
from workspace_todo.output.search.hits import search as search_everything
from workspace_todo.output.search.view import SearchView
from workspace_todo.tasks.query import repos_in_scope


@command("search", "wtodo search python 3.14", "wtodo search firmware --repo GoProX")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@repos_option
@groups_option
@source_option
@click.option("--limit", type=click.IntRange(0), default=20, metavar="N", help="At most this many [default: 20].")
def search(
    app: App,
    words: tuple[str, ...],
    repos: tuple[str, ...],
    groups: tuple[str, ...],
    sources: tuple[str, ...],
    limit: int,
) -> None:
    """Find words in tasks, headings, notes and memory.

    It also looks in archives and checkpoints, and in the TODO and FIXME comments of code. The best hits come first.
    """
    scope = repos_in_scope(app.context, repos, groups)
    found = search_everything(app.task_set, " ".join(words), scope, sources)
    app.show(SearchView(app.task_set, found, limit))
