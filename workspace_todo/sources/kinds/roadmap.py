"""ROADMAP.md, BACKLOG.md and PLAN.md: files for readers, in which wtodo edits tasks but rearranges nothing."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING

from workspace_todo.errors import Refused
from workspace_todo.formats.core.form import Trust
from workspace_todo.model import Action, Task
from workspace_todo.sources.elsewhere import is_among_prompts, is_hidden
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
        # A plan with a list of tasks beside it is that list's design, so it is left to be found by its content.
        with_a_list = {posixpath.dirname(path) for path in finder.named(["tasks.md"])} - {""}
        plans = (
            one for one in files_for_readers(finder, ("plan.md",)) if posixpath.dirname(one.path) not in with_a_list
        )
        return [*files_for_readers(finder, ("roadmap.md", "backlog.md")), *plans]

    @property
    def promises_tasks(self) -> bool:
        return True

    @property
    def is_read_with_caution(self) -> bool:
        # Most files of this name explain a design, and their bullets are its points.
        return os.path.basename(self.path).lower() == "plan.md" and not self.is_selected

    def scan(self, lines: list[str]) -> Document:
        from workspace_todo.formats.registry import read_markdown

        document = read_markdown(lines, self.repo.name, Trust.EXPLICIT if self.is_read_with_caution else Trust.LISTS)
        document.marks_start = False
        if not self.is_selected:
            document.unlist_idle_boxes(lines)
        document.problems = [problem for problem in document.problems if problem.kind != "no-tasks"]
        return document

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        return Refused(
            f"it is written for readers, so wtodo does not {action} in it", "Do that by hand.", place=self.path
        )


def files_for_readers(finder: SourceFinder, names: tuple[str, ...]) -> list[Found]:
    return [Found(path, names_of_file(path)) for path in finder.named(names) if _is_for_readers(path)]


def _is_for_readers(path: str) -> bool:
    is_a_tools_own = is_hidden(path) or not _TOOLS_FOLDERS.isdisjoint(path.split("/"))
    explains_prompts = is_among_prompts(path) and "readme" in os.path.basename(path).lower()
    return not (is_a_tools_own or explains_prompts)
