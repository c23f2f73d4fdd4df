"""Which of a repo's files is its main file, when WORKSPACE.toml does not say."""

import os
from collections.abc import Callable, Iterable, Iterator

from workspace_todo.system.storage.spelling import as_on_disk

_FIRST_NAMES = ("todo.md", "tasks.md", "todo", "todo.txt")
_LATER_NAMES = ("todos.md", "todo.org")
TODO_NAMES = (*_FIRST_NAMES, *_LATER_NAMES)
"""In lower case, although any case will do."""
DOC_FOLDERS = ("doc", "docs")


def main_file_candidates(names_in: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """Relative paths, of which the first that is a file is the main one. `names_in` lists a folder, "" being the top.

    Refs name the main file's tasks by key alone, so a new place may only ever be added at the end.
    """
    at_the_top = sorted(names_in(""))
    yield "TODO.md"
    yield from _spellings(_FIRST_NAMES, at_the_top)
    yield "docs/TODO.md"
    yield from _spellings(_LATER_NAMES, at_the_top)
    for folder in _spellings(DOC_FOLDERS, at_the_top):
        yield from (f"{folder}/{name}" for name in _spellings(TODO_NAMES, sorted(names_in(folder))))


def main_file_on_disk(top: str) -> str | None:
    def names_in(folder: str) -> list[str]:
        try:
            return os.listdir(os.path.join(top, folder))
        except OSError:
            return []

    paths = (os.path.join(top, *path.split("/")) for path in main_file_candidates(names_in))
    found = next(filter(os.path.isfile, paths), None)
    return found and as_on_disk(found)


def _spellings(wanted: Iterable[str], present: list[str]) -> list[str]:
    return [name for lower in wanted for name in present if name.lower() == lower]
