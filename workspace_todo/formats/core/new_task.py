"""What a new task says, taken apart for a form that has a place of its own for each thing."""

from typing import NamedTuple

from workspace_todo.formats.core.dates import parse_date
from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.outline import Outline
from workspace_todo.formats.core.recurrence import read_rule
from workspace_todo.formats.markdown.writer import Issued
from workspace_todo.model import PRIORITY_TAGS, Task, split_id


class TaskFields(NamedTuple):
    title: str
    tags: list[str]
    priority: int | None
    due: str | None
    owner: str | None
    notes: list[str]


def fields_of(outline: Outline) -> TaskFields:
    was = outline.source
    priority = next((PRIORITY_TAGS[tag] for tag in outline.tags if tag in PRIORITY_TAGS), was.priority if was else None)
    due, owner = (was.due, was.owner) if was else (None, None)
    notes = []
    for note in [*(line.removeprefix("> ") for line in outline.body), *outline.notes]:
        name, value = read_field(note) or ("", "")
        if name == "due" and _is_a_date(value):
            due = parse_date(value)
        elif name == "owner" and (was is None or value.lstrip("@") == owner):
            owner = value
        elif not (was and _is_written_anew(name, was)):
            notes.append(note)
    # A mark that has no place of its own, such as a start date, stays with the title.
    kept = [written for kind, written in outline.marks if kind not in ("due", "priority", "owner", "closed")]
    tags = [tag for tag in outline.tags if tag not in PRIORITY_TAGS]
    return TaskFields(" ".join([outline.title, *kept]), tags, priority, due, owner, notes)


def _is_written_anew(name: str, original: Task) -> bool:
    """A defer date, and a rule that wtodo can follow, are set in the form's own way once the task has arrived."""
    if name == "every":
        return bool(original.every and read_rule(original.every))
    return name == "defer" and original.defer is not None


def _is_a_date(value: str) -> bool:
    try:
        return len(value) <= len("30 September 2026") and bool(parse_date(value))
    except ValueError:
        return False


def next_id(ids: list[str], issued: Issued) -> str | None:
    """After `TD-009` comes `TD-010`, unless that was ever used. None unless the last id ends in a number."""
    last = split_id(ids[-1]) if ids else None
    if last is None:
        return None
    stem = ids[-1].rstrip("0123456789")
    numbers = [one[len(stem) :] for one in ids if one.rstrip("0123456789") == stem and split_id(one)]
    highest = max(issued(last[0]), *map(int, numbers))
    return stem + str(highest + 1).zfill(min(map(len, numbers)))
