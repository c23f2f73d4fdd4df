"""Moving tasks, with all under them, to other repos."""

from functools import partial
from typing import NamedTuple

from workspace_todo.formats.choose import writer_for
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import LINK_KINDS, is_only_refs
from workspace_todo.formats.core.links import remove_rows
from workspace_todo.formats.core.outline import Outline
from workspace_todo.formats.core.relocate import cut_families, move_families
from workspace_todo.formats.markdown.placement import spot_out_of_sight
from workspace_todo.model import UNFINISHED, Action, State, Task
from workspace_todo.operations.adding import write_into
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.workspace.model import Repo


class _Traveller(NamedTuple):
    original: Task
    outline: Outline
    target: Draft

    @property
    def arrived(self) -> Task:
        return self.target.task(self.outline.token)


def move(change: Change, moves: dict[Task, Repo], remarks: dict[Task, str] | None = None) -> None:
    """To the main files of these repos."""
    files = {task: change.task_set.main_file(repo) for task, repo in moves.items()}
    for task in [task for task, file in files.items() if change.task_set.file_of(task) is file]:
        change.leave(task, f"already in {task.repo}")
        del files[task]
    carry(change, files, remarks)


def carry(
    change: Change,
    moves: dict[Task, TaskFile],
    remarks: dict[Task, str] | None = None,
    parent: Task | None = None,
    section: str | None = None,
) -> list[int]:
    """Write the tasks anew, as their new files would have them, and return the tokens that they get there.

    Links that point at them are rewritten when the change concludes, as for any new ref.
    """
    leaving: dict[Draft, list[Task]] = {}
    for task in moves:
        if not any(ancestor in moves for ancestor in change.task_set.ancestors(task)):
            leaving.setdefault(change.edit(task, Action.MOVE)[0], []).append(task)
    families = [family for source, heads in leaving.items() for family in _lift_out(change, source, heads, moves)]

    # Priority picks the section that a task lands in, so each priority is written on its own.
    arriving: dict[tuple[TaskFile, int | None], list[Outline]] = {}
    for head, *_ in families:
        arriving.setdefault((moves[head.original], head.original.priority), []).append(head.outline)
    for (file, _), outlines in arriving.items():
        write_into(change, file, outlines, parent, section)
    archived: dict[Draft, list[Task]] = {}
    for head, *_ in families:
        if head.original.archived and writer_for(head.target, head.arrived, change.today).can_be_rearranged:
            archived.setdefault(head.target, []).append(head.arrived)
    for target, heads in archived.items():
        move_families(target, heads, spot_out_of_sight(target, "archive"))

    travellers = [traveller for family in families for traveller in family]
    for traveller in travellers:
        old = traveller.original
        remark = (remarks or {}).get(old, "" if traveller.arrived.ref == old.ref else f"was {old.ref}")
        change.record(Action.MOVE, traveller.target, traveller.outline.token, remark, ref=old.ref)
    _carry_links(change, travellers)
    change.settle()
    return [head.outline.token for head, *_ in families]


def _lift_out(change: Change, source: Draft, heads: list[Task], moves: dict[Task, TaskFile]) -> list[list[_Traveller]]:
    currents = [source.task(head.line) for head in heads]
    families = []
    for head, current in zip(heads, currents, strict=True):
        target = change.draft(moves[head])
        originals = {member.line: member for member in change.task_set.family(head)}
        with change.writing(head, Action.MOVE) as (writer, _):
            nodes = writer.outline_of(current, partial(_stays_behind, target)).walk()

        families.append(
            [_Traveller(originals[source.token(node.source)], node, target) for node in nodes if node.source]
        )
        for original, node, _ in families[-1]:
            if original.archived and not head.archived and node.state in UNFINISHED:
                node.state = State.CANCELLED  # it was put away unfinished, and leaves the archive with its parent
    remove_rows(source, [member for current in currents for member in source.document.family(current)])
    cut_families(source, currents)
    source.settle()
    return families


def _stays_behind(target: Draft, name: str, value: str) -> bool:
    """A bare link is written anew, in the target's way. An `**ID**` field cannot go where that id is taken."""
    return is_only_refs(value) if name in LINK_KINDS else name == "id" and value.strip("`") in target.document.by_key


def _carry_links(change: Change, travellers: list[_Traveller]) -> None:
    new_refs = {traveller.original.ref: traveller.arrived.ref for traveller in travellers}
    bare: dict[Draft, list[tuple[Task, str, str]]] = {}
    for traveller in travellers:
        arrived, target = traveller.arrived, traveller.target
        in_notes: dict[str, dict[str, str | None]] = {}
        for kind, written in traveller.original.links:
            ref = change.task_set.dependencies.target(traveller.original, written).ref
            spelled = new_refs.get(ref, ref).written_in(target.repo, target.source)
            if (kind, written) in arrived.links:
                in_notes.setdefault(kind, {})[written] = spelled
            else:
                bare.setdefault(target, []).append((arrived, kind, spelled))
        for kind, changes in in_notes.items():
            writer_for(target, arrived, change.today).replace_links(arrived, kind, changes)
    for target, links in bare.items():
        writer_for(target, links[0][0], change.today).add_links(links)
