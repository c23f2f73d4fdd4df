"""What a new task says, taken apart for a form that has a place of its own for each thing."""

import re
from dataclasses import replace
from typing import NamedTuple

from workspace_todo.formats.core.dates import date_or_none, parse_date
from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.outline import Issued, Outline
from workspace_todo.formats.core.recurrence import read_rule
from workspace_todo.model import PRIORITY_TAGS, Task, split_id


class TaskFields(NamedTuple):
    title: str
    tags: list[str]
    priority: int | None
    due: str | None
    owner: str | None
    notes: list[str]


def fields_of(outline: Outline) -> TaskFields:
    outline = with_its_date_as_a_note(outline)
    original = outline.original
    due = original.due if original else None
    owner = original.owner if original else None
    notes = []
    for note in [*(line.removeprefix("> ") for line in outline.body), *outline.notes]:
        name, value = read_field(note) or ("", "")
        if name == "due" and _is_only_a_date(value):
            due = parse_date(value)
        elif name == "owner" and (original is None or value.lstrip("@") == owner):
            owner = value
        elif not (original and _is_written_anew(name, original)):
            notes.append(note)
    kept = [written for kind, written in outline.badges if not _has_a_place(kind, written, original)]
    tags = [tag for tag in outline.tags if tag not in PRIORITY_TAGS]
    return TaskFields(" ".join([outline.title, *kept]), tags, outline.priority, due, owner, notes)


def with_its_date_as_a_note(outline: Outline) -> Outline:
    """For one with a word such as `due:2026-03-31` in its title. A `due:` note that it has already comes later."""
    title = outline.title
    found = re.search(r" due:([0-9]{4}-[0-9]{2}-[0-9]{2})(?=(?: [^`]*+)?$)", title)
    if not (found and date_or_none(found[1])):
        return outline
    notes = [f"due: {found[1]}", *outline.notes]
    return replace(outline, title=title[: found.start()] + title[found.end() :], notes=notes)


def _has_a_place(kind: str, written: str, original: Task | None) -> bool:
    """For a badge. One that has no place of its own, such as a second defer date, stays with the title."""
    if original and kind == "repeat":
        return _is_written_anew("every", original)
    if original and kind == "defer":
        return original.defer is not None and original.defer in written
    return kind in ("due", "priority", "owner", "closed")


def _is_written_anew(name: str, original: Task) -> bool:
    """A defer date, and a rule that wtodo can follow, are set in the form's own way once the task has arrived."""
    if name == "every":
        return bool(original.every and read_rule(original.every))
    return name == "defer" and original.defer is not None


def _is_only_a_date(value: str) -> bool:
    return len(value) <= len("30 September 2026") and date_or_none(value) is not None


def next_id(ids: list[str], issued: Issued) -> str | None:
    """After `TD-009` comes `TD-010`, unless that was ever used. None unless the last id ends in a number."""
    last = split_id(ids[-1]) if ids else None
    if last is None:
        return None
    series, _ = last
    stem = ids[-1].rstrip("0123456789")
    numbers = [one[len(stem) :] for one in ids if one.rstrip("0123456789") == stem and split_id(one)]
    highest = max(issued(series), *map(int, numbers))
    width = min(map(len, numbers))
    return stem + str(highest + 1).zfill(width)
