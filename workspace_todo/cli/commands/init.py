import os

import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.membership import initialise
from workspace_todo.operations.sync import sync_workspace
from workspace_todo.output.page import GOOD, QUIET, REF, Page, Row, Table, counted
from workspace_todo.output.tasklist import short_path
from workspace_todo.system.storage.files import relative_path
from workspace_todo.workspace.load import current_folder
from workspace_todo.workspace.locate import named_root, require_current_folder
from workspace_todo.workspace.model import Reach


@command("init", "cd ~/src && wtodo init")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False))
def init(app: App, folder: str | None) -> None:
    """Make this folder a workspace of the git repos below it.

    It writes WORKSPACE.toml, and puts an index of the repos into TODO.md, keeping what that file holds.
    Repos that TODO.md already links to join as well. Running it again refreshes the index.

    It also lists and accepts the paths that WORKSPACE.toml names outside this folder. They are skipped
    until then.
    """
    if not folder and not named_root(app.root):
        require_current_folder()
    cwd = current_folder()
    root = os.path.realpath(folder) if folder else named_root(app.root) or cwd
    app.context, created, accepted = initialise(root, cwd, app.actor)
    workspace = app.workspace
    indexed = sync_workspace(app.context)
    written = [
        path for path, changed in ((workspace.config_file, created), (workspace.inbox.main_path(), indexed)) if changed
    ]

    def view() -> Page:
        page = Page().line(f"{workspace.root} is a workspace of {counted(len(workspace.members), 'repo')}.")
        page.table(Table([[(r.name, REF), relative_path(r.home, workspace.root)] for r in workspace.members], indent=2))
        page.table(Table([("wrote", GOOD), short_path(path, cwd)] for path in written))
        if accepted:
            page.line("These lie outside the root, and wtodo may now read and write them:")
            page.table(Table(map(_accepted_row, accepted)))
        return page.line(("Next: `wtodo status`. `wtodo repo add PATH` adds a repo from anywhere.", QUIET))

    repos = [{"name": repo.name, "path": repo.home} for repo in workspace.members]
    outside = [reach._asdict() | {"url": reach.url or None} for reach in accepted]
    app.emit(lambda: {"root": workspace.root, "repos": repos, "files": written, "accepted": outside}, view)


def _accepted_row(reach: Reach) -> Row:
    origin = f", cloned from {reach.url}" if reach.url else ""
    return [("accepted", GOOD), reach.path, (f"`{reach.key}` of {reach.repo}{origin}", QUIET)]
