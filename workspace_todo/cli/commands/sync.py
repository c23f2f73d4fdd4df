import click

from workspace_todo.cli.app import App, command
from workspace_todo.output.sync import synced


@command("sync", "wtodo sync", "wtodo sync --check")
@click.option("--check", is_flag=True, help="Write and fetch nothing, and exit 1 if the index is out of date.")
def sync(app: App, check: bool) -> None:
    """Copy issues from the forges, and rewrite the index of repos.

    The index is in the meta-TODO. Issues and pull requests are copied for the repos that have `issues` on in
    WORKSPACE.toml. It exits 1 if a forge fails, and that repo keeps its last copy.
    """
    app.show(synced(app.task_set, only_check=check))
