"""The top of `status`: what needs attention, what is in progress, and who is at work where."""

from collections import Counter
from datetime import date

from workspace_todo.model import Task
from workspace_todo.output.markup import without_due_date
from workspace_todo.output.page import BAD, INFERRED, NOTICE, QUIET, REF, Page, Row, Span, Table, counted
from workspace_todo.output.status import holder_of
from workspace_todo.output.tasklist import title_span
from workspace_todo.sessions.focus.workers import Worker
from workspace_todo.system import clock
from workspace_todo.tasks.readiness import DUE_TODAY, OVERDUE, PRIORITY_0, Attention
from workspace_todo.tasks.task_set import TaskSet

_MOST_FOR_A_REASON = 5
_MOST_ACTIVE = 12
_MOST_WORKERS = 8
_REST_OF = {
    OVERDUE: "overdue: wtodo list --overdue",
    DUE_TODAY: "due today: wtodo list --due-before tomorrow",
    PRIORITY_0: "of priority 0: wtodo list -p 0",
}
_DOING = {"edits": "editing", "reads": "reading", None: "between tasks"}


def add_attention(page: Page, task_set: TaskSet, attention: list[Attention]) -> None:
    """Each reason has its own bound, so that a heap of overdue tasks hides nothing that is due today."""
    if not attention:
        return
    seen: Counter[str] = Counter()
    rows: list[Row] = []
    for task, reason in attention:
        seen[reason] += 1
        if seen[reason] <= _MOST_FOR_A_REASON:
            rows.append([(task.ref, REF), _why(task, reason), _title_without_date(task_set, task)])
    page.heading("Needs attention").table(Table(rows, shrink=(2,), indent=2))
    for reason, number in seen.items():
        if number > _MOST_FOR_A_REASON:
            page.line((f"and {number - _MOST_FOR_A_REASON:,} more {_REST_OF[reason]}", QUIET), indent=2)


def add_work(page: Page, task_set: TaskSet, active: list[Task], old_marks: list[Task]) -> None:
    if active:
        shown = active[:_MOST_ACTIVE]
        rows: list[Row] = [[(task.ref, REF), _title(task_set, task), holder_of(task_set, task)] for task in shown]
        page.heading("Working on").table(Table(rows, shrink=(1,), optional=(2,), indent=2))
        if more := active[_MOST_ACTIVE:]:
            page.line((f"and {len(more):,} more: wtodo list --state active", QUIET), indent=2)
    else:
        page.gap().line(("Nothing is in progress.", "bold"), (" `wtodo next` suggests a task.", QUIET))
    if old_marks:
        marks = counted(len(old_marks), "old in-progress mark")
        page.line((f"{marks}, counted as open: wtodo list --state active", QUIET), indent=2)


def add_workers(page: Page, task_set: TaskSet, workers: list[Worker]) -> None:
    # Callers know where they are themselves.
    others = [worker for worker in workers if worker.running or worker.agent != task_set.actor.agent]
    if not others:
        return
    page.heading("Agents").table(Table(map(_worker_row, others[:_MOST_WORKERS]), shrink=(2,), indent=2))
    if more := others[_MOST_WORKERS:]:
        page.line((f"and {len(more):,} more: wtodo status --json", QUIET), indent=2)


def _why(task: Task, reason: str) -> Span:
    if reason == OVERDUE and task.due:
        return f"{(clock.today() - date.fromisoformat(task.due)).days}d overdue", BAD
    return ("due today", NOTICE) if reason == DUE_TODAY else ("priority 0", BAD)


def _title(task_set: TaskSet, task: Task) -> list[Span]:
    flags = [(task_set.dependencies.is_blocked(task), "(blocked) ", BAD), (task.inferred, "(inferred) ", INFERRED)]
    return [*((text, style) for applies, text, style in flags if applies), title_span(task)]


def _title_without_date(task_set: TaskSet, task: Task) -> list[Span]:
    *flags, (title, role) = _title(task_set, task)
    if task.due and task.due in title:
        title = without_due_date(title)
    return [*flags, (title, role)]


def _worker_row(worker: Worker) -> Row:
    if worker.tasks:
        doing = f"holds {', '.join(task.ref for task in worker.tasks)}"
    else:
        doing = _DOING[worker.basis] if worker.repo else "in no repo yet"
    seen = "running, " * worker.running + f"seen {clock.spell_span(worker.silent_for)} ago"
    # An agent that was given no name acts under the user's login.
    harness = f" ({worker.harness})" if worker.harness not in (None, worker.agent) else ""
    return [worker.agent + harness, (worker.repo or "", REF), doing, (seen, QUIET)]
