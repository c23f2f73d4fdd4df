"""Moving a task to a place of the user's choice: before or after another, under one, or into a section."""

from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.sections import standing_of
from workspace_todo.model import Action, State, Task, siblings_name
from workspace_todo.operations import moving
from workspace_todo.operations.linking import refuse_new_cycle
from workspace_todo.operations.transaction.change import Change


class Destination(NamedTuple):
    """As it was typed. At most one of the last four is given."""

    repo: str | None = None
    before: str | None = None
    after: str | None = None
    parent: str | None = None
    section: str | None = None

    @property
    def places(self) -> list[str]:
        """Those within a file that were given."""
        return [place for place in (self.before, self.after, self.parent, self.section) if place]

    @property
    def is_beside_a_task(self) -> bool:
        return bool(self.before or self.after)


def move_to(change: Change, task: Task, where: Destination) -> None:
    task_set = change.task_set
    if len(where.places) > 1:
        raise UsageError("give only one of --before, --after, --parent and --section")
    if not (where.repo or where.places):
        raise UsageError("say where to: a repo, or --before, --after, --parent or --section")
    repo = change.context.repo(where.repo) if where.repo else None
    if repo and not where.places:
        moving.move(change, {task: repo})
        return
    named = where.before or where.after or where.parent
    anchor = change.resolve(named) if named else None
    _check(change, task, anchor, where)

    file, parent = task_set.file_of(task), None
    if anchor:
        change.locate(anchor, Action.MOVE)  # which refuses a file that takes no moves
        file = task_set.file_of(anchor)
        parent = anchor if where.parent else task_set.parent(anchor)
    elif repo and repo.name != task.repo:
        file = task_set.file_to_add_to(repo)
    draft = change.draft(file)

    if file is not task_set.file_of(task) or not _can_keep_its_lines(change, task, parent, where):
        (token,) = moving.carry(
            change, {task: file}, None, parent, where.section, sets_the_order=where.is_beside_a_task
        )
        if anchor and where.is_beside_a_task:
            _put_beside(change, draft, token, anchor.line, before=bool(where.before))
    elif _shift(change, draft, task, anchor, where):
        ordered = siblings_name(draft.task(task.line)) if where.is_beside_a_task else None
        change.record_for(Action.MOVE, task, _said(draft, task, anchor, where), ordered=ordered)
    else:
        change.leave(task, "already there")
        return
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
    """Whether its lines can move as they are. If not, it is written anew, in the form and with the id of its place."""
    with change.writing(task, Action.MOVE) as (writer, current):
        if parent is not change.task_set.parent(task):
            return writer.can_change_parent(current)
        return not where.section or writer.spot_in_section(current, where.section) is not None


def _shift(change: Change, draft: Draft, task: Task, anchor: Task | None, where: Destination) -> bool:
    """Move its lines within their file. Returns whether that changed the file or the order of `next`."""
    token, texts = task.line, draft.texts()
    former = standing_of(draft, draft.task(token))
    in_plan_order = change.task_set.in_plan_order(change.task_set.file_of(task).children.get(task.parent, []))
    is_in_file_order = in_plan_order == sorted(in_plan_order, key=lambda sibling: sibling.line)
    if anchor and where.is_beside_a_task:
        if task.parent and task.parent == anchor.parent and not is_in_file_order:
            _write_in_this_order(change, in_plan_order)
        _put_beside(change, draft, token, anchor.line, before=bool(where.before))
    elif anchor and task.parent != anchor.key:
        with change.writing_at(draft, token) as (writer, current):
            writer.move_under(current, draft.task(anchor.line))
    elif where.section:
        with change.writing_at(draft, token) as (writer, current):
            if spot := writer.spot_in_section(current, where.section):
                writer.move_to([current], spot)
        _see_that_it_fits(change, draft, token, current.state)
    with change.writing_at(draft, token) as (writer, current):
        if standing_of(draft, current).priority is None:
            writer.keep_priority(token, former)
    return draft.texts() != texts or (where.is_beside_a_task and not is_in_file_order)


def _write_in_this_order(change: Change, siblings: list[Task]) -> None:
    """Put steps into the plan's order, since the file's is about to count. ai-todo lists them backwards."""
    with change.writing(siblings[0], Action.MOVE) as (writer, first):
        others = [writer.draft.task(sibling.line) for sibling in siblings[1:]]
        if all(other.section == first.section for other in others):
            writer.move_beside(others, first, before=False)


def _put_beside(change: Change, draft: Draft, token: int, anchor_token: int, *, before: bool) -> None:
    with change.writing_each(draft, [token, anchor_token]) as both:
        (writer, task), (anchors_writer, anchor) = both
        have_one_shape = writer.shape_of(task) == anchors_writer.shape_of(anchor)
    if not have_one_shape:
        raise Refused(f"{task.ref} and {anchor.ref} are written in different forms", "Move it by hand.")
    siblings = draft.document.children.get(anchor.parent, [])
    if task in siblings and task.section == anchor.section:
        wanted = siblings.index(anchor) + (-1 if before else 1)
        if siblings.index(task) == wanted:
            return
    with change.writing_at(draft, token) as (writer, task):
        writer.move_beside([task], anchor, before=before)
    _see_that_it_fits(change, draft, token, task.state)


def _see_that_it_fits(change: Change, draft: Draft, token: int, state: State) -> None:
    """For a task that has moved: refuse if it has lost this state, and mend the numbers of its list."""
    now = draft.task(token)
    if now.state != state and State.DELETED not in (now.state, state):
        cause = f"under “{now.section}”, {now.ref} would count as {now.state}"
        raise Refused(cause, "Use start, stop, done or reopen.")
    with change.writing_at(draft, token) as (writer, now):
        writer.number_in_order(now)


def _said(draft: Draft, was: Task, anchor: Task | None, where: Destination) -> str:
    now = draft.task(was.line)
    if anchor is None:
        said = f"under {now.section}"
    elif where.parent:
        said = f"under {draft.task(anchor.line).ref}"
    else:
        side = "before" if where.before else "after"
        said = f"{side} {draft.task(anchor.line).ref}"
    if now.priority != was.priority:
        said += f", which gives it priority {now.priority}"
    return said
