"""Linking tasks, across repos too."""

from workspace_todo.changes.change import Change
from workspace_todo.errors import Refused, WtodoError
from workspace_todo.forms.writing.choose import writer_for
from workspace_todo.model import Action, Task
from workspace_todo.todofile.fields import LINK_KINDS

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
            writer.add_links([(current, kind, target.ref.written_in(holder.repo, holder.source))])
        change.settle()
        said = f"{kind} {target.ref}" if holder is task else f"{_CONVERSE[kind]} {holder.ref}"
        change.record_for(Action.LINK, task, said, text=said)


def unlink(change: Change, task: Task, links: list[tuple[str | None, str]]) -> None:
    """`links` pairs a kind, or None for any, with a typed ref. The target need not exist any more."""
    for wanted, typed in links:
        try:
            other: Task | None = change.resolve(typed, pruned=True)
        except WtodoError:
            other = None
        ref = other.ref if other else change.board.dependencies.target(task, typed.lstrip("#")).ref
        places = [(task, kind, ref) for kind in LINK_KINDS if wanted in (None, kind)]
        if other:
            places += [(other, converse, task.ref) for kind, converse in _CONVERSE.items() if wanted in (None, kind)]
        found = [
            (holder, kind, written) for holder, kind, far in places if (written := _written(change, holder, kind, far))
        ]
        for holder, kind, written in found:
            with change.writing(holder, Action.UNLINK) as (writer, current):
                writer.replace_links(current, kind, dict.fromkeys(written))
                change.settle()
                if any((kind, target) in writer.draft.task(holder.line).links for target in written):
                    raise Refused(f"{holder.ref} names {ref} in words", "Take them out by hand.")
        if found:
            change.record_for(Action.UNLINK, task, f"from {ref}", text=ref)
        else:
            change.resolve(typed, pruned=True)
            change.leave(task, f"has no such link to {ref}")


def _holds_links(change: Change, task: Task) -> bool:
    if not change.may(Action.LINK, task):
        return False
    draft, current = change.edit(task, Action.LINK)
    return writer_for(draft, current, change.today).holds_links(current)


def _waiter_first(holder: Task, kind: str, target: Task) -> tuple[Task, Task] | None:
    return {"depends-on": (holder, target), "blocks": (target, holder)}.get(kind)


def _written(change: Change, holder: Task, kind: str, ref: str) -> list[str]:
    """How the holder's links of this kind spell that ref."""
    target = change.board.dependencies.target
    return [written for its_kind, written in holder.links if its_kind == kind and target(holder, written).ref == ref]


def _refuse_cycles(change: Change, task: Task, dependencies: list[tuple[Task, Task]]) -> None:
    board = change.board
    waited_for = [target for holder, target in dependencies if holder is task]
    for holder, target in dependencies:
        # One command can both give the task a dependency and make it one, and those two can close a cycle together.
        starts = [target, *waited_for] if target is task else [target]
        if path := board.dependencies.path_between(starts, set(board.family(holder))):
            chain = " → ".join(step.ref for step in [holder, *path])
            raise Refused(f"that would make a cycle, in which each task waits for the next: {chain}")
