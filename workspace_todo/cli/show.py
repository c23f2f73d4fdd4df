import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import complete_repo_or_ref
from workspace_todo.errors import WtodoError
from workspace_todo.render.data import repo_data, tasks_data
from workspace_todo.render.detail import repo_page, task_page
from workspace_todo.tasks.events import read_events
from workspace_todo.tasks.overview import survey
from workspace_todo.tasks.refs import repo_or_task
from workspace_todo.tasks.timing import journal_of, seconds_in, stints_of
from workspace_todo.todofile.model import Task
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
    if error := board.file(repo).error:
        raise WtodoError(f"{repo.name} cannot be read: {error}")
    (status,) = survey(board, [repo])
    tasks = [task for task in status.file.tasks if everything or not (task.archived or task.state == "deleted")]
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
    board.files([board.file_of(task).repo])
    events, family = read_events(app.workspace), board.family(task)
    refs = {member.ref for member in family}
    seconds = seconds_in([stint for stint in stints_of(board, events) if stint.ref in refs])
    journal = journal_of(board, events, task.ref)
    app.emit(
        lambda: {
            "tasks": tasks_data(board, family),
            "ancestors": tasks_data(board, board.ancestors(task)),
            "blocked_by": [{"ref": t.ref, "problem": t.problem} for t in board.dependencies.blockers(task)],
            "seconds": round(seconds),
            "journal": [{key: event.get(key) for key in ("time", "agent", "text")} for event in journal],
        },
        lambda: task_page(board, task, seconds, journal),
    )
