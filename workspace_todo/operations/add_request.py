"""What `add` is asked to do, turned into an operation."""

from collections.abc import Sequence
from typing import NamedTuple

from workspace_todo.formats.core.outline import Outline
from workspace_todo.operations import adding
from workspace_todo.operations.inputs import Extras
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.refs import is_outside_the_main_file
from workspace_todo.workspace.model import Workspace


class AddRequest(NamedTuple):
    """All that is said of the new tasks, apart from their text."""

    extras: Extras
    repo: str | None = None
    parent: str | None = None
    plan: str | None = None
    """The name of the plan whose steps become subtasks."""
    start: bool = False
    tags: Sequence[str] = ()
    priority: int | None = None
    due: str | None = None
    owner: str | None = None
    notes: Sequence[str] = ()


def add_outlines(workspace: Workspace, outlines: list[Outline], request: AddRequest) -> Operation:
    for outline in outlines:
        _describe(workspace, outline, request)
    return lambda change: _add(change, outlines, request)


def add_a_copy(origin: str, title: str, request: AddRequest) -> Operation:
    """Copy a comment or a read-only task. It keeps its title and its repo, unless others are given."""

    def operation(change: Change) -> None:
        original = change.resolve(origin, among=is_outside_the_main_file, comments=True)
        has_a_place = request.repo or request.parent
        if not has_a_place:
            adding.check_copy_stays_private(change, original)
        copy = adding.copy_of(change, original, title, request.repo)
        if copy:
            _describe(change.workspace, copy, request)
            _add(change, [copy], request if has_a_place else request._replace(repo=original.repo))

    return operation


def _describe(workspace: Workspace, outline: Outline, request: AddRequest) -> None:
    if request.plan:
        outline.children += adding.plan_steps(workspace, request.plan)
    adding.describe(
        outline, tags=request.tags, priority=request.priority, due=request.due, owner=request.owner, notes=request.notes
    )


def _add(change: Change, outlines: list[Outline], request: AddRequest) -> None:
    adding.add(change, outlines, repo=request.repo, parent=request.parent, start=request.start, extras=request.extras)
