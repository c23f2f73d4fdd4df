import click

from workspace_todo.cli.app import App, command
from workspace_todo.merge.driver import MergeRequest, merge_for_git
from workspace_todo.merge.files import MARKER_SIZE
from workspace_todo.operations.renumber import highest_issued
from workspace_todo.output.merge_driver import MergeDriverView
from workspace_todo.workspace.load import encoding_at


@command("merge-driver", "wtodo merge-driver %O %A %B %L %P")
@click.argument("base")
@click.argument("ours")
@click.argument("theirs")
@click.argument("marker_size", type=click.IntRange(1, 1000), default=MARKER_SIZE)
@click.argument("path", required=False)
def merge_driver(app: App, base: str, ours: str, theirs: str, marker_size: int, path: str | None) -> None:
    """Merge two versions of a TODO file, for git.

    The result replaces OURS. It exits 1 if a person has to look at it. `wtodo install git` has git call this.
    """
    path = path or ours
    request = MergeRequest(base, ours, theirs, marker_size, path, highest_issued, encoding_at(path))
    app.show(MergeDriverView(merge_for_git(request), path))
