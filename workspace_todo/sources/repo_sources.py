"""One repo's sources and what they hold, kept in one entry of the cache.

While nothing has changed, a command opens that entry and no task file. It only asks each file for its version.
"""

import os
import zlib
from collections.abc import Iterable
from typing import Any

from workspace_todo.sources.registry import kind_named
from workspace_todo.sources.seen_ids import remember_ids
from workspace_todo.sources.source import Contents, Source
from workspace_todo.sources.taskfile import TaskFile, read_source, summarise
from workspace_todo.sources.undecoded import undecoded_problems
from workspace_todo.system.storage.versions import Version, all_confirmed, confirmed, names_checksum, version_of
from workspace_todo.workspace.model import Repo, Workspace

_Stored = tuple[object, list[Version], int, Any]
"""For one source: what it was read as, its files' versions, their checksum, and their summary."""


class RepoSources:
    def __init__(self, workspace: Workspace, repo: Repo) -> None:
        self._workspace = workspace
        self._entry = (f"sources:{repo.name}:{repo.path}", (repo.name, repo.path))
        self._has_news = False
        self._layout: int | None
        self._discovery: Any
        self._stored: dict[str, _Stored]
        self._layout, self._discovery, self._stored = workspace.cache.get(*self._entry) or (None, None, {})
        if self._layout != workspace.layout or not self._discovery_holds(repo):
            self._discover(repo)
        self.warnings: list[tuple[str, str]] = self._discovery[1]
        self.sources = [
            kind_named(kind)(workspace, repo, path, names[0], parts=parts, other_names=names[1:], real_path=real)
            for kind, path, real, names, parts in self._discovery[0]
        ]
        """The main file first. It is always there, even before the first `add` has made it."""
        self.by_name = {source.name: source for source in self.sources}
        self.versions: list[Version] = []
        """Of every file that has been read, as it was then."""

    def read(self, sources: Iterable[Source]) -> list[TaskFile]:
        files = [self._read(source) for source in sources]
        self.save()
        return files

    def unread_bytes(self) -> int:
        """The size of the sources that the cache has never seen."""
        unread = (source for source in self.sources if source.path not in self._stored)
        stamps = (version_of(path)[1] for source in unread for path in source.parts)
        return sum(stamp[0] for stamp in stamps if stamp)

    def take_from_the_cache(self) -> None:
        """What another process has read since this one looked."""
        if entry := self._workspace.cache.get(*self._entry):
            self._stored, self._has_news = entry[2], self._has_news and entry[:2] != (self._layout, self._discovery)

    def remember(self, source: Source, data: bytes, contents: Contents) -> TaskFile:
        """For bytes that were just written, so that the next command need not scan them."""
        problems = [*contents.problems, *undecoded_problems(source, {source.path: data}, contents)]
        file = TaskFile(source, data, summarise(contents._replace(problems=problems)))
        file.tasks = contents.tasks
        self.remember_written(file)
        return file

    def remember_written(self, file: TaskFile) -> None:
        version = version_of(file.path)
        if version[2] == zlib.crc32(file.data or b""):
            self._keep(file, [version])
            self.save()

    def is_stale(self) -> bool:
        """Whether a file that was read has changed, or a source has come or gone."""
        if not all_confirmed(self.versions):
            return True
        if all_confirmed(self._discovery[2]):
            return False
        now = RepoSources(self._workspace, self.sources[0].repo)
        now.save()
        if now._discovery[:2] != self._discovery[:2]:
            return True
        self._discovery = now._discovery
        return False

    def forget(self, source: Source) -> None:
        self._has_news |= self._stored.pop(source.path, None) is not None
        self.save()

    def save(self) -> None:
        if self._has_news:
            self._workspace.cache.put(*self._entry, (self._layout, self._discovery, self._stored))
            self._has_news = False

    def _discovery_holds(self, repo: Repo) -> bool:
        """Saving a file by renaming gives the repo's folder a new version, but brings no new source."""
        rows, warnings, versions, top_checksum = self._discovery
        current = []
        for version in versions:
            now = confirmed(version)
            if now is None and version[0] == repo.path and top_checksum is not None:
                now = version_of(repo.path)
                now = now if names_checksum(repo.path) == top_checksum else None
            if now is None:
                return False
            current.append(now)
        self._has_news |= current != versions
        self._discovery = (rows, warnings, current, top_checksum)
        return True

    def _discover(self, repo: Repo) -> None:
        from workspace_todo.sources.discovery import discover

        found = discover(self._workspace, repo)
        self._layout, self._discovery, self._has_news = self._workspace.layout, tuple(found), True
        self._stored = {path: stored for path, stored in self._stored.items() if os.path.lexists(path)}

    def _read(self, source: Source) -> TaskFile:
        stored = self._stored.get(source.path)
        if stored and stored[0] == _reading_of(source) and (versions := self._confirmed(stored[1])):
            self._stored[source.path] = (stored[0], versions, *stored[2:])
            self.versions += versions
            return TaskFile.unopened(source, *stored[2:])
        versions = [version_of(path) for path in source.parts]
        self.versions += versions
        file = read_source(source, stored[2:] if stored and stored[0] == _reading_of(source) else None)
        if source.name and any(stamp is None for _, stamp, _ in versions):
            self._layout, self._has_news = None, True  # a file has gone, so the next command looks again
        elif file.data is not None:
            self._keep(file, versions)
        return file

    def _keep(self, file: TaskFile, versions: list[Version]) -> None:
        self._stored[file.path] = (_reading_of(file.source), versions, file.checksum, file.summary)
        remember_ids(file)
        self._has_news = True

    def _confirmed(self, versions: list[Version]) -> list[Version] | None:
        current = []
        for version in versions:
            if (now := confirmed(version)) is None:
                return None
            current.append(now)
        self._has_news |= current != versions  # without their checksums now, so the next reader can skip the files
        return current


def _reading_of(source: Source) -> object:
    return source.kind, source.name, list(source.parts), source.repo.encoding


def sources_of(workspace: Workspace, repo: Repo) -> list[Source]:
    """The main file first."""
    found = RepoSources(workspace, repo)
    found.save()
    return found.sources


def read_main_file(workspace: Workspace, repo: Repo) -> TaskFile:
    found = RepoSources(workspace, repo)
    return found.read(found.sources[:1])[0]
