import click

from workspace_todo.board.overview import repo_detail
from workspace_todo.board.refs import repo_or_task
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import complete_repo_or_ref
from workspace_todo.history.timing import time_and_journal
from workspace_todo.model import Task
from workspace_todo.render.data import repo_data, tasks_data
from workspace_todo.render.detail import repo_page, task_page
from workspace_todo.workspace.model import Repo


@command("show", "wtodo show GoProX", "wtodo show GoProX#12.3")
@click.argument("target", metavar="REPO|REF", default=".", shell_complete=complete_repo_or_ref)
@click.option("--all", "everything", is_flag=True, help="With a repo: archived and deleted tasks too.")
def show(app: App, target: str, everything: bool) -> None:
    """Show one repo's task tree, or one task in full."""
    found = repo_or_task(app.board, target)
    if isinstance(found, Repo):
        _show_repo(app, found, everything)
    else:
        _show_task(app, found)


def _show_repo(app: App, repo: Repo, everything: bool) -> None:
    board = app.board
    status, tasks = repo_detail(board, repo, everything=everything)
    app.emit(
        lambda: {
            "tasks": tasks_data(board, tasks),
            "repo": repo_data(board, status),
            "uncounted": status.file.uncounted,
        },
        lambda: repo_page(board, status, tasks),
    )


def _show_task(app: App, task: Task) -> None:
    board = app.board
    seconds, journal = time_and_journal(board, task)
    app.emit(
        lambda: {
            "tasks": tasks_data(board, board.family(task)),
            "ancestors": tasks_data(board, board.ancestors(task)),
            "blocked_by": [{"ref": t.ref, "problem": t.problem} for t in board.dependencies.blockers(task)],
            "seconds": round(seconds),
            "journal": [{"time": event.time, "agent": event.agent, "text": event.text} for event in journal],
        },
        lambda: task_page(board, task, seconds, journal),
    )
