import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_repo
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import editing
from workspace_todo.operations.transaction.apply import Operation


@command("convert", "wtodo convert pi-oliver", "wtodo convert pion-mcp --ids")
@click.argument("repo", shell_complete=complete_repo)
@click.option("--ids", is_flag=True, help="Also number the tasks that have no id.")
@changes_tasks
def convert(app: App, repo: str, ids: bool) -> Operation:
    """Give a plain list checkboxes, so it can have subtasks."""
    return lambda change: editing.convert(change, app.context.repo(repo), ids=ids)
