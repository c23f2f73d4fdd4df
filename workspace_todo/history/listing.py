"""The commits that changed some of a repo's sources. Paths are relative to the checkout."""

from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.history.model import ALWAYS
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.git.history import Commit, FileChange, GitCheckout, TrackedFile, exactly, is_absent
from workspace_todo.system.git.run import GitHung
from workspace_todo.system.git.status import GitState

_DAYS_OF_A_SLOW_REPO = 60


class Branch(NamedTuple):
    """The line of commits that history follows."""

    checkout: GitCheckout
    git: GitState
    pushed_tip: str | None = None
    """Set when the upstream is followed, in place of HEAD and the files on disk."""

    @property
    def tip(self) -> str | None:
        return self.pushed_tip or self.git.head

    def is_dirty(self, path: str) -> bool:
        # Git lists an untracked folder, and not the files in it.
        return any(path == name or (name.endswith("/") and path.startswith(name)) for name in self.git.dirty_files)


class CommitListing:
    """Call `open` first. It and `reach` may raise GitFailed."""

    label: str
    """Tells its entries in the cache from those of the repo's other listing."""

    def __init__(self, branch: Branch, files: list[TaskFile], pathspecs: list[str]) -> None:
        self.branch = branch
        self.files = files
        self.pathspecs = pathspecs
        self.repo = files[0].repo
        self.cache = files[0].source.workspace.cache
        self.commits: list[Commit] = []
        """Newest first."""
        self.sources: dict[str, Source] = {}
        """By every path that one has, or had in these commits."""
        self.blobs_at_tip: dict[str, str] = {}
        self.shallow_ends: list[str] = []
        self.too_slow_before: float | None = None
        self.failure: str | None = None

    def open(self) -> None:
        raise NotImplementedError

    def reach(self, since: float, at_most: int | None = None) -> None:
        """Have `commits` go back to this time, or be as many as `at_most`."""

    def paths_of(self, source: Source) -> list[str]:
        """Those of its files now."""
        raise NotImplementedError

    def on_disk(self, path: str) -> str:
        """The path as a source spells it."""
        raise NotImplementedError

    def is_traced(self, file: TaskFile) -> bool:
        """Whether git knows the source, or is waiting to be given it."""
        raise NotImplementedError

    def steps_of(self, commit: Commit) -> list["SourceCommit"]:
        by_name: dict[str, list[FileChange]] = {}
        for change in commit.changes:
            by_name.setdefault(self.sources[change.path].name, []).append(change)
        return [SourceCommit(commit, name, tuple(changes)) for name, changes in by_name.items()]

    @property
    def begins(self) -> float | None:
        """When a history that is cut short begins."""
        cut_at = [commit.committed for commit in self.commits if commit.sha in self.shallow_ends]
        return max(cut_at) if cut_at else self.too_slow_before

    def cache_name(self, contents: str) -> str:
        return f"{contents}:{self.label}:{self.repo.name}:{self.repo.path}:{bool(self.branch.pushed_tip)}"

    def _ask_git(self, ask: Callable[..., list[Commit]], since: float = ALWAYS) -> list[Commit]:
        """`ask` takes options of `git log`. If git is too slow, only the recent commits are listed."""
        try:
            return ask(f"--max-age={int(since)}") if since > 0 else ask()
        except GitHung:
            start = int(clock.now().timestamp()) - _DAYS_OF_A_SLOW_REPO * 86400
            if since >= start:
                raise
            self.too_slow_before = start
            return ask(f"--max-age={start}")


class SourceCommit(NamedTuple):
    """What one commit did to the files of one source."""

    commit: Commit
    source_name: str
    changes: tuple[FileChange, ...]


class MainListing(CommitListing):
    """The main file alone, so that git follows it through any rename, and only down the side of a merge that won."""

    label = "main"

    def __init__(self, branch: Branch, file: TaskFile, path: str) -> None:
        super().__init__(branch, [file], [exactly(path)])
        self._path = path

    def open(self) -> None:
        source, checkout = self.files[0].source, self.branch.checkout
        if tip := self.branch.tip:
            self.shallow_ends = checkout.shallow_ends()
            entry = (self.cache_name("commits"), (self._path, tip, self.shallow_ends))
            if stored := self.cache.get(*entry):
                self.too_slow_before, rows = stored
                self.commits = [Commit.from_plain_data(row) for row in rows]
            else:
                self.commits = self._ask_git(lambda *limits: TrackedFile(checkout, self._path).commits(tip, *limits))
                self.cache.put(*entry, (self.too_slow_before, [commit.as_plain_data() for commit in self.commits]))
        paths = {self._path, *(change.path for commit in self.commits for change in commit.changes)}
        self.sources = dict.fromkeys(paths, source)
        if self.commits and not is_absent(latest := self.commits[0].changes[0].after):
            self.blobs_at_tip = {self._path: latest}

    def paths_of(self, source: Source) -> list[str]:
        return [self._path]

    def on_disk(self, path: str) -> str:
        return self.files[0].path

    def is_traced(self, file: TaskFile) -> bool:
        return bool(self.commits) or (self.repo.is_checkout and self.branch.is_dirty(self._path))
