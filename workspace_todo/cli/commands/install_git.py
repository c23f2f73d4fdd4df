import click

from workspace_todo.cli.app import App, command
from workspace_todo.output.install_git import git_set_up


@command("git", "wtodo install git", "wtodo install git --shared --dry-run")
@click.option("--shared", is_flag=True, help="Name the files in .gitattributes, to commit, not in .git/info.")
@click.option("--dry-run", is_flag=True, help="Print the changes, and make none.")
def install_git(app: App, shared: bool, dry_run: bool) -> None:
    """Have git merge TODO files task by task.

    It changes each repo's local git settings, so run it once on every machine.
    """
    app.show(git_set_up(app.context, wanted=True, shared=shared, dry_run=dry_run))
