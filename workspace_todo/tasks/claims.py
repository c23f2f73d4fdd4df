"""Who holds which task. A claim lives in the event log, so it outlasts a stash or a checkout that hides the mark."""

from workspace_todo.model import MAX_TITLE, State, Task
from workspace_todo.system import clock
from workspace_todo.tasks.files import went_with_its_branch
from workspace_todo.tasks.ledger import Claim
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.worktrees import worktree_of

FORGOTTEN_AFTER = 8 * 3600
"""Seconds without an event in a task's family, past which its timer was probably left running."""


def claim_on(task_set: TaskSet, task: Task) -> Claim | None:
    claim = task_set.ledger.claims.get(task.ref)
    if claim is None or not task.unfinished:
        return None
    file = task_set.file_of(task)
    repo = file.repo
    if task_set.is_held_in_another_checkout(file, task.key, claim):
        return claim
    if task.state == State.ACTIVE:
        return claim if is_the_same_task(task_set, task, claim.title, claim.branch) else None
    # Its worktree is gone, or someone has ticked the task by hand on the claim's branch.
    if claim.worktree != worktree_of(task_set.workspace, repo) or task_set.branches.is_finished_elsewhere(task):
        return None
    if went_with_its_branch(file, claim, repo.path) and not task_set.branches.elsewhere(task):
        return None
    # The mark may have been taken off by hand, so without it a claim lasts only until it is stale.
    return claim if _has_title(task, claim.title) and not is_stale(task_set, claim) else None


def is_the_same_task(task_set: TaskSet, task: Task, title: str, branch: str | None) -> bool:
    """Whether this is the task that had its ref, with that title on that branch. Two branches may give out one id."""
    return _has_title(task, title) or branch is None or branch == task_set.branch_of(task_set.repo_of(task))


def _has_title(task: Task, logged: str) -> bool:
    if not logged or task.title[:MAX_TITLE] == logged:
        return True
    # Version 1.0 logged only the first line of a wrapped title.
    return not task.id and task.title.startswith(f"{logged} ")


def is_stale(task_set: TaskSet, claim: Claim) -> bool:
    return clock.age(claim.seen) > task_set.workspace.stale_after


def claimed_tasks(task_set: TaskSet) -> list[tuple[Task, Claim]]:
    """The most recently started first."""
    tasks = (task_set.at(ref) or task_set.branches.guest_at(ref) for ref in reversed(task_set.ledger.claims))
    return [(task, claim) for task in tasks if task and (claim := claim_on(task_set, task))]


def held_by(task_set: TaskSet) -> list[Task]:
    """The most recently started first, but the actor's own before those of a subagent in its session."""
    actor = task_set.actor
    held = {task: claim for task, claim in claimed_tasks(task_set) if actor.owns(claim.agent, claim.session)}
    return sorted(held, key=lambda task: held[task].agent != actor.agent)


def is_forgotten(claim: Claim) -> bool:
    return clock.age(claim.seen) > FORGOTTEN_AFTER


def active_tasks(task_set: TaskSet) -> list[Task]:
    """The actor's own first, then the most recently started, then those that were only marked, here or on a branch."""
    claimed = [task for task, _ in claimed_tasks(task_set)]
    marked = [task for file in task_set.files_with_marks() for task in file.active]
    # Of a parent and its step, the step says what is going on.
    marked.sort(key=lambda task: any(child.state == State.ACTIVE for child in task_set.children(task)))
    branches = task_set.branches
    on_a_branch = filter(branches.is_started_elsewhere, branches.changed_in(task_set.workspace.repos))
    marked = [task for task in marked if not branches.is_finished_elsewhere(task)]
    return list(dict.fromkeys([*held_by(task_set), *claimed, *marked, *on_a_branch]))
