"""Whether what a branch did to a task has landed, though the branch was not merged.

A rebase or a squash makes other commits, and after a conflict other patches too. So the sign is in the task: since the
fork, a commit of the target has brought it as far. If the target then took that back, the commit may have been a
mistake of its own. It then counts only if it could be the branch's: it is no older, and has the branch's files.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from workspace_todo.sources.branches.committed import Forked
from workspace_todo.sources.branches.model import BranchTask, progress_of
from workspace_todo.sources.branches.versions import VersionReader, lasting_name, stages_by_name
from workspace_todo.system.git.forks import TargetHistory, files_changed
from workspace_todo.system.git.history import Commit, FileChange, exactly, in_batches

# How much of a file's history is searched after each fork.
_FEWEST_CHANGES, _MOST_CHANGES, _MOST_BYTES = 3, 200, 2 * 1024 * 1024


class _Edit(NamedTuple):
    """One commit's change to one task file."""

    commit: Commit
    change: FileChange


class _StageReached(NamedTuple):
    """A commit has brought a task to a stage."""

    commit: Commit
    stage: str


class Landings:
    """Of some tips, in the commits that they are to land in. It takes over what the last one worked out."""

    def __init__(
        self, reader: VersionReader, targets: list[str], tips: Mapping[str, Forked], last: tuple[Any, ...] | None
    ) -> None:
        self._reader = reader
        self._checkout = reader.folder.checkout
        self._tips = tips
        self._last_gains, self._last_verdicts = last or ({}, {})
        self._gains: dict[tuple[str, ...], set[tuple[str, str]]] = {}
        """By change, the lasting name and the stage of each task that it brought to another."""
        self._verdicts: dict[tuple[str, ...], bool] = {}
        self._arrivals: dict[tuple[str, str], list[_StageReached]] = {}
        """By the source's path and the task's lasting name, the oldest first."""
        behind = [forked for forked in tips.values() if forked.tasks and [forked.fork] != targets]
        forks = {forked.fork for forked in behind}
        self._history = TargetHistory(self._checkout, targets, forks, self._pathspecs_for(behind))
        self._find_arrivals(behind)

    def as_plain_data(self) -> tuple[Any, ...]:
        return self._gains, self._verdicts

    def has_landed(self, task: BranchTask, tip: str) -> bool:
        fork = self._tips[tip].fork
        ever = self._arrivals.get((task.path, lasting_name(task)), [])
        since_the_fork = [one for one in ever if self._history.is_after(fork, one.commit)]
        as_far = [one.commit for one in since_the_fork if progress_of(one.stage) >= progress_of(task.stage)]
        if not as_far:
            return False
        was_taken_back = progress_of(since_the_fork[-1].stage) < progress_of(task.stage)
        if not was_taken_back:
            return True
        question = (tip, fork, as_far[-1].sha, lasting_name(task))
        verdict = self._last_verdicts.get(question)
        self._verdicts[question] = self._could_be_from(tip, task, as_far[-1]) if verdict is None else verdict
        return self._verdicts[question]

    def _pathspecs_for(self, behind: list[Forked]) -> list[str]:
        real_paths = {source.path: source.real_path for source in self._reader.sources}
        paths = {task.path for forked in behind for task in forked.tasks}
        return [exactly(self._reader.folder.in_checkout(real_paths.get(path, path))) for path in sorted(paths)]

    def _find_arrivals(self, behind: list[Forked]) -> None:
        by_source = self._edits_in(self._history.commits)
        wanted: set[FileChange] = set()
        for forked in behind:
            for path in {task.path for task in forked.tasks}:
                wanted.update(edit.change for edit in self._worth_reading(by_source.get(path, []), forked))
        for path, edits in by_source.items():
            known_or_wanted = [edit for edit in edits if edit.change in wanted or edit.change in self._last_gains]
            self._read_gains([edit.change for edit in known_or_wanted])
            for edit in known_or_wanted:
                for name, stage in sorted(self._gains[edit.change]):
                    self._arrivals.setdefault((path, name), []).append(_StageReached(edit.commit, stage))

    def _edits_in(self, commits: Iterable[Commit]) -> dict[str, list[_Edit]]:
        """By the path of their source."""
        edits = [_Edit(commit, change) for commit in commits for change in commit.changes]
        sources = self._reader.source_by_path({edit.change.path for edit in edits})
        by_source: dict[str, list[_Edit]] = {}
        for edit in edits:
            if source := sources.get(edit.change.path):
                by_source.setdefault(source.path, []).append(edit)
        return by_source

    def _worth_reading(self, edits: list[_Edit], forked: Forked) -> list[_Edit]:
        """The first after the fork, since most branches land soon, and the latest, so that no new one is missed."""
        affordable = max(min(_MOST_BYTES // (1 + forked.size), _MOST_CHANGES), _FEWEST_CHANGES)
        later = [edit for edit in edits if self._history.is_after(forked.fork, edit.commit)]
        return later[:affordable] + later[-_FEWEST_CHANGES:]

    def _read_gains(self, changes: list[FileChange]) -> None:
        self._gains |= {tuple(one): self._last_gains[one] for one in changes if one in self._last_gains}
        unknown = [change for change in changes if change not in self._gains]
        sources = self._reader.source_by_path({change.path for change in unknown})
        for batch in in_batches(unknown):
            contents = self._checkout.blobs(blob for change in batch for blob in change.sides)
            for change in batch:
                before, after = (
                    stages_by_name(self._reader.tasks_in(sources[change.path], {change.path: contents.get(blob)}) or [])
                    for blob in change.sides
                )
                self._gains[tuple(change)] = after - before

    def _could_be_from(self, tip: str, task: BranchTask, arrival: Commit) -> bool:
        """Whether that commit of the target could be the one with which the tip's change to the task landed."""
        fork = self._tips[tip].fork
        own = self._checkout.commits(tip, [], "--topo-order", "--reverse", f"^{fork}")
        edits = self._edits_in(own).get(task.path, [])
        self._read_gains([edit.change for edit in edits])
        making = [edit.commit for edit in edits if (lasting_name(task), task.stage) in self._gains[edit.change]]
        if not making:
            return True
        if arrival.committed < making[-1].authored:
            return False
        still_changed = {change.path for change in files_changed(self._checkout, {tip: fork}, "")[tip]}
        work = _paths_in(own[: own.index(making[-1]) + 1]) & still_changed
        return work <= _paths_in(self._checkout.commits(arrival.sha, [], f"^{fork}"))


def _paths_in(commits: list[Commit]) -> set[str]:
    return {change.path for commit in commits for change in commit.changes}
