"""`next`: what to take up, and why."""

from typing import NamedTuple

from workspace_todo.operations.next.ready import Pick, best_ready
from workspace_todo.operations.take import take_next
from workspace_todo.output.data import Data, task_data
from workspace_todo.output.page import Page
from workspace_todo.output.picks import picks_page
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import TaskSet, open_task_set
from workspace_todo.workspace.context import Context


class Picks(NamedTuple):
    task_set: TaskSet
    picks: list[Pick]
    started: bool

    def data(self) -> Data:
        task_set = self.task_set
        return {
            "tasks": [
                task_data(task_set, task) | {"reason": reason, "path": task_set.repo_of(task).path}
                for task, reason in self.picks
            ]
        }

    def page(self) -> Page:
        return picks_page(self.task_set, self.picks, started=self.started)


def next_up(context: Context, filters: Filters, *, start: bool = False) -> Picks:
    """With `start`, the best one is also claimed."""
    if start:
        return Picks(*take_next(context, filters), started=True)
    task_set = open_task_set(context)
    limit = 1 if filters.limit is None else filters.limit
    return Picks(task_set, best_ready(task_set, matching(task_set, filters), limit), started=False)
