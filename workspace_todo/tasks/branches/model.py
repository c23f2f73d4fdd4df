"""How a task stands on one branch, and how to say that."""

from typing import NamedTuple

from workspace_todo.model import IN_REVIEW, State
from workspace_todo.sources.branches.model import FINISHED_STAGES, progress_of
from workspace_todo.system.text.quoting import first_few

_VERBS = {State.OPEN.value: "added", State.ACTIVE.value: "started", IN_REVIEW: "in review"}
_MOST_NAMED = 2


class OnBranch(NamedTuple):
    branch: str
    worktree: str | None
    """The repo's folder in the linked worktree that is on this branch, if one is."""
    stage: str
    """A state, or `review`. A task that is open there was added there."""
    committed: bool
    time: float
    is_here: bool = False
    """It is the branch that the caller's copy of the repo is on."""
    has_landed: bool = False
    """The change is where work is merged into. It is the caller's own branch that lacks it."""

    @property
    def is_finished(self) -> bool:
        return self.stage in FINISHED_STAGES


def furthest(found: list[OnBranch]) -> list[OnBranch]:
    """Those on which the task has come furthest."""
    most = max((progress_of(one.stage) for one in found), default=0)
    return [one for one in found if progress_of(one.stage) == most]


def in_words(found: list[OnBranch]) -> str:
    """Such as `done on side, not merged`. There must be at least one."""
    best = furthest(found)
    first = best[0]
    names = first_few(list(dict.fromkeys(one.branch for one in best if one.stage == first.stage)), _MOST_NAMED)
    words = f"{_VERBS.get(first.stage, first.stage)} on {names}"
    return words if first.has_landed or first.stage == State.ACTIVE else f"{words}, not merged"
