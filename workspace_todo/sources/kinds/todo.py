"""A TODO file in any of its forms, and the archive that `prune` writes beside it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Set
from datetime import date
from typing import TYPE_CHECKING

from workspace_todo.errors import Refused
from workspace_todo.formats.core.form import Trust
from workspace_todo.model import Action, Task
from workspace_todo.sources.bookkeeping import ARCHIVE_NAME
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.naming import names_from, names_of_file
from workspace_todo.sources.source import Found, Source
from workspace_todo.sources.text import TextFile
from workspace_todo.workspace.main_file import TODO_NAMES

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document
    from workspace_todo.formats.core.draft import Draft

MERGE_DRIVER = "wtodo"


class TodoFile(TextFile):
    kind = "todo"
    may_be_main = True
    actions = frozenset(Action)

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        yield Found(finder.main, ())
        if finder.repo.sources is None:
            return
        for path in finder.named(TODO_NAMES):
            *above, folder, _ = ["", *path.split("/")]
            # Below the top, its folder says more than its name does.
            by_folder = names_from(folder, "/".join(above)) if folder else ()
            yield Found(path, (*by_folder, *names_of_file(path)))

    @property
    def promises_tasks(self) -> bool:
        return self.is_read_with_caution

    @property
    def is_read_with_caution(self) -> bool:
        # Beside the main file, many a `tasks.md` is a page of its manual.
        return bool(self.name) and os.path.basename(self.path) == "tasks.md" and not self.is_selected

    def scan(self, lines: list[str]) -> Document:
        from workspace_todo.formats.registry import read_todo_file

        trust = Trust.EXPLICIT if self.is_read_with_caution else Trust.LINES
        document = read_todo_file(os.path.basename(self.path), lines, self.repo.name, trust)
        if self.is_read_with_caution:
            document.problems = [problem for problem in document.problems if problem.kind != "no-tasks"]
        return document

    def former_keys(self, data: bytes, tasks: list[Task]) -> dict[str, Task]:
        from workspace_todo.formats.registry import former_keys

        lines = self.decode(data).lines
        return former_keys(lines, tasks, self.scan(lines), self.name)

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        return Refused(
            f"only a repo's main file has an archive to {action} to", "Use `wtodo archive`.", place=self.path
        )

    def editor(self, data: bytes, unread: Set[int] = frozenset()) -> Draft:
        from workspace_todo.formats.core.foreign import refuse_unless_task_list

        draft = super().editor(data, unread)
        refuse_unless_task_list(self.path, draft.texts(), draft.document)
        return draft

    def archives(self) -> list[Source]:
        return [self._archive(self._archive_path)] if not self.name and os.path.exists(self._archive_path) else []

    def archive_for(self, day: date) -> Source:
        if self.name:
            raise self.refusal(Action.PRUNE)
        return self._archive(self._archive_path)

    def related_paths(self) -> list[str]:
        return [] if self.name else [self._archive_path]

    def merge_drivers(self) -> dict[str, dict[str, str]]:
        if self.name or self.path.lower().endswith(".org"):
            return {}
        file = os.path.realpath(self.path)
        return {path: {"": MERGE_DRIVER} for path in (file, os.path.join(os.path.dirname(file), ARCHIVE_NAME))}

    def _archive(self, path: str) -> Source:
        return TodoFile(self.workspace, self.repo, path, self.name, is_archive=True)

    @property
    def _archive_path(self) -> str:
        """Two members in one folder each get their own."""
        folder, name = os.path.split(self.path)
        others = (other for other in self.workspace.repos if other.name != self.repo.name)
        shares_folder = self.repo.todo and any(other.path == self.repo.path for other in others)
        return os.path.join(folder, f"{os.path.splitext(name)[0]}-archive.md" if shares_folder else ARCHIVE_NAME)
