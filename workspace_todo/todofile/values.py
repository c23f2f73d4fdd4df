"""Changing what a task says: its title, tags, priority, due date and owner. The words beside a value stay."""

import re

from workspace_todo.model import Task
from workspace_todo.todofile.dates import SPELLING
from workspace_todo.todofile.details import add_notes, field_lines, remove_field, rewrite_field
from workspace_todo.todofile.dialect import Dialect
from workspace_todo.todofile.draft import Draft
from workspace_todo.todofile.fields import is_nothing, owner_span, priority_span
from workspace_todo.todofile.inline import STRIKE, escape, unescape
from workspace_todo.todofile.items import closing_strike, priority_of, tag_spans
from workspace_todo.todofile.letters import folded
from workspace_todo.todofile.marks import PRIORITY_EMOJI, Mark, split_marks
from workspace_todo.todofile.taskline import TaskLine

_EMOJI_OF_PRIORITY = {level: emoji for emoji, level in reversed(PRIORITY_EMOJI.items())}
_WORD_OF_PRIORITY = ("highest", "high", "medium", "low")


def set_title(draft: Draft, task: Task, title: str) -> None:
    line = TaskLine(draft.text(task.line))
    written = spell_title(title, draft.dialect, leads_item=task.inferred)
    if struck_until := closing_strike(draft.document.items[task]):
        written = STRIKE + written + (STRIKE if struck_until == task.line else "")
    # What the old title said in passing, such as a leading ✅ or a tag in mid-sentence, still holds.
    end = line.title_end
    kept = [line.text[mark.start : mark.end] for mark in line.marks if mark.start < end]
    line.text = " ".join([written, *(mark for mark in kept if mark not in written)]) + line.text[end:]
    draft.replace(task.line, str(line))


def change_tags(draft: Draft, task: Task, add: list[str], remove: list[str]) -> None:
    line = TaskLine(draft.text(task.line))
    unwanted = set(map(folded, remove))
    line.drop(lambda mark: mark.kind == "tag" and folded(mark.value) in unwanted)
    new = [tag for tag in add if tag not in task.tags or folded(tag) in unwanted]
    line.add_tags(new, backticks=draft.dialect.backtick_tags)
    draft.replace(task.line, str(line))
    for number, value in field_lines(draft, task, "tags"):
        kept = _without_tags(value, unwanted)
        if tag_spans(kept):
            rewrite_field(draft, number, kept)
        elif kept != value:
            remove_field(draft, number, kept)


def _without_tags(value: str, unwanted: set[str]) -> str:
    for start, end in reversed(tag_spans(value)):
        if folded(value[start:end]) in unwanted:
            before, after = value[:start].rstrip("`#"), value[end:].removeprefix("`")
            is_last = not tag_spans(after)
            value = before.rstrip(", ") + after if is_last else before + after.lstrip(", ")
    return value


def set_priority(draft: Draft, task: Task, priority: int | None) -> None:
    line = TaskLine(draft.text(task.line))
    inline = [mark for mark in line.marks if priority_of(mark) is not None]
    in_notes = _change_fields(draft, task, "priority", None if priority is None else f"P{priority}")
    if priority is None:
        line.drop(lambda mark: mark in inline)
    elif inline:
        line.set_value(inline[-1], _respelled_priority(inline[-1], priority))
        line.drop(lambda mark: mark in inline[:-1])
    elif not in_notes:
        line.add_tag(f"p{priority}", backticks=draft.dialect.backtick_tags)
    draft.replace(task.line, str(line))


def _respelled_priority(mark: Mark, priority: int) -> str:
    if mark.value in PRIORITY_EMOJI:
        return _EMOJI_OF_PRIORITY[priority]
    start, end = priority_span(mark.value) or (0, len(mark.value))
    old = mark.value[start:end]
    new = _WORD_OF_PRIORITY[priority] if old.isalpha() else f"{old[:-1]}{priority}"
    return mark.value[:start] + new + mark.value[end:]


def set_due(draft: Draft, task: Task, due: str | None) -> None:
    _set_value(draft, task, "due", due)


def set_owner(draft: Draft, task: Task, owner: str | None) -> None:
    _set_value(draft, task, "owner", owner)


def _set_value(draft: Draft, task: Task, name: str, value: str | None) -> None:
    """On the task's line and in its notes, wherever it has one. With none so far, it gets a note."""
    line = TaskLine(draft.text(task.line))
    inline = [mark for mark in line.marks if mark.kind == name]
    if inline and value:
        old = inline[-1].value
        start, end = _span_of_value(name, old) or (0, len(old))
        line.set_value(inline[-1], old[:start] + value + old[end:])
    else:
        line.drop(lambda mark: mark in inline)
    draft.replace(task.line, str(line))
    in_notes = _change_fields(draft, task, name, value)
    if value and not (inline or in_notes):
        add_notes(draft, task, [f"{name}: {value}"])


def _change_fields(draft: Draft, task: Task, name: str, value: str | None) -> bool:
    """Put a value in the place of the one in the notes, or with None take that out. Says whether there was one."""
    found = [
        (number, old, span) for number, old in field_lines(draft, task, name) if (span := _span_of_value(name, old))
    ]
    # The last one counts, so clearing must take them all.
    to_rewrite = found[-1:] if value else found
    for number, old, (start, end) in to_rewrite:
        before, after = old[:start], old[end:]
        if value is None:
            remove_field(draft, number, _without_value(before, after))
        else:
            new = escape(value.removeprefix("@") if before == "@" else value, leads_item=False)
            rewrite_field(draft, number, before + new + ("" if after and new.endswith(after) else after))
    return bool(found)


def _span_of_value(name: str, text: str) -> tuple[int, int] | None:
    """`Due: after the audit` has no value. It is someone's sentence, and not ours to overwrite."""
    if name == "priority":
        return priority_span(text)
    if name == "owner":
        return (0, len(text)) if is_nothing(text) else owner_span(text)
    date = re.match(rf"[`*\[]*+({SPELLING})", text)
    return date.span(1) if date else None


def _without_value(before: str, after: str) -> str:
    """The words around a value, less the marks that only dressed it, as in `**high**` or `@sam`."""
    return before.rstrip("`*_[@") + after.lstrip("`*_]")


def spell_title(title: str, dialect: Dialect, *, leads_item: bool) -> str:
    written = f"\\{title}" if unescape(title[:12]) != title[:12] and title[0] == "\\" else title
    if dialect.managed:
        # ai-todo would lift a tag out of the middle of the sentence.
        end = split_marks(written)[0]
        written = re.sub(r"`(?=#[A-Za-z0-9_-]++`)", r"`\\", written[:end]) + written[end:]
    return escape(written, leads_item=leads_item)
