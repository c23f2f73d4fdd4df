"""Editing the `name: value` lines among a task's notes. The words beside a value stay."""

import re

from workspace_todo.formats.core.dates import SPELLING
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import fields_in, is_nothing, owner_span, priority_span, read_field
from workspace_todo.formats.core.inline import escape
from workspace_todo.model import Task

_FIELD_LINE = r"(?P<lead>[^A-Za-z]*?)(?:\*\*|__)?[A-Za-z][^:]*+::?(?:\*\*|__)?(?P<gap>\s*+)(?P<value>.*)"


def field_lines(draft: Draft, task: Task, name: str) -> list[tuple[int, str]]:
    """The number of each line that has this field, and its value as it is now written there."""
    numbers = [task.note_lines[field.position] for field in fields_in(task.notes) if field.name == name]
    return [(number, _parts(draft.text(number))["value"].rstrip()) for number in numbers]


def rewrite_field(draft: Draft, number: int, value: str) -> None:
    """Replace all that follows the field's name, and keep the way that the name is written."""
    line = draft.text(number)
    parts = _parts(line)
    old = parts["value"].rstrip()
    gap = "" if old or parts["gap"] else " "
    draft.replace(number, line[: parts.start("value")] + gap + value + parts["value"][len(old) :])


def remove_field(draft: Draft, number: int, words: str) -> None:
    """Take a field's line out. If the `words` beside its value say anything, they stay as an ordinary note."""
    if note := note_instead_of(draft, number, words):
        draft.replace(number, note)
    else:
        draft.remove([number])


def note_instead_of(draft: Draft, number: int, words: str) -> str | None:
    """A line like that field's, but with only these words. None if there is no word among them."""
    words = words.lstrip(" ,;:.-–—").rstrip()
    if not any(character.isalnum() for character in words):
        return None
    inert = f"({words})" if read_field(words) else escape(words, leads_item=True)
    return _parts(draft.text(number))["lead"] + inert


def _parts(line: str) -> re.Match[str]:
    parts = re.match(_FIELD_LINE, line)
    assert parts  # it was read as a field
    return parts


def change_fields(draft: Draft, task: Task, name: str, value: str | None) -> bool:
    """Put a value in the place of the one in the notes, or with None take that out. Says whether there was one."""
    found = []
    for number, old in field_lines(draft, task, name):
        if span := span_of_value(name, old):
            found.append((number, old, span))
    # The last one counts, so clearing must take them all.
    to_rewrite = found[-1:] if value else found
    for number, old, (start, end) in to_rewrite:
        before, after = old[:start], old[end:]
        if value is None:
            remove_field(draft, number, _without_value(before, after))
        else:
            new = escape(value.removeprefix("@") if before == "@" else value, leads_item=False)
            is_repeated = new.endswith(after)
            rewrite_field(draft, number, before + new if is_repeated else before + new + after)
    return bool(found)


def span_of_value(name: str, text: str) -> tuple[int, int] | None:
    """Where the value stands in a field's text. None for a sentence such as `Due: after the audit`, which is kept."""
    if name == "priority":
        return priority_span(text)
    if name == "every":
        return 0, len(text)
    if name == "owner":
        return (0, len(text)) if is_nothing(text) else owner_span(text)
    date = re.match(rf"[`*\[]*+({SPELLING})", text)
    return date.span(1) if date else None


def _without_value(before: str, after: str) -> str:
    """The words around a value, less the markup that only dressed it, as in `**high**` or `@sam`."""
    return before.rstrip("`*_[@") + after.lstrip("`*_]")
