"""What the plans of spec tools have in common: one `tasks.md` in a folder that is named for the work."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from workspace_todo.errors import Refused
from workspace_todo.formats.core.form import Trust
from workspace_todo.model import Action, State, Task
from workspace_todo.sources.elsewhere import is_worth_a_walk
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.naming import names_from
from workspace_todo.sources.source import Found
from workspace_todo.sources.text import TextFile

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document

_DEEPEST = 3


class Plan(TextFile):
    is_plan = True
    actions = frozenset({Action.DONE, Action.REOPEN})
    tool: ClassVar[str]
    box_states: ClassVar[Mapping[str, State]] = {}
    """The signs in a box that mean something else to this tool than in other files."""
    any_other_box: ClassVar[State | None] = None
    """What every other sign means to it. None if it means what it does in other files."""

    def scan(self, lines: list[str]) -> Document:
        from workspace_todo.formats.registry import read_as

        document = read_as(
            "plan", lines, self.repo.name, Trust.EXPLICIT, signs=self.box_states, other=self.any_other_box
        )
        document.marks_start = Action.START in self.actions and not document.is_boxless
        # A plan that is still being written has nothing wrong with it.
        document.problems = [problem for problem in document.problems if problem.kind != "no-tasks"]
        return document

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        copy = f"`wtodo add --from {task.ref}`" if task else "`wtodo add --from REF`"
        return Refused(
            f"it is a plan of {self.tool}, in which wtodo changes only the boxes",
            f"Edit it by hand, or make a task of your own from it with {copy}.",
            place=self.path,
        )


def plans_below(finder: SourceFinder, top: str, depth: int = 1) -> Iterator[Found]:
    """Whether or not git has seen them. A folder with no plan may hold more folders."""
    for folder in finder.subfolders(top):
        name = posixpath.basename(folder)
        if finder.is_file(path := f"{folder}/tasks.md"):
            if name.lower() not in ("template", "templates", "_template") and not name.startswith("."):
                yield Found(path, names_from(name, top))
        elif depth < _DEEPEST and is_worth_a_walk(name):
            yield from plans_below(finder, folder, depth + 1)
