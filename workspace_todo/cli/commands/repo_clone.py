import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.clone_members import clone_members
from workspace_todo.output.repo import ClonesView


@command("clone", "wtodo repo clone", "wtodo repo clone GoProX pi-infra")
@click.argument("names", nargs=-1, metavar="[REPO]...")
@click.option("--jobs", type=click.IntRange(1, 64), default=8, metavar="N", help="How many at once [default: 8].")
@click.option("--dry-run", is_flag=True, help="Say which are missing, and clone none.")
def clone(app: App, names: tuple[str, ...], jobs: int, dry_run: bool) -> None:
    """Clone the missing members, each from its url.

    A folder that holds anything is left alone. It exits 1 if a member is still missing.
    """
    clones = clone_members(app.context, names, jobs=jobs, dry_run=dry_run, tell=app.hint, may_ask=app.may_ask)
    app.show(ClonesView(clones, app.context.cwd))
