"""A file as it was read: its tasks, and where each of them stands."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.idle_boxes import idle_among
from workspace_todo.formats.core.items import Blocks, Item
from workspace_todo.model import MAX_DEPTH, Problem, Task, children_by_parent, family_of


@dataclass(eq=False, repr=False)
class Document:
    """A file's tasks, each with the item that it was read from."""

    form: Form
    """How a new task is written in it."""
    blocks: Blocks
    tasks: list[Task] = field(default_factory=list)
    items: dict[Task, Item] = field(default_factory=dict)
    handle_titles: dict[Task, str] = field(default_factory=dict)
    """The text that each task's handle comes from."""
    problems: list[Problem] = field(default_factory=list)
    uncounted: int = 0
    """Bullets that are neither a task nor part of one."""
    marks_start: bool = True
    """Whether the file has a way to say that a task is in progress."""
    is_generated: bool = False

    @property
    def inferred(self) -> bool:
        return any(task.inferred for task in self.tasks)

    @property
    def is_boxless(self) -> bool:
        """It has tasks, and they have no boxes."""
        return bool(self.tasks) and not self.items[self.tasks[0]].has_box

    @cached_property
    def by_key(self) -> dict[str, Task]:
        return {task.key: task for task in self.tasks}

    @cached_property
    def children(self) -> dict[str | None, list[Task]]:
        return children_by_parent(self.tasks)

    @cached_property
    def row_numbers(self) -> dict[tuple[str | None, str], list[int]]:
        """The lines of the relationship rows, by the id and the kind of link that they are for."""
        numbers: dict[tuple[str | None, str], list[int]] = {}
        for number, row in self.blocks.relationship_rows.items():
            numbers.setdefault((row[1], row[2]), []).append(number)
        return numbers

    @cached_property
    def _highest_numbers(self) -> dict[str, int]:
        ids = [item.head["id"] for item in self.items.values() if item.head["id"]]
        # A relationship row outlives its task, and a new task with that id would inherit its links.
        ids += [row[1] for row in self.blocks.relationship_rows.values()]
        highest: dict[str, int] = {}
        for task_id in ids:
            above = ""
            for part in task_id.split(".", MAX_DEPTH):
                if part.isascii() and part.isdigit() and len(part) <= 18:
                    highest[above] = max(int(part), highest.get(above, 0))
                above = f"{above}.{part}" if above else part
        return highest

    def unlist_idle_boxes(self, lines: list[str]) -> None:
        for task in idle_among(self.items, lines):
            task.unlisted = True

    def highest_number(self, parent_id: str) -> int:
        """The highest number in use directly under an id, or among the roots for an empty one."""
        return self._highest_numbers.get(parent_id, 0)

    def family(self, task: Task) -> list[Task]:
        return family_of(task, self.children)

    def following(self, task: Task) -> Task | None:
        """The next task in the file."""
        position = bisect_right(self.tasks, task.line, key=lambda other: other.line)
        return self.tasks[position] if position < len(self.tasks) else None
