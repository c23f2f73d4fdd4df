from datetime import timedelta

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations.archiving import finished_families
from workspace_todo.operations.prune import prune as prune_tasks
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.system import clock
from workspace_todo.tasks.query import repos_in_scope


@command("prune", "wtodo prune --older-than 30d", "wtodo prune --repo GoProX --older-than 0d --dry-run")
@click.option(
    "--older-than", type=clock.parse_span, default="30d", metavar="SPAN", help="How long ago they ended [default: 30d]."
)
@repos_option
@groups_option
@changes_tasks
def prune(app: App, older_than: timedelta, repos: tuple[str, ...], groups: tuple[str, ...]) -> Operation:
    """Move old finished tasks to an archive file.

    That is TODO-archive.md beside the TODO file, or a file in .ai-todo/archives where ai-todo manages it.
    """
    scope = repos_in_scope(app.context, repos, groups)
    return lambda change: prune_tasks(change, finished_families(change, scope), older_than)
