"""Adding the next occurrence of a task that comes round again."""

from datetime import date

from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.outline import outline_from
from workspace_todo.formats.core.recurrence import Recurrence, read_rule
from workspace_todo.model import Action, State, Task
from workspace_todo.operations.adding import write_into
from workspace_todo.operations.editing import Edits, write_edits
from workspace_todo.operations.states import write_states
from workspace_todo.operations.transaction.change import Change

_OF_ONE_OCCURRENCE = ("context", "id", "renumbered-from")


def add_next(change: Change, task: Task, written_rule: str) -> None:
    """Add a copy of the task, with every step open and its dates moved on. Call this before the task is finished."""
    rule = read_rule(written_rule)
    if rule is None or not change.may(Action.ADD, task):
        cause = f"{task.ref} recurs ({written_rule[:60]}), but wtodo cannot follow that rule, so no next one was made"
        change.context.warn(task.repo, f"{cause}. Add it with `wtodo add`, perhaps with --every.")
        return
    if any(_is_a_later_one(other, task) for other in change.task_set.file_of(task).tasks):
        return
    draft, current = change.locate(task, Action.DONE)
    has_ids = any(member.id and member.key.endswith(member.id) for member in draft.document.family(current))
    if has_ids:
        token = _copy_with_new_ids(change, task, rule)
    else:
        with change.writing(task, Action.DONE) as (writer, current):
            token = writer.copy_above(current)
    _start_afresh(change, draft, token)
    _move_the_dates_on(change, draft, token, rule)
    following, *steps = draft.family(token)
    dates = [f"{name} {with_weekday(day)}" for name, day in (("due", following.due), ("from", following.defer)) if day]
    change.record(Action.ADD, draft, token, f"the next one, {', '.join(dates)}")
    for step in steps:
        change.record(Action.ADD, draft, draft.token(step))


def _is_a_later_one(other: Task, task: Task) -> bool:
    """Whether the other is a later round of the task, as there is after `done` and `reopen`."""
    is_later = (other.due or other.defer or "") > (task.due or task.defer or "")
    return is_later and other.unfinished and (other.title, other.every) == (task.title, task.every)


def _copy_with_new_ids(change: Change, task: Task, rule: Recurrence) -> int:
    with change.writing(task, Action.ADD) as (writer, current):
        item = writer.item(current)
        is_copied_as_written = item.stated is None
        if is_copied_as_written:
            outline = writer.outline_of(current, _belongs_to_this_one)
        else:
            outline = outline_from(current)
            if not writer.holds_notes:
                outline.notes = []
    for node in outline.walk():
        node.state, node.closed = State.OPEN, None
        node.badges = [(kind, written) for kind, written in node.badges if kind not in ("closed", "ended")]
    file = change.task_set.file_of(task)
    section = None
    if item.heading and item.heading.kind in (None, "open") and not (task.parent or change.draft(file).dialect.layout):
        section = item.heading.title
    draft = write_into(change, file, [outline], change.task_set.parent(task), section)
    if not is_copied_as_written:
        write_edits(change, draft, [outline.token], Edits(due=task.due, defer=task.defer))
    with change.writing_at(draft, outline.token) as (writer, copy):
        if task.every and not copy.every:
            writer.set_every(copy, rule)
    return outline.token


def _belongs_to_this_one(name: str, _: str) -> bool:
    return name in _OF_ONE_OCCURRENCE


def _start_afresh(change: Change, draft: Draft, token: int) -> None:
    """Take from the copy what belongs to the last round: its working context, its ids and its progress."""
    states = {draft.token(member): member.state for member in draft.family(token)}
    with change.writing_each(draft, states) as members:
        for writer, member in members:
            writer.start_afresh(member, _OF_ONE_OCCURRENCE)
    begun = [member for member, state in states.items() if state in (State.ACTIVE, State.DONE)]
    write_states(change, draft, dict.fromkeys(begun, State.OPEN))


def _move_the_dates_on(change: Change, draft: Draft, token: int, rule: Recurrence) -> None:
    """All keep their distance from the due date. A task that had no date is due when its time has come round."""
    task = draft.task(token)
    planned = task.due or task.defer
    if planned is None:
        with change.writing_at(draft, token) as (writer, task):
            writer.set_due(task, rule.after(change.today).isoformat())
        return
    day = date.fromisoformat(planned)
    following = rule.after(change.today if rule.when_done else day)
    with change.writing_each(draft, [draft.token(member) for member in draft.family(token)]) as members:
        for writer, member in members:
            writer.shift_dates(member, following - day)
