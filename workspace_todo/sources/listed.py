"""Finding sources among the paths that git lists, whose files need not be on disk."""

import os
from collections.abc import Container, Iterable
from typing import NamedTuple

from workspace_todo.sources.finder import ListFinder
from workspace_todo.sources.naming import settle_names
from workspace_todo.sources.registry import KINDS, kind_named
from workspace_todo.sources.source import Found, Source
from workspace_todo.system.git.history import GitCheckout
from workspace_todo.system.git.patterns import Patterns
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.workspace.model import Repo, Workspace


class SourceRow(NamedTuple):
    """A source as plain data, which the cache can keep as a tuple. Its paths are whole."""

    kind: str
    path: str
    name: str
    parts: list[str]


class RepoFolder(NamedTuple):
    """Where a repo lies in its checkout, which is at the top unless it is one folder of a larger one."""

    repo: Repo
    checkout: GitCheckout
    prefix: str
    """Empty, or with a slash at its end."""

    @classmethod
    def of(cls, repo: Repo, checkout: GitCheckout) -> "RepoFolder":
        return cls(repo, checkout, f"{relative_path(os.path.realpath(repo.path), checkout.path)}/".removeprefix("./"))

    def in_checkout(self, path: str) -> str:
        if path.startswith(self.repo.path + os.sep):
            return self.prefix + path[len(self.repo.path) + 1 :].replace(os.sep, "/")
        return relative_path(path, self.checkout.path)

    def on_disk(self, path: str) -> str:
        if path.startswith(self.prefix):
            return os.path.normpath(os.path.join(self.repo.path, path.removeprefix(self.prefix)))
        return os.path.normpath(os.path.join(self.checkout.path, path))

    def paths_of(self, source: Source) -> list[str]:
        """A link stands for the file that it leads to."""
        paths = source.parts if is_folder(source) else [source.real_path]
        return [self.in_checkout(path) for path in paths]


class ListedSource(NamedTuple):
    """Its paths are relative to the checkout."""

    kind: str
    path: str
    names: list[str]
    """What refs may call it, the shortest first."""
    files: list[str]

    def free_name(self, taken: Container[str]) -> str | None:
        return next((name for name in self.names if name not in taken), None)

    def row(self, folder: RepoFolder, name: str) -> SourceRow:
        return SourceRow(self.kind, folder.on_disk(self.path), name, [folder.on_disk(path) for path in self.files])


def is_folder(source: Source) -> bool:
    return source.path not in source.parts


def source_from(workspace: Workspace, repo: Repo, row: SourceRow) -> Source:
    return kind_named(row.kind)(workspace, repo, row.path, row.name, parts=row.parts)


def sources_among(workspace: Workspace, folder: RepoFolder, paths: Iterable[str]) -> list[ListedSource]:
    """What the kinds would find beside the main file, if the checkout held these files."""
    repo, prefix = folder.repo, folder.prefix
    first_in_folder = next((one for one in workspace.repos if one.path == repo.path), repo)
    if repo.sources is None or first_in_folder.name != repo.name:
        return []
    finder = ListFinder(repo, {path.removeprefix(prefix) for path in paths if path.startswith(prefix)})
    by_path: dict[str, tuple[str, Found]] = {}
    for kind in KINDS:
        for found in kind_named(kind).find(finder):
            by_path.setdefault(found.path, (kind, found))
    inner = [one.path for one in workspace.repos if one.path != repo.path and is_within(one.path, repo.path)]
    patterns = Patterns(repo.sources)
    listed = []
    for path, (kind, found) in by_path.items():
        is_anothers = any(is_within(finder.absolute(path), member) for member in inner)
        files = [file for file in found.files if not patterns.leaves_out(file)]
        if found.names and files and not is_anothers:
            names = settle_names({path: found.names})[path]
            listed.append(ListedSource(kind, prefix + path, names, [prefix + file for file in files]))
    return listed
