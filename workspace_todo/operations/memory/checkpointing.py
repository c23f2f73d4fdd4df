"""Saving a checkpoint."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import Action, Ref, Task
from workspace_todo.operations import editing
from workspace_todo.operations.inputs import one_line
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.operations.transaction.transaction import Transaction
from workspace_todo.sessions import working_file
from workspace_todo.sessions.checkpoints import (
    FIELDS,
    NEXT_NOTED_ON,
    NO_FAMILY,
    Checkpoint,
    SavedGitState,
    Written,
    write_checkpoint,
)
from workspace_todo.sessions.focus.focus import Focus, find_focus
from workspace_todo.sessions.paths import checkpoint_file, private_file
from workspace_todo.system import clock
from workspace_todo.system.storage import files
from workspace_todo.system.text.encoding import decode, legible
from workspace_todo.tasks.claims import claim_on, held_by
from workspace_todo.tasks.events import Event, stamped
from workspace_todo.tasks.ledger import IN_THE_LOG_ALONE, load_ledger
from workspace_todo.tasks.privacy import is_private_origin, path_behind
from workspace_todo.tasks.task_set import TaskSet, open_task_set
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.memory_files import read_memory_file, write_working_file
from workspace_todo.workspace.model import INBOX
from workspace_todo.workspace.privacy import may_copy

MAX_ITEMS = 50
MAX_ITEM_LENGTH = 4_000
_FAMILIES_KEPT = 8
_DIRTY_FILES_KEPT = 200


class Notes(NamedTuple):
    """A field that is not given carries over. One given as an empty text is cleared."""

    progress: Sequence[str] = ()
    decisions: Sequence[str] = ()
    exchange: Sequence[str] = ()
    pending: Sequence[str] = ()
    next: Sequence[str] = ()


class Saved(NamedTuple):
    task_set: TaskSet
    tasks: list[Task]
    files: list[str]


def save_checkpoint(context: Context, notes: Notes, *, automatic: bool = False) -> Saved:
    """Save where the caller is, with its notes, and update the working file.

    An `automatic` checkpoint comes from a hook. It erases nothing that the agent wrote.
    """
    context.workspace.require_config()
    given = {name: _checked(name, values) for name, values in notes._asdict().items() if values}
    decisions = given.pop("decisions", [])
    focus = _focus_to_keep(open_task_set(context), automatic)
    written_to = []
    if decisions and focus.task:
        written_to += _record_decisions(focus.task_set.context, focus.family, decisions)
        focus = _focus_to_keep(TaskSet(context), automatic)
        decisions = []
    tasks = list(dict.fromkeys([focus.task, *held_by(focus.task_set)])) if focus.task else []
    git_states = _git_states(focus, tasks)

    with Transaction(context) as transaction:
        if "exchange" in given:
            context.workspace.state.gate.remove(private_file(context))  # the one that 1.0 captured is not the last
        has_one_already = focus.checkpoint is not None and focus.checkpoint.is_from(context.actor)
        if automatic and not tasks and not has_one_already:
            return Saved(focus.task_set, [], [])
        refs = [task.ref for task in tasks]
        checkpoint = Checkpoint(
            clock.stamp(clock.now()),
            context.actor.agent,
            context.actor.session,
            refs,
            git_states,
            _carried(focus, context.actor, given),
        )
        path = checkpoint_file(context)
        written_to += _update_working_file(focus, tasks, checkpoint, decisions, automatic)
        origins = _origins(focus.task_set, checkpoint)
        private_refs = {ref for ref, origin in origins.items() if is_private_origin(focus.task_set, origin)}
        write_checkpoint(context.workspace, path, checkpoint, private_refs)
        _log(transaction, focus.task_set, tasks, os.path.basename(path), decisions)
    return Saved(focus.task_set, tasks, [*written_to, path])


def _checked(name: str, values: Sequence[str]) -> list[str]:
    if len(values) > MAX_ITEMS:
        raise Refused(f"a checkpoint takes at most {MAX_ITEMS} items for {name}", "Put the rest into tasks.")
    return [one_line(value, f"{name} item", MAX_ITEM_LENGTH) for value in values if value.strip()]


def _focus_to_keep(task_set: TaskSet, automatic: bool) -> Focus:
    """The caller's focus, without a task that a checkpoint must not make the caller's.

    That is one which is over, one which another agent holds, or for a hook, one which is only on offer.
    """
    focus = find_focus(task_set)
    claim = claim_on(focus.task_set, focus.task) if focus.task else None
    is_another_agents = claim is not None and claim.agent != task_set.actor.agent
    may_take_it = focus.task_is_own or not (automatic or is_another_agents)
    return focus if may_take_it and focus.is_under_way else focus._replace(task=None)


def _record_decisions(context: Context, family: str, decisions: list[str]) -> list[str]:
    def operation(change: Change) -> None:
        top = change.resolve(family)
        notes = [f"decision: {decision}" for decision in dict.fromkeys(decisions)]
        new = [note for note in notes if note not in top.notes]
        if new and change.holds_notes(top):
            editing.add_note(change, top, "\n".join(new), action=Action.DECISION)
        elif new:
            change.record_for(Action.DECISION, top, text="\n".join(new), was=IN_THE_LOG_ALONE)

    return apply(context, operation).files


def _git_states(focus: Focus, tasks: list[Task]) -> dict[str, SavedGitState]:
    """By repo: those of the tasks, or with no task, the one that the caller works or stands in."""
    task_set = focus.task_set
    repos = list(dict.fromkeys(task_set.repo_of(task) for task in tasks))
    place = focus.repo if focus.is_own else task_set.context.here()
    if place and not repos:
        repos = [place]
    saved = {}
    for name, git in GitSurvey(task_set.context, repos).states().items():
        saved[name] = SavedGitState(git.branch, git.head, list(git.dirty_files[:_DIRTY_FILES_KEPT]))
    return saved


def _carried(focus: Focus, actor: Actor, given: Written) -> dict[Ref, Written]:
    """The notes to keep, by family: the current one's with what was `given`, and then the caller's earlier ones."""
    earlier = focus.checkpoint
    own = dict(earlier.written) if earlier and earlier.is_from(actor) else {}
    if focus.task is None:
        if not given:
            return own
        loose_notes = own.pop(NO_FAMILY, {})
        return {NO_FAMILY: loose_notes | given, **own}

    key = earlier.key_for(focus.task_set, focus.family) if earlier else None
    # Notes that were made before any task was started belong to the first one that is.
    own.pop(key or NO_FAMILY, None)
    current = focus.written | given
    if "next" in given:
        current[NEXT_NOTED_ON] = [focus.task.ref] if given["next"] and focus.task.unfinished else []
    families = [(focus.family, current), *own.items()]
    return dict(families[:_FAMILIES_KEPT])


def _origins(task_set: TaskSet, checkpoint: Checkpoint) -> dict[Ref, str | None]:
    """The file of each task and family in it. None for one whose file has left the workspace."""
    return {ref: path_behind(task_set, ref) for ref in [*checkpoint.tasks, *checkpoint.written] if ref != NO_FAMILY}


def _update_working_file(
    focus: Focus, tasks: list[Task], checkpoint: Checkpoint, decisions: list[str], automatic: bool
) -> list[str]:
    task_set, path = focus.task_set, focus.task_set.workspace.working_file
    origins = _origins(task_set, checkpoint).items()
    withheld = {ref for ref, origin in origins if not (origin and may_copy(task_set.workspace, origin=origin, to=path))}
    tasks = [task for task in tasks if task.ref not in withheld]
    family = next(iter(checkpoint.written), NO_FAMILY)
    notes = checkpoint.without(withheld).written.get(family, {})
    ours = {field: notes.get(field, []) for field in FIELDS}
    ours["task"] = [_task_line(task_set, task) for task in tasks]
    try:
        file = decode(read_memory_file(task_set.workspace, path) or b"")
        if automatic and not any(notes.values()) and working_file.has_our_lines(file.text):
            return []  # another session's written checkpoint says more than this one
        revised = working_file.revised(file.text, f"{clock.now():%Y-%m-%d %H:%M %z}", ours, decisions)
        write_working_file(task_set.workspace, file.revised(revised))
    except Refused as error:
        if decisions:
            raise error.at(path) from None
        task_set.context.warn(None, f"{path} was not updated: {error}")
        return []
    return [path]


def _task_line(task_set: TaskSet, task: Task) -> str:
    folder = files.relative_path(task_set.repo_of(task).path, task_set.workspace.root)
    return f"{task.ref}: {legible(task.title)} ({task.state}, in {folder})"


def _log(transaction: Transaction, task_set: TaskSet, tasks: list[Task], name: str, loose_decisions: list[str]) -> None:
    """Put the checkpoint into the event log, where it keeps a claim fresh and a timer running."""
    about = [Event(Action.CHECKPOINT, task.ref, task.title, task_set.top(task).ref, file=name) for task in tasks]
    events = about or [Event(Action.CHECKPOINT, Ref(INBOX), file=name)]
    events += [Event(Action.DECISION, Ref(INBOX), text=f"decision: {decision}") for decision in loose_decisions]
    events = stamped(task_set.actor, events)
    ledger = load_ledger(transaction.context)
    transaction.write([], events, [])
    ledger.take_in(events)
    ledger.save(transaction.workspace)
