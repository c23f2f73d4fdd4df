import click

from workspace_todo.cli.app import App, command
from workspace_todo.output.sync import synced


@command("sync", "wtodo sync", "wtodo sync --check")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the index is out of date.")
def sync(app: App, check: bool) -> None:
    """Rewrite the index of repos in the meta-TODO."""
    app.show(synced(app.task_set, only_check=check))
