"""`list`: the tasks that pass some filters."""

from typing import NamedTuple

from workspace_todo.model import Task
from workspace_todo.output.data import Data, tasks_data
from workspace_todo.output.grouped import reading_page
from workspace_todo.output.page import Page
from workspace_todo.output.tasklist import list_text
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import TaskSet


class Listing(NamedTuple):
    task_set: TaskSet
    tasks: list[Task]
    total: int
    """Before the limit."""

    @property
    def left_out(self) -> int:
        return self.total - len(self.tasks)

    def data(self) -> Data:
        return {"tasks": tasks_data(self.task_set, self.tasks), "total": self.total}

    def page(self) -> str:
        return list_text(self.task_set, self.tasks)


def listing_of(task_set: TaskSet, filters: Filters) -> Listing:
    found = matching(task_set, filters)
    return Listing(task_set, found[: filters.limit], len(found))


def listing_to_read(task_set: TaskSet, filters: Filters, *, by_repo: bool) -> tuple[Listing, Page]:
    """For a terminal. The limit comes last, so that it neither counts deferred tasks nor cuts the caller's repo."""
    found = matching(task_set, filters)
    deferred = [] if filters.everything else [task for task in found if task_set.readiness.deferred_until(task)]
    folded = set(deferred)
    tasks = [task for task in found if task not in folded]
    if by_repo and (here := task_set.context.here()):
        tasks.sort(key=lambda task: task.repo != here.name)
    shown = tasks[: filters.limit]
    return Listing(task_set, shown, len(tasks)), reading_page(task_set, shown, deferred, by_repo=by_repo)
