import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option, source_option
from workspace_todo.output.status.view import status_of
from workspace_todo.tasks.query import repos_in_scope


@command("status", "wtodo status", "wtodo status --group media --no-git")
@click.option("--no-git", is_flag=True, help="Do not ask git for branches and changes.")
@click.option(
    "--all", "--idle", "idle", is_flag=True, help="Give every repo a row, even if it is idle or the screen is full."
)
@repos_option
@groups_option
@source_option
def status(
    app: App, no_git: bool, idle: bool, repos: tuple[str, ...], groups: tuple[str, ...], sources: tuple[str, ...]
) -> None:
    """Show what is urgent or in progress, and each repo."""
    app.repeats_warnings = idle and app.on_terminal  # the last line of a full screen promises them
    scope = repos_in_scope(app.context, repos, groups)
    app.show(status_of(app.task_set, scope, sources=sources, git=not no_git, with_idle=idle or bool(repos)))
