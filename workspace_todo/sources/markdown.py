"""A repo's TODO.md, in any dialect that `todofile` reads, and the archive that `prune` writes beside it."""

import os
from datetime import date
from typing import TYPE_CHECKING

from workspace_todo.model import Action
from workspace_todo.sources.source import Contents, Source
from workspace_todo.workspace.model import Repo, Workspace

if TYPE_CHECKING:
    from workspace_todo.todofile.draft import Draft
    from workspace_todo.todofile.scan import Document

ARCHIVE_NAME = "TODO-archive.md"
MERGE_DRIVER = "wtodo"


class MarkdownFile(Source):
    actions = frozenset(Action)
    is_managed = False
    """Another program writes it too, and keeps only what it understands."""

    @classmethod
    def find(cls, workspace: Workspace, repo: Repo) -> list[Source]:
        return [cls(workspace, repo, repo.main_path())]

    def read(self, data: bytes) -> Contents:
        from workspace_todo.todofile.encoding import decode, split_lines
        from workspace_todo.todofile.scan import scan

        return contents_of(scan(split_lines(decode(data)[0]), self.repo.name))

    def editor(self, data: bytes) -> "Draft":
        from workspace_todo.todofile.draft import Draft
        from workspace_todo.todofile.foreign import refuse_unless_task_list

        draft = Draft(data, self.repo.name, self.name, managed=self.is_managed)
        refuse_unless_task_list(self.path, [line.text for line in draft.lines], draft.document)
        return draft

    def archives(self) -> list[Source]:
        return [self._archive(self._archive_path)] if os.path.exists(self._archive_path) else []

    def archive_for(self, day: date) -> Source:
        return self._archive(self._archive_path)

    def related_paths(self) -> list[str]:
        return [self._archive_path]

    def merge_drivers(self) -> dict[str, dict[str, str]]:
        file = os.path.realpath(self.path)
        return {path: {"": MERGE_DRIVER} for path in (file, os.path.join(os.path.dirname(file), ARCHIVE_NAME))}

    def _archive(self, path: str) -> Source:
        return MarkdownFile(self.workspace, self.repo, path, self.name, is_archive=True)

    @property
    def _archive_path(self) -> str:
        """Two members in one folder each get their own."""
        folder, name = os.path.split(self.path)
        others = (other for other in self.workspace.repos if other.name != self.repo.name)
        shares_folder = self.repo.todo and any(other.path == self.repo.path for other in others)
        return os.path.join(folder, f"{os.path.splitext(name)[0]}-archive.md" if shares_folder else ARCHIVE_NAME)


def contents_of(document: "Document") -> Contents:
    return Contents(document.tasks, document.problems, document.inferred, document.uncounted)
