"""What each commit, and each edit on disk, did to a source's tasks. That takes two scans, so it is cached."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.formats.core.differences import Difference, differences
from workspace_todo.history.listing import CommitListing, SourceCommit
from workspace_todo.model import Action, State, Task
from workspace_todo.sources.listed import is_folder
from workspace_todo.sources.places import is_in_place
from workspace_todo.sources.taskfile import TaskFile, parse, parse_parts
from workspace_todo.system.git.history import FileChange, is_absent, object_id
from workspace_todo.system.git.run import GitFailed
from workspace_todo.system.storage.files import read_regular, size_or_zero

_BYTES_AT_ONCE = 32 * 1024 * 1024
_LEAST_BYTES = 5_000
"""Allowed for each version of a file, which may have been larger than it is now."""

_NOT_DOWNLOADED = "this partial clone lacks those versions, and `wtodo report --fetch` downloads them"

_Rows = list[tuple[Any, ...]]
_Version = dict[str, str]
"""Some files of one source: the blob at each path."""


class Comparer:
    def __init__(self, listing: CommitListing) -> None:
        self._listing = listing
        self._checkout = listing.branch.checkout
        self._cache_entry = (listing.cache_name("differences"), listing.shallow_ends)
        stored: Any = listing.cache.get(*self._cache_entry) or ({}, {})
        self._by_step: dict[object, _Rows | str] = stored[0]
        """A text says why a version could not be read."""
        self._uncommitted: dict[str, tuple[object, _Rows]] = stored[1]
        """The latest only, by source: what was compared, and the result."""
        self._has_news = False
        self._blobs: dict[str, bytes] = {}
        self._last_scans: dict[str, tuple[_Version, list[Task]]] = {}

    def compare(self, steps: list[SourceCommit]) -> None:
        """Call before asking about these steps. Their blobs are fetched in batches, to bound the memory."""
        for batch in self._batches([step for step in steps if self._key(step) not in self._by_step]):
            self._fetch(version for step in batch for version in self._versions(step))
            for step in batch:
                try:
                    self._by_step[self._key(step)] = _packed(self._work_out(step))
                except Refused as error:
                    self._by_step[self._key(step)] = error.cause
                self._has_news = True

    def made_by(self, step: SourceCommit) -> list[Difference]:
        rows = self._by_step[self._key(step)]
        return [] if isinstance(rows, str) else _unpacked(rows)

    def why_unreadable(self, step: SourceCommit) -> str | None:
        rows = self._by_step[self._key(step)]
        return rows if isinstance(rows, str) else None

    def uncommitted(self, files: list[TaskFile]) -> dict[TaskFile, list[Difference]]:
        """How each source on disk differs from its latest committed version, which is empty if there is none."""
        at_tip: dict[str, _Version] = {file.source.name: {} for file in files}
        for path, blob in self._listing.blobs_at_tip.items():
            if (source := self._listing.sources.get(path)) and source.name in at_tip:
                at_tip[source.name][path] = blob
        compared = {file: (at_tip[file.source.name], file.source.kind, file.path, file.checksum) for file in files}
        last_compared = {name: what for name, (what, _) in self._uncommitted.items()}
        new = [file for file in files if last_compared.get(file.source.name) != compared[file]]
        edits = {file: self._edited(file, at_tip[file.source.name]) for file in new}
        self._fetch(before for file, (before, _) in edits.items() if not self._was_scanned(file.source.name, before))
        for file, (before, after) in edits.items():
            found = []
            if before or after:
                # If a version cannot be read, the commit that holds it is named in a warning.
                with suppress(Refused):
                    found = differences(self._tasks_in(file.source.name, before), self._tasks_on_disk(file, after))
            self._uncommitted[file.source.name] = (compared[file], _packed(found))
            self._has_news = True
        return {file: _unpacked(self._uncommitted[file.source.name][1]) for file in files}

    def save(self) -> None:
        if self._has_news:
            lasting = {step: rows for step, rows in self._by_step.items() if rows != _NOT_DOWNLOADED}
            self._listing.cache.put(*self._cache_entry, (lasting, self._uncommitted))
        self._has_news = False
        self._blobs = {}
        self._last_scans = {}

    @cached_property
    def _settings(self) -> dict[str, _Version]:
        """By folder source, its files that hold no task. Any other file is read along with those."""
        listing, found = self._listing, {}
        for file in (file for file in listing.files if is_folder(file.source)):
            others = {task.file for task in file.tasks} | {problem.file for problem in file.problems}
            paths = (path for path in listing.paths_of(file.source) if listing.on_disk(path) not in others)
            found[file.source.name] = {
                path: listing.blobs_at_tip[path] for path in paths if path in listing.blobs_at_tip
            }
        return found

    @cached_property
    def _is_partial_clone(self) -> bool:
        return self._checkout.is_partial()

    def _key(self, step: SourceCommit) -> object:
        """All that the step's differences rest on, as plain data."""
        kind = self._listing.sources[step.changes[0].path].kind
        settings = tuple(self._settings.get(step.source_name, {}).values())
        changes = tuple(tuple(change) for change in step.changes)
        return step.commit.sha, step.source_name, kind, changes, settings

    def _versions(self, step: SourceCommit) -> list[_Version]:
        """That of each parent, and then the commit's own."""
        settings = self._settings.get(step.source_name, {})
        return [_without_absent(settings | version) for version in _sides_of(step.changes)]

    def _batches(self, steps: list[SourceCommit]) -> Iterator[list[SourceCommit]]:
        paths = {change.path for step in steps for change in step.changes}
        sizes = {path: size_or_zero(self._listing.on_disk(path)) + _LEAST_BYTES for path in paths}
        batch: list[SourceCommit] = []
        total = 0
        for step in steps:
            batch.append(step)
            total += sum(sizes[change.path] for change in step.changes)
            if total > _BYTES_AT_ONCE:
                yield batch
                batch, total = [], 0
        if batch:
            yield batch

    def _fetch(self, versions: Iterable[_Version]) -> None:
        self._blobs = self._checkout.blobs(blob for version in versions for blob in version.values())

    def _work_out(self, step: SourceCommit) -> list[Difference]:
        *parents, after = (self._tasks_in(step.source_name, version) for version in self._versions(step))
        if step.commit.sha in self._listing.shallow_ends:
            # It seems to add every task, since its parents were left out.
            return dated_endings(differences(parents[0], after))
        if len(parents) == 1:
            return differences(parents[0], after)
        return self._made_by_merge(step, parents, after)

    def _made_by_merge(self, merge: SourceCommit, parents: list[list[Task]], after: list[Task]) -> list[Difference]:
        """What neither side had done, and the loss of each task that one side added and the merge does not have."""
        from_each = [differences(parent, after) for parent in parents]
        others = [{(row.action, row.key, row.title) for row in rows} for rows in from_each[1:]]
        own = [row for row in from_each[0] if all((row.action, row.key, row.title) in rows for rows in others)]
        missing = {row for rows in from_each for row in rows if row.action is Action.REMOVE}.difference(own)
        at_fork = self._tasks_at_fork(merge) if missing else None
        if at_fork is None:
            return own
        added = {row.title for side in parents for row in differences(at_fork, side) if row.action is Action.ADD}
        lost = added - {task.title for task in after}
        return own + sorted((row for row in missing if row.title in lost), key=lambda row: row.key)

    def _tasks_at_fork(self, merge: SourceCommit) -> list[Task] | None:
        if not (fork := self._checkout.fork_of(merge.commit)):
            return None
        names = {path: f"{fork}:{path}" for version in self._versions(merge) for path in version}
        blobs = self._checkout.blobs(names.values())
        return self._scan({path: blobs[name] for path, name in names.items() if name in blobs}) if blobs else None

    def _edited(self, file: TaskFile, at_tip: _Version) -> tuple[_Version, dict[str, bytes]]:
        """The files of a source that differ: their blobs at the tip, and their bytes on disk."""
        on_disk = self._read_from_disk(file)
        same = {
            path
            for path, data in on_disk.items()
            if path in at_tip and object_id("blob", data, like=at_tip[path]) == at_tip[path]
        }
        if same == on_disk.keys() == at_tip.keys():
            return {}, {}
        same.difference_update(self._settings.get(file.source.name, {}))
        # A file of a folder that cannot be read has not been emptied.
        unread = {path for path in self._listing.paths_of(file.source) if is_folder(file.source)} - on_disk.keys()
        before = {path: blob for path, blob in at_tip.items() if path not in same and path not in unread}
        return before, {path: data for path, data in on_disk.items() if path not in same}

    def _read_from_disk(self, file: TaskFile) -> dict[str, bytes]:
        source, paths = file.source, self._listing.paths_of(file.source)
        if not is_folder(source):
            return {paths[0]: file.data} if paths and file.data is not None else {}
        found = {}
        for path, part in zip(paths, source.parts, strict=False):
            with suppress(OSError, Refused):
                may_be_read = is_in_place(source, part) and not os.path.islink(part)
                if may_be_read and (data := read_regular(part, source.max_bytes)) is not None:
                    found[path] = data
        return found

    def _tasks_on_disk(self, file: TaskFile, edited: dict[str, bytes]) -> list[Task]:
        return self._scan(edited) if is_folder(file.source) else tasks_as_written(file)

    def _was_scanned(self, name: str, version: _Version) -> bool:
        return name in self._last_scans and self._last_scans[name][0] == version

    def _tasks_in(self, name: str, version: _Version) -> list[Task]:
        """One commit's result is the next one's start, so each source's latest scan is kept."""
        if not self._was_scanned(name, version):
            if lost := next((blob for blob in version.values() if blob not in self._blobs), None):
                if self._is_partial_clone:
                    raise Refused(_NOT_DOWNLOADED)
                raise GitFailed(f"git has lost the object {lost[:12]} in {self._listing.repo.path}")
            self._last_scans[name] = version, self._scan({path: self._blobs[blob] for path, blob in version.items()})
        return self._last_scans[name][1]

    def _scan(self, parts: dict[str, bytes]) -> list[Task]:
        if not parts:
            return []
        path, data = next(iter(parts.items()))
        source = self._listing.sources[path]
        if is_folder(source):
            return parse_parts(source, {self._listing.on_disk(path): data for path, data in parts.items()}).tasks
        return parse(source, data).tasks


