import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.sync import index_revision, sync_workspace
from workspace_todo.output.page import Page
from workspace_todo.output.tasklist import short_path


@command("sync", "wtodo sync", "wtodo sync --check")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the index is out of date.")
def sync(app: App, check: bool) -> None:
    """Rewrite the index of repos in the meta-TODO."""
    workspace = app.workspace
    workspace.require_config()
    app.task_set.files()
    stale = index_revision(workspace) is not None if check else sync_workspace(app.context)
    app.status = int(check and stale)
    file = workspace.inbox.main_path()
    verdict = "is up to date" if not stale else "is out of date. Run `wtodo sync`" if check else "was rewritten"
    app.emit(
        lambda: {"file": file, "stale": stale},
        lambda: Page().line(f"The index in {short_path(file, app.context.cwd)} {verdict}."),
    )
