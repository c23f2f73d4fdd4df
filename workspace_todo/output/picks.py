"""`next`: a task with where to do it, and why it comes first."""

from workspace_todo.operations.next.ready import Pick
from workspace_todo.output.page import GOOD, QUIET, Cell, Page, Table
from workspace_todo.output.tasklist import task_row, title_span
from workspace_todo.tasks.task_set import TaskSet


def picks_page(task_set: TaskSet, picks: list[Pick], *, started: bool) -> Page:
    page = Page()
    for task, reason in picks:
        row = task_row(task_set, task)
        page.table(Table([[("started", GOOD), row[0], row[2]] if started else row]))
        trail = [span for up in task_set.ancestors(task) for span in ((" > ", ""), (f"{up.ref} ", ""), title_span(up))]
        facts: dict[str, Cell] = {
            "part of": trail[1:],
            "in": task_set.repo_of(task).path,
            "why": reason,
        }
        page.table(Table([[(name, QUIET), value] for name, value in facts.items() if value], indent=2))
    return page
