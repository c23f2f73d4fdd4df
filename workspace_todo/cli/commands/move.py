import click

from workspace_todo.changes.apply import Operation
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import complete_repo, ref_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import moving


@command("move", "wtodo move workspace#4 GoProX")
@ref_argument
@click.argument("repo", shell_complete=complete_repo)
@changes_tasks
def move(app: App, ref: str, repo: str) -> Operation:
    """Move a task, with all under it, to another repo.

    Links to it are rewritten, and its old ref forwards to the new one.
    """
    return lambda change: moving.move(change, {change.resolve(ref): app.context.repo(repo)})
