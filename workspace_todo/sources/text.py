"""A source that is one file of lines, which `formats` reads and edits.

Each kind imports its reader inside `scan`. The readers are slow to load, and are needed only when a file has changed.
"""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING

from workspace_todo.sources.source import Contents, Source

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document
    from workspace_todo.formats.core.draft import Draft

_ARCHIVE_FOLDERS = ("archive", "archived", "archives")


class TextFile(Source):
    is_in_order_of_lines = True
    is_managed = False
    """Another program writes it too, and keeps only what it understands."""

    def scan(self, lines: list[str]) -> Document:
        raise NotImplementedError

    def read(self, data: bytes) -> Contents:
        contents = contents_of(self.scan(self.decode(data).lines))
        if self.is_put_away:
            for task in contents.tasks:
                task.archived = True
        return contents

    def editor(self, data: bytes, unread: Set[int] = frozenset()) -> Draft:
        from workspace_todo.formats.core.draft import Draft

        return Draft(
            data,
            self.repo.name,
            self.name,
            managed=self.is_managed,
            reader=self.scan,
            encoding=self.repo.encoding,
            unread=unread,
        )

    @property
    def is_put_away(self) -> bool:
        folders = self.path[len(self.repo.path) :].replace("\\", "/").lower().split("/")[:-1]
        return bool(self.name) and any(folder in _ARCHIVE_FOLDERS for folder in folders)


def contents_of(document: Document) -> Contents:
    return Contents(
        document.tasks,
        document.problems,
        document.inferred,
        document.uncounted,
        document.marks_start,
        document.is_generated,
    )
