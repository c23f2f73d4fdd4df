"""What one file itself tells: its commits, its uncommitted edits, and the dates on its lines."""

import os

from workspace_todo import clock
from workspace_todo.git.history import Commit, TrackedFile
from workspace_todo.git.run import GitFailed, GitHung
from workspace_todo.git.status import GitState
from workspace_todo.history.comparing import Comparer, dated_endings
from workspace_todo.history.model import NEVER, HistoryEntry, Origin
from workspace_todo.model import Ref
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.todofile.differences import Difference, differences

_DAYS_OF_A_SLOW_REPO = 60


class FileHistory:
    def __init__(self, file: TaskFile, tracked: TrackedFile | None, git: GitState | None) -> None:
        self.file = file
        self.tracked = tracked
        """None for a file that lies in no checkout."""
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
        self._commits: list[Commit] = []
        """Newest first."""
        self._shallow_ends: list[str] = []
        self._comparer: Comparer | None = None

    @property
    def has_history(self) -> bool:
        """Whether git knows the file, or is waiting to be given it."""
        if self.failure or not (self.tracked and self.git):
            return False
        path = self.tracked.path
        # Git lists an untracked folder, and not the files in it.
        is_dirty = any(path == name or (name.endswith("/") and path.startswith(name)) for name in self.git.dirty_files)
        return bool(self._commits) or (is_dirty and self.file.repo.is_checkout)

    @property
    def is_shallow(self) -> bool:
        return bool(self._shallow_ends)

    @property
    def commit_times(self) -> list[int]:
        return [max(commit.authored, commit.committed) for commit in self._commits]

    @property
    def modified(self) -> float:
        now = clock.now().timestamp()
        try:
            return now if self.pushed_only else min(os.stat(self.file.path).st_mtime, now)
        except OSError:
            return now

    def list_commits(self) -> None:
        """Call once, before anything else that needs them."""
        if not (self.tracked and self.tip):
            return
        self._shallow_ends = self.tracked.shallow_ends()
        cache = self.file.source.workspace.cache
        name = f"commits:{self.name}:{self.file.path}:{self.pushed_only}"
        key = (self.tracked.path, self.tip, self._shallow_ends)
        if stored := cache.get(name, key):
            self.begins, self._commits = stored[0], [Commit(*row) for row in stored[1]]
        else:
            self.begins, self._commits = _ask_for_commits(self.tracked, self.tip)
            cache.put(name, key, (self.begins, [tuple(commit) for commit in self._commits]))
        if cut_at := [commit.committed for commit in self._commits if commit.sha in self._shallow_ends]:
            self.begins = max(cut_at)

    def earliest_of(self, shas: set[str]) -> float:
        return min((commit.authored for commit in self._commits if commit.sha in shas), default=NEVER)

    def read(self, since: float, until: float = NEVER) -> list[HistoryEntry]:
        """Oldest first: what the commits from `since` on did, and what is not committed yet."""
        if self.tracked and self.has_history:
            try:
                return self._read_commits(self.tracked, since, until)
            except GitFailed as error:
                self.failure = error.cause
        return self.undated_entries(dated_endings(differences([], self.file.tasks)), Origin.FILE, self.modified)

    def undated_entries(self, rows: list[Difference], origin: Origin, about: float) -> list[HistoryEntry]:
        """For changes that no commit dates, and that were made at about this time."""
        entries = [self._entry(row, origin, about) for row in rows]
        for entry in entries:
            entry.uncommitted, entry.estimated, entry.recorded = origin is Origin.UNCOMMITTED, True, NEVER
        return entries

    def _read_commits(self, tracked: TrackedFile, since: float, until: float) -> list[HistoryEntry]:
        comparer = self._comparer = self._comparer or Comparer(self.file.source, tracked, self._shallow_ends)
        commits = [
            commit
            for commit in reversed(self._commits)
            if max(commit.authored, commit.committed) >= since and commit.authored <= until
        ]
        comparer.compare(commits, len(self.file.data or b""))
        entries: list[HistoryEntry] = []
        for commit in commits:
            if cause := comparer.why_unreadable(commit):
                self.unreadable[commit.sha] = cause
            elif commit.sha in self._shallow_ends:
                entries += self.undated_entries(comparer.made_by(commit), Origin.FILE, commit.authored)
            else:
                entries += self._committed_entries(comparer.made_by(commit), commit)
        if not (self.pushed_only or self.file.error or self.file.conflict):
            edits = comparer.since_blob(self._commits[0].after if self._commits else "", self.file)
            entries += self.undated_entries(edits, Origin.UNCOMMITTED, self.modified)
        comparer.save()
        return entries

    def _committed_entries(self, rows: list[Difference], commit: Commit) -> list[HistoryEntry]:
        entries = [self._entry(row, Origin.GIT, commit.authored) for row in rows]
        for entry in entries:
            entry.agent, entry.commit, entry.recorded = commit.author, commit.sha, commit.committed
        return entries

    def _entry(self, row: Difference, origin: Origin, time: float) -> HistoryEntry:
        return HistoryEntry(
            time,
            row.action,
            Ref.of(self.name, row.key),
            row.title,
            origin,
            old_ref=Ref.of(self.name, row.old_key) if row.old_key else None,
            old_title=row.old_title,
            text=row.text,
            state=row.state,
            closed=row.closed,
        )


def _ask_for_commits(tracked: TrackedFile, tip: str) -> tuple[int | None, list[Commit]]:
    """All of them; or if git is too slow for that, the time from which they are listed, and the recent ones."""
    try:
        return None, tracked.commits(tip)
    except GitHung:
        start = int(clock.now().timestamp()) - _DAYS_OF_A_SLOW_REPO * 86400
        return start, tracked.commits(tip, f"--max-age={start}")
