"""The lines that a repo's working files offer to routing."""

import os
import zlib
from itertools import chain, islice, zip_longest

from workspace_todo.errors import Refused, explain
from workspace_todo.model import MAX_BYTES
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import is_within, list_folder, read_regular
from workspace_todo.system.text.encoding import decode
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

README_CHARACTERS = 20_000
"""What a project is comes first. The rest of a long README would drown its tasks."""
MOST_OTHER_TASKS = 2_000

_README_NAMES = ("readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme")


def main_file_lines(file: TaskFile) -> list[str]:
    return file.source.decode(file.data or b"").text.splitlines()


def other_titles(files: list[TaskFile]) -> list[str]:
    """Titles alone, since the rest is mostly the tool's template. The files take turns, so that each gets a share."""
    turns = zip_longest(*(sorted(file.tasks, key=lambda task: not task.unfinished) for file in files))
    return [task.title for task in islice(filter(None, chain.from_iterable(turns)), MOST_OTHER_TASKS)]


def readme_path(repo: Repo) -> str | None:
    try:
        present = {name.lower(): name for name in list_folder(repo.path)}
    except OSError:
        return None  # its main file has the same error, and says so
    return next((os.path.join(repo.path, present[name]) for name in _README_NAMES if name in present), None)


def readme_lines(context: Context, repo: Repo, path: str) -> list[str] | None:
    """None, and a warning, if it cannot be used."""
    try:
        if os.path.islink(path) and not any(
            is_within(os.path.realpath(path), top) for top in (repo.path, context.workspace.root)
        ):
            raise Refused("it links to a file outside both the repo and the workspace")
        return decode(read_regular(path, MAX_BYTES) or b"", repo.encoding).text[:README_CHARACTERS].splitlines()
    except Refused as error:
        context.warn(repo.name, f"routing left out the README of {repo.name}: {error}")
    except OSError as error:
        context.warn(repo.name, f"routing left out the README of {repo.name}: {explain(error)}. Make it readable.")
    return None


def checksum_of(lines: list[str]) -> int:
    return zlib.crc32("\n".join(lines).encode("utf-8", "replace"))
