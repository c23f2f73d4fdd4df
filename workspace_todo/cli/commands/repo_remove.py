import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_repo
from workspace_todo.operations.membership import remove_repo
from workspace_todo.output.repo import RepoRemovedView


@command("remove", "wtodo repo remove pi-oliver")
@click.argument("name", metavar="REPO", shell_complete=complete_repo)
def remove(app: App, name: str) -> None:
    """Take a repo out of the workspace. Its files stay."""
    repo = app.context.repo(name)
    remove_repo(app.context, repo)
    app.show(RepoRemovedView(repo))
