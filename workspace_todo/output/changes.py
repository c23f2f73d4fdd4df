"""What a change did: each task with its ref and its file, and what that set free."""

from workspace_todo.model import Action
from workspace_todo.operations.transaction.apply import Outcome
from workspace_todo.output.data import Data, tasks_data
from workspace_todo.output.page import GOOD, INFERRED, QUIET, REF, Page, Row, Table
from workspace_todo.output.tasklist import place_of, title_span

PAST_TENSE = {
    Action.ADD: "added",
    Action.START: "started",
    Action.STOP: "stopped",
    Action.DONE: "done",
    Action.REOPEN: "reopened",
    Action.CANCEL: "cancelled",
    Action.DELETE: "deleted",
    Action.RESTORE: "restored",
    Action.EDIT: "edited",
    Action.NOTE: "noted",
    Action.CONTEXT: "context set",
    Action.DECISION: "decided",
    Action.ARCHIVE: "archived",
    Action.PRUNE: "pruned",
    Action.CONVERT: "converted",
    Action.MOVE: "moved",
    Action.LINK: "linked",
    Action.UNLINK: "unlinked",
    Action.RENUMBER: "renumbered",
    Action.UNDO: "undone",
}


def outcome_page(outcome: Outcome, page: Page | None = None) -> Page:
    page, task_set = page or Page(), outcome.task_set
    rows: list[Row] = []
    for action, task, remark in outcome.effects:
        aside = "; ".join(filter(None, [place_of(task_set, task), "inferred" * task.inferred, remark]))
        verb = (PAST_TENSE[action], GOOD) if action in PAST_TENSE else (action, QUIET)
        rows.append([verb, (task.ref, REF), [title_span(task), (f"  ({aside})", INFERRED if task.inferred else QUIET)]])
    rows += [[("unblocked", GOOD), (task.ref, REF), title_span(task)] for task in outcome.unblocked]
    page.table(Table(rows, padded=False))
    if outcome.committed:
        page.line((f"committed in {', '.join(outcome.committed)}", QUIET))
    if outcome.diff is not None:
        page.diff(outcome.diff).line(("Dry run: nothing was written.", QUIET))
    return page


def outcome_data(outcome: Outcome) -> Data:
    return {
        "tasks": tasks_data(outcome.task_set, outcome.tasks),
        "changes": [
            {"ref": effect.task.ref, "action": effect.action, "remark": effect.remark} for effect in outcome.effects
        ],
        "files": outcome.files,
        "unblocked": tasks_data(outcome.task_set, outcome.unblocked),
        "committed": outcome.committed,
        "diff": outcome.diff,
    }
