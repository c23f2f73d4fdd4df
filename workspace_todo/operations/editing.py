"""Changing what tasks say: notes, titles, tags and fields, and a plain list's boxes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from workspace_todo.changes.change import Change
from workspace_todo.changes.inputs import MAX_NOTE, due_date, note_lines, one_line, tag_names
from workspace_todo.errors import Refused, UsageError
from workspace_todo.forms.writing.choose import writer_for
from workspace_todo.forms.writing.writer import TaskWriter
from workspace_todo.model import STATE_TAGS, Action, Task
from workspace_todo.todofile.fields import field_values
from workspace_todo.workspace.model import Repo

NONE = "none"
"""Given for a priority, a due date or an owner, it takes the value away."""


class Edits(NamedTuple):
    title: str | None = None
    tags: tuple[str, ...] = ()
    untags: tuple[str, ...] = ()
    priority: str | None = None
    due: str | None = None
    owner: str | None = None


def add_note(change: Change, task: Task, text: str, *, action: Action = Action.NOTE) -> None:
    lines = note_lines(text)
    if task.notes[-len(lines) :] == tuple(lines):
        change.leave(task, "already has that note")
        return
    with change.writing(task, Action.NOTE) as (writer, current):
        writer.add_notes(current, lines)
    change.settle()
    change.record_for(action, task, text="\n".join(lines))


def set_context(change: Change, task: Task, text: str) -> None:
    """The file holds the latest value; the event log keeps every one. An empty text clears it."""
    context = one_line(text, "context", MAX_NOTE) if text.strip() else ""
    if field_values(task.notes, "context") == ([context] if context else []):
        change.leave(task, "already has that context")
        return
    with change.writing(task, Action.CONTEXT) as (writer, current):
        writer.set_field(current, "context", context)
    change.settle()
    change.record_for(Action.CONTEXT, task, text=context, was=next(reversed(field_values(task.notes, "context")), None))


def edit(change: Change, task: Task, edits: Edits) -> None:
    if edits == Edits():
        raise UsageError("say what to change: the title, a tag, the priority, the due date or the owner")
    draft, _ = change.edit(task)
    before = list(draft.lines)
    for step in _steps(edits):
        with change.writing(task) as (writer, current):
            step(writer, current)
        draft.settle()
    now = draft.task(task.line)
    if now.state != task.state:
        raise Refused(f"that text would make {task.ref} {now.state}", "Reword it.")
    if edits.priority == NONE and now.priority is not None:
        change.context.warn(task.repo, f"{now.ref} keeps priority {now.priority} from its heading, {now.section}")
    if draft.lines == before:
        change.leave(task, "already so")
    else:
        change.record_for(Action.EDIT, task, was=task.title if now.title != task.title else None)


def convert(change: Change, repo: Repo, *, ids: bool = False) -> None:
    from workspace_todo.todofile.convert import add_boxes, add_ids

    file = change.board.files([repo])[0]
    draft = change.draft(file)
    if not (writer := writer_for(draft, None, change.today)).can_be_rearranged:
        cause = f"it is {writer.form}, which wtodo reads as it is"
        raise Refused(cause, "Only a plain list is converted.", place=file.path)
    before = [line.text for line in draft.lines]
    add_boxes(draft)
    if ids:
        add_ids(draft, partial(change.issued, repo))
    for task in file.tasks:
        if draft.text(task.line) != before[task.line - 1]:
            change.record_for(Action.CONVERT, task)


def _steps(edits: Edits) -> list[Callable[[TaskWriter, Task], None]]:
    steps: list[Callable[[TaskWriter, Task], None]] = []
    if edits.title is not None:
        title = one_line(edits.title, "title")
        steps.append(lambda writer, task: writer.set_title(task, title))
    if edits.tags or edits.untags:
        add, remove = tag_names(list(edits.tags)), tag_names(list(edits.untags))
        if reserved := set(STATE_TAGS).intersection(add + remove):
            raise UsageError(f"#{reserved.pop()} is a state", "Use start, stop, cancel, delete or reopen.")
        steps.append(lambda writer, task: writer.change_tags(task, add, remove))
    if edits.priority is not None:
        if edits.priority not in ("0", "1", "2", "3", NONE):
            raise UsageError(f"a priority is 0, 1, 2, 3 or {NONE}")
        priority = None if edits.priority == NONE else int(edits.priority)
        steps.append(lambda writer, task: writer.set_priority(task, priority))
    if edits.due is not None:
        due = None if edits.due in (NONE, "") else due_date(edits.due)
        steps.append(lambda writer, task: writer.set_due(task, due))
    if edits.owner is not None:
        owner = None if edits.owner in (NONE, "") else one_line(edits.owner, "owner")
        steps.append(lambda writer, task: writer.set_owner(task, owner))
    return steps
