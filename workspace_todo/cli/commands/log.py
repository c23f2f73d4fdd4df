from datetime import datetime

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_repo_or_ref
from workspace_todo.cli.options import groups_option, repos_option, source_option
from workspace_todo.errors import UsageError
from workspace_todo.history.log import LogQuery, log_of, log_of_repos
from workspace_todo.history.model import ALWAYS
from workspace_todo.output.log import LogView
from workspace_todo.system import clock
from workspace_todo.tasks.query import repos_in_scope

_USUAL_LIMIT = 50


@command("log", "wtodo log", "wtodo log GoProX --since 7d", "wtodo log GoProX#12")
@click.argument("target", metavar="[REPO|REF]", required=False, shell_complete=complete_repo_or_ref)
@click.option("--since", type=clock.parse_moment, metavar="WHEN", help="Such as 24h, 7d or a date.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help=f"The latest N [default: {_USUAL_LIMIT}, without --since]."
)
@repos_option
@groups_option
@source_option
def log(
    app: App,
    target: str | None,
    since: datetime | None,
    limit: int | None,
    repos: tuple[str, ...],
    groups: tuple[str, ...],
    sources: tuple[str, ...],
) -> None:
    """Tell who did what to which task, newest first.

    It joins wtodo's own events with each file's git history and uncommitted changes, so an edit by hand or by
    another tool shows too. A REF covers its subtasks, and may name a task that has left its file.
    """
    if target and (repos or groups):
        raise UsageError(f"{target} already says what to show", "Leave it out, or leave out --repo and --group.")
    if not (since or limit):
        limit = _USUAL_LIMIT
    query = LogQuery(since.timestamp() if since else ALWAYS, limit, sources)
    if target:
        found = log_of(app.task_set, target, query)
    else:
        found = log_of_repos(app.task_set, repos_in_scope(app.context, repos, groups), query)
    app.show(LogView(found))
