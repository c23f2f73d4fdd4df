"""Lifting a task out of its file's dialect, with all that it says, so that it can be written into another."""

from textwrap import dedent

from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fences import FENCE_STARTS
from workspace_todo.formats.core.fields import fields_in
from workspace_todo.formats.core.inline import without_last_strike
from workspace_todo.formats.core.item_reader import closing_strike
from workspace_todo.formats.core.outline import Outline, Unwanted, keep_every_field
from workspace_todo.formats.core.wrapping import whole_text
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, Task, in_plan_order


def outline_of(document: Document, lines: list[str], task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
    """A task and all under it. A priority that its heading gave becomes a tag."""
    text = whole_text(document.items[task])
    title_end, badges = split_badges(text)
    overruled = {tag for tag, level in PRIORITY_TAGS.items() if level != task.priority}
    tags = [tag for tag in task.tags if tag not in STATE_TAGS and tag not in overruled]
    if task.priority_is_from_heading:
        tags.append(f"p{task.priority}")
    outline = Outline(task.title, task.state, tags, closed=task.closed, original=task)

    notes = dict(zip(task.note_lines, task.notes, strict=True))
    dropped = {task.note_lines[position] for position, name, value in fields_in(task.notes) if unwanted(name, value)}
    own = [number for number in _own_lines(document, task) if number not in dropped]
    body = _dedented(document, lines, task, own)
    if _are_plain_notes(body, [notes.get(number) for number in own]):
        outline.notes = [notes[number] for number in own if number in notes]
    else:
        outline.body = body

    # A ✅ alone is left out, since the state says it.
    trailing = (badge for badge in badges if badge.start >= title_end and badge.kind not in ("tag", "check", "block"))
    outline.badges = [(badge.kind, text[badge.start : badge.end]) for badge in trailing]
    outline.block_id = next((f" {badge.value}" for badge in badges if badge.kind == "block"), "")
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
        if number == closing:
            line = without_last_strike(line)
        text = line.lstrip(" \t\xa0")
        depth = len(line[: len(line) - len(text)].expandtabs(4)) - item.content_indent
        body.append(" " * max(depth, 0) + text)
    return dedent("\n".join(body)).split("\n") if body else []


def _are_plain_notes(body: list[str], notes: list[str | None]) -> bool:
    """Whether nothing but bullets would be lost: no comment, code, nesting or numbering."""
    for line, note in zip(body, notes, strict=True):
        if not line:
            continue
        is_numbered = line[0].isdigit() and line != note
        if note is None or is_numbered or line.startswith((" ", *FENCE_STARTS)):
            return False
    return True
