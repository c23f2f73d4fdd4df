"""Changing a task's state where it stands."""

from datetime import date, timedelta

from workspace_todo.model import CANCELLED, DELETED, IN_PROGRESS, UNFINISHED, State, Task
from workspace_todo.todofile.dialect import Dialect
from workspace_todo.todofile.draft import Draft
from workspace_todo.todofile.fields import read_field
from workspace_todo.todofile.inline import STRIKE, unstrike
from workspace_todo.todofile.items import DONE_MARKS, STATE_MARKS, closing_strike
from workspace_todo.todofile.marks import block_id_start
from workspace_todo.todofile.taskline import TaskLine

TRASH_DAYS = 30
"""How long ai-todo keeps a deleted task. wtodo writes the date for it, and itself purges nothing."""


def set_state(draft: Draft, task: Task, state: State, today: date) -> None:
    line = TaskLine(draft.text(task.line))
    struck_until = closing_strike(draft.document.items[task])
    if state in UNFINISHED and struck_until and not task.unfinished:
        _remove_strike(draft, task, line, struck_until)
    if task.state not in UNFINISHED or state == State.DONE:
        line.drop_tags(CANCELLED, *([DELETED] if task.inferred else []))
    if task.state not in UNFINISHED:
        says_done = state in UNFINISHED and (task.inferred or task.state == State.DONE)
        line.drop(lambda mark: mark.kind in ("ended", "deleted") or (mark.kind == "check" and says_done))
        if draft.dialect.layout:
            line.drop_last("closed")
    mark_state(line, state, draft.dialect, today)
    if task.inferred and state not in UNFINISHED and not struck_until:
        _add_strike(draft, task, line)
    draft.replace(task.line, str(line))


def mark_state(line: TaskLine, state: State, dialect: Dialect, day: date) -> None:
    """Write the box, tags and date that say `state`. A task with no box must be struck through as well."""
    # Before a block id, a tag would change the handle. Obsidian has a box for a task in progress.
    has_handle = "#" not in line.label
    if state == State.ACTIVE and line.block_id and has_handle and line.box is not None and not dialect.managed:
        line.box = "/"
        return
    if state == State.ACTIVE:
        line.add_tag(IN_PROGRESS, backticks=dialect.backtick_tags)
    else:
        line.drop_tags(IN_PROGRESS)
    if line.box is None:
        if state in (CANCELLED, DELETED):
            line.add_tag(state, backticks=dialect.backtick_tags)
        return
    # ai-todo erases a `[-]` line, and its layout may meet ai-todo later even where it does not manage the file now.
    ticked = state == State.DONE or (state == State.CANCELLED and (dialect.layout or dialect.managed))
    if ticked:
        line.box = line.box if line.box.strip() in DONE_MARKS else _ticked(line.box, dialect)
    elif state in UNFINISHED:
        line.box = dialect.open_box if line.box.strip(" \ufe0f") in STATE_MARKS else line.box
    else:
        line.box = "D" if state == State.DELETED else "-"
    if ticked and state == State.CANCELLED:
        line.add_tag(CANCELLED, backticks=dialect.backtick_tags)
    if dialect.layout and state == State.DELETED:
        line.text += f" (deleted {day}, expires {day + timedelta(days=TRASH_DAYS)})"
    elif dialect.layout and ticked:
        line.text += f" ({day})"


def _ticked(box: str, dialect: Dialect) -> str:
    # `[ ]` stays a checkbox that GitHub renders, even in a file that also has `[ ✔ ]`.
    return "x" if box == " " and dialect.done_box not in ("x", "X") else dialect.done_box


def _add_strike(draft: Draft, task: Task, line: TaskLine) -> None:
    body = draft.document.items[task].body
    wrapped = [number for number, text, kind in body if kind == "wrap"]
    if wrapped and not any(read_field(text) for _, text, kind in body if kind == "wrap"):
        last = draft.text(wrapped[-1])
        end = block_id_start(last.rstrip())
        draft.replace(wrapped[-1], last[:end] + STRIKE + last[end:])
        line.text = STRIKE + line.text
    else:
        strike_through(line)


def strike_through(line: TaskLine) -> None:
    end = line.title_end
    line.text = f"{STRIKE}{line.text[:end]}{STRIKE}{line.text[end:]}"


def _remove_strike(draft: Draft, task: Task, line: TaskLine, until: int) -> None:
    start, end = line.text.index(STRIKE), line.title_end
    line.text = line.text[:start] + unstrike(line.text[start:end]) + line.text[end:]
    if until != task.line:
        draft.replace(until, "".join(draft.text(until).rsplit(STRIKE, 1)))
