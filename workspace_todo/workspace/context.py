"""One request to a workspace: who asks, from which folder, and what they should be warned of."""

from __future__ import annotations

import os
from typing import Protocol

from workspace_todo.errors import NotFound
from workspace_todo.system.git.checkouts import linked_worktree
from workspace_todo.system.storage.files import is_within
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.worktrees import counterpart


class StatusLine(Protocol):
    """Where a front end shows progress. An empty text takes it away."""

    text: str

    def show(self, text: str) -> None: ...


Warnings = dict[tuple[str | None, str], str | None]
"""Each repo's name, or None, with a message. In the order given, and none twice.

The value is the warning's `topic`.
"""


class Context:
    """A front end makes one for each command, hook event or tool call. Only its warnings ever change."""

    def __init__(self, workspace: Workspace, cwd: str, actor: Actor, warnings: Warnings | None = None) -> None:
        self.workspace = workspace
        self.cwd = cwd
        self.actor = actor
        self.warnings: Warnings = {} if warnings is None else warnings
        self.status_line: StatusLine | None = None
        for notice in workspace.notices:
            self.warn(None, notice)

    def warn(self, repo: str | None, message: str, *, topic: str | None = None) -> None:
        """A warning with a `topic` holds until a file is mended, so a front end need not say that topic again."""
        self.warnings[repo, message] = topic

    def here(self) -> Repo | None:
        """The member that the caller stands in."""
        return self.workspace.member_at(self.cwd)

    def repo(self, typed: str) -> Repo:
        """By name or alias; `.` is the repo that the caller stands in."""
        if typed != ".":
            return self.workspace.repo(typed)
        if member := self.here():
            return member
        if not is_within(self.cwd, self.workspace.root):
            raise NotFound(f"{self.cwd} is in no repo of this workspace", "Name one: `wtodo repo list` shows them.")
        return self.workspace.inbox

    def seeing(self, workspace: Workspace) -> Context:
        """The same request, with another view of the workspace."""
        return self._continued(workspace, self.actor)

    def afresh(self) -> Context:
        """A later request by the same caller, with no warning yet."""
        return Context(self.workspace, self.cwd, self.actor)

    def acting_as(self, actor: Actor) -> Context:
        return self._continued(self.workspace, actor)

    def in_worktree(self, repo: Repo, path: str) -> Context:
        """The same request, with this repo read and written in a linked worktree.

        The path may come from the event log, and so from a clone. One that is not this repo's place in a worktree
        of its checkout changes nothing.
        """
        path = os.path.realpath(path)
        worktree = linked_worktree(path)
        there = counterpart(repo, *worktree) if worktree else None
        if there is None or there.path != path:
            return self
        members = (there if other is repo else other for other in self.workspace.members)
        return self.seeing(self.workspace.with_members(members))

    def _continued(self, workspace: Workspace, actor: Actor) -> Context:
        context = Context(workspace, self.cwd, actor, self.warnings)
        context.status_line = self.status_line
        return context
