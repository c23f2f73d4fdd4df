"""What the commits of some branches did to the tasks, each since its fork. A merged branch has no commits left."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from workspace_todo.sources.branches.model import BranchTask
from workspace_todo.sources.branches.versions import VersionReader, files_from
from workspace_todo.system.git.forks import files_changed
from workspace_todo.system.git.history import FileChange, in_batches


class Forked(NamedTuple):
    """One tip, compared with its fork."""

    fork: str
    blobs_at_fork: dict[str, str]
    """Of the task files that it has changed."""
    size: int
    """Of the largest of them, in bytes."""
    tasks: list[BranchTask]
    """With those that have landed by a rebase or a squash."""

    def as_plain_data(self) -> tuple[Any, ...]:
        return self.fork, self.blobs_at_fork, self.size, [tuple(task) for task in self.tasks]

    @classmethod
    def from_plain_data(cls, data: tuple[Any, ...]) -> "Forked":
        fork, blobs, size, tasks = data
        return cls(fork, blobs, size, [BranchTask(*task) for task in tasks])


def compare_with_forks(
    reader: VersionReader, forks: Mapping[str, str], known: Mapping[str, Forked]
) -> dict[str, Forked]:
    """All three are by tip. One that is `known`, and still has that fork, is not read again."""
    tips = {tip: forked for tip, forked in known.items() if forks.get(tip) == forked.fork}
    unknown = {tip: fork for tip, fork in forks.items() if tip not in tips}
    checkout = reader.folder.checkout
    changed = files_changed(checkout, unknown, reader.folder.prefix)
    for batch in in_batches(sorted(unknown, key=forks.__getitem__)):  # so that each fork's files are parsed once
        by_tip = {tip: _to_task_files(reader, changed[tip]) for tip in batch}
        contents = checkout.blobs(blob for changes in by_tip.values() for change in changes for blob in change.sides)
        for tip, changes in by_tip.items():
            at_fork = {change.path: change.before for change in changes}
            at_tip = {change.path: change.after for change in changes}
            tasks = reader.changed_tasks(files_from(at_fork, contents), files_from(at_tip, contents))
            size = max((len(contents.get(blob, b"")) for blob in at_tip.values()), default=0)
            tips[tip] = Forked(forks[tip], at_fork, size, tasks)
    return tips


def _to_task_files(reader: VersionReader, changes: Collection[FileChange]) -> list[FileChange]:
    sources = reader.source_by_path([change.path for change in changes])
    return [change for change in changes if change.path in sources]
