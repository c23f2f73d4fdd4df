"""The terms that one repo uses, counted from its TODO file and its README."""

import marshal
import os
from collections import Counter
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import Any

from workspace_todo.errors import Refused, explain
from workspace_todo.model import MAX_BYTES
from workspace_todo.routing.terms import terms_in
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.storage.files import is_within, list_folder, read_regular
from workspace_todo.todofile.encoding import decode
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

README_CHARACTERS = 20_000
"""What a project is comes first. The rest of a long README would drown its tasks."""

_README_NAMES = ("readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme")


class Vocabulary:
    def __init__(self, terms: dict[str, int], size: int, packed_pairs: bytes) -> None:
        self.terms = terms
        """How many lines hold each term."""
        self.size = size
        """The sum of those counts."""
        self._packed_pairs = packed_pairs

    @cached_property
    def pairs(self) -> dict[str, int]:
        """The same for neighbouring terms. They stay packed, since only the likeliest repos are asked for them."""
        pairs: dict[str, int] = marshal.loads(self._packed_pairs)
        return pairs


def pair_of(first: str, second: str) -> str:
    return f"{first} {second}"


def vocabulary_of(context: Context, file: TaskFile) -> Vocabulary:
    repo, todo = file.repo, file.data or b""
    description = "\n".join([repo.name, *repo.aliases, *repo.keywords, _readme(context, repo, file.path)])
    name, key = f"vocabulary:{repo.name}:{repo.path}", (blake2b(todo).digest(), description)
    counts: Any = context.workspace.cache.get(name, key)
    if counts is None:
        counts = _count(f"{description}\n{decode(todo)[0]}")
        context.workspace.cache.put(name, key, counts)
    return Vocabulary(*counts)


def _count(text: str) -> tuple[dict[str, int], int, bytes]:
    terms: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    # A line that is repeated, such as the step of a plan, says no more than it did the first time.
    for line in {tuple(terms_in(line)) for line in text.splitlines()}:
        terms.update(set(line))
        pairs.update(set(pairwise(line)))
    return dict(terms), terms.total(), marshal.dumps({pair_of(*pair): count for pair, count in pairs.items()})


def _readme(context: Context, repo: Repo, todo_path: str) -> str:
    try:
        present = {name.lower(): name for name in list_folder(repo.path)}
        path = next((os.path.join(repo.path, present[name]) for name in _README_NAMES if name in present), None)
        if path is None or path == todo_path:
            return ""
        if os.path.islink(path) and not any(
            is_within(os.path.realpath(path), top) for top in (repo.path, context.workspace.root)
        ):
            raise Refused("it links to a file outside both the repo and the workspace")
        return decode(read_regular(path, MAX_BYTES) or b"")[0][:README_CHARACTERS]
    except Refused as error:
        context.warn(repo.name, f"routing left out the README of {repo.name}: {error}")
    except OSError as error:
        context.warn(repo.name, f"routing left out the README of {repo.name}: {explain(error)}. Make it readable.")
    return ""
