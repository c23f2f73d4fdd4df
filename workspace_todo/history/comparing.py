"""What each commit did to the tasks of one file. Comparing two versions means scanning both, so it is cached."""

import hashlib
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.git.history import Commit, TrackedFile, is_absent
from workspace_todo.git.run import GitFailed
from workspace_todo.model import Action, State, Task
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile, parse
from workspace_todo.todofile.differences import Difference, differences

_BYTES_AT_ONCE = 16 * 1024 * 1024
_BYTES_PER_COMMIT = 10_000

_Rows = list[tuple[Any, ...]]


class Comparer:
    def __init__(self, source: Source, tracked: TrackedFile, shallow_ends: list[str]) -> None:
        self._source = source
        self._tracked = tracked
        self._shallow_ends = shallow_ends
        self._cache_entry = (f"differences:{source.repo.name}:{source.path}", (tracked.path, shallow_ends))
        stored: Any = source.workspace.cache.get(*self._cache_entry) or ({}, {}, {})
        self._by_commit: dict[str, _Rows] = stored[0]
        self._unreadable: dict[str, str] = stored[1]
        self._uncommitted: dict[str, _Rows] = stored[2]
        """The latest only, by the blobs that were compared."""
        self._has_news = False
        self._last_scan: dict[str, list[Task]] = {}

    def compare(self, commits: list[Commit], file_size: int) -> None:
        """Call before asking about these commits. Their blobs are fetched in batches, to bound the memory."""
        new = [commit for commit in commits if commit.sha not in self._by_commit]
        batch_size = max(_BYTES_AT_ONCE // (2 * file_size + _BYTES_PER_COMMIT), 1)
        for start in range(0, len(new), batch_size):
            batch = new[start : start + batch_size]
            blobs = self._tracked.blobs(blob for commit in batch for blob in (*commit.before.split(), commit.after))
            for commit in batch:
                try:
                    self._by_commit[commit.sha] = _packed(self._work_out(commit, blobs))
                except Refused as error:
                    self._by_commit[commit.sha], self._unreadable[commit.sha] = [], error.cause
                self._has_news = True

    def made_by(self, commit: Commit) -> list[Difference]:
        return _unpacked(self._by_commit[commit.sha])

    def why_unreadable(self, commit: Commit) -> str | None:
        return self._unreadable.get(commit.sha)

    def since_blob(self, committed: str, file: TaskFile) -> list[Difference]:
        """How the file on disk differs from its latest committed version, which is empty if there is none."""
        on_disk = _blob_id(file.data or b"", like=committed)
        if on_disk == committed:
            return []
        if (pair := f"{committed}..{on_disk}") not in self._uncommitted:
            try:
                blobs = {} if committed in self._last_scan else self._tracked.blobs([committed])
                found = differences(self._tasks_in(committed, blobs), file.tasks)
            except Refused:
                found = []  # the commit that holds that version is named in a warning
            self._uncommitted, self._has_news = {pair: _packed(found)}, True
        return _unpacked(self._uncommitted[pair])

    def save(self) -> None:
        if self._has_news:
            self._source.workspace.cache.put(*self._cache_entry, (self._by_commit, self._unreadable, self._uncommitted))
        self._has_news, self._last_scan = False, {}

    def _work_out(self, commit: Commit, blobs: dict[str, bytes]) -> list[Difference]:
        parents = [self._tasks_in(blob, blobs) for blob in commit.before.split()]
        after = self._tasks_in(commit.after, blobs)
        if commit.sha in self._shallow_ends:
            # It seems to add every task, since its parents were left out.
            return dated_endings(differences(parents[0], after))
        if len(parents) == 1:
            return differences(parents[0], after)
        return self._made_by_merge(commit, parents, after)

    def _made_by_merge(self, merge: Commit, parents: list[list[Task]], after: list[Task]) -> list[Difference]:
        """What neither side had done, and the loss of each task that one side added and the merge does not have."""
        from_each = [differences(parent, after) for parent in parents]
        others = [{(row.action, row.key, row.title) for row in rows} for rows in from_each[1:]]
        own = [row for row in from_each[0] if all((row.action, row.key, row.title) in rows for rows in others)]
        missing = {row for rows in from_each for row in rows if row.action is Action.REMOVE}.difference(own)
        fork = self._tracked.blob_at_fork(merge) if missing else None
        if fork is None:
            return own
        at_fork = parse(self._source, fork).tasks
        added = {row.title for side in parents for row in differences(at_fork, side) if row.action is Action.ADD}
        lost = added - {task.title for task in after}
        return own + sorted((row for row in missing if row.title in lost), key=lambda row: row.key)

    def _tasks_in(self, blob: str, blobs: dict[str, bytes]) -> list[Task]:
        """One commit's result is the next one's start, so the latest scan is kept."""
        if blob not in self._last_scan:
            if not is_absent(blob) and blob not in blobs:
                raise GitFailed(f"git has lost the object {blob[:12]} in {self._source.repo.path}")
            self._last_scan = {blob: parse(self._source, blobs.get(blob, b"")).tasks}
        return self._last_scan[blob]


def dated_endings(rows: list[Difference]) -> list[Difference]:
    """All that a single version can tell: the tasks whose line says when they ended."""
    return [row for row in rows if row.closed and row.action is not Action.ADD]


def _blob_id(data: bytes, *, like: str) -> str:
    algorithm = "sha256" if len(like) == 64 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()


def _packed(rows: list[Difference]) -> _Rows:
    return [(str(action), key, title, str(state), *rest) for action, key, title, state, *rest in rows]


def _unpacked(rows: _Rows) -> list[Difference]:
    return [Difference(Action(action), key, title, State(state), *rest) for action, key, title, state, *rest in rows]
