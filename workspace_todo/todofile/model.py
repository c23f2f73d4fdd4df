"""What a scan finds. Line numbers count from 1."""

from dataclasses import dataclass
from typing import NamedTuple

STATES = ("open", "active", "done", "cancelled", "deleted")
UNFINISHED = ("open", "active")
MAX_DEPTH = 64


@dataclass(slots=True, eq=False)
class Task:
    """A span of lines in one repo's file. Two tasks are equal only if they are the same object."""

    repo: str
    key: str
    """What follows `#` in its ref: the id, or a handle when it has none or shares one."""
    id: str | None
    title: str
    state: str
    archived: bool
    inferred: bool
    line: int
    end: int
    """The last line of everything indented under it."""
    section: str | None
    parent: str | None
    """The parent's key."""
    tags: tuple[str, ...] = ()
    priority: int | None = None
    due: str | None = None
    owner: str | None = None
    notes: tuple[str, ...] = ()
    note_lines: tuple[int, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    """Pairs of kind and target, the target as it is written in the file."""
    closed: str | None = None
    """The date on its line that says when it ended."""

    @property
    def ref(self) -> str:
        return f"{self.repo}#{self.key}"

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED and not self.archived


class Problem(NamedTuple):
    line: int
    kind: str
    message: str
    remedy: str
