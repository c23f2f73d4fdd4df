"""What the commits of some branches did to the tasks, less what has landed.

A merged branch has no commits of its own left. A rebase or a squash makes other commits, and after a conflict other
patches too. So a task's change counts as landed once any commit of the target has made the same change.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from workspace_todo.sources.branches.model import BranchTask
from workspace_todo.sources.branches.versions import Files, VersionReader, sign_of, signs_of
from workspace_todo.system.git.forks import files_changed, forks_of, has_all_of
from workspace_todo.system.git.history import FileChange, exactly, is_absent
from workspace_todo.system.git.run import GitFailed

# How much of a file's history is searched for what has landed.
_FEWEST_CHANGES, _MOST_CHANGES, _MOST_BYTES = 3, 200, 2 * 1024 * 1024


class Forked(NamedTuple):
    """One tip, compared with its fork."""

    fork: str
    blobs_at_fork: dict[str, str]
    """Of the task files that it has changed."""
    tasks: list[BranchTask]
    """With those that have landed."""

    def as_plain_data(self) -> tuple[Any, ...]:
        return self.fork, self.blobs_at_fork, [tuple(task) for task in self.tasks]

    @classmethod
    def from_plain_data(cls, data: tuple[Any, ...]) -> "Forked":
        fork, blobs, tasks = data
        return cls(fork, blobs, [BranchTask(*task) for task in tasks])


class Comparison:
    """Of tips with the commits that they are to land in. It takes over what the last one of its name worked out."""

    def __init__(self, reader: VersionReader, targets: list[str], last: tuple[Any, ...] | None) -> None:
        self._reader = reader
        self._checkout = reader.folder.checkout
        self._targets = targets
        last_targets, last_tips, last_signs = last or ([], {}, {})
        self._last_targets: list[str] = last_targets
        self._last_tips = {tip: Forked.from_plain_data(data) for tip, data in last_tips.items()}
        self._last_signs: dict[tuple[str, str], set[str]] = last_signs if self._has_only_grown() else {}
        self.tips: dict[str, Forked] = {}
        self._signs: dict[tuple[str, str], set[str]] = {}
        """By fork and source, the stages that tasks have come to in the targets since."""
        self._gains: dict[tuple[str, ...], set[str]] = {}
        self._signs_in: dict[str, set[str]] = {}
        self._sizes: dict[str, int] = {}
        """These two are by blob."""

    def as_plain_data(self) -> tuple[Any, ...]:
        return self._targets, {tip: forked.as_plain_data() for tip, forked in self.tips.items()}, self._signs

    def compare(self, tips: Collection[str], pushed: str | None) -> None:
        """Fill `tips`. A branch may have been made from `pushed`, whose commits are then not its own."""
        forks = forks_of(self._checkout, tips, self._targets)
        if pushed and pushed not in self._targets:
            later = forks_of(self._checkout, tips, [*self._targets, pushed])
            forks |= {tip: fork for tip, fork in later.items() if fork != tip or tip == pushed}
        self.tips = {tip: last for tip, last in self._last_tips.items() if forks.get(tip) == last.fork}
        unknown = {tip: fork for tip, fork in forks.items() if tip not in self.tips}
        changed = files_changed(self._checkout, unknown, self._reader.folder.prefix)
        for tip in sorted(unknown, key=forks.__getitem__):  # so that each fork's files are parsed once
            changes = changed[tip]
            sources = self._reader.sources_of([change.path for change in changes])
            paths = {path for own in sources.values() for path in own}
            ours = [change for change in changes if change.path in paths]
            tasks = self._reader.changed_tasks(*self._versions(ours)) if ours else []
            self.tips[tip] = Forked(forks[tip], {change.path: change.before for change in ours}, tasks)

    def has_landed(self, task: BranchTask, forked: Forked) -> bool:
        key = (forked.fork, task.path)
        if key not in self._signs:
            if key in self._last_signs:
                self._signs[key] = self._last_signs[key] | self._gained_since(self._last_targets, task.path)
            else:
                self._signs[key] = self._gained_since([forked.fork], task.path)
        return sign_of(task) in self._signs[key]

    def files_of(self, blobs: Mapping[str, str]) -> Files:
        """The bytes of each path's blob. One that a partial clone lacks is left out."""
        return _files(blobs, self._checkout.blobs(blobs.values()))

    def _has_only_grown(self) -> bool:
        if self._last_targets in ([], self._targets):
            return True
        try:
            return has_all_of(self._checkout, self._targets, self._last_targets)
        except GitFailed:
            return False  # those commits are gone

    def _versions(self, changes: list[FileChange]) -> tuple[Files, Files]:
        return _before_and_after(changes, self._checkout.blobs(_blobs_in(changes)))

    def _gained_since(self, commits: list[str], source_path: str) -> set[str]:
        if set(self._targets) <= set(commits):
            return set()
        key = (source_path, *commits)
        if key not in self._gains:
            self._gains[key] = self._read_gains(commits, source_path)
        return self._gains[key]

    def _read_gains(self, since: list[str], source_path: str) -> set[str]:
        """From the earliest commits, as many as are quick to read. Most branches land soon after they fork."""
        folder = self._reader.folder
        real_paths = {source.path: source.real_path for source in self._reader.sources}
        pathspec = exactly(folder.in_checkout(real_paths.get(source_path, source_path)))
        first, *others = self._targets
        commits = self._checkout.commits(first, [pathspec], "--reverse", *others, *(f"^{commit}" for commit in since))
        changes = [change for commit in commits for change in commit.changes]
        if not changes:
            return set()
        self._read_signs(changes[:1])
        usual_size = max(self._sizes.get(blob, 0) for blob in _blobs_in(changes[:1]))
        number = min(_MOST_BYTES // (1 + usual_size), _MOST_CHANGES)
        affordable = changes[: max(number, _FEWEST_CHANGES)]
        self._read_signs(affordable)
        gained: set[str] = set()
        for change in affordable:
            after, before = (self._signs_in.get(blob, set()) for blob in (change.after, _first_parents(change)))
            gained |= after - before
        return gained

    def _read_signs(self, changes: list[FileChange]) -> None:
        """Fill `_signs_in` and `_sizes` for both sides of each change."""
        paths = {blob: change.path for change in changes for blob in _blobs_in([change]) if blob not in self._sizes}
        sources = {path: source for source, own in self._reader.sources_of({*paths.values()}).items() for path in own}
        for blob, data in self._checkout.blobs(blob for blob, path in paths.items() if path in sources).items():
            self._sizes[blob] = len(data)
            self._signs_in[blob] = signs_of(self._reader.tasks_in(sources[paths[blob]], {paths[blob]: data}) or [])


def _first_parents(change: FileChange) -> str:
    return change.before.partition(" ")[0]


def _blobs_in(changes: Iterable[FileChange]) -> list[str]:
    return [blob for change in changes for blob in (_first_parents(change), change.after)]


def _before_and_after(changes: Collection[FileChange], contents: Mapping[str, bytes]) -> tuple[Files, Files]:
    before = _files({change.path: _first_parents(change) for change in changes}, contents)
    return before, _files({change.path: change.after for change in changes}, contents)


def _files(blobs: Mapping[str, str], contents: Mapping[str, bytes]) -> Files:
    return {path: contents.get(blob) for path, blob in blobs.items() if blob in contents or is_absent(blob)}
