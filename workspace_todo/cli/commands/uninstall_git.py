import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.commands.install_git import set_up


@command("git", "wtodo uninstall git", "wtodo uninstall git --shared --dry-run")
@click.option("--shared", is_flag=True, help="Take wtodo's lines out of .gitattributes too.")
@click.option("--dry-run", is_flag=True, help="Print the changes, and make none.")
def uninstall_git(app: App, shared: bool, dry_run: bool) -> None:
    """Have git merge TODO files line by line again."""
    set_up(app, wanted=False, shared=shared, dry_run=dry_run)
