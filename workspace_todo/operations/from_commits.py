"""`done --from-commits`: finishing the tasks that recent commits say they fix."""

from workspace_todo.errors import Conflict, Refused
from workspace_todo.model import Action, Task
from workspace_todo.operations import lifecycle
from workspace_todo.operations.fixed_by_commits import Fix, FixFinder
from workspace_todo.operations.inputs import one_line
from workspace_todo.operations.transaction.change import Change
from workspace_todo.system.text.quoting import shortened

_LONGEST_SUBJECT_NOTED = 200


def done_from_commits(change: Change, *, with_subtasks: bool = False) -> None:
    finder = FixFinder(change.task_set)
    fixes = {task: fix for task, fix in finder.unfinished().items() if _can_finish(change, task, fix)}
    for ref, fix in finder.unknown.items():
        change.context.warn(fix.repo, f"{fix.name} names {ref}, but there is no such task.", topic=f"{fix.name} {ref}")
    for ref, fix in finder.doubtful.items():
        cause = f"{fix.name} closes {ref}, which may have been another task then"
        change.context.warn(fix.repo, f"{cause}, so nothing was changed for it.")
    for task, fix in finder.mentioned().items():
        if task not in fixes:
            subject = shortened(fix.commit.subject, 60)
            change.context.warn(task.repo, f"{task.ref} stays open: {fix.name} ({subject}) only mentions it.")
    reasons = {task: fix.name for task, fix in fixes.items()}
    lifecycle.done(change, list(fixes), with_subtasks=with_subtasks, reasons=reasons)
    for task, fix in fixes.items():
        if change.holds_notes(task):
            with change.writing(task, Action.NOTE) as (writer, current):
                writer.add_notes(current, [_note_on(fix)])


def _can_finish(change: Change, task: Task, fix: Fix) -> bool:
    try:
        change.locate(task, Action.DONE)
    except (Refused, Conflict) as error:
        change.context.warn(task.repo, f"{task.ref} stays open, although {fix.name} names it: {error}")
        return False
    return True


def _note_on(fix: Fix) -> str:
    subject = fix.commit.subject
    if 0 < len(subject) <= _LONGEST_SUBJECT_NOTED:
        return one_line(f"Fixed by {fix.name} ({subject})")
    return one_line(f"Fixed by {fix.name}")
