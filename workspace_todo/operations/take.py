"""Choosing the next task and claiming it under one lock."""

from workspace_todo.operations import starting
from workspace_todo.operations.next.checkout import own_checkout
from workspace_todo.operations.next.ready import Pick, best_ready
from workspace_todo.operations.next.steps import candidates_for
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.query import Filters
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context


def take_next(context: Context, filters: Filters, goal: str | None = None) -> tuple[TaskSet, list[Pick]]:
    """The task set afterwards, and the task that was claimed, if any was ready."""
    picks: list[Pick] = []

    def operation(change: Change) -> None:
        task_set = change.task_set
        conflicted = {file for file in task_set.files() if file.conflict}
        candidates = candidates_for(task_set, filters, goal)
        if (own := own_checkout(task_set)) and not (filters.repos or filters.groups or goal):
            candidates = [task for task in candidates if task.repo in own]
        picks[:] = best_ready(task_set, (task for task in candidates if task_set.file_of(task) not in conflicted), 1)
        starting.start(change, [pick.task for pick in picks])

    # A first look at many branches may take seconds, which must not be spent under the lock.
    TaskSet(context).survey_branches(context.workspace.repos)
    outcome = apply(context, operation)
    return outcome.task_set, [Pick(task, pick.reason) for task, pick in zip(outcome.tasks, picks, strict=True)]
