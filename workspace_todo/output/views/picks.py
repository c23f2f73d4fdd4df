"""`next`: what to take up, and why."""

from typing import NamedTuple

from workspace_todo.operations.next.ready import Pick, best_ready
from workspace_todo.operations.take import take_next
from workspace_todo.output.data import Data, task_data
from workspace_todo.output.page import Page
from workspace_todo.output.picks import picks_page
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import Board, open_board
from workspace_todo.workspace.context import Context


class Picks(NamedTuple):
    board: Board
    picks: list[Pick]
    started: bool

    def data(self) -> Data:
        board = self.board
        return {
            "tasks": [
                task_data(board, task) | {"reason": reason, "path": board.repo_of(task).path}
                for task, reason in self.picks
            ]
        }

    def page(self) -> Page:
        return picks_page(self.board, self.picks, started=self.started)


def next_up(context: Context, filters: Filters, *, start: bool = False) -> Picks:
    """With `start`, the best one is also claimed."""
    if start:
        return Picks(*take_next(context, filters), started=True)
    board = open_board(context)
    limit = 1 if filters.limit is None else filters.limit
    return Picks(board, best_ready(board, matching(board, filters), limit), started=False)
