"""One repo's sources and what they hold, kept in one entry of the cache.

While nothing has changed, a command opens that entry and no task file. It only asks each file for its version.
"""

import os
import zlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from workspace_todo.sources.discovery import Discovery, SourceEntry, discover
from workspace_todo.sources.registry import kind_named
from workspace_todo.sources.seen_ids import remember_ids
from workspace_todo.sources.source import Contents, Omission, Source
from workspace_todo.sources.taskfile import Summary, TaskFile, read_source, summarise
from workspace_todo.sources.undecoded import undecoded_problems
from workspace_todo.system.storage.versions import Version, all_confirmed, confirmed, names_checksum, version_of
from workspace_todo.workspace.model import Repo, Workspace


class _Reading(NamedTuple):
    """What the cache keeps of one source."""

    read_as: object
    """Whatever decides how its bytes are read."""
    versions: list[Version]
    checksum: int
    summary: tuple[Any, ...]

    def file(self, source: Source) -> TaskFile:
        return TaskFile.unopened(source, self.checksum, Summary(*self.summary))


class RepoSources:
    def __init__(self, workspace: Workspace, repo: Repo, *, afresh: bool = False) -> None:
        """`afresh` searches the repo again, and so also sees an edit of a Markdown file that was no candidate."""
        self._workspace = workspace
        self._repo = repo
        self._cache_name = f"sources:{repo.name}:{repo.path}"
        self._has_news = False
        self._has_lost_a_file = False
        self._readings: dict[str, _Reading] = {}
        """By the source's path."""
        cached = self._load_from_the_cache()
        self._discovery = cached if cached and not afresh else self._discover()
        self.warnings = self._discovery.warnings
        self.sources = [self._source_for(entry) for entry in self._discovery.entries]
        """The main file first. It is always there, even before the first `add` has made it."""
        self.versions: list[Version] = []
        """Of every file that has been read, as it was then."""

    @cached_property
    def by_name(self) -> dict[str, Source]:
        """With the candidates that do not count, so that a ref or a link outlives the work on its file."""
        omitted = (self._source_for(SourceEntry(*entry)) for entry, _ in self._discovery.omitted)
        return {source.name: source for source in (*self.sources, *omitted)}

    @property
    def omissions(self) -> dict[str, Omission]:
        """By path, the candidates that do not count."""
        return {SourceEntry(*entry).path: Omission(*omission) for entry, omission in self._discovery.omitted}

    def read(self, sources: Iterable[Source]) -> list[TaskFile]:
        files = [self._read(source) for source in sources]
        self.save()
        return files

    def remember(self, source: Source, data: bytes, contents: Contents) -> TaskFile:
        """For bytes that were just written, so that the next command need not scan them."""
        problems = [*contents.problems, *undecoded_problems(source, {source.path: data}, contents)]
        file = TaskFile(source, data, summarise(contents._replace(problems=problems)))
        file.tasks = contents.tasks
        self.remember_written(file)
        return file

    def remember_written(self, file: TaskFile) -> None:
        """Keeps the reading, unless another program has changed the file since we wrote it."""
        version = version_of(file.path)
        _, _, checksum_on_disk = version
        if checksum_on_disk == zlib.crc32(file.data or b""):
            self._keep(file, [version])
            self.save()

    def is_stale(self) -> bool:
        """Whether a file that was read has changed, or a source has come or gone."""
        if not all_confirmed(self.versions):
            return True
        if all_confirmed(self._discovery.versions):
            return False
        now = RepoSources(self._workspace, self._repo)
        now.save()
        has_other_sources = now._discovery.entries != self._discovery.entries or now.omissions != self.omissions
        if has_other_sources or now.warnings != self.warnings:
            return True
        self._discovery = now._discovery
        return False

    def forget(self, source: Source) -> None:
        if self._readings.pop(source.path, None):
            self._has_news = True
        self.save()

    def save(self) -> None:
        if not self._has_news:
            return
        # With no layout, the next command looks for the sources again.
        layout = None if self._has_lost_a_file else self._workspace.layout
        readings = {path: tuple(reading) for path, reading in self._readings.items()}
        stored = (layout, self._discovery.as_plain_data(), readings)
        self._workspace.cache.put(self._cache_name, self._cache_name, stored)
        self._has_news = False

    def _load_from_the_cache(self) -> Discovery | None:
        """Takes in the cached readings. Returns the cached discovery, if that still holds."""
        stored = self._workspace.cache.get(self._cache_name, self._cache_name)
        if stored is None:
            return None
        layout, plain_discovery, readings = stored
        self._readings = {path: _Reading(*reading) for path, reading in readings.items()}
        if layout != self._workspace.layout:
            return None
        discovery = Discovery.from_plain_data(plain_discovery)
        versions = self._confirmed(discovery.versions, discovery.top_checksum)
        return None if versions is None else discovery._replace(versions=versions)

    def _discover(self) -> Discovery:
        self._readings = {path: reading for path, reading in self._readings.items() if os.path.lexists(path)}
        self._has_news = True
        return discover(self._workspace, self._repo)

    def _source_for(self, entry: SourceEntry) -> Source:
        name, *other_names = entry.names
        return kind_named(entry.kind)(
            self._workspace,
            self._repo,
            entry.path,
            name,
            parts=entry.parts,
            other_names=other_names,
            real_path=entry.real_path,
            is_selected=entry.is_selected,
        )

    def _read(self, source: Source) -> TaskFile:
        earlier = None
        reading = self._readings.get(source.path)
        if reading and reading.read_as == _reading_of(source):
            earlier = reading.file(source)
            if versions := self._confirmed(reading.versions):
                self._readings[source.path] = reading._replace(versions=versions)
                self.versions += versions
                return earlier

        versions = [version_of(path) for path in source.parts]
        self.versions += versions
        file = read_source(source, earlier)
        if source.name and any(stamp is None for _, stamp, _ in versions):
            self._has_lost_a_file = True
            self._has_news = True
        elif file.data is not None:
            self._keep(file, versions)
            remember_ids(file)
        return file

    def _keep(self, file: TaskFile, versions: list[Version]) -> None:
        self._readings[file.path] = _Reading(_reading_of(file.source), versions, file.checksum, tuple(file.summary))
        self._has_news = True

    def _confirmed(self, versions: list[Version], top_checksum: int | None = None) -> list[Version] | None:
        """The versions as they are now, or None if anything has changed.

        Saving a file by renaming gives the repo's folder a new version. That is no change, if the names in the folder
        still have `top_checksum`.
        """
        current = []
        for version in versions:
            path, _, _ = version
            now = confirmed(version)
            if now is None and path == self._repo.path and top_checksum is not None:
                now = version_of(path)
                if names_checksum(path) != top_checksum:
                    return None
            if now is None:
                return None
            current.append(now)
        if current != versions:
            self._has_news = True  # without their checksums now, so the next reader can skip the files
        return current


def _reading_of(source: Source) -> object:
    return source.kind, source.name, list(source.parts), source.repo.encoding, source.repo.issues, source.is_selected


def sources_of(workspace: Workspace, repo: Repo) -> list[Source]:
    """The main file first."""
    found = RepoSources(workspace, repo)
    found.save()
    return found.sources


def read_main_file(workspace: Workspace, repo: Repo) -> TaskFile:
    found = RepoSources(workspace, repo)
    return found.read(found.sources[:1])[0]
