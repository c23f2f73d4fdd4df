"""Linking tasks, across repos too."""

from workspace_todo.changes.change import Change
from workspace_todo.errors import Refused, WtodoError
from workspace_todo.model import Action, Task
from workspace_todo.todofile.fields import LINK_KINDS
from workspace_todo.todofile.links import add_links, replace_links

_CONVERSE = {"depends-on": "blocks", "blocks": "depends-on", "related-to": "related-to"}


def link(change: Change, task: Task, links: list[tuple[str, Task]]) -> None:
    """`links` pairs a kind with its target. `A blocks B` is kept on B, as a dependency, where B's readers see it."""
    new: dict[tuple[Task, str, Task], None] = {}
    for kind, other in links:
        if other is task:
            raise Refused(f"{task.ref} cannot be linked to itself")
        holder, kind, target = (other, "depends-on", task) if kind == "blocks" else (task, kind, other)
        if _written(change, holder, kind, target.ref) or _written(change, target, _CONVERSE.get(kind, ""), holder.ref):
            change.leave(task, f"already linked to {other.ref}")
        else:
            new[holder, kind, target] = None
    _refuse_cycles(change, task, [(holder, target) for holder, kind, target in new if kind == "depends-on"])
    for holder, kind, target in new:
        draft, current = change.edit(holder, Action.LINK)
        add_links(draft, [(current, kind, target.ref.written_in(holder.repo, holder.source))])
        draft.settle()
        said = f"{kind} {target.ref}" if holder is task else f"blocks {holder.ref}"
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
            draft, current = change.edit(holder, Action.UNLINK)
            replace_links(draft, current, kind, dict.fromkeys(written))
            draft.settle()
        if found:
            change.record_for(Action.UNLINK, task, f"from {ref}", text=ref)
        else:
            change.resolve(typed, pruned=True)
            change.leave(task, f"has no such link to {ref}")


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
