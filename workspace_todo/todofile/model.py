"""What a scan finds. Line numbers count from 1."""

from dataclasses import dataclass
from typing import NamedTuple

STATES = ("open", "active", "done", "cancelled", "deleted")
UNFINISHED = ("open", "active")
IN_PROGRESS, CANCELLED, DELETED = STATE_TAGS = ("inprogress", "cancelled", "deleted")
PRIORITY_TAGS = {f"{letter}{level}": level for letter in "pP" for level in range(4)}
MAX_DEPTH = 64
MAX_BYTES = 20 * 1024 * 1024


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

    def plan_position(self) -> tuple[int, int]:
        """Orders siblings as a plan: ai-todo lists the newest first, but step 1 comes first."""
        number = last_number(self.id)
        return (1, self.line) if number is None else (0, number)


class Problem(NamedTuple):
    line: int
    kind: str
    message: str
    remedy: str


def children_by_parent(tasks: list[Task]) -> dict[str | None, list[Task]]:
    """By the parent's key; the roots are under None."""
    children: dict[str | None, list[Task]] = {}
    for task in tasks:
        children.setdefault(task.parent, []).append(task)
    return children


def family_of(task: Task, children: dict[str | None, list[Task]]) -> list[Task]:
    """The task and its descendants, each after its parent."""
    return [task, *(member for child in children.get(task.key, ()) for member in family_of(child, children))]


def last_number(task_id: str | None) -> int | None:
    """7 for `7`, `3.7` and `feature-7`."""
    digits = (task_id or "").rpartition(".")[2].rpartition("-")[2]
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) <= 18 else None


def in_plan_order(siblings: list[Task]) -> list[Task]:
    return sorted(siblings, key=Task.plan_position)
