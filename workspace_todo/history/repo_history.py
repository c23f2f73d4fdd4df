"""What a repo's sources themselves tell: their commits, their uncommitted edits, and the dates on their lines."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from workspace_todo.formats.core.differences import Difference, differences
from workspace_todo.history.comparing import Comparer, dated_endings, tasks_as_written
from workspace_todo.history.forge_changes import forge_changes
from workspace_todo.history.listing import Branch, CommitListing, MainListing, SourceCommit
from workspace_todo.history.model import NEVER, HistoryEntry, Origin, list_name_in, source_with
from workspace_todo.model import Ref, State
from workspace_todo.sources.listed import is_folder
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.git.history import Commit
from workspace_todo.system.git.run import GitFailed
from workspace_todo.workspace.model import Repo

_COMMITS_TO_AN_EMPTY_SOURCE = 30
"""A source with no task, such as most READMEs, is read further back only if so many of its commits show one."""


class RepoHistory:
    def __init__(self, repo: Repo, files: list[TaskFile], branch: Branch | None, listings: list[CommitListing]) -> None:
        self.repo = repo
        self.name = repo.name
        self.files = {file.source.name: file for file in files}
        """The empty ones too, but none that counts for another member."""
        self.branch = branch
        """None for a repo that lies in no checkout, or in one that git fails on."""
        self.listings = listings
        self.pushed_only = any(listing.branch.pushed_tip for listing in listings)
        """The files and the commits are the upstream's."""
        self.unreadable: dict[str, str] = {}
        """Why a commit was skipped, by its hash."""
        self.only_sources: set[str] | None = None
        """If set, the commits to any other source are not read."""
        self._listing_of = {file: listing for listing in listings for file in listing.files}
        self._comparers: dict[CommitListing, Comparer] = {}

    @property
    def failure(self) -> str | None:
        return next((listing.failure for listing in self.listings if listing.failure), None)

    def open(self) -> None:
        """Call once, before anything else."""
        for listing in self.listings:
            with _noting_failure(listing):
                listing.open()

    def is_traced(self, file: TaskFile) -> bool:
        """Whether git knows the source, or is waiting to be given it."""
        listing = self._listing_of.get(file)
        return listing is not None and not listing.failure and listing.is_traced(file)

    def source_of(self, ref: Ref) -> Source | None:
        """It may be one that only the commits read so far have."""
        name = source_with(list_name_in(ref), self.files)
        if file := self.files.get(name):
            return file.source
        return next((one for listing in self.listings for one in listing.sources.values() if one.name == name), None)

    def empty_sources(self) -> set[str]:
        """The names of those beside the main file that hold no task."""
        return {name for name, file in self.files.items() if name and not (file.total or file.error)}

    def commit_times(self, since: float, at_most: int | None = None) -> list[int]:
        """Of at least the commits from `since` on, or the latest `at_most`. Those to empty sources are left out."""
        times, empty = [], self.empty_sources()
        for listing in self._working_listings():
            with _noting_failure(listing):
                listing.reach(since, at_most)
            for commit in listing.commits:
                if not (empty and all(listing.sources[change.path].name in empty for change in commit.changes)):
                    times.append(commit.latest_time)
        return times

    def sources_committed_to(self, since: float) -> set[str]:
        """Their names."""
        names = set()
        for listing in self._working_listings():
            with _noting_failure(listing):
                listing.reach(since)
            recent = (commit for commit in listing.commits if commit.latest_time >= since)
            names |= {step.source_name for commit in recent for step in listing.steps_of(commit)}
        return names

    def unpushed(self) -> dict[str, int]:
        """The commits to its sources that are on no remote, with their times."""
        found: dict[str, int] = {}
        for listing in self._working_listings():
            branch = listing.branch
            may_be_ahead = branch.git.head and branch.git.ahead != 0 and not branch.pushed_tip
            if may_be_ahead and any(file.counts[State.DONE] for file in listing.files):
                with _noting_failure(listing):
                    found |= branch.checkout.unpushed(listing.pathspecs)
        return found

    def modified(self, file: TaskFile, key: str) -> float:
        """When the file was saved that holds, or held, this task."""
        now, paths = clock.now().timestamp(), {file.path}
        if is_folder(file.source):
            task = file.by_key.get(key)
            paths = {task.file} if task else {os.path.dirname(part) for part in file.source.parts}
        try:
            return now if self.pushed_only else min(max(os.stat(path).st_mtime for path in paths), now)
        except OSError:
            return now

    def read(self, since: float, until: float = NEVER) -> list[HistoryEntry]:
        """What the commits from `since` on did, and what is not committed yet. Each source's are oldest first."""
        entries: list[HistoryEntry] = []
        for listing in self._working_listings():
            with _noting_failure(listing):
                entries += self._read_listing(listing, since, until)
        for file in self.files.values():
            if file.source.is_copy:
                entries += forge_changes(file, since)
            elif file.total and not self.is_traced(file):
                dated = [task for task in tasks_as_written(file) if task.closed]
                entries += self.edits_of(file, dated_endings(differences([], dated)), Origin.FILE)
        return entries

    def edits_of(self, file: TaskFile, rows: list[Difference], origin: Origin) -> list[HistoryEntry]:
        """For changes that nothing dates but the file's own time."""
        if is_folder(file.source):
            return [self.undated_entry(row, origin, self.modified(file, row.key)) for row in rows]
        saved = self.modified(file, "") if rows else NEVER
        return [self.undated_entry(row, origin, saved) for row in rows]

    def undated_entry(self, row: Difference, origin: Origin, about: float) -> HistoryEntry:
        entry = self._entry(row, origin, about)
        entry.uncommitted, entry.estimated, entry.recorded = origin is Origin.UNCOMMITTED, True, NEVER
        return entry

    def _working_listings(self) -> list[CommitListing]:
        wants_only_main = self.only_sources == {""}
        wanted = [one for one in self.listings if isinstance(one, MainListing) or not wants_only_main]
        return [listing for listing in wanted if not listing.failure]

    def _read_listing(self, listing: CommitListing, since: float, until: float) -> list[HistoryEntry]:
        listing.reach(since)
        comparer = self._comparers[listing] = self._comparers.get(listing) or Comparer(listing)
        commits = [commit for commit in listing.commits if commit.latest_time >= since and commit.authored <= until]
        steps = [step for commit in reversed(commits) for step in listing.steps_of(commit)]
        if self.only_sources is not None:
            steps = [step for step in steps if step.source_name in self.only_sources]
        entries: list[HistoryEntry] = []
        for step in self._compare(comparer, steps):
            commit, rows = step.commit, comparer.made_by(step)
            if cause := comparer.why_unreadable(step):
                self.unreadable[commit.sha] = f"{step.changes[0].path}: {cause}" if step.source_name else cause
            elif commit.sha in listing.shallow_ends:
                entries += [self.undated_entry(row, Origin.FILE, commit.authored) for row in rows]
            else:
                entries += [self._committed_entry(row, commit) for row in rows]
        if not listing.branch.pushed_tip:
            for file, rows in comparer.uncommitted(_comparable_files(listing)).items():
                entries += self.edits_of(file, rows, Origin.UNCOMMITTED)
        comparer.save()
        return entries

    def _compare(self, comparer: Comparer, steps: list[SourceCommit]) -> list[SourceCommit]:
        """Returns those that were worth comparing."""
        empty, met = self.empty_sources(), Counter[str]()
        likely = []
        for step in reversed(steps):
            met[step.source_name] += 1
            if step.source_name not in empty or met[step.source_name] <= _COMMITS_TO_AN_EMPTY_SOURCE:
                likely.append(step)
        likely.reverse()
        comparer.compare(likely)
        if len(likely) == len(steps):
            return steps
        always_empty = empty - {step.source_name for step in likely if comparer.made_by(step)}
        steps = [step for step in steps if step.source_name not in always_empty]
        comparer.compare(steps)
        return steps

    def _committed_entry(self, row: Difference, commit: Commit) -> HistoryEntry:
        entry = self._entry(row, Origin.GIT, commit.authored)
        entry.agent, entry.commit, entry.recorded = commit.author, commit.sha, commit.committed
        return entry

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


def _comparable_files(listing: CommitListing) -> list[TaskFile]:
    """With an empty one for each source that has been deleted since the last commit."""
    present = {file.source.name for file in listing.files}
    at_tip = (listing.sources[path] for path in listing.blobs_at_tip if path in listing.sources)
    deleted = {source.name: TaskFile(source, None) for source in at_tip if source.name not in present}
    readable = [file for file in listing.files if not (file.error or file.conflict) and listing.is_traced(file)]
    return [*readable, *deleted.values()]


@contextmanager
def _noting_failure(listing: CommitListing) -> Iterator[None]:
    try:
        yield
    except GitFailed as error:
        listing.failure = error.cause
