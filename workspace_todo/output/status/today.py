"""The top of `status`: what needs attention, what is in progress, and who is at work where."""

import time
from collections import Counter
from datetime import date

from workspace_todo.model import Task
from workspace_todo.output.common.markup import without_due_date
from workspace_todo.output.common.needs import agent_name
from workspace_todo.output.common.page import BAD, INFERRED, NOTICE, QUIET, REF, TITLE, Page, Row, Span, Table
from workspace_todo.output.common.task_rows import holder_of, shown_title, title_span
from workspace_todo.sessions.focus.workers import Worker
from workspace_todo.system import clock
from workspace_todo.system.text.durations import spell_span
from workspace_todo.system.text.quoting import and_more, counted
from workspace_todo.tasks.readiness import DUE_SOON, DUE_TODAY, OVERDUE, PRIORITY_0, SOON_DAYS, Attention
from workspace_todo.tasks.task_set import TaskSet

ATTENTION, WORK, WORKERS = "Needs attention", "Working on", "Agents"
_MOST_FOR_A_REASON = 5
_MOST_ACTIVE = 12
_MOST_WORKERS = 8
_REST_OF = {
    OVERDUE: "overdue: wtodo list --overdue",
    DUE_TODAY: "due today: wtodo list --due-before tomorrow",
    PRIORITY_0: "of priority 0: wtodo list -p 0",
    DUE_SOON: f"due soon: wtodo list --due-before +{SOON_DAYS + 1}d",
}
_DOING = {"edits": "editing", "reads": "reading", None: "between tasks"}


def add_attention(page: Page, task_set: TaskSet, attention: list[Attention]) -> None:
    """A few tasks for each reason, so that a heap of overdue ones hides nothing that is due today."""
    if not attention:
        return
    seen: Counter[str] = Counter()
    shown = []
    for item in attention:
        seen[item.reason] += 1
        if seen[item.reason] <= _MOST_FOR_A_REASON:
            shown.append(item)
    page.heading(ATTENTION).table(attention_table(task_set, shown))
    for reason, number in seen.items():
        if number > _MOST_FOR_A_REASON:
            page.line((f"{and_more(number - _MOST_FOR_A_REASON)} {_REST_OF[reason]}", QUIET), indent=2)


def add_work(page: Page, task_set: TaskSet, active: list[Task], old_marks: list[Task], *, has_more: bool) -> None:
    """`has_more` says that some task which is listed elsewhere, as finished on a branch, still counts as active."""
    if active:
        page.heading(WORK).table(work_table(task_set, active[:_MOST_ACTIVE]))
    else:
        nothing = "Nothing else" if has_more else "Nothing"
        page.gap().line((f"{nothing} is in progress.", "bold"), (" `wtodo next` suggests a task.", QUIET))
    if len(active) > _MOST_ACTIVE:
        page.line((f"{and_more(len(active) - _MOST_ACTIVE)}: wtodo list --state active", QUIET), indent=2)
    if old_marks:
        marks = counted(len(old_marks), "old in-progress mark")
        page.line((f"{marks}, counted as open: wtodo list --state active", QUIET), indent=2)


def add_workers(page: Page, workers: list[Worker]) -> None:
    if not workers:
        return
    page.heading(WORKERS).table(workers_table(workers[:_MOST_WORKERS]))
    if len(workers) > _MOST_WORKERS:
        page.line((f"{and_more(len(workers) - _MOST_WORKERS)}: wtodo status --json", QUIET), indent=2)


def attention_table(task_set: TaskSet, attention: list[Attention]) -> Table:
    rows: list[Row] = []
    for task, reason in attention:
        title = [*_before_the_title(task_set, task), _title_without_date(task)]
        rows.append([(task.ref, REF), _why(task, reason), title])
    return Table(rows, shrink=(2,), indent=2)


def work_table(task_set: TaskSet, active: list[Task]) -> Table:
    return Table([_work_row(task_set, task) for task in active], shrink=(1,), optional=(2,), indent=2)


def workers_table(workers: list[Worker]) -> Table:
    return Table([_worker_row(worker) for worker in workers], shrink=(2,), indent=2)


def _why(task: Task, reason: str) -> Span:
    if reason == OVERDUE and task.due:
        late = clock.today() - date.fromisoformat(task.due)
        return f"{late.days}d overdue", BAD
    if reason == DUE_TODAY:
        return "due today", NOTICE
    if reason == DUE_SOON and task.due:
        left = date.fromisoformat(task.due) - clock.today()
        return "due tomorrow" if left.days == 1 else f"due in {left.days}d", ""
    return "priority 0", BAD


def _before_the_title(task_set: TaskSet, task: Task) -> list[Span]:
    """These come first, since a narrow terminal cuts the title's end."""
    spans = []
    if task_set.dependencies.is_blocked(task):
        spans.append(("(blocked) ", BAD))
    if task.inferred:
        spans.append(("(inferred) ", INFERRED))
    return spans


def _title_without_date(task: Task) -> Span:
    title = shown_title(task)
    if task.due and task.due in title:
        title = without_due_date(title)
    return title, TITLE


def _work_row(task_set: TaskSet, task: Task) -> Row:
    title = [*_before_the_title(task_set, task), title_span(task)]
    return [(task.ref, REF), title, holder_of(task_set, task)]


def _worker_row(worker: Worker) -> Row:
    who = agent_name(worker.agent, worker.harness, worker.branch)
    if worker.tasks:
        doing = f"holds {', '.join(task.ref for task in worker.tasks)}"
    elif worker.repo:
        doing = _DOING[worker.basis]
    else:
        doing = "in no repo yet"
    seen = f"seen {spell_span(worker.silent_for)} ago"
    if worker.wait:
        seen = f"waiting for {spell_span(time.time() - worker.wait.since)}"
    elif worker.running:
        seen = f"running, {seen}"
    return [who, (worker.repo or "", REF), doing, (seen, QUIET)]
