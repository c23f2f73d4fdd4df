"""Choosing the next task and claiming it under one lock."""

from workspace_todo.operations import lifecycle
from workspace_todo.operations.next.ready import Pick, best_ready
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import Board
from workspace_todo.workspace.context import Context


def take_next(context: Context, filters: Filters) -> tuple[Board, list[Pick]]:
    """The board afterwards, and the task that was claimed, if any was ready."""
    picks: list[Pick] = []

    def operation(change: Change) -> None:
        board = change.board
        conflicted = {file for file in board.files() if file.conflict}
        picks[:] = best_ready(
            board, (task for task in matching(board, filters) if board.file_of(task) not in conflicted), 1
        )
        lifecycle.start(change, [pick.task for pick in picks])

    outcome = apply(context, operation)
    return outcome.board, [Pick(task, pick.reason) for task, pick in zip(outcome.tasks, picks, strict=True)]
