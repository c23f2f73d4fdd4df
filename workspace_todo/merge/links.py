"""Repointing the links that one side wrote to a task which the other side gave a new handle or an id."""

from collections import defaultdict
from typing import NamedTuple

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.links import replace_links
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.merge.trio import Trio
from workspace_todo.model import Task


class Repointed(NamedTuple):
    data: bytes
    guesses: list[tuple[Task, Task]]
    """Old targets and their new ones, where nothing but the place says that they are the same task."""


def repoint_links(
    data: bytes, encoding: str, trios: list[Trio[Task]], lines: dict[Task, int], documents: list[Document]
) -> Repointed:
    """`data` is the merged file. `lines` says where in it the tasks of both sides went."""
    base, *sides = documents
    if not any(task.links for side in sides for task in side.tasks):
        return Repointed(data, [])
    draft = Draft(data, reader=scan, encoding=encoding)
    merged = {task: now for task, line in lines.items() if (now := draft.find(line))}
    replaced = {old: merged[new] for old, new in _replacements(trios, base, sides).items() if new in merged}
    document_of = {task: side for side in sides for task in side.tasks}
    present = replaced | merged
    guesses = {}
    for trio in trios:
        holder = next((merged[task] for task in trio.sides if task in merged), None)
        if holder is None:
            continue
        changes: dict[str, dict[str, str | None]] = defaultdict(dict)
        for kind, written in holder.links:
            # A handle means what it meant to the side that wrote it, even if a new task has it now.
            writers = (document_of[task] for task in trio.sides if (kind, written) in task.links)
            meant = [target for side in writers if (target := side.by_key.get(written)) and target.id != written]
            targets = {present[target] for target in meant if target in present}
            if len(targets) == 1 and (successor := targets.pop()).key != written:
                changes[kind][written] = successor.key
                if meant[0] not in merged:
                    guesses[meant[0]] = successor
        for kind, new_targets in changes.items():
            replace_links(draft, holder, kind, new_targets)
    return Repointed(draft.result(), list(guesses.items()))


def _replacements(trios: list[Trio[Task]], base: Document, sides: list[Document]) -> dict[Task, Task]:
    """For a task of one side, the one that the other side has in its place, under the same heading.

    The merge takes a wholly new title for one task removed and another added.
    """
    trio_of = {task: trio for trio in trios for task in trio.versions}
    found = {}
    for side in sides:
        shared = {trio_of[task] for task in side.tasks if trio_of[task].base}
        gone, added = (_runs_between(document, shared, trio_of) for document in (base, side))
        for place, olds in gone.items():
            if len(olds) == len(added[place]):
                for old, new in zip(olds, added[place], strict=True):
                    if _is_alike(old, new):
                        found.update(dict.fromkeys(trio_of[old].sides, new))
    return found


def _runs_between(
    document: Document, shared: set[Trio[Task]], trio_of: dict[Task, Trio[Task]]
) -> dict[Trio[Task] | None, list[Task]]:
    """The tasks that are not shared, by the shared one that they follow."""
    runs: dict[Trio[Task] | None, list[Task]] = defaultdict(list)
    above = None
    for task in document.tasks:
        if trio_of[task] in shared:
            above = trio_of[task]
        else:
            runs[above].append(task)
    return runs


def _is_alike(old: Task, new: Task) -> bool:
    same_place = old.section == new.section and (old.parent is None) == (new.parent is None)
    # A finished task is often cleared away as the next is written, and its links must not come to block.
    return same_place and (old.unfinished or not new.unfinished)
