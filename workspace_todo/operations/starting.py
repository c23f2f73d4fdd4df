"""Starting and stopping work on tasks."""

from workspace_todo.errors import Conflict, Refused
from workspace_todo.model import Action, State, Task
from workspace_todo.operations.states import put_in_state
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sessions.focus.focus import session_lead
from workspace_todo.system import clock
from workspace_todo.system.text.durations import spell_span
from workspace_todo.tasks.branches.model import in_words
from workspace_todo.tasks.claims import claim_on, is_stale
from workspace_todo.tasks.task_set import TaskSet


def start(change: Change, tasks: list[Task], *, force: bool = False) -> None:
    task_set, actor = change.task_set, change.actor
    for task in tasks:
        if not task.unfinished:
            verb = "restore" if task.put_away else "reopen"
            raise Refused(f"{task.ref} is {_condition(task)}", f"Run `wtodo {verb} {task.ref}` first.")
        claim = claim_on(task_set, task)
        is_own = claim is not None and (claim.agent, claim.session) == (actor.agent, actor.session)
        if is_own and _is_started_here(task_set, task) and not _was_left_open(task_set, task):
            change.leave(task, "already started")
            continue
        if claim and claim.agent != actor.agent and not actor.owns(claim.agent, claim.session):
            if not (force or is_stale(task_set, claim)):
                held = spell_span(clock.age(claim.since))
                raise Conflict(
                    f"{claim.agent} has held {task.ref} for {held}", "Pick another, or take it with --force."
                )
            change.context.warn(task.repo, f"{task.ref} was held by {claim.agent}")
        if task_set.branches.elsewhere(task) and not claim:
            change.context.warn(task.repo, f"{task.ref} is already {in_words(task_set.branches.elsewhere(task))}")
        if blockers := task_set.dependencies.blockers(task):
            change.context.warn(task.repo, f"{task.ref} is blocked by {', '.join(target.ref for target in blockers)}")
        change.record_for(Action.START, task)
    put_in_state(change, {task: State.ACTIVE for task in tasks if not _is_started_here(task_set, task)})


def _is_started_here(task_set: TaskSet, task: Task) -> bool:
    """A task that is claimed in another checkout is active, but this one's file has no mark yet."""
    file = task_set.file_of(task)
    return task.state == State.ACTIVE and not (file.marks_start and task in file.started_unmarked)


def _was_left_open(task_set: TaskSet, task: Task) -> bool:
    """Whether the session's work has moved on to another repo. Starting the task again brings it back."""
    lead = session_lead(task_set)
    return lead is not None and any(other.ref == task.ref for other in lead.left_open)


def _condition(task: Task) -> str:
    return "archived" if task.archived else task.state


def stop(change: Change, tasks: list[Task]) -> None:
    for task in tasks:
        if (task.unfinished and task.state == State.ACTIVE) or claim_on(change.task_set, task):
            change.record_for(Action.STOP, task)
        else:
            change.leave(task, "was not active")
    put_in_state(change, {task: State.OPEN for task in tasks if task.unfinished and task.state == State.ACTIVE})
