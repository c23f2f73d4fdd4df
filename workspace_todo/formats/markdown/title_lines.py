"""All the lines of one task's title in a draft, for an edit that may touch any of them."""

from collections.abc import Callable

from workspace_todo.formats.core.badges import Mark
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.model import Task


class TitleLines:
    def __init__(self, draft: Draft, task: Task) -> None:
        self._draft = draft
        item = draft.document.items[task]
        self.first = TaskLine(draft.text(task.line), item.stated.span if item.stated else None)
        self.by_number = {task.line: self.first} | {number: TaskLine(draft.text(number)) for number, _ in item.wraps}
        # ai-todo reads a task's first line alone.
        is_for_ai_todo = draft.dialect.layout or draft.dialect.managed
        self.end = self.first if is_for_ai_todo else list(self.by_number.values())[-1]
        """Where a new tag or date goes."""

    def drop(self, unwanted: Callable[[Mark], bool]) -> None:
        for line in self.by_number.values():
            line.drop(unwanted)

    def drop_tags(self, *tags: str) -> None:
        self.drop(lambda mark: mark.kind == "tag" and mark.value in tags)

    def marks(self, wanted: Callable[[Mark], bool]) -> list[tuple[TaskLine, Mark]]:
        return [(line, mark) for line in self.by_number.values() for mark in line.marks if wanted(mark)]

    def save(self) -> None:
        self._draft.expect_change(min(self.by_number))
        for number, line in self.by_number.items():
            self._draft.replace(number, str(line))
