import click

from workspace_todo.board import overview
from workspace_todo.board.claims import active_tasks
from workspace_todo.board.query import repos_in_scope
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.render.data import repo_data, task_data
from workspace_todo.render.status import status_page


@command("status", "wtodo status", "wtodo status --group media --no-git")
@click.option("--no-git", is_flag=True, help="Do not ask git for branches and changes.")
@click.option("--idle", is_flag=True, help="Give idle repos a row each.")
@repos_option
@groups_option
def status(app: App, no_git: bool, idle: bool, repos: tuple[str, ...], groups: tuple[str, ...]) -> None:
    """Show what is in progress, and a row for each repo."""
    board = app.board
    scope = repos_in_scope(app.context, repos, groups)
    statuses = overview.survey(board, scope, git=not no_git)
    names = {repo.name for repo in scope}
    active = [task for task in active_tasks(board) if task.repo in names]
    goals = [goal for goal in overview.goals(board) if goal.task.repo in names]
    app.emit(
        lambda: {
            "root": app.workspace.root,
            "repos": [repo_data(board, status) for status in statuses],
            "goals": [goal._asdict() | {"task": task_data(board, goal.task)} for goal in goals],
        },
        lambda: status_page(board, active, goals, statuses, idle=idle or bool(repos)),
    )
