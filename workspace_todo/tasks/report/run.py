"""One run of `report`: finding the period, and moving the marks once the report is out."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import NamedTuple

from workspace_todo import clock
from workspace_todo.errors import Refused, explain
from workspace_todo.tasks.board import Board
from workspace_todo.tasks.report.build import build_report
from workspace_todo.tasks.report.marks import Marks, has_news, mark_of
from workspace_todo.tasks.report.model import Report
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.upstream import FETCH_TIMEOUT

_FIRST_PERIOD = timedelta(hours=24)


class Request(NamedTuple):
    repos: list[Repo]
    since: datetime | None
    """None for the previous report."""
    fetch: bool = False
    if_changed: bool = False
    with_trend: bool = False
    output: str | None = None


def run_report(board: Board, request: Request, deliver: Callable[[Report], bool]) -> bool:
    """`deliver` says whether the run succeeded. Returns False if there was no news, and so nothing was delivered."""
    workspace = board.workspace
    needs_marks = request.since is None or request.if_changed
    if needs_marks:
        workspace.require_config()
    with ExitStack() as stack:
        marks = None if workspace.implicit else _hold_marks(workspace, request, stack, needed=needs_marks)
        shared, own = _mark_names(workspace, request)
        watched = marks.load(own) if marks and request.if_changed else None
        previous = watched or (marks.load(shared) if marks else None)
        since = request.since or previous or clock.now() - _FIRST_PERIOD
        if not (request.since or previous):
            workspace.warn(None, "there is no previous report, so this one covers the last 24 hours.")
        report = build_report(board, request.repos, since, fetch=request.fetch, with_trend=request.with_trend)
        mark = mark_of(report, previous)
        if marks and watched and not has_news(report, mark, watched):
            # A concern that is gone is forgotten, so that it is news if it comes back.
            if mark.concerns != watched.concerns:
                marks.save(own, watched._replace(concerns=mark.concerns))
            return False
        if deliver(report) and marks:
            for name in (own, shared) if request.if_changed else (shared,):
                marks.save(name, mark)
    return True


def check_output(workspace: Workspace, path: str) -> None:
    """A slip of the shell's completion must not replace the tasks with a report on them."""
    target = os.path.realpath(path)
    if target in map(os.path.realpath, [workspace.config_file, *(repo.todo_file() for repo in workspace.repos)]):
        raise Refused(f"{path} belongs to the workspace, so a report must not replace it. Name another file.")


def _hold_marks(workspace: Workspace, request: Request, stack: ExitStack, *, needed: bool) -> Marks | None:
    marks = Marks(workspace)
    try:
        stack.enter_context(marks.locked(workspace.lock_timeout + FETCH_TIMEOUT * request.fetch))
        if not os.access(marks.folder, os.W_OK):
            raise PermissionError(0, "Permission denied", marks.folder)
    except OSError as error:
        if needed:
            raise
        workspace.warn(None, f"{explain(error)}, so `--since last` will not know of this report.")
        return None
    return marks


def _mark_names(workspace: Workspace, request: Request) -> tuple[str, str]:
    """The mark of every report on these repos, and the one of this job: a report run by hand takes no job's news."""
    names = "all" if request.repos == workspace.repos else " ".join(repo.name for repo in request.repos)
    scope = f"{'fetched' if request.fetch else 'local'} {names}"
    destination = f"file{os.path.splitext(request.output)[1]}" if request.output else "stdout"
    return f"last {scope}", f"changed {destination} {scope}"
