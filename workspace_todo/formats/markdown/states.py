"""Changing a task's state where it stands."""

from datetime import date, timedelta

from workspace_todo.formats.core.boxes import sign_for, state_of_sign
from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.inline import DONE_SIGNS, STRIKE, unstrike, without_last_strike
from workspace_todo.formats.core.item_reader import closing_strike
from workspace_todo.formats.markdown.taskline import TaskLine, TitleLines
from workspace_todo.model import CANCELLED, DELETED, IN_PROGRESS, UNFINISHED, State, Task

TRASH_DAYS = 30
"""How long ai-todo keeps a deleted task. wtodo writes the date for it, and itself purges nothing."""


def set_state(draft: Draft, task: Task, state: State, today: date) -> None:
    item, title = draft.document.items[task], TitleLines(draft, task)
    struck_until = closing_strike(item)
    if state in UNFINISHED and struck_until and not task.unfinished:
        _remove_strike(draft, title, struck_until)
    if task.state not in UNFINISHED or state == State.DONE:
        title.drop_tags(CANCELLED)
        if not item.has_box:
            title.drop_tags(DELETED)
    if task.state not in UNFINISHED:
        says_done = state in UNFINISHED and (not item.has_box or task.state == State.DONE)
        title.drop(lambda badge: badge.kind in ("ended", "deleted") or (badge.kind == "check" and says_done))
        if draft.dialect.layout:
            title.first.drop_last("closed")
    if state != State.ACTIVE:
        title.drop_tags(IN_PROGRESS)
    write_state(title.first, state, draft.dialect, today, title.end)
    if not item.has_box and state not in UNFINISHED and not struck_until:
        _add_strike(title)
    title.save()


def write_state(line: TaskLine, state: State, dialect: Dialect, day: date, end: TaskLine | None = None) -> None:
    """Write the box, tags and date that say `state`. A task with no box must be struck through as well.

    The tags of a wrapped title go on its `end` line.
    """
    end = end or line
    own_sign = sign_for(state, dialect.legend) if state in (State.ACTIVE, State.CANCELLED) else None
    if own_sign and line.box is not None and not (dialect.layout or dialect.managed):
        line.box = own_sign
        return
    # Before a block id, a tag would change the handle. Obsidian has a box for a task in progress.
    has_handle = "#" not in line.label
    if state == State.ACTIVE and line.block_id and has_handle and line.box is not None and not dialect.managed:
        line.box = "/"
        return
    if state == State.ACTIVE:
        end.add_tag(IN_PROGRESS, backticks=dialect.backtick_tags)
    else:
        line.drop_tags(IN_PROGRESS)
    if line.box is None:
        if state in (CANCELLED, DELETED):
            end.add_tag(state, backticks=dialect.backtick_tags)
        return
    # ai-todo erases a `[-]` line, and its layout may meet ai-todo later even where it does not manage the file now.
    dash_is_unfit = dialect.layout or dialect.managed or state_of_sign("-", dialect.legend) != State.CANCELLED
    ticked = state == State.DONE or (state == State.CANCELLED and dash_is_unfit)
    if ticked:
        if line.box.strip() not in DONE_SIGNS:
            line.box = _ticked(line.box, dialect)
    elif state in UNFINISHED:
        if state_of_sign(line.box.strip(" \ufe0f"), dialect.legend) != State.OPEN:
            line.box = dialect.open_box
    else:
        line.box = "D" if state == State.DELETED else "-"
    if ticked and state == State.CANCELLED:
        end.add_tag(CANCELLED, backticks=dialect.backtick_tags)
    if dialect.layout and state == State.DELETED:
        line.text += f" (deleted {day}, expires {day + timedelta(days=TRASH_DAYS)})"
    elif dialect.layout and ticked:
        line.text += f" ({day})"


def _ticked(box: str, dialect: Dialect) -> str:
    # `[ ]` stays a checkbox that GitHub renders, even in a file that also has `[ ✔ ]`.
    return "x" if box == " " and dialect.done_box not in ("x", "X") else dialect.done_box


def _add_strike(title: TitleLines) -> None:
    *_, last = title.by_number.values()
    end = last.title_end
    last.text = last.text[:end] + STRIKE + last.text[end:]
    title.first.text = STRIKE + title.first.text


def strike_through(line: TaskLine) -> None:
    end = line.title_end
    line.text = f"{STRIKE}{line.text[:end]}{STRIKE}{line.text[end:]}"


def _remove_strike(draft: Draft, title: TitleLines, until: int) -> None:
    line = title.first
    start, end = line.text.index(STRIKE), line.title_end
    line.text = line.text[:start] + unstrike(line.text[start:end]) + line.text[end:]
    last = title.by_number.get(until)
    if last is None:
        draft.replace(until, without_last_strike(draft.text(until)))
    elif last is not line:
        last.text = without_last_strike(last.text)
