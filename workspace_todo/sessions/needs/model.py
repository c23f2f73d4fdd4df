"""One thing that waits for the user. It never holds a word of a conversation."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from workspace_todo.model import Task
from workspace_todo.sessions.focus.workers import Worker
from workspace_todo.system.git.status import GitState
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo


class NeedKind(StrEnum):
    """In the order in which they are shown. The values appear in JSON."""

    WAITING = auto()
    UNMERGED = auto()
    REVIEW = auto()
    ABANDONED = auto()


class Need(NamedTuple):
    kind: NeedKind
    repo: str | None
    """None for an agent that is in no repo yet."""
    task: Task | None
    since: float
    """When it began to wait. 0 if that is unknown."""
    reason: str
    """In a few words, which follow the agent's name if there is one: `asks for a permission`."""
    agent: str | None = None
    harness: str | None = None
    session: str | None = None
    branch: str | None = None
    worktree: str | None = None
    """The repo's folder in a linked worktree, if the work is in one."""
    command: str | None = None
    """What to run about it."""


class NeedSearch(NamedTuple):
    """What each finder is given."""

    task_set: TaskSet
    repos: list[Repo]
    workers: list[Worker]
    git: Mapping[str, GitState] | None
    """By folder, the state of the checkouts that git was asked about already. With None, git is not to be asked."""
