"""Moving a task to a place of the user's choice: before or after another, under one, or into a section."""

import re
from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.relocate import move_families, number_in_order
from workspace_todo.formats.core.sections import homes_among
from workspace_todo.formats.inferred.tables import tables_in
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.formats.markdown.placement import (
    Spot,
    spot_for_a_heading,
    spot_for_child,
    spot_for_section,
    spot_next_to,
)
from workspace_todo.model import Action, State, Task, siblings_name
from workspace_todo.operations import moving
from workspace_todo.operations.linking import refuse_new_cycle
from workspace_todo.operations.returning import keep_priority, place_of
from workspace_todo.operations.transaction.change import Change


class Destination(NamedTuple):
    """As it was typed. At most one of the last four is given."""

    repo: str | None = None
    before: str | None = None
    after: str | None = None
    parent: str | None = None
    section: str | None = None


def move_to(change: Change, task: Task, where: Destination) -> None:
    task_set = change.task_set
    if len(list(filter(None, where[1:]))) > 1:
        raise UsageError("give only one of --before, --after, --parent and --section")
    if not any(where):
        raise UsageError("say where to: a repo, or --before, --after, --parent or --section")
    repo = change.context.repo(where.repo) if where.repo else None
    if repo and not any(where[1:]):
        moving.move(change, {task: repo})
        return
    named = where.before or where.after or where.parent
    anchor = change.resolve(named) if named else None
    _check(change, task, anchor, where)
    is_elsewhere = repo is not None and repo.name != task.repo
    file = (
        task_set.file_of(anchor)
        if anchor
        else task_set.main_file(repo)
        if repo and is_elsewhere
        else task_set.file_of(task)
    )
    parent = anchor if where.parent else task_set.parent(anchor) if anchor else None
    draft = change.edit(anchor, Action.MOVE)[0] if anchor else change.draft(file)

    if file is task_set.file_of(task) and _can_keep_its_lines(change, task, parent, where):
        if not _shift(change, draft, task, anchor, where):
            change.leave(task, "already there")
            return
        token = task.line
        change.record_for(Action.MOVE, task, _said(draft, task, anchor, where))
    else:
        (token,) = moving.carry(change, {task: file}, None, parent, where.section)
        if anchor and not where.parent:
            _put_beside(draft, token, anchor.line, before=bool(where.before))
    if where.before or where.after:
        last = change.records[-1]
        change.records[-1] = last._replace(details={**last.details, "ordered": siblings_name(draft.task(token))})
    if parent is not task_set.parent(task):
        refuse_new_cycle(change)


def _check(change: Change, task: Task, anchor: Task | None, where: Destination) -> None:
    if anchor in change.task_set.family(task):
        raise Refused(f"{task.ref} cannot move beside or under itself, or a subtask of its own")
    if put_away := next((one for one in (task, anchor) if one and one.put_away), None):
        raise Refused(f"{put_away.ref} is archived or deleted", f"Run `wtodo restore {put_away.ref}` first.")
    if anchor and where.repo and change.context.repo(where.repo).name != anchor.repo:
        raise UsageError(f"{anchor.ref} is not in {where.repo}", "Leave the repo out.")


def _can_keep_its_lines(change: Change, task: Task, parent: Task | None, where: Destination) -> bool:
    """Otherwise it is written anew, with an id that fits its new parent, or in the form of its new place."""
    draft, current = change.edit(task, Action.MOVE)
    item = draft.document.items[current]
    if parent is change.task_set.parent(task):
        if item.form is Form.BULLET or not (where.section or where.parent):
            return True
        return where.section is not None and _spot_in_section(draft, current, where.section) is not None
    has_ids = any(draft.document.items[member].head["id"] for member in draft.document.family(current))
    return item.has_box and item.form is Form.BULLET and not has_ids


