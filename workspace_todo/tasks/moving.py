"""Moving a task and all under it to another repo."""

from workspace_todo.tasks.adding import write_into
from workspace_todo.tasks.change import Change
from workspace_todo.todofile.fields import read_field
from workspace_todo.todofile.links import add_links, remove_rows
from workspace_todo.todofile.model import Task
from workspace_todo.todofile.outline import outline_of
from workspace_todo.todofile.relocate import cut_families
from workspace_todo.workspace.model import Repo


def move(change: Change, moves: dict[Task, Repo], remarks: dict[Task, str] | None = None) -> None:
    """Links that point at the moved tasks are rewritten when the change concludes, as for any new ref."""
    arrivals = []
    for task, repo in moves.items():
        if task.repo == repo.name:
            change.leave(task, f"already in {repo.name}")
            continue
        if any(ancestor in moves for ancestor in change.board.ancestors(task)):
            continue
        source, current = change.edit(task)
        outline = outline_of(source.document, current)
        taken = change.draft(change.board.file(repo)).document.by_key
        originals = {member.line: member for member in change.board.family(task)}
        members = [(node, originals[source.token(node.source)]) for node in outline.walk() if node.source]
        for node, original in members:
            if original.id in taken:
                node.notes = [note for note in node.notes if (read_field(note) or ("",))[0] != "id"]
        target = write_into(change, repo, [outline])
        remove_rows(source, source.document.family(current))
        cut_families(source, [current])
        source.settle()
        arrivals += [(target, node.token, original) for node, original in members]

    new_refs = {original.ref: target.task(token).ref for target, token, original in arrivals}
    for target, token, original in arrivals:
        remark = (remarks or {}).get(original, f"was {original.ref}")
        change.record("move", target, token, remark, ref=original.ref, to=new_refs[original.ref])
    for draft in {target for target, _, _ in arrivals}:
        links = [
            (draft.task(token), kind, new_refs.get(ref, ref).removeprefix(f"{draft.repo}#"))
            for target, token, original in arrivals
            if target is draft
            for kind, written in original.links
            if (ref := change.board.dependencies.target(original.repo, written).ref)
        ]
        add_links(draft, links)
