from workspace_todo.cli.app import App, command
from workspace_todo.output.repo import MembersView


@command("list", "wtodo repo list")
def list_repos(app: App) -> None:
    """List the members, with their paths, aliases and groups."""
    app.show(MembersView(app.task_set))
