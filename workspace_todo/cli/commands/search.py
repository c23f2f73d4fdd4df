import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option, source_option
from workspace_todo.output.page import QUIET, REF, TITLE, Page, Row, Table
from workspace_todo.output.search import Hit
from workspace_todo.output.search import search as search_everything
from workspace_todo.output.tasklist import short_path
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
    hits = found[:limit]

    def row(hit: Hit) -> Row:
        place = f"  ({short_path(hit.file, app.context.cwd)}:{hit.line})"
        return [
            (hit.ref or hit.repo, REF),
            (hit.kind, QUIET),
            [(hit.text, TITLE if hit.kind in ("task", "heading") else ""), (place, QUIET)],
        ]

    app.emit(
        lambda: {"hits": [hit._asdict() for hit in hits], "total": len(found)},
        lambda: Page().table(Table(map(row, hits), padded=False)),
    )
    if len(found) > len(hits) or not found:
        app.hint(f"{len(found) - len(hits):,} more; raise --limit to see them." if found else "Nothing was found.")
