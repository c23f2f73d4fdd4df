"""Moving tasks, with all under them, to other repos."""

from functools import partial
from typing import NamedTuple

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import LINK_KINDS, is_only_refs
from workspace_todo.formats.core.links import NewLink
from workspace_todo.formats.core.outline import Outline
from workspace_todo.model import UNFINISHED, Action, State, Task, siblings_name
from workspace_todo.operations.inserting import write_into
from workspace_todo.operations.transaction.change import Change, EventDetails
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
    files = {task: change.task_set.file_to_add_to(repo) for task, repo in moves.items()}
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
    *,
    sets_the_order: bool = False,
) -> list[int]:
    """Write the tasks anew, as their new files would have them, and return the tokens that they get there.

    Links that point at them are rewritten when the change concludes, as for any new ref.
    `sets_the_order` says that the caller will put them in a chosen place among their new siblings.
    """
    leaving: dict[Draft, list[Task]] = {}
    for task in moves:
        if not any(ancestor in moves for ancestor in change.task_set.ancestors(task)):
            leaving.setdefault(change.locate(task, Action.MOVE)[0], []).append(task)
    families = [family for draft, heads in leaving.items() for family in _lift_out(change, draft, heads, moves)]

    # Priority picks the section that a task lands in, so each priority is written on its own.
    arriving: dict[tuple[TaskFile, int | None], list[Outline]] = {}
    for head, *_ in families:
        arriving.setdefault((moves[head.original], head.original.priority), []).append(head.outline)
    for (file, _), outlines in arriving.items():
        write_into(change, file, outlines, parent, section)
    archived: dict[Draft, list[Task]] = {}
    for head, *_ in families:
        if head.original.archived:
            archived.setdefault(head.target, []).append(head.arrived)
    for target, heads in archived.items():
        with change.writing_to(target) as writer:
            if writer.can_be_rearranged:
                writer.put_away(heads, "archive")

    travellers = [traveller for family in families for traveller in family]
    for traveller in travellers:
        old, arrived = traveller.original, traveller.arrived
        usual_remark = "" if arrived.ref == old.ref else f"was {old.ref}"
        details: EventDetails = {"ref": old.ref}
        if sets_the_order and old in moves:
            details["ordered"] = siblings_name(arrived)
        remark = (remarks or {}).get(old, usual_remark)
        change.record(Action.MOVE, traveller.target, traveller.outline.token, remark, **details)
    _carry_links(change, travellers)
    return [head.outline.token for head, *_ in families]


def _lift_out(change: Change, draft: Draft, heads: list[Task], moves: dict[Task, TaskFile]) -> list[list[_Traveller]]:
    families = []
    for head in heads:
        target = change.draft(moves[head])
        originals = {member.line: member for member in change.task_set.family(head)}
        with change.writing(head, Action.MOVE) as (writer, current):
            nodes = writer.outline_of(current, partial(_stays_behind, target)).walk()
        family = [_Traveller(originals[draft.token(node.original)], node, target) for node in nodes if node.original]
        for original, node, _ in family:
            if original.archived and not head.archived and node.state in UNFINISHED:
                node.state = State.CANCELLED  # it was put away unfinished, and leaves the archive with its parent
        families.append(family)
    with change.writing_to(draft) as writer:
        writer.remove([draft.task(head.line) for head in heads])
    return families


def _stays_behind(target: Draft, name: str, value: str) -> bool:
    """A bare link is written anew, in the target's way. An `**ID**` field cannot go where that id is taken."""
    return is_only_refs(value) if name in LINK_KINDS else name == "id" and value.strip("`") in target.document.by_key


def _carry_links(change: Change, travellers: list[_Traveller]) -> None:
    """Make the tasks' own links lead, from their new files, to what they led to before."""
    new_refs = {traveller.original.ref: traveller.arrived.ref for traveller in travellers}
    for target in dict.fromkeys(traveller.target for traveller in travellers):
        originals = {one.outline.token: one.original for one in travellers if one.target is target}
        left_behind = []
        with change.writing_each(target, originals) as arrivals:
            for (token, original), (writer, arrived) in zip(originals.items(), arrivals, strict=True):
                in_notes: dict[str, dict[str, str | None]] = {}
                for kind, written in original.links:
                    ref = change.task_set.dependencies.target(original, written).ref
                    spelled = new_refs.get(ref, ref).written_in(target.repo, target.source)
                    if (kind, written) in arrived.links:
                        in_notes.setdefault(kind, {})[written] = spelled
                    else:
                        left_behind.append((token, kind, spelled))
                for kind, changes in in_notes.items():
                    writer.replace_links(arrived, kind, changes)
        if left_behind:
            links = [NewLink(target.task(token), kind, spelled) for token, kind, spelled in left_behind]
            with change.writing_at(target, target.token(links[0].task)) as (writer, _):
                writer.add_links(links)
