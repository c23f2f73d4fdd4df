"""Where wtodo may start a task that the caller has not named."""

from workspace_todo.tasks.claims import held_by
from workspace_todo.tasks.task_set import TaskSet


def own_checkout(task_set: TaskSet) -> list[str]:
    """The names of the repos that the caller keeps to, the one that it stands in first. Empty if it may go anywhere.

    Whoever stands in a worktree keeps to that. A session that stands in a repo keeps to that checkout, and to the
    repos in which it has started a task.
    """
    workspace, here = task_set.workspace, task_set.context.here()
    if here is None:
        return []
    if not here.in_worktree and (here.home == workspace.root or not task_set.actor.session):
        return []
    names = [repo.name for repo in (here, *workspace.repos) if task_set.branches.share_a_checkout(repo, here)]
    if not here.in_worktree:
        names += [task.repo for task in held_by(task_set)]
    return list(dict.fromkeys(names))
