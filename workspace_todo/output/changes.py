"""`add`, `done` and every other change: each task with its ref and its file, and what that set free."""

from dataclasses import dataclass

from workspace_todo.operations.transaction.apply import Effect, Outcome
from workspace_todo.output.common.page import DRY_RUN, GOOD, INFERRED, QUIET, REF, Page, Row, Table, aside
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.task_rows import PAST_TENSE, file_and_line, title_span
from workspace_todo.output.common.view import Data, View
from workspace_todo.tasks.task_set import TaskSet


@dataclass
class ChangeView(View):
    outcome: Outcome

    def data(self) -> Data:
        outcome = self.outcome
        return {
            "tasks": tasks_data(outcome.task_set, outcome.tasks),
            "changes": [_effect_data(effect) for effect in outcome.effects],
            "files": outcome.files,
            "unblocked": tasks_data(outcome.task_set, outcome.unblocked),
            "committed": outcome.committed,
            "diff": outcome.diff,
        }

    def page(self) -> Page:
        if not self.outcome.effects:
            return Page().line("Nothing to change.")
        return add_outcome(Page(), self.outcome)


def add_outcome(page: Page, outcome: Outcome) -> Page:
    rows = [_effect_row(outcome.task_set, effect) for effect in outcome.effects]
    for task in outcome.unblocked:
        rows.append([("unblocked", GOOD), (task.ref, REF), title_span(task)])
    page.table(Table(rows, padded=False))
    if outcome.committed:
        page.line((f"committed in {', '.join(outcome.committed)}", QUIET))
    if outcome.diff is not None:
        page.diff(outcome.diff).line(DRY_RUN)
    return page


def _effect_data(effect: Effect) -> Data:
    return {"ref": effect.task.ref, "action": effect.action, "remark": effect.remark}


def _effect_row(task_set: TaskSet, effect: Effect) -> Row:
    action, task, remark = effect
    verb = (PAST_TENSE[action], GOOD) if action in PAST_TENSE else (action, QUIET)
    details = [file_and_line(task_set, task)]
    if task.inferred:
        details.append("inferred")
    if remark:
        details.append(remark)
    style = INFERRED if task.inferred else QUIET
    return [verb, (task.ref, REF), [title_span(task), aside("; ".join(details), style)]]
