"""Tasks that belong to no file yet: new ones, and those on their way to another file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from workspace_todo.formats.core.fields import field_values
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, State, Task

Unwanted = Callable[[str, str], bool]
"""Given a field's name and value, whether to leave it behind."""
Issued = Callable[[str], int]
"""The highest number that was ever used in a series of ids. See `split_id`."""


def keep_every_field(name: str, value: str) -> bool:
    """The `Unwanted` that leaves nothing behind."""
    return False


@dataclass(eq=False)
class Outline:
    title: str
    state: State = State.OPEN
    tags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    children: list["Outline"] = field(default_factory=list)
    closed: str | None = None
    body: list[str] = field(default_factory=list)
    """Lines to carry as they are, where notes would lose their shape."""
    badges: list[tuple[str, str]] = field(default_factory=list)
    """What trailed its title apart from tags, such as dates and comments: the kind, and the badge as it was written."""
    block_id: str = ""
    defer: str | None = None
    """For a new task. It is set once the task is written, since each form has its own way."""
    original: Task | None = None
    """The task that it was made from."""

    token: int = 0
    """Its line in the draft that it was written to."""

    def walk(self) -> list["Outline"]:
        return [self, *(node for child in self.children for node in child.walk())]

    @property
    def tagged_priority(self) -> int | None:
        return next((PRIORITY_TAGS[tag] for tag in self.tags if tag in PRIORITY_TAGS), None)

    @property
    def priority(self) -> int | None:
        """By its tags, or else that of its original."""
        if self.tagged_priority is None and self.original:
            return self.original.priority
        return self.tagged_priority


def walk_all(outlines: list[Outline]) -> list[Outline]:
    return [node for outline in outlines for node in outline.walk()]


def outline_from(task: Task, children: Sequence[Outline] = ()) -> Outline:
    """An outline of what a task says, however that is written."""
    plain_tags = (tag for tag in task.tags if tag not in STATE_TAGS and tag not in PRIORITY_TAGS)
    tags = [tag for tag in plain_tags if re.fullmatch(r"\w[\w/-]*", tag)]
    if task.priority is not None:
        tags.append(f"p{task.priority}")
    fields = []
    for name, value in (("due", task.due), ("owner", task.owner)):
        if value and not field_values(task.notes, name):
            fields.append(f"{name}: {value}")
    return Outline(task.title, task.state, tags, [*fields, *task.notes], list(children), task.closed, original=task)
