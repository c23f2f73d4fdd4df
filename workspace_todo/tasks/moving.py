"""Moving tasks, with all under them, to other repos."""

from typing import NamedTuple

from workspace_todo.tasks.adding import write_into
from workspace_todo.tasks.change import Change
from workspace_todo.todofile.draft import Draft
from workspace_todo.todofile.fields import read_field
from workspace_todo.todofile.links import add_links, remove_rows
from workspace_todo.todofile.model import Task
from workspace_todo.todofile.outline import Outline, outline_of
from workspace_todo.todofile.relocate import cut_families
from workspace_todo.workspace.model import Repo


class _Traveller(NamedTuple):
    original: Task
    outline: Outline
    target: Draft

    @property
    def arrived(self) -> Task:
        return self.target.task(self.outline.token)


def move(change: Change, moves: dict[Task, Repo], remarks: dict[Task, str] | None = None) -> None:
    """Links that point at the moved tasks are rewritten when the change concludes, as for any new ref."""
    travellers: list[_Traveller] = []
    leaving: dict[Draft, list[Task]] = {}
    # Priority picks the section that a task lands in, so each priority is written on its own.
    arriving: dict[tuple[Repo, int | None], list[Outline]] = {}
    for task, repo in moves.items():
        if task.repo == repo.name:
            change.leave(task, f"already in {repo.name}")
        elif not any(ancestor in moves for ancestor in change.board.ancestors(task)):
            source, current = change.edit(task)
            outline = outline_of(source.document, current)
            originals = {member.line: member for member in change.board.family(task)}
            target = change.draft(change.board.file(repo))
            travellers += [_Traveller(originals[source.token(n.source)], n, target) for n in outline.walk() if n.source]
            leaving.setdefault(source, []).append(current)
            arriving.setdefault((repo, task.priority), []).append(outline)

    _drop_clashing_ids(travellers)
    for source, heads in leaving.items():
        remove_rows(source, [member for head in heads for member in source.document.family(head)])
        cut_families(source, heads)
        source.settle()
    for (repo, _), outlines in arriving.items():
        write_into(change, repo, outlines)
    for traveller in travellers:
        old = traveller.original
        remark = (remarks or {}).get(old, f"was {old.ref}")
        change.record("move", traveller.target, traveller.outline.token, remark, ref=old.ref, to=traveller.arrived.ref)
    _carry_links(change, travellers)


def _drop_clashing_ids(travellers: list[_Traveller]) -> None:
    """A task keeps its `**ID**` field, unless the target file has that id already."""
    taken = {target: set(target.document.by_key) for target in {traveller.target for traveller in travellers}}
    for original, outline, target in travellers:
        if original.id in taken[target]:
            outline.notes = [note for note in outline.notes if (read_field(note) or ("",))[0] != "id"]
        taken[target].add(original.key)


def _carry_links(change: Change, travellers: list[_Traveller]) -> None:
    new_refs = {traveller.original.ref: traveller.arrived.ref for traveller in travellers}
    links: dict[Draft, list[tuple[Task, str, str]]] = {}
    for traveller in travellers:
        for kind, written in traveller.original.links:
            ref = change.board.dependencies.target(traveller.original.repo, written).ref
            spelled = new_refs.get(ref, ref).removeprefix(f"{traveller.target.repo}#")
            links.setdefault(traveller.target, []).append((traveller.arrived, kind, spelled))
    for target, its_links in links.items():
        add_links(target, its_links)
