"""Refreshing the copies of the repos' issues. Apart from git's fetch and clone, nothing else uses the network."""

import os
from typing import NamedTuple

from workspace_todo.errors import WtodoError, explain
from workspace_todo.model import Task
from workspace_todo.sources.forges.issue import IssueKey
from workspace_todo.sources.forges.refresh import CopyRefresh, CopySummary, Servers, UnknownForge
from workspace_todo.sources.forges.remotes import Remote, remote_of
from workspace_todo.sources.forges.stored import StoredCopy
from workspace_todo.sources.forges.update import Interest
from workspace_todo.tasks.forge_refs import issue_key_in
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import MINE, Repo, Workspace
from workspace_todo.workspace.progress import ProgressMeter


class IssueSync(NamedTuple):
    """How it went for one repo. Just one of the last three is set."""

    repo: str
    refreshed: CopySummary | None = None
    error: str | None = None
    skipped: str | None = None
    """Why it has nothing to copy."""


def sync_issues(task_set: TaskSet, repos: list[Repo]) -> list[IssueSync]:
    """For those of the repos that have `issues` on, one after another as GitHub asks. One failure stops no other."""
    wanted = [repo for repo in repos if repo.issues]
    _remove_unwanted_copies(task_set.workspace)
    if not wanted:
        return []
    task_set.workspace.state.prepare()
    outcomes = []
    with ProgressMeter(task_set.context, "Copying issues", len(wanted)) as progress:
        plan = _SyncPlan(task_set)
        with Servers(task_set.workspace, progress) as servers:
            for repo in wanted:
                servers.turn_to(repo)
                outcomes.append(plan.sync(repo, servers))
                progress.advance()
    return outcomes


def unblocked_since(blocked: list[Task], after: TaskSet) -> list[Task]:
    """Those of the tasks that were `blocked` before a sync, and no longer are. A parent speaks for its subtasks."""
    tasks = filter(None, (after.at(task.ref) for task in blocked))
    freed = {task.ref: task for task in tasks if task.unfinished and not after.dependencies.is_blocked(task)}
    return [task for task in freed.values() if task.parent_ref not in freed]


def _remove_unwanted_copies(workspace: Workspace) -> None:
    state = workspace.state
    wanted = {StoredCopy(state, repo.name).folder for repo in workspace.repos if repo.issues}
    for name in state.gate.names(state.forge_copies):
        if (folder := os.path.join(state.forge_copies, name)) not in wanted:
            state.gate.remove_tree(folder)


class _SyncPlan:
    """Which repo gets the issues of which project, and what the workspace wants of each."""

    def __init__(self, task_set: TaskSet) -> None:
        self._context = task_set.context
        self._state = task_set.workspace.state
        self._linked = _linked_issues(task_set)
        self._remotes: dict[Repo, Remote] = {}
        self._git_failures: dict[Repo, str] = {}
        self._keepers: dict[str, Repo] = {}
        self._projects: list[str] = []
        # Of the members that share a project, one at the top of a checkout gets its issues.
        for repo in sorted(task_set.workspace.repos, key=lambda repo: not repo.is_checkout):
            if repo.issues:
                self._take_in(repo)

    def sync(self, repo: Repo, servers: Servers) -> IssueSync:
        if repo in self._git_failures:
            return IssueSync(repo.name, error=self._git_failures[repo])
        if (remote := self._remotes.get(repo)) is None:
            return IssueSync(repo.name, skipped="it has no remote on a forge")
        interest = Interest(repo.issues == MINE, self._linked.get(repo.name, set()), self._projects)
        try:
            if (keeper := self._keepers[remote.url.lower()]) != repo:
                self._state.gate.remove_tree(StoredCopy(self._state, repo.name).folder)
                return IssueSync(repo.name, skipped=f"{keeper.name} has the issues of {remote.url}")
            return IssueSync(repo.name, CopyRefresh(self._context, servers, repo, remote, interest).run())
        except UnknownForge as error:
            had_a_forge = StoredCopy(self._state, repo.name).record() is not None
            return IssueSync(repo.name, error=str(error)) if had_a_forge else IssueSync(repo.name, skipped=error.cause)
        except (WtodoError, OSError) as error:
            return IssueSync(repo.name, error=explain(error))

    def _take_in(self, repo: Repo) -> None:
        try:
            remote = remote_of(repo, self._context.workspace.git_timeout)
        except WtodoError as error:
            self._git_failures[repo] = str(error)
            return
        if remote:
            self._remotes[repo] = remote
            self._keepers.setdefault(remote.url.lower(), repo)
            record = StoredCopy(self._state, repo.name).record()
            self._projects += record.urls if record else [remote.url]


def _linked_issues(task_set: TaskSet) -> dict[str, set[IssueKey]]:
    """By repo, the issues that tasks in files link to."""
    linked: dict[str, set[IssueKey]] = {}
    for link in task_set.dependencies.links():
        if (key := issue_key_in(link.target.ref)) and not task_set.is_from_a_forge(link.task):
            linked.setdefault(link.target.ref.repo, set()).add(key)
    return linked