def tasks_as_written(file: TaskFile) -> list[Task]:
    """Without the starts that only the event log knows of, and the issues that are not the user's."""
    tasks = [task for task in file.tasks if not task.unlisted] if file.source.is_copy else file.tasks
    if not file.started_unmarked:
        return tasks
    return [replace(task, state=State.OPEN) if task in file.started_unmarked else task for task in tasks]


def dated_endings(rows: list[Difference]) -> list[Difference]:
    """All that a single version can tell: the tasks whose line says when they ended."""
    return [row for row in rows if row.closed and row.action is not Action.ADD]


def _sides_of(changes: Sequence[FileChange]) -> list[_Version]:
    paths = [change.path for change in changes]
    blobs = [[*change.before.split(), change.after] for change in changes]
    return [dict(zip(paths, side, strict=True)) for side in zip(*blobs, strict=True)]


def _without_absent(version: _Version) -> _Version:
    return {path: blob for path, blob in version.items() if not is_absent(blob)}


def _packed(rows: list[Difference]) -> _Rows:
    return [(str(action), key, title, str(state), *rest) for action, key, title, state, *rest in rows]


def _unpacked(rows: _Rows) -> list[Difference]:
    return [Difference(Action(action), key, title, State(state), *rest) for action, key, title, state, *rest in rows]
