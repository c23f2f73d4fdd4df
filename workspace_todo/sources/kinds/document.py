"""Any other Markdown file that may hold work. It is a *candidate*, and counts while someone is working through it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common.path_words import PathWords
from workspace_todo.sources.kinds.roadmap import Roadmap
from workspace_todo.sources.source import Found
from workspace_todo.system.storage.files import relative_path

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document

_HIDE_TASKS = ("conflict", "unclosed", "colour-codes")


class WorkingDocument(Roadmap):
    kind = "document"
    is_found_by_content = True

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        from workspace_todo.sources.kinds.common.candidates import find_candidates  # a warm read never needs it

        return find_candidates(finder)

    def scan(self, lines: list[str]) -> Document:
        document = super().scan(lines)
        # With no open box and no such name, the ticks may be a list of features.
        if not (self._is_named_as_a_plan or any(task.unfinished for task in document.tasks)):
            for task in document.tasks:
                task.unlisted = True
        # Nobody wrote it for wtodo, so only what hides tasks is worth a word.
        kinds = (*_HIDE_TASKS, "not-counted") if self._is_named_as_a_plan else _HIDE_TASKS
        document.problems = [problem for problem in document.problems if problem.kind in kinds]
        return document

    @property
    def promises_tasks(self) -> bool:
        return self._is_named_as_a_plan

    @property
    def is_read_with_caution(self) -> bool:
        return True

    def bookkeeping_paths(self) -> list[str]:
        return super().bookkeeping_paths() if self._is_named_as_a_plan else []

    @property
    def _is_named_as_a_plan(self) -> bool:
        return PathWords(relative_path(self.path, self.repo.path)).is_a_plan
