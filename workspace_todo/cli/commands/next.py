import click

from workspace_todo.board.query import Filters, matching
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.focus.ready import best_ready
from workspace_todo.render.data import task_data
from workspace_todo.render.picks import picks_page


@command("next", "wtodo next", "wtodo next --start --group media", "wtodo next --limit 5")
@click.option("--start", is_flag=True, help="Claim it too, in one step, so that no other agent gets the same.")
@filter_options
def next_task(app: App, start: bool, filters: Filters) -> None:
    """Pick the best task that is ready, and say why.

    What you have started comes first, then what is overdue, then priority, then how much a task unblocks,
    then plan order.
    """
    if start:
        from workspace_todo.operations.take import take_next

        board, picks = take_next(app.context, filters)
    else:
        board = app.board
        picks = best_ready(board, matching(board, filters), 1 if filters.limit is None else filters.limit)
    app.emit(
        lambda: {"tasks": [task_data(board, t) | {"reason": why, "path": board.repo_of(t).path} for t, why in picks]},
        lambda: picks_page(board, picks, started=start),
    )
    if not picks:
        app.hint("Nothing is ready. `wtodo list --blocked` shows what waits, and `wtodo status` what others hold.")
