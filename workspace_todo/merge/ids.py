"""The id that each task has after the merge."""

from itertools import groupby
from typing import NamedTuple

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.markdown.renumber import Numbers, former_ids, id_under, parent_by_id
from workspace_todo.merge.trio import Side, Trio
from workspace_todo.model import Task


class Numbering(NamedTuple):
    keeper: Side = "ours"
    """Whose task keeps an id that both sides gave out."""
    issued: int = 0
    """The highest root number used by tasks that have left the file."""


def settle_ids(
    trios: list[Trio[Task]], documents: list[Document], numbering: Numbering
) -> tuple[dict[Trio[Task], str], dict[Trio[Task], str]]:
    """Each task's id, and for the tasks that had to give way, the id that they had."""
    numbers = Numbers(*documents)
    numbers.note(str(numbering.issued))
    trio_of = {task: trio for trio in trios for task in trio.versions}
    parents = {task: parent_by_id(document, task) for document in documents for task in document.tasks if task.id}
    versions = {trio: task for trio in trios if (task := _version_that_counts(trio, numbering.keeper)).id}
    ids: dict[Trio[Task], str] = {}
    holders: dict[str, Trio[Task]] = {}
    displaced = {}

    def depth(trio: Trio[Task]) -> int:
        return str(versions[trio].id).count(".")

    def is_newcomer(trio: Trio[Task]) -> bool:
        task = trio.on(numbering.keeper)
        return task is None or task.id != versions[trio].id

    for _, group in groupby(sorted(versions, key=depth), key=depth):
        level = sorted(group, key=is_newcomer)
        for trio in level:
            parent = parents[versions[trio]]
            ids[trio] = id_under(versions[trio], parent, ids.get(trio_of[parent]) if parent else None)
            numbers.note(ids[trio])
        for trio in level:
            holder = trio if trio.removed else holders.setdefault(ids[trio], trio)
            if holder is not trio and not _were_twins(holder, trio):
                displaced[trio] = str(versions[trio].id)
                ids[trio] = numbers.next_beside(ids[trio])
    return ids, displaced


def _version_that_counts(trio: Trio[Task], keeper: Side) -> Task:
    """The version whose id counts: one that changed it, then one that was renumbered, then the keeper's."""
    sides = trio.sides if keeper == "ours" else trio.sides[::-1]
    old = trio.base.id if trio.base else None
    changed = (task for task in sides if task.id and task.id != old)
    return max(changed, key=lambda task: len(former_ids(task)), default=trio.versions[0])


def _were_twins(one: Trio[Task], other: Trio[Task]) -> bool:
    """An id that was doubled before the merge is for `doctor --fix`."""
    return any(a and b and a.id == b.id for a, b in ((one.ours, other.ours), (one.theirs, other.theirs)))
