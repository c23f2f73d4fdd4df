import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.membership import initialise
from workspace_todo.operations.sync import sync_workspace
from workspace_todo.output.init import InitView
from workspace_todo.system.storage.spelling import real_path
from workspace_todo.workspace.load import current_folder
from workspace_todo.workspace.locate import named_root, require_current_folder


@command("init", "cd ~/src && wtodo init")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False))
def init(app: App, folder: str | None) -> None:
    """Make this folder a workspace of the git repos below it.

    It writes WORKSPACE.toml, and puts an index of the repos into TODO.md, keeping what that file holds.
    Repos that TODO.md already links to join as well. Running it again refreshes the index.

    It also lists and accepts the paths that WORKSPACE.toml names outside this folder. They are skipped
    until then.
    """
    root = real_path(folder) if folder else named_root(app.root)
    if not root:
        require_current_folder()
    cwd = current_folder()
    app.context, wrote_config, accepted = initialise(root or cwd, cwd, app.actor)
    app.show(InitView(app.context, accepted, wrote_config, wrote_index=sync_workspace(app.context)))
