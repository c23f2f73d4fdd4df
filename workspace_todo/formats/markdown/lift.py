"""Lifting a task out of its file's dialect, with all that it says, so that it can be written into another."""

from collections.abc import Callable
from textwrap import dedent

from workspace_todo.formats.core.badges import split_marks
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fields import fields_in
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.item_reader import closing_strike, stated_priority, title_text
from workspace_todo.formats.core.outline import Outline
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, Task, in_plan_order

Unwanted = Callable[[str, str], bool]
"""Given a field's name and value, whether to leave it behind."""


def outline_of(document: Document, lines: list[str], task: Task, unwanted: Unwanted = lambda *_: False) -> Outline:
    """A task and all under it. A priority that its heading gave becomes a tag."""
    text = title_text(document.items[task])
    title_end, marks = split_marks(text)
    tags = [
        tag for tag in task.tags if tag not in STATE_TAGS and PRIORITY_TAGS.get(tag, task.priority) == task.priority
    ]
    if task.priority is not None and stated_priority(task, document.items[task]) is None:
        tags.append(f"p{task.priority}")
    outline = Outline(task.title, task.state, tags, closed=task.closed, source=task)

    notes = dict(zip(task.note_lines, task.notes, strict=True))
    dropped = {task.note_lines[position] for position, name, value in fields_in(task.notes) if unwanted(name, value)}
    own = [number for number in _own_lines(document, task) if number not in dropped]
    body = _dedented(document, lines, task, own)
    if _are_plain_notes(body, [notes.get(number) for number in own]):
        outline.notes = [notes[number] for number in own if number in notes]
    else:
        outline.body = body

    # A ✅ alone is left out, since the state says it.
    trailing = (mark for mark in marks if mark.start >= title_end and mark.kind not in ("tag", "check", "block"))
    outline.marks = [(mark.kind, text[mark.start : mark.end]) for mark in trailing]
    outline.block_id = next((f" {mark.value}" for mark in marks if mark.kind == "block"), "")
    children = in_plan_order(document.children.get(task.key, []))
    outline.children = [outline_of(document, lines, child, unwanted) for child in children]
    return outline


def _own_lines(document: Document, task: Task) -> list[int]:
    """The lines in its span that belong to no task within it."""
    numbers: list[int] = []
    start, nested = task.line + len(document.items[task].wraps) + 1, document.following(task)
    while nested and nested.line <= task.end:
        if nested.line >= start:
            numbers += range(start, nested.line)
            start = nested.end + 1
        nested = document.following(nested)
    return [*numbers, *range(start, task.end + 1)]


def _dedented(document: Document, lines: list[str], task: Task, numbers: list[int]) -> list[str]:
    item = document.items[task]
    closing = closing_strike(item)
    body = []
    for number in numbers:
        line = lines[number - 1].rstrip()
        line = "".join(line.rsplit(STRIKE, 1)) if number == closing else line
        text = line.lstrip(" \t\xa0")
        depth = len(line[: len(line) - len(text)].expandtabs(4)) - item.content_indent
        body.append(" " * max(depth, 0) + text)
    return dedent("\n".join(body)).split("\n") if body else []


def _are_plain_notes(body: list[str], notes: list[str | None]) -> bool:
    """Whether nothing but bullets would be lost: no comment, code, nesting or numbering."""
    return all(
        note is not None and not line.startswith((" ", "```", "~~~")) and not (line[0].isdigit() and line != note)
        for line, note in zip(body, notes, strict=True)
        if line
    )
