"""Emptying the inbox: a repo for each task that has one."""

import os
import re
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.fields import read_field
from workspace_todo.model import MAX_TITLE, Task
from workspace_todo.operations.inserting import write_into
from workspace_todo.operations.moving import move
from workspace_todo.operations.routing.obstacles import obstacle_in
from workspace_todo.operations.routing.router import Route, Router, listed_names
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.privacy import may_copy

_LINK_TARGET = re.compile(r"\]\(([^()#\s]++)")


class Proposal(NamedTuple):
    task: Task
    route: Route
    stays: bool = False
    """It belongs to the workspace, so there is nothing to ask."""

    def to(self, repo: str, reason: str) -> "Proposal":
        return self._replace(route=self.route._replace(repo=repo, reason=reason))

    def held_back(self, reason: str) -> "Proposal":
        return self._replace(route=self.route._replace(repo=None, reason=reason))


def propose(task_set: TaskSet) -> list[Proposal]:
    """One for each unfinished top-level task of the inbox. Where the caller stands says nothing about them."""
    inbox = task_set.files([task_set.workspace.inbox])[0]
    router = Router(task_set, by_text_alone=True)
    waiting = [task for task in task_set.listed(inbox) if task.unfinished and not task.parent]
    return [_proposal(task_set, router, task) for task in waiting]


def carry_out(change: Change, proposals: list[Proposal]) -> list[Proposal]:
    """Move each task that has a repo, and return the proposals as they turned out.

    They may be older than the change, since nobody should wait on a lock while a person thinks.
    """
    task_set, workspace = change.task_set, change.workspace
    obstacles: dict[str, str] = {}
    arrivals: dict[Repo, list[Task]] = {}
    for task, route, _ in proposals:
        if route.repo is None:
            continue
        if (now := task_set.at(task.ref)) and now.unfinished and now.title == task.title:
            arrivals.setdefault(workspace.repo(route.repo), []).append(now)
        else:
            obstacles[task.ref] = "it has changed meanwhile"
    for repo, tasks in arrivals.items():
        if obstacle := obstacle_in(task_set, repo):
            obstacles |= {task.ref: obstacle for task in tasks}
        else:
            obstacles |= _refusals(change, repo, tasks)
    for ref, obstacle in obstacles.items():
        change.context.warn(workspace.inbox.name, f"{ref} was not moved: {obstacle}")

    reasons = {task.ref: route.reason for task, route, _ in proposals}
    moves = {task: repo for repo, tasks in arrivals.items() for task in tasks if task.ref not in obstacles}
    move(change, moves, {task: f"was {task.ref}; {reasons[task.ref]}" for task in moves})
    return [p.held_back(f"not moved to {p.route.repo}") if p.task.ref in obstacles else p for p in proposals]


def _proposal(task_set: TaskSet, router: Router, task: Task) -> Proposal:
    def stays(reason: str, repos: tuple[str, ...] = ()) -> Proposal:
        return Proposal(task, Route(task.title, task.title, None, reason, repos), stays=True)

    route = router.route(task.title)
    if route.repo == task.repo:
        return stays(route.reason)
    if _links_to_a_todo_file(task_set, task):
        return stays("it is a link to a repo's TODO file")
    family = task_set.family(task)
    spanned = _repos_spanned(task_set, router, family, route)
    if len(spanned) > 1:
        return stays(f"it spans {listed_names(spanned)}", tuple(spanned))
    if route.repo is None and (details := _details(family)):
        fuller = router.route(" ".join([task.title, *details])[:MAX_TITLE])
        route = fuller._replace(text=task.title, title=task.title) if fuller.candidates else route
    if route.repo is None and not route.candidates and spanned:
        route = route._replace(reason=f"it may belong to {spanned[0]}", candidates=tuple(spanned))
    elif route.repo and spanned and route.repo != spanned[0]:
        reason = f"{route.reason}, but its subtasks or dependencies point to {spanned[0]}"
        route = route._replace(repo=None, reason=reason, candidates=(route.repo, *spanned))
    if route.repo and not _stays_as_private(task_set, task, route.repo):
        reason = f"{route.reason}, but its file is more public than the inbox"
        route = route._replace(repo=None, reason=reason, candidates=(route.repo,))
    return Proposal(task, route)


def _stays_as_private(task_set: TaskSet, task: Task, repo: str) -> bool:
    workspace = task_set.workspace
    return may_copy(workspace, origin=task_set.path_of(task), to=task_set.file_to_add_to(workspace.repo(repo)).path)


def _repos_spanned(task_set: TaskSet, router: Router, family: list[Task], route: Route) -> list[str]:
    """The repos that a task names or waits for, and those where its subtasks belong."""
    top, *subtasks = family
    has_prefix = route.title != route.text
    names = [route.repo] if has_prefix else [repo.name for repo in router.named_in(top.title)]
    names += [router.route(subtask.title).repo for subtask in subtasks]
    # With a prefix, its author has said whose task it is, whatever it waits for.
    if not has_prefix:
        names += [target.ref.repo for member in family for target in task_set.dependencies.of(member)]
    return [name for name in dict.fromkeys(names) if name and name != top.repo and task_set.workspace.find_repo(name)]


def _details(family: list[Task]) -> list[str]:
    top, *subtasks = family
    notes = [note for note in top.notes if not read_field(note)]
    return [*(f"#{tag}" for tag in top.tags), *notes, *(subtask.title for subtask in subtasks)]


def _links_to_a_todo_file(task_set: TaskSet, task: Task) -> bool:
    """A meta-TODO that was written by hand lists its repos in this way."""
    folder = os.path.dirname(task_set.file_of(task).path)
    targets = {os.path.normpath(os.path.join(folder, target)) for target in _LINK_TARGET.findall(task.title)}
    return bool(targets) and any(repo.main_path() in targets for repo in task_set.workspace.members)


def _refusals(change: Change, repo: Repo, tasks: list[Task]) -> dict[str, str]:
    """By ref, why the repo's file cannot hold a task. Each is found by halving, so that it holds up no other."""
    inbox, _ = change.locate(tasks[0])
    try:
        with change.writing_each(inbox, [task.line for task in tasks]) as currents:
            outlines = [writer.outline_of(current) for writer, current in currents]
        write_into(Change(change.task_set), change.task_set.file_to_add_to(repo), outlines).result()
    except Refused as error:
        if len(tasks) == 1:
            return {tasks[0].ref: str(error)}
        half = len(tasks) // 2
        return _refusals(change, repo, tasks[:half]) | _refusals(change, repo, tasks[half:])
    return {}
