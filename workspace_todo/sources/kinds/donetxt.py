"""`done.txt`, to which the todo.txt tools move finished lines."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING

from workspace_todo.model import Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.naming import names_of_file
from workspace_todo.sources.repo_sources import sources_of
from workspace_todo.sources.source import Found
from workspace_todo.sources.text import TextFile

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document


class DoneTxt(TextFile):
    kind = "done.txt"

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        with_a_list = {posixpath.dirname(path) for path in finder.named(["todo.txt"])}
        paths = (path for path in finder.named(["done.txt"]) if posixpath.dirname(path) in with_a_list)
        return [Found(path, names_of_file(path)) for path in paths]

    @property
    def is_put_away(self) -> bool:
        return True

    def scan(self, lines: list[str]) -> Document:
        from workspace_todo.formats.registry import read_as

        return read_as("done.txt", lines, self.repo.name)

    def former_keys(self, data: bytes, tasks: list[Task]) -> dict[str, Task]:
        """A line keeps its handle when it moves here."""
        folder = os.path.dirname(self.path)
        beside = (source for source in sources_of(self.workspace, self.repo) if os.path.dirname(source.path) == folder)
        name = next((source.name for source in beside if source.path.lower().endswith("todo.txt")), "")
        return {f"{name}/{task.key.rpartition('/')[2]}".removeprefix("/"): task for task in tasks}
