import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_ref
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import archiving
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.tasks.query import repos_in_scope
from workspace_todo.tasks.refs import has_ended


@command("archive", "wtodo archive --repo GoProX", "wtodo archive GoProX#11")
@click.argument("refs", metavar="[REF]...", nargs=-1, shell_complete=complete_ref)
@repos_option
@groups_option
@changes_tasks
def archive(app: App, refs: tuple[str, ...], repos: tuple[str, ...], groups: tuple[str, ...]) -> Operation:
    """Move finished tasks under the archive heading.

    With no REF, it takes every task that has ended along with all its subtasks.
    """
    scope = repos_in_scope(app.context, repos, groups)

    if refs:
        return lambda change: archiving.archive(change, change.resolve_all(refs, among=has_ended))
    return lambda change: archiving.archive_finished(change, scope)
