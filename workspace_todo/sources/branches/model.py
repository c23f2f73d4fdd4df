"""A branch with the tasks that it has changed. Each field is plain data, so the cache can keep it."""

from typing import Any, NamedTuple

from workspace_todo.model import IN_REVIEW, State, Task
from workspace_todo.sources.holds import is_in_review

MOST_WORKTREES, MOST_BRANCHES = 50, 1_000
RECENT_DAYS = 30
"""A branch with no worktree counts for this long after its last commit."""

FINISHED_STAGES = (State.DONE.value, State.CANCELLED.value, State.DELETED.value)
_UNFINISHED_STAGES = (State.OPEN.value, State.ACTIVE.value, IN_REVIEW)


def stage_of(task: Task) -> str:
    """Its state, or `review`."""
    return IN_REVIEW if is_in_review(task) else task.state.value


def progress_of(stage: str) -> int:
    """Higher for a later stage. All ways to finish are level."""
    return _UNFINISHED_STAGES.index(stage) if stage in _UNFINISHED_STAGES else len(_UNFINISHED_STAGES)


class BranchTask(NamedTuple):
    """A task that a branch has added, or brought to another stage."""

    source: str
    kind: str
    path: str
    """These three are its source's. The path is as it would be in the main checkout."""
    key: str
    title: str
    due: str | None
    stage: str
    key_at_fork: str | None
    title_at_fork: str | None
    """These two are None for a task that the branch has added."""
    whole: bytes = b""
    """An added task itself, packed."""
    committed: bool = True
    time: float = 0.0
    """That of the branch's last commit, or if it is not committed, of its file."""


class SideBranch(NamedTuple):
    name: str
    """For a worktree that is on no branch, the start of its commit's hash."""
    folder: str | None
    """The repo's folder in the checkout that is on this branch, if one is."""
    is_default: bool
    """It is the branch that others are merged into, and the main checkout is on another."""
    tasks: list[BranchTask]
    """Without what has landed."""

    def as_plain_data(self) -> tuple[Any, ...]:
        return self.name, self.folder, self.is_default, [tuple(task) for task in self.tasks]

    @classmethod
    def from_plain_data(cls, data: tuple[Any, ...]) -> "SideBranch":
        name, folder, is_default, tasks = data
        return cls(name, folder, is_default, [BranchTask(*task) for task in tasks])
