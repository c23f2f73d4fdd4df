"""Repeating tasks that have stopped without anyone saying so."""

from workspace_todo.output.doctor.finding import Finding
from workspace_todo.system.text.quoting import shortened
from workspace_todo.tasks.series import Series
from workspace_todo.tasks.task_set import TaskSet


def series_broken_off(task_set: TaskSet) -> list[Finding]:
    findings = []
    for task in Series(task_set).broken_off():
        message = f"“{shortened(task.title)}” repeats and is done, but no next one was found"
        remedy = (
            f"To add that, reopen {task.ref} and finish it with `wtodo done`. "
            f"If it is over, run `wtodo edit {task.ref} --every none`."
        )
        findings.append(Finding("series", task.repo, task_set.path_of(task), task.line, message, remedy, minor=True))
    return findings
