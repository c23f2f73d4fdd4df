"""One request to a workspace: who asks, from which folder, and what they should be warned of."""

from __future__ import annotations

from workspace_todo.errors import NotFound
from workspace_todo.storage.files import is_within
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.model import Repo, Workspace

Warnings = dict[tuple[str | None, str], None]
"""Each repo's name, or None, with a message. In the order given, and none twice."""


class Context:
    """A front end makes one for each command, hook event or tool call. Only its warnings ever change."""

    def __init__(self, workspace: Workspace, cwd: str, actor: Actor, warnings: Warnings | None = None) -> None:
        self.workspace = workspace
        self.cwd = cwd
        self.actor = actor
        self.warnings: Warnings = {} if warnings is None else warnings
        for notice in workspace.notices:
            self.warn(None, notice)

    def warn(self, repo: str | None, message: str) -> None:
        self.warnings[repo, message] = None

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
        return Context(workspace, self.cwd, self.actor, self.warnings)

    def acting_as(self, actor: Actor) -> Context:
        return Context(self.workspace, self.cwd, actor, self.warnings)

    def in_worktree(self, repo: Repo, path: str) -> Context:
        """The same request, with this repo read and written in a linked worktree."""
        members = (other._replace(path=path) if other is repo else other for other in self.workspace.members)
        return self.seeing(self.workspace.with_members(members))
