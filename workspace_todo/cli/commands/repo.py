import click

from workspace_todo.cli.app import App, LazyGroup, command

_SUBCOMMANDS = {"add": "repo_add", "remove": "repo_remove", "list": "repo_list", "clone": "repo_clone"}


@command(
    "repo",
    "wtodo repo add ../goprox-python --name GoProX --alias gp",
    "wtodo repo list",
    cls=LazyGroup,
    modules=_SUBCOMMANDS,
    invoke_without_command=True,
)
def repo(app: App) -> None:
    """Add, remove, list or clone the workspace's repos."""
    ctx = click.get_current_context()
    if ctx.invoked_subcommand is None:
        ctx.invoke(repo.get_command(ctx, "list"))
