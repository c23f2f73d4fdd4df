"""Finishing, cancelling and reopening tasks."""

from collections.abc import Collection, Mapping

from workspace_todo.errors import Refused
from workspace_todo.model import Action, Ref, State, Task
from workspace_todo.operations import recurring
from workspace_todo.operations.archiving import restore
from workspace_todo.operations.finishing import remarks_on_landing, warn_of_a_failed_command
from workspace_todo.operations.states import put_in_state
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.refs import listing
from workspace_todo.tasks.series import Series
from workspace_todo.tasks.task_set import TaskSet

_ACTION_FOR = {State.DONE: Action.DONE, State.CANCELLED: Action.CANCEL}


def done(
    change: Change, tasks: list[Task], *, with_subtasks: bool = False, reasons: Mapping[Task, str] | None = None
) -> None:
    """Finish the tasks. `reasons` are shown beside them in the answer."""
    _finish(change, tasks, State.DONE, with_subtasks, reasons or {})


def cancel(change: Change, tasks: list[Task], *, with_subtasks: bool = False) -> None:
    _finish(change, tasks, State.CANCELLED, with_subtasks, {})


def _finish(change: Change, tasks: list[Task], state: State, with_subtasks: bool, reasons: Mapping[Task, str]) -> None:
    task_set = change.task_set
    below = [member for task in tasks for member in task_set.family(task)[1:] if member.unfinished]
    chosen = dict.fromkeys([*tasks, *below] if with_subtasks else tasks)
    if deleted := next((task for task in chosen if task.state == State.DELETED), None):
        raise Refused(f"{deleted.ref} is deleted", f"Run `wtodo restore {deleted.ref}` first.")
    rules: dict[Task, str] = {}
    if state == State.DONE:
        rules = recurring.rules_of(change, (task for task in chosen if task.unfinished), Action.DONE)
    else:
        recurring.warn_of_ended_series(change, chosen, Action.CANCEL)
    in_place = {task: rule for task, rule in rules.items() if _repeats_in_place(change, task)}
    staying = _finish_in_place(change, in_place)
    ending = dict.fromkeys(task for task in chosen if task not in staying)
    last_of = _last_steps(task_set, [task for task in tasks if task in ending], ending)
    for task in ending:
        remarks = [reasons[task]] if task in reasons else []
        if task.state == state:
            change.leave(task, "; ".join([*remarks, f"already {state}"]))
            continue
        if task in last_of and task not in rules:
            remarks.append(f"the last step of {last_of[task].ref}, which is not yet done")
        remarks += remarks_on_landing(task_set, task)
        change.record_for(_ACTION_FOR[state], task, "; ".join(remarks))
    rounds = recurring.add_next_rounds(change, {task: rule for task, rule in rules.items() if task not in in_place})
    put_in_state(change, {task: state for task in ending if task.state != state})
    recurring.record_rounds(change, rounds)
    if state == State.DONE:
        _warn_of_blockers(change, chosen)
        warn_of_a_failed_command(change.context, [task for task in tasks if task.unfinished])

    for task in tasks:
        if left := [member for member in task_set.family(task)[1:] if member.unfinished and member not in chosen]:
            change.context.warn(
                task.repo, f"{task.ref} still has unfinished subtasks: {listing(left)}. --with-subtasks includes them."
            )


def _repeats_in_place(change: Change, task: Task) -> bool:
    return change.draft(change.task_set.file_of(task)).document.form.repeats_in_place


def _finish_in_place(change: Change, rules: dict[Task, str]) -> set[Task]:
    """Finish a round of each of these tasks, which repeat in place. Returns those that stay unfinished."""
    series = Series(change.task_set)
    retried = {task for task in rules if task in change.typed and series.was_just_moved_on(task, change.typed[task])}
    for task in filter(retried.__contains__, rules):
        change.leave(task, f"that round is already done; `wtodo done {task.ref}` finishes the next")
    moved = recurring.move_on_in_place(change, {task: rule for task, rule in rules.items() if task not in retried})
    for task in moved:
        days = recurring.days_of(change.locate(task, Action.DONE)[1])
        change.record_for(Action.DONE, task, f"it comes round again, {days}".rstrip(", "), ref=task.ref)
    return {*retried, *moved}


def _last_steps(task_set: TaskSet, tasks: list[Task], ending: Collection[Task]) -> dict[Task, Task]:
    """Those of the tasks that leave their parent open with no step left, each with that parent."""
    last_named = {task_set.parent(task): task for task in tasks}
    last_steps = {}
    for parent, task in last_named.items():
        if parent is None or not parent.unfinished or parent in ending:
            continue
        if all(child in ending or not child.unfinished for child in task_set.children(parent)):
            last_steps[task] = parent
    return last_steps


def _warn_of_blockers(change: Change, finished: Collection[Task]) -> None:
    told: set[Ref] = set()
    for task in finished:
        blockers = [target.ref for target in change.task_set.dependencies.blockers(task) if target.task not in finished]
        # Subtasks share their parent's blockers, and one warning will do.
        if blockers and not (task.parent and told.issuperset(blockers)):
            change.context.warn(task.repo, f"{task.ref} is done, but was still blocked by {', '.join(blockers)}")
            told.update(blockers)


def reopen(change: Change, tasks: list[Task], *, with_subtasks: bool = False) -> None:
    below = [member for task in tasks for member in change.task_set.family(task)[1:] if member.state in _ACTION_FOR]
    chosen = dict.fromkeys([*tasks, *below] if with_subtasks else tasks)
    if put_away := [task for task in tasks if task.put_away]:
        restore(change, put_away)
    for task in chosen:
        if task.unfinished:
            change.leave(task, "already open")
        else:
            change.record_for(Action.REOPEN, task)
    put_in_state(change, {task: State.OPEN for task in chosen if not task.unfinished})
