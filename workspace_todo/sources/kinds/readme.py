"""A README's sections that are headed TODO or Roadmap, or that have open boxes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.roadmap import Roadmap, files_for_readers
from workspace_todo.sources.source import Contents, Found

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document

# Without one of these in its lower-case bytes, a README holds no task, and need not be scanned.
_SIGNS = (b"[ ]", b"[x]", b"todo", b"to do", b"to-do", b"road", b"\0")
_WORDS = ("待办", "路线", "ロード")


class Readme(Roadmap):
    kind = "readme"

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        return files_for_readers(finder, ("readme.md", "readme.markdown", "readme"))

    @property
    def promises_tasks(self) -> bool:
        return False

    def read(self, data: bytes) -> Contents:
        lowered = data.lower()
        if any(sign in lowered for sign in _SIGNS):
            return super().read(data)
        text = "" if data.isascii() else self.decode(data).text
        return super().read(data) if any(word in text for word in _WORDS) else Contents([], [])

    def bookkeeping_paths(self) -> list[str]:
        return []  # it is mostly about other things, so a change to it may well be work

    def scan(self, lines: list[str]) -> Document:
        from workspace_todo.formats.registry import read_as

        document = read_as("readme", lines, self.repo.name)
        if not self.is_selected:
            document.unlist_idle_boxes(lines)
        return document
