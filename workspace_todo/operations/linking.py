"""Linking tasks, across repos too."""

from functools import partial

from workspace_todo.errors import Conflict, Refused, WtodoError
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import LINK_KINDS
from workspace_todo.formats.core.links import NewLink
from workspace_todo.model import Action, Task, is_a_handle
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.rewording import sightings_in

_CONVERSE = {"depends-on": "blocks", "blocks": "depends-on", "related-to": "related-to"}


def link(change: Change, task: Task, links: list[tuple[str, Task]]) -> None:
    """`links` pairs a kind with its target. `A blocks B` is kept on B, as a dependency, where B's readers see it."""
    new: dict[tuple[Task, str, Task], None] = {}
    for kind, other in links:
        if other is task:
            raise Refused(f"{task.ref} cannot be linked to itself")
        holder, kind, target = (other, "depends-on", task) if kind == "blocks" else (task, kind, other)
        # A task whose file takes no link can still be linked, from the other end.
        if kind in _CONVERSE and not _holds_links(change, holder) and _holds_links(change, target):
            holder, kind, target = target, _CONVERSE[kind], holder
        if _written(change, holder, kind, target.ref) or _written(change, target, _CONVERSE.get(kind, ""), holder.ref):
            change.leave(task, f"already linked to {other.ref}")
        else:
            new[holder, kind, target] = None
    _refuse_cycles(change, task, [pair for pair in (_waiter_first(*link) for link in new) if pair])
    for holder, kind, target in new:
        with change.writing(holder, Action.LINK) as (writer, current):
            writer.add_links([NewLink(current, kind, target.ref.written_in(holder.repo, holder.source))])
        said = f"{kind} {target.ref}" if holder is task else f"{_CONVERSE[kind]} {holder.ref}"
        change.record_for(
            Action.LINK, task, said, text=said, seen=sighting_of(change.task_set.file_of(target).tasks, target)
        )


def unlink(change: Change, task: Task, links: list[tuple[str | None, str]]) -> None:
    """`links` pairs a kind, or None for any, with a typed ref. The target need not exist any more."""
    for wanted, typed in links:
        try:
            other: Task | None = change.resolve(typed, pruned=True, among=partial(_are_linked, change, task))
        except WtodoError:
            other = None
        ref = other.ref if other else change.task_set.dependencies.target(task, typed.lstrip("#")).ref
        places = [(task, kind, ref) for kind in LINK_KINDS if wanted in (None, kind)]
        if other:
            places += [(other, converse, task.ref) for kind, converse in _CONVERSE.items() if wanted in (None, kind)]
        found = [
            (holder, kind, written) for holder, kind, far in places if (written := _written(change, holder, kind, far))
        ]
        for holder, kind, written in found:
            with change.writing(holder, Action.UNLINK) as (writer, current):
                writer.replace_links(current, kind, dict.fromkeys(written))
            with change.writing(holder, Action.UNLINK) as (_, current):
                if any((kind, target) in current.links for target in written):
                    raise Refused(f"{holder.ref} names {ref} in words", "Take them out by hand.")
        if found:
            change.record_for(Action.UNLINK, task, f"from {ref}", text=ref)
        else:
            change.resolve(typed, pruned=True)
            change.leave(task, f"has no such link to {ref}")


def link_new_task(change: Change, draft: Draft, token: int, links: list[tuple[str, Task]]) -> None:
    """As `link`, for a task that this change has added. The kinds are `depends-on` and `blocks`."""
    for kind, other in links:
        with change.writing_at(draft, token) as (writer, task):
            belongs_on_the_other = kind == "blocks" or not writer.holds_links(task)
        if belongs_on_the_other and _holds_links(change, other):
            seen = sighting_of(draft.document.tasks, task)
            with change.writing(other, Action.LINK) as (writer, current):
                writer.add_links([NewLink(current, _CONVERSE[kind], task.ref.written_in(other.repo, other.source))])
        else:
            seen = sighting_of(change.task_set.file_of(other).tasks, other)
            with change.writing_at(draft, token) as (writer, task):
                writer.add_links([NewLink(task, kind, other.ref.written_in(task.repo, task.source))])
        change.record(Action.LINK, draft, token, f"{kind} {other.ref}", text=f"{kind} {other.ref}", seen=seen)
    refuse_new_cycle(change)


def refuse_new_cycle(change: Change) -> None:
    known = {task.ref for cycle in change.task_set.dependencies.cycles() for task in cycle}
    for cycle in change.task_set_after().dependencies.cycles():
        if known.isdisjoint(task.ref for task in cycle):
            chain = " → ".join(task.ref for task in [*cycle, cycle[0]])
            raise Refused(f"that would make a cycle, in which each task waits for the next: {chain}")


def sighting_of(tasks: list[Task], target: Task) -> str | None:
    """For a link's event, so that its target can be found after a rewording by hand."""
    own_key = target.key.rpartition("/")[2]
    if own_key == target.id or not is_a_handle(own_key):
        return None
    return f"{target.ref}\t{sightings_in(tasks)[target.key]}"


def repair_reworded_links(change: Change) -> None:
    """Write the present handle into each link that has the one from before a rewording by hand."""
    for task, kind, written, target in list(change.task_set.dependencies.links()):
        if target.is_reworded and target.task and change.may(Action.LINK, task):
            try:
                with change.writing(task, Action.LINK) as (writer, current):
                    writer.replace_links(current, kind, {written: target.ref.written_in(task.repo, task.source)})
            except (Conflict, Refused) as error:
                change.context.warn(task.repo, f"a link of {task.ref} was left as it is: {error}")
                continue
            seen = sighting_of(change.task_set.file_of(target.task).tasks, target.task)
            change.record_for(Action.LINK, task, f"{kind} {target.ref}", text=f"{kind} {target.ref}", seen=seen)


def _are_linked(change: Change, task: Task, other: Task) -> bool:
    pairs = ((task, other), (other, task))
    return any(_written(change, holder, kind, far.ref) for holder, far in pairs for kind, _ in holder.links)


def _holds_links(change: Change, task: Task) -> bool:
    if not change.may(Action.LINK, task):
        return False
    with change.writing(task, Action.LINK) as (writer, current):
        return writer.holds_links(current)


def _waiter_first(holder: Task, kind: str, target: Task) -> tuple[Task, Task] | None:
    return {"depends-on": (holder, target), "blocks": (target, holder)}.get(kind)


def _written(change: Change, holder: Task, kind: str, ref: str) -> list[str]:
    """How the holder's links of this kind spell that ref."""
    target = change.task_set.dependencies.target
    return [written for its_kind, written in holder.links if its_kind == kind and target(holder, written).ref == ref]


def _refuse_cycles(change: Change, task: Task, dependencies: list[tuple[Task, Task]]) -> None:
    task_set = change.task_set
    waited_for = [target for holder, target in dependencies if holder is task]
    for holder, target in dependencies:
        # One command can both give the task a dependency and make it one, and those two can close a cycle together.
        starts = [target, *waited_for] if target is task else [target]
        if path := task_set.dependencies.path_between(starts, set(task_set.family(holder))):
            chain = " → ".join(step.ref for step in [holder, *path])
            raise Refused(f"that would make a cycle, in which each task waits for the next: {chain}")
