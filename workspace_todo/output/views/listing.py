"""`list`: the tasks that pass some filters."""

from typing import NamedTuple

from workspace_todo.model import Task
from workspace_todo.output.data import Data, tasks_data
from workspace_todo.output.grouped import reading_page
from workspace_todo.output.page import Page
from workspace_todo.output.tasklist import list_text
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import Board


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

    def page(self) -> str:
        return list_text(self.board, self.tasks)


def listing_of(board: Board, filters: Filters) -> Listing:
    found = matching(board, filters)
    return Listing(board, found[: filters.limit], len(found))


def listing_to_read(board: Board, filters: Filters, *, by_repo: bool) -> tuple[Listing, Page]:
    """For a terminal. The limit comes last, so that it neither counts deferred tasks nor cuts the caller's repo."""
    found = matching(board, filters)
    deferred = [] if filters.everything else [task for task in found if board.readiness.deferred_until(task)]
    folded = set(deferred)
    tasks = [task for task in found if task not in folded]
    if by_repo and (here := board.context.here()):
        tasks.sort(key=lambda task: task.repo != here.name)
    shown = tasks[: filters.limit]
    return Listing(board, shown, len(tasks)), reading_page(board, shown, deferred, by_repo=by_repo)
