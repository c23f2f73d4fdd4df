"""`list`: the tasks that pass some filters."""

from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.board.query import Filters, matching
from workspace_todo.model import Task
from workspace_todo.render.data import Data, tasks_data
from workspace_todo.render.page import Page
from workspace_todo.render.tasklist import list_page


class Listing(NamedTuple):
    board: Board
    tasks: list[Task]
    total: int
    """Before the limit."""

    @property
    def left_out(self) -> int:
        return self.total - len(self.tasks)

    def data(self) -> Data:
        return {"tasks": tasks_data(self.board, self.tasks), "total": self.total}

    def page(self) -> Page:
        return list_page(self.board, self.tasks)


def listing_of(board: Board, filters: Filters) -> Listing:
    found = matching(board, filters)
    return Listing(board, found[: filters.limit], len(found))
