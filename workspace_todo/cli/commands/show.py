import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_repo_or_ref
from workspace_todo.cli.options import source_option
from workspace_todo.output.show.view import detail_of


@command("show", "wtodo show GoProX", "wtodo show GoProX#12.3")
@click.argument("target", metavar="REPO|REF", default=".", shell_complete=complete_repo_or_ref)
@click.option("--all", "everything", is_flag=True, help="With a repo: every source in full, with its archived tasks.")
@source_option
def show(app: App, target: str, everything: bool, sources: tuple[str, ...]) -> None:
    """Show one repo's task tree, or one task in full."""
    app.show(detail_of(app.task_set, target, everything=everything, sources=sources))
