import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import complete_ref, groups_option, repos_option
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.tasks import shelves
from workspace_todo.tasks.apply import Operation
from workspace_todo.tasks.change import Change
from workspace_todo.tasks.query import Filters, repos_in_scope


@command("archive", "wtodo archive --repo GoProX", "wtodo archive GoProX#11")
@click.argument("refs", metavar="[REF]...", nargs=-1, shell_complete=complete_ref)
@repos_option
@groups_option
@changes_tasks
def archive(app: App, refs: tuple[str, ...], repos: tuple[str, ...], groups: tuple[str, ...]) -> Operation:
    """Move finished tasks under the archive heading.

    With no REF, it takes every task that has ended along with all its subtasks.
    """
    scope = repos_in_scope(app.workspace, Filters(repos=repos, groups=groups))

    def operation(change: Change) -> None:
        finished = [] if refs else shelves.finished_families(change, scope)
        tasks = change.resolve_all(refs) or [task for task in finished if not task.archived and task.state != "deleted"]
        shelves.archive(change, tasks)

    return operation
