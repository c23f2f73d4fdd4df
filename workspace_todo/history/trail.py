"""What one repo's file itself tells: its commits, its uncommitted edits, and the dates on its lines."""

import hashlib
import os
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from workspace_todo import clock
from workspace_todo.errors import Refused
from workspace_todo.git.history import Commit, TrackedFile
from workspace_todo.git.run import GitFailed, GitHung
from workspace_todo.git.status import GitState
from workspace_todo.history.model import FILE, GIT, UNCOMMITTED, Happening
from workspace_todo.history.upstream import scan_blob
from workspace_todo.model import Action, Ref, State, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.todofile.differences import Difference, differences
from workspace_todo.workspace.model import Workspace

_CACHE_FORMAT = 1
_BYTES_AT_ONCE = 16 * 1024 * 1024
_DAYS_OF_A_SLOW_REPO = 60

Rows = list[tuple[Any, ...]]
"""Differences or commits as plain tuples, which is how the cache holds them."""


class Trail:
    """Comparing two versions means scanning both, so each commit is compared once and the result is cached."""

    def __init__(self, workspace: Workspace, file: TaskFile, tracked: TrackedFile | None, git: GitState | None) -> None:
        self.file = file
        self.tracked = tracked
        self.git = git
        self.name = file.repo.name
        self.tip = git.head if git else None
        self.pushed_only = False
        """The file and the tip are the upstream's."""
        self.failure: str | None = None
        self.begins: float | None = None
        """When a history that is cut short begins."""
        self.unreadable: dict[str, str] = {}
        """Why a commit was skipped, by its hash."""
        self._cache = workspace.cache
        self._slot = f"history:{self.name}:{file.path}"
        self._commits: Rows = []
        self._shallow_ends: list[str] = []
        self._compared: dict[str, Rows | str] = {}
        self._scans: dict[str, list[Task]] = {}

    @property
    def has_history(self) -> bool:
        """Whether git knows the file, or is waiting to be given it."""
        if self.failure or not (self.tracked and self.git):
            return False
        path = self.tracked.path
        waiting = any(path == new or (new[-1] == "/" and path.startswith(new)) for new in self.git.dirty_files)
        return bool(self._commits) or (waiting and self.file.repo.is_checkout)

    @property
    def commit_times(self) -> list[int]:
        return [max(row[1], row[2]) for row in self._commits]

    @property
    def modified(self) -> float:
        now = clock.now().timestamp()
        try:
            return now if self.pushed_only else min(os.stat(self.file.path).st_mtime, now)
        except OSError:
            return now

    def list_commits(self) -> None:
        if not (self.tracked and self.tip):
            return
        self._shallow_ends = self.tracked.shallow_ends()
        key = (_CACHE_FORMAT, self.tracked.path, self.tip, self._shallow_ends)
        stored: Any = self._cache.get(f"{self._slot}:{self.pushed_only}", key)
        if stored is None:
            try:
                stored = (None, [tuple(commit) for commit in self.tracked.commits(self.tip)])
            except GitHung:
                start = int(clock.now().timestamp()) - _DAYS_OF_A_SLOW_REPO * 86400
                stored = (start, [tuple(commit) for commit in self.tracked.commits(self.tip, f"--max-age={start}")])
            self._cache.put(f"{self._slot}:{self.pushed_only}", key, stored)
        self.begins, self._commits = stored
        if cut := [row[2] for row in self._commits if row[0] in self._shallow_ends] if self._shallow_ends else None:
            self.begins = max(cut)
        compared: Any = self._cache.get(self._slot, (_CACHE_FORMAT, self.tracked.path, self._shallow_ends))
        self._compared = compared or {}

    @property
    def is_shallow(self) -> bool:
        return bool(self._shallow_ends)

    def time_of(self, shas: set[str]) -> float:
        """The earliest of these commits."""
        return min((row[1] for row in self._commits if row[0] in shas), default=float("inf"))

    def read(self, since: float, until: float = float("inf")) -> list[Happening]:
        """Oldest first: what the commits from `since` on did, and what is not committed yet."""
        if self.has_history:
            try:
                return self._read_history(since, until)
            except GitFailed as error:
                self.failure = error.cause
        dated = [row for row in differences([], self.file.tasks) if row.closed and row.action != Action.ADD]
        return list(self.happenings(dated, FILE, self.modified))

    def happenings(self, rows: Any, source: str, moment: float, commit: Commit | None = None) -> Iterator[Happening]:
        for action, key, title, state, closed, old_key, old_title, text in rows:
            happening = Happening(
                moment, Action(action), Ref.of(self.name, key), title, source, text=text, state=State(state)
            )
            happening.closed, happening.old_title = closed, old_title
            happening.old_ref = Ref.of(self.name, old_key) if old_key else None
            if commit:
                happening.agent, happening.commit, happening.recorded = commit.author, commit.sha, commit.committed
            else:
                happening.uncommitted, happening.estimated = source == UNCOMMITTED, True
                happening.recorded = float("inf")
            yield happening

    def _read_history(self, since: float, until: float) -> list[Happening]:
        commits = [
            Commit(*row) for row in self._commits[::-1] if (row[1] >= since or row[2] >= since) and row[1] <= until
        ]
        known = set(self._compared)
        self._compare([commit for commit in commits if commit.sha not in known])
        found: list[Happening] = []
        for commit in commits:
            rows = self._compared[commit.sha]
            if isinstance(rows, str):
                self.unreadable[commit.sha] = rows
            elif commit.sha in self._shallow_ends:
                found += self.happenings(rows, FILE, commit.authored)
            else:
                found += self.happenings(rows, GIT, commit.authored, commit)
        found += self.happenings(self._uncommitted(), UNCOMMITTED, self.modified)
        if self.tracked and known != self._compared.keys():
            self._cache.put(self._slot, (_CACHE_FORMAT, self.tracked.path, self._shallow_ends), self._compared)
        self._scans = {}
        return found

    def _compare(self, commits: list[Commit]) -> None:
        step = max(_BYTES_AT_ONCE // (2 * len(self.file.data or b"") + 10_000), 1)
        for start in range(0, len(commits), step):
            batch = commits[start : start + step]
            blobs = self._blobs([blob for commit in batch for blob in (*commit.before.split(), commit.after)])
            for commit in batch:
                try:
                    self._compared[commit.sha] = [
                        (str(row.action), *row[1:3], str(row.state), *row[4:]) for row in self._made_by(commit, blobs)
                    ]
                except Refused as error:
                    self._compared[commit.sha] = error.cause

    def _made_by(self, commit: Commit, blobs: dict[str, bytes]) -> list[Difference]:
        parents = [self._tasks(blob, blobs) for blob in commit.before.split()]
        after = self._tasks(commit.after, blobs)
        first, *others = (differences(before, after) for before in parents)
        if commit.sha in self._shallow_ends:
            return [row for row in first if row.closed and row.action != Action.ADD]
        if not others:
            return first
        # A merge did what neither side had done, and it lost each task that one side added and it does not have.
        elsewhere = [{row[:3] for row in rows} for rows in others]
        own = [row for row in first if all(row[:3] in rows for rows in elsewhere)]
        removed = {row for rows in (first, *others) for row in rows if row.action == Action.REMOVE}.difference(own)
        if removed and self.tracked and (fork := self.tracked.blob_at_fork(commit)) is not None:
            base = scan_blob(fork, self.name).tasks
            added = {row.title for side in parents for row in differences(base, side) if row.action == Action.ADD}
            added -= {task.title for task in after}
            own += sorted((row for row in removed if row.title in added), key=lambda row: row.key)
        return own

    def _uncommitted(self) -> Rows:
        file = self.file
        if self.pushed_only or file.error or file.conflict:
            return []
        head = Commit(*self._commits[0]).after if self._commits else ""
        data = file.data or b""
        blob = hashlib.new("sha256" if len(head) == 64 else "sha1", b"blob %d\0%b" % (len(data), data)).hexdigest()
        if blob == head:
            return []
        if (key := f"{head}..{blob}") not in self._compared:
            self._compared = {name: rows for name, rows in self._compared.items() if ".." not in name}
            try:
                before = self._tasks(head, {} if head in self._scans else self._blobs([head]))
                self._compared[key] = [
                    (str(row.action), *row[1:3], str(row.state), *row[4:]) for row in differences(before, file.tasks)
                ]
            except Refused:
                self._compared[key] = []  # the commit that holds that version is named in a warning
        rows = self._compared[key]
        return [] if isinstance(rows, str) else rows

    def _blobs(self, names: list[str]) -> dict[str, bytes]:
        return self.tracked.blobs(names) if self.tracked else {}

    def _tasks(self, blob: str, blobs: dict[str, bytes]) -> list[Task]:
        """One commit's result is the next one's start, so the latest scan is kept."""
        if blob not in self._scans:
            if blob.strip("0") and blob not in blobs:
                raise GitFailed(f"git has lost the object {blob[:12]} in {self.file.repo.path}")
            self._scans = {blob: scan_blob(blobs.get(blob, b""), self.name).tasks}
        return self._scans[blob]


def end_of(day: str) -> float:
    try:
        return datetime.combine(date.fromisoformat(day), time(23, 59, 59)).timestamp()
    except (ValueError, OverflowError, OSError):
        return float("inf")
