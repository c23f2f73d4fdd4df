"""Adding the next occurrence of a task that comes round again."""

import re
from datetime import date

from workspace_todo.formats.choose import writer_for
from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.outline import outline_from
from workspace_todo.formats.core.recurrence import Recurrence, read_rule
from workspace_todo.formats.markdown.notes import field_lines
from workspace_todo.formats.markdown.placement import put, spot_next_to
from workspace_todo.formats.markdown.title_lines import TitleLines
from workspace_todo.model import Action, State, Task
from workspace_todo.operations.adding import write_into
from workspace_todo.operations.states import mark
from workspace_todo.operations.transaction.change import Change

_OF_ONE_OCCURRENCE = ("context", "id", "renumbered-from")


def add_next(change: Change, task: Task, written_rule: str) -> None:
    """Call before the task is marked as done. The next one is its copy, with every step open and its dates moved on."""
    rule = read_rule(written_rule)
    if rule is None or not change.may(Action.ADD, task):
        cause = f"{task.ref} recurs ({written_rule[:60]}), but wtodo cannot follow that rule, so no next one was made"
        change.context.warn(task.repo, f"{cause}. Add it with `wtodo add`, perhaps with --every.")
        return
    if any(_is_a_later_one(other, task) for other in change.task_set.file_of(task).tasks):
        return
    draft, current = change.edit(task, Action.DONE)
    has_ids = any(member.id and member.key.endswith(member.id) for member in draft.document.family(current))
    token = _copy_with_new_ids(change, task, rule) if has_ids else _copy_of_the_lines(draft, current)
    _start_afresh(change, draft, token)
    _move_the_dates_on(change, draft, token, rule)
    following = draft.task(token)
    dates = [f"{name} {with_weekday(day)}" for name, day in (("due", following.due), ("from", following.defer)) if day]
    for member in draft.document.family(following):
        change.record(
            Action.ADD, draft, draft.token(member), f"the next one, {', '.join(dates)}" * (member is following)
        )


def _is_a_later_one(other: Task, task: Task) -> bool:
    """As after `done`, `reopen` and `done` again."""
    is_later = (other.due or other.defer or "") > (task.due or task.defer or "")
    return is_later and other.unfinished and (other.title, other.every) == (task.title, task.every)


def _copy_of_the_lines(draft: Draft, task: Task) -> int:
    """Straight above it, where Obsidian puts the next one too."""
    lines = [draft.new_line(draft.text(number)) for number in range(task.line, task.end + 1)]
    put(draft, spot_next_to(draft, task, before=True), [lines])
    draft.settle()
    return lines[0].token


def _copy_with_new_ids(change: Change, task: Task, rule: Recurrence) -> int:
    draft, current = change.edit(task, Action.ADD)
    is_listed = draft.document.items[current].stated is None
    outline = (
        writer_for(draft, current, change.today).outline_of(current, _belongs_to_this_one)
        if is_listed
        else outline_from(current)
    )
    outline.notes = outline.notes if is_listed or writer_for(draft, current, change.today).holds_notes else []
    for node in outline.walk():
        node.state, node.closed = State.OPEN, None
        node.marks = [(kind, written) for kind, written in node.marks if kind not in ("closed", "ended")]
    heading = draft.document.items[current].heading
    section = (
        heading.title
        if heading and heading.kind in (None, "open") and not (task.parent or draft.dialect.layout)
        else None
    )
    write_into(change, change.task_set.file_of(task), [outline], change.task_set.parent(task), section)
    if task.due and not is_listed:
        copy = draft.task(outline.token)
        writer_for(draft, copy, change.today).set_due(copy, task.due)
        draft.settle()
    if task.defer and not is_listed:
        copy = draft.task(outline.token)
        writer_for(draft, copy, change.today).set_defer(copy, task.defer)
        draft.settle()
    if not (copy := draft.task(outline.token)).every and task.every:
        writer_for(draft, copy, change.today).set_every(copy, rule)
        draft.settle()
    return outline.token


def _belongs_to_this_one(name: str, _: str) -> bool:
    return name in _OF_ONE_OCCURRENCE


def _start_afresh(change: Change, draft: Draft, token: int) -> None:
    """Without the working context, and without Obsidian's ids, which only one task may have."""
    family = draft.document.family(draft.task(token))
    for member in family:
        own_lines = (number for name in _OF_ONE_OCCURRENCE for number, _ in field_lines(draft, member, name))
        draft.remove(number for number in own_lines if number != member.line)
        title = TitleLines(draft, member)
        title.drop(lambda found: found.kind == "other" and re.match("🆔", found.value) is not None)
        for line in title.by_number.values():
            line.block_id = ""
        title.save()
    begun = [draft.token(member) for member in family if member.state in (State.ACTIVE, State.DONE)]
    draft.settle()
    mark(change, draft, dict.fromkeys(begun, State.OPEN))


def _move_the_dates_on(change: Change, draft: Draft, token: int, rule: Recurrence) -> None:
    """All keep their distance from the due date. A task that had no date is due when its time has come round."""
    task = draft.task(token)
    anchor = task.due or task.defer
    following = rule.after(change.today if rule.when_done or anchor is None else date.fromisoformat(anchor))
    if anchor is None:
        writer_for(draft, task, change.today).set_due(task, following.isoformat())
    else:
        for member in [draft.token(member) for member in draft.document.family(task)]:
            writer_for(draft, draft.task(member), change.today).shift_dates(
                draft.task(member), following - date.fromisoformat(anchor)
            )
    draft.settle()
