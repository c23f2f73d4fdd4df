"""ROADMAP.md, BACKLOG.md and PLAN.md: files for readers, in which wtodo edits tasks but rearranges nothing."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from workspace_todo.errors import Refused
from workspace_todo.formats.core.form import Trust
from workspace_todo.model import Action, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.naming import names_of_file
from workspace_todo.sources.source import Found
from workspace_todo.sources.text import TextFile

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document

# There, a `plan.md` or a README is the tool's own paperwork, and its boxes are gates.
_TOOLS_FOLDERS = frozenset(("specs", "openspec", ".kiro", "backlog"))


class Roadmap(TextFile):
    kind = "roadmap"
    actions = frozenset(Action) - {Action.ARCHIVE, Action.PRUNE, Action.CONVERT, Action.DECISION}

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        return files_for_readers(finder, ("roadmap.md", "backlog.md", "plan.md"))

    def scan(self, lines: list[str]) -> Document:
        from workspace_todo.formats.registry import read_markdown

        # Most files of this name explain a design, and their bullets are its points.
        is_plan = os.path.basename(self.path).lower() == "plan.md"
        document = read_markdown(lines, self.repo.name, Trust.EXPLICIT if is_plan else Trust.LISTS)
        document.marks_start = False
        document.problems = [problem for problem in document.problems if problem.kind != "no-tasks"]
        return document

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        return Refused(
            f"it is written for readers, so wtodo does not {action} in it", "Do that by hand.", place=self.path
        )


def files_for_readers(finder: SourceFinder, names: tuple[str, ...]) -> list[Found]:
    paths = (path for path in finder.named(names) if _TOOLS_FOLDERS.isdisjoint(path.split("/")))
    return [Found(path, names_of_file(path)) for path in paths]
