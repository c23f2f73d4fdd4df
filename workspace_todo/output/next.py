"""`next`: a task with where to do it, and why it comes first."""

from dataclasses import dataclass

from workspace_todo.model import Task
from workspace_todo.operations.next.checkout import own_checkout
from workspace_todo.operations.next.ready import Pick, best_ready
from workspace_todo.operations.next.steps import candidates_for
from workspace_todo.operations.take import take_next
from workspace_todo.output.common.copies import copy_hints
from workspace_todo.output.common.page import GOOD, QUIET, Page, Row, Span, Table
from workspace_todo.output.common.task_json import task_data
from workspace_todo.output.common.task_rows import task_row, title_span
from workspace_todo.output.common.view import Data, View
from workspace_todo.tasks.query import Filters
from workspace_todo.tasks.task_set import TaskSet, open_task_set
from workspace_todo.workspace.context import Context


@dataclass
class NextView(View):
    task_set: TaskSet
    picks: list[Pick]
    started: bool

    def data(self) -> Data:
        tasks = []
        for task, reason in self.picks:
            path = self.task_set.repo_of(task).path
            tasks.append(task_data(self.task_set, task) | {"reason": reason, "path": path})
        return {"tasks": tasks}

    def page(self) -> Page:
        page = Page()
        for task, reason in self.picks:
            ref, state, title = task_row(self.task_set, task)
            row: Row = [("started", GOOD), ref, title] if self.started else [ref, state, title]
            page.table(Table([row]))
            page.table(Table(self._facts(task, reason), indent=2))
        return page

    def hints(self) -> list[str]:
        hints = copy_hints(self.task_set)
        if self.picks:
            return hints
        if self.started and (own := own_checkout(self.task_set)):
            return [*hints, f"Nothing is ready in {own[0]}. To start a task elsewhere, name its repo with --repo."]
        return [
            *hints,
            "Nothing is ready. `wtodo list --blocked` shows what waits, and `wtodo status` what others hold.",
        ]

    def _facts(self, task: Task, reason: str) -> list[Row]:
        trail: list[Span] = []
        for ancestor in self.task_set.ancestors(task):
            if trail:
                trail.append((" > ", ""))
            trail += [(f"{ancestor.ref} ", ""), title_span(ancestor)]
        facts: list[Row] = []
        if trail:
            facts.append([("part of", QUIET), trail])
        facts.append([("in", QUIET), self.task_set.repo_of(task).path])
        if url := self.task_set.url_of(task):
            facts.append([("url", QUIET), url])
        if reason:
            facts.append([("why", QUIET), reason])
        return facts


def next_up(context: Context, filters: Filters, *, start: bool = False, goal: str | None = None) -> NextView:
    """The best tasks that are ready. With `start`, the best one is also claimed."""
    if start:
        task_set, picks = take_next(context, filters, goal)
        return NextView(task_set, picks, started=True)
    task_set = open_task_set(context)
    limit = 1 if filters.limit is None else filters.limit
    return NextView(task_set, best_ready(task_set, candidates_for(task_set, filters, goal), limit), started=False)