def _shift(change: Change, draft: Draft, task: Task, anchor: Task | None, where: Destination) -> bool:
    """Move its lines within their file. Returns whether that changed the file or the order of `next`."""
    current, texts = draft.task(task.line), draft.texts()
    place = place_of(draft, current)
    in_plan_order = change.task_set.in_plan_order(change.task_set.file_of(task).children.get(task.parent, []))
    is_in_file_order = in_plan_order == sorted(in_plan_order, key=lambda sibling: sibling.line)
    if anchor and where.parent:
        if task.parent != anchor.key:
            move_families(draft, [current], spot_for_child(draft, draft.task(anchor.line)))
    elif anchor:
        if task.parent and task.parent == anchor.parent and not is_in_file_order:
            _write_in_this_order(draft, in_plan_order)
        _put_beside(draft, task.line, anchor.line, before=bool(where.before))
    elif where.section and (spot := _spot_in_section(draft, current, where.section)):
        _put_at(draft, current, spot)
    if place_of(draft, draft.task(task.line)).priority is None:
        keep_priority(draft, task.line, place)
    return draft.texts() != texts or (bool(anchor) and not where.parent and not is_in_file_order)


def _spot_in_section(draft: Draft, task: Task, section: str) -> Spot | None:
    """Where its lines can stand as they are. None if that section needs them in another shape."""
    form = draft.document.items[task].form
    if form is Form.BULLET:
        return spot_for_section(draft, section)
    if form not in (Form.HEADING, Form.ROW):
        return None
    roots = [root for root in draft.document.children[None] if root is not task]
    if there := homes_among(draft, roots, None, section):
        fits = _shape_of(draft, there[-1]) == _shape_of(draft, task)
        return spot_next_to(draft, there[-1], before=False) if fits else None
    return spot_for_a_heading(draft, task, section) if form is Form.HEADING else None


def _write_in_this_order(draft: Draft, siblings: list[Task]) -> None:
    """ai-todo lists steps backwards. The file's order is about to count, so it must first be the plan's."""
    first, *others = (draft.task(sibling.line) for sibling in siblings)
    if all(other.section == first.section for other in others):
        move_families(draft, others, spot_next_to(draft, first, before=False))


def _put_beside(draft: Draft, token: int, anchor_token: int, *, before: bool) -> None:
    task, anchor = draft.task(token), draft.task(anchor_token)
    if _shape_of(draft, task) != _shape_of(draft, anchor):
        raise Refused(f"{task.ref} and {anchor.ref} are written in different forms", "Move it by hand.")
    siblings = draft.document.children.get(anchor.parent, [])
    is_there = (
        task in siblings
        and task.section == anchor.section
        and siblings.index(task) == siblings.index(anchor) + (-1 if before else 1)
    )
    if not is_there:
        _put_at(draft, task, spot_next_to(draft, anchor, before=before))


def _put_at(draft: Draft, task: Task, spot: Spot) -> None:
    token = draft.token(task)
    move_families(draft, [task], spot)
    now = draft.task(token)
    if now.state != task.state and State.DELETED not in (now.state, task.state):
        raise Refused(
            f"under “{now.section}”, {task.ref} would count as {now.state}", "Use start, stop, done or reopen."
        )
    number_in_order(draft, now)


def _shape_of(draft: Draft, task: Task) -> object:
    """Headings of one depth, or rows with the same columns, can change places."""
    item = draft.document.items[task]
    if item.form in (Form.HEADING, Form.ORG):
        return re.findall(r"^[#*]*", draft.text(task.line))
    if item.form is not Form.ROW:
        return item.form
    tables = tables_in(draft.texts(), draft.document.blocks.prose)
    header = next(table.header for table in reversed(tables) if table.header.line < task.line)
    return [name.lower() for name in header.cells]


def _said(draft: Draft, was: Task, anchor: Task | None, where: Destination) -> str:
    now = draft.task(was.line)
    relation = "before" if where.before else "after" if where.after else "under"
    said = f"{relation} {draft.task(anchor.line).ref if anchor else now.section}"
    return said if now.priority == was.priority else f"{said}, which gives it priority {now.priority}"
