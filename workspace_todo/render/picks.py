"""`next`: a task with where to do it, and why it comes first."""

from workspace_todo.board.board import Board
from workspace_todo.focus.ready import Pick
from workspace_todo.render.page import GOOD, QUIET, Page, Table
from workspace_todo.render.tasklist import task_row


def picks_page(board: Board, picks: list[Pick], *, started: bool) -> Page:
    page = Page()
    for task, reason in picks:
        row = task_row(board, task)
        page.table(Table([[("started", GOOD), row[0], row[2]] if started else row]))
        facts = {
            "part of": " > ".join(f"{up.ref} {up.title}" for up in board.ancestors(task)),
            "in": board.repo_of(task).path,
            "why": reason,
        }
        page.table(Table([[(name, QUIET), value] for name, value in facts.items() if value], indent=2))
    return page
