"""Finishing a step and taking up the next, as one change."""

from workspace_todo.errors import UsageError
from workspace_todo.model import Action, Ref, State, Task
from workspace_todo.operations import lifecycle
from workspace_todo.operations.next.checkout import own_checkout
from workspace_todo.operations.next.ready import Ranking
from workspace_todo.operations.next.steps import next_step
from workspace_todo.operations.states import put_in_state
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sessions.focus.focus import find_focus
from workspace_todo.tasks.claims import claim_on, is_stale
from workspace_todo.tasks.task_set import TaskSet


def own_task(task_set: TaskSet) -> str:
    """The ref of the one task that the caller started and is still working on. It is never a guess."""
    focus = find_focus(task_set)
    active = focus.lead.active_tasks if focus.lead and focus.task_is_own else []
    started = _in_hand(focus.task_set, [Ref(task.ref) for task in active])
    if len(started) != 1:
        cause = f"you have started {' and '.join(started[:3])}" if started else "no task that you started leads"
        raise UsageError(cause, "Name the task to finish: `wtodo done REF --next`.")
    return started[0]


def _in_hand(task_set: TaskSet, started: list[Ref]) -> list[Ref]:
    """Without a parent whose step is started too, and without a stale claim if there is a live one."""
    tasks = [task for task in map(task_set.at, started) if task]
    parents = {parent.ref for task in tasks for parent in task_set.ancestors(task)}
    stale = {task.ref for task in tasks if (claim := claim_on(task_set, task)) and is_stale(task_set, claim)}
    steps = [ref for ref in started if ref not in parents]
    return [ref for ref in steps if ref not in stale] or steps


def done_and_next(change: Change, tasks: list[Task], *, with_subtasks: bool = False) -> None:
    """Finish the tasks and each parent whose last step they were. Then start the next step of the family or goal."""
    task_set = change.task_set
    lifecycle.done(change, [*tasks, *_completed_parents(task_set, tasks)], with_subtasks=with_subtasks)
    after = change.task_set_after()
    last = tasks[-1]
    step = next_step(after, Ranking(after, None), after.at(last.ref) or last, with_goals=True)
    here = change.context.here()
    if step and here and here.in_worktree and step.repo not in own_checkout(task_set):
        change.context.warn(last.repo, f"nothing was started: the next step, {step.ref}, is in another checkout")
    elif step and (following := task_set.at(step.ref)):
        _start(change, following)
    else:
        cause = f"no other step of the family or goal of {last.ref} is ready"
        change.context.warn(last.repo, f"nothing was started: {cause}")


def _completed_parents(task_set: TaskSet, tasks: list[Task]) -> list[Task]:
    """The nearest first. One that still waits for another task stays open."""
    finished = set(tasks)
    parents = []
    for task in tasks:
        for parent in reversed(task_set.ancestors(task)):
            has_more_steps = any(child.unfinished and child not in finished for child in task_set.children(parent))
            if has_more_steps or task_set.dependencies.is_blocked(parent):
                break
            if parent.unfinished and parent not in finished:
                finished.add(parent)
                parents.append(parent)
    return parents


def _start(change: Change, task: Task) -> None:
    """Start a step without the warnings of `starting.start`, which would name blockers that are now done."""
    claim, actor = claim_on(change.task_set, task), change.actor
    if claim and task.state == State.ACTIVE and (claim.agent, claim.session) == (actor.agent, actor.session):
        change.leave(task, "already started")
        return
    change.record_for(Action.START, task, f"in {change.task_set.repo_of(task).path}")
    if task.state != State.ACTIVE:
        put_in_state(change, {task: State.ACTIVE})
