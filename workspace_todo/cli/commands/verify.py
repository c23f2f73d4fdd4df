import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_repo
from workspace_todo.cli.options import repos_option
from workspace_todo.operations.verify import accept, compare
from workspace_todo.output.verify import VerifyView
from workspace_todo.tasks.query import repos_in_scope


@command("verify", "wtodo verify", 'wtodo verify GoProX --accept "Reordered by hand"')
@click.argument("names", metavar="[REPO]...", nargs=-1, shell_complete=complete_repo)
@repos_option
@click.option("--accept", "reason", metavar="REASON", help="Take the files as they are now, and log why.")
def verify(app: App, names: tuple[str, ...], repos: tuple[str, ...], reason: str | None) -> None:
    """Show what changed outside wtodo since its last write.

    Hand edits are welcome, so it exits 1 only for a repo with `protect = true`. There, writes stop
    until the change is accepted.
    """
    scope = repos_in_scope(app.context, names + repos)
    if reason is None:
        app.show(VerifyView(compare(app.task_set, scope), accepted=False))
    else:
        app.show(VerifyView(accept(app.context, scope, reason), accepted=True))
