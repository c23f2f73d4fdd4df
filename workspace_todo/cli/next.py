import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.render.data import task_data
from workspace_todo.render.page import GOOD, QUIET, Page, Table
from workspace_todo.render.tasklist import task_row
from workspace_todo.tasks.board import Board
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.ready import Pick, best_ready


@command("next", "wtodo next", "wtodo next --start --group media", "wtodo next --limit 5")
@click.option("--start", is_flag=True, help="Claim it too, in one step, so that no other agent gets the same.")
@filter_options
def next_task(app: App, start: bool, filters: Filters) -> None:
    """Pick the best task that is ready, and say why.

    What you have started comes first, then what is overdue, then priority, then how much a task unblocks,
    then plan order.
    """
    if start:
        from workspace_todo.tasks.take import take_next

        board, picks = take_next(app.workspace, app.actor, filters)
    else:
        board = app.board
        picks = best_ready(board, app.actor, matching(board, filters), 1 if filters.limit is None else filters.limit)
    app.emit(
        lambda: {
            "tasks": [task_data(board, t) | {"reason": why, "path": board.file_of(t).repo.path} for t, why in picks]
        },
        lambda: _page(board, picks, start),
    )
    if not picks:
        app.hint("Nothing is ready. `wtodo list --blocked` shows what waits, and `wtodo status` what others hold.")


def _page(board: Board, picks: list[Pick], started: bool) -> Page:
    page = Page()
    for task, reason in picks:
        row = task_row(board, task)
        page.table(Table([[("started", GOOD), row[0], row[2]] if started else row]))
        facts = {
            "part of": " > ".join(f"{up.ref} {up.title}" for up in board.ancestors(task)),
            "in": board.file_of(task).repo.path,
            "why": reason,
        }
        page.table(Table([[(name, QUIET), value] for name, value in facts.items() if value], indent=2))
    return page
