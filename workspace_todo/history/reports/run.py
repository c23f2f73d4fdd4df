"""One run of `report`: finding the period, and moving the bookmarks once the report is out."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import NamedTuple

from workspace_todo.errors import Refused, explain
from workspace_todo.history.reports.bookmarks import Bookmarks, bookmark_of, has_news
from workspace_todo.history.reports.build import build_report
from workspace_todo.history.reports.model import Report
from workspace_todo.history.reports.told import with_told_marked
from workspace_todo.history.upstream import FETCH_TIMEOUT
from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES
from workspace_todo.sources.repo_sources import sources_of
from workspace_todo.system import clock
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.progress import ProgressMeter

_FIRST_PERIOD = timedelta(hours=24)
_STATE_FOLDERS = {*BOOKKEEPING_NAMES, ".git"}
# 2026-03-15T08, 20260315, 15.03.2026 and 2026/W11, but not the number in team2.
_DATE = re.compile(r"(?:\d{4}|\d\d[-_.]\d\d(?!\d))(?:[-_.:/ TW]{0,2}\d)*")


class ReportRequest(NamedTuple):
    repos: list[Repo]
    since: datetime | None
    """None for the previous report."""
    fetch: bool = False
    if_changed: bool = False
    with_trend: bool = False
    output: str | None = None
    sources: tuple[str, ...] = ()


def run_report(task_set: TaskSet, request: ReportRequest, deliver: Callable[[Report], bool]) -> bool:
    """`deliver` says whether the run succeeded. Returns False if there was no news, and so nothing was delivered."""
    workspace = task_set.workspace
    needs_bookmarks = request.since is None or request.if_changed
    if needs_bookmarks:
        workspace.require_config()
    with ExitStack() as stack:
        bookmarks = (
            None if workspace.implicit else _hold_bookmarks(task_set.context, request, stack, needed=needs_bookmarks)
        )
        output = request.output and relative_path(request.output, workspace.root)
        shared, own = _bookmark_names(workspace, request, output)
        watched = bookmarks.load(own) if bookmarks and request.if_changed else None
        previous = watched or (bookmarks.load(shared) if bookmarks else None)
        since = request.since or previous or clock.now() - _FIRST_PERIOD
        if not (request.since or previous):
            task_set.context.warn(None, "there is no previous report, so this one covers the last 24 hours.")
        with ProgressMeter(task_set.context, "Making the report"):
            report = build_report(
                task_set,
                request.repos,
                since,
                sources=request.sources,
                fetch=request.fetch,
                with_trend=request.with_trend,
            )
        if previous and not request.since:
            report = with_told_marked(report, previous)
        bookmark = bookmark_of(report, previous)._replace(output=output)
        # A job with dated names has a new file to write each day, and has not lost that one.
        lost = watched and request.output and watched.output == output and not os.path.exists(request.output)
        if bookmarks and watched and not lost and not has_news(report, bookmark, watched):
            # A concern that is gone is forgotten, so that it is news if it comes back.
            # A bookmark that knew only the main files learns of the other sources.
            if bookmark.concerns != watched.concerns or any(seen.sources is None for seen in watched.repos.values()):
                bookmarks.save(own, watched._replace(repos=bookmark.repos, concerns=bookmark.concerns))
            return False
        if deliver(report) and bookmarks:
            if request.if_changed:
                bookmarks.save(own, bookmark)
            bookmarks.save(shared, bookmark)
    return True


def check_output(workspace: Workspace, path: str) -> None:
    """Raises Refused for one of the workspace's own files, which a slip of the shell's completion could name.

    Letter case is ignored, as some file systems do.
    """
    target = os.path.realpath(path).casefold()
    folders = {*target.split(os.sep), *os.path.abspath(path).casefold().split(os.sep)}
    if folders & _STATE_FOLDERS or any(is_within(target, os.path.realpath(own).casefold()) for own in _own(workspace)):
        raise Refused(f"{path} belongs to the workspace, so a report must not replace it", "Name another file.")


def _own(workspace: Workspace) -> Iterator[str]:
    """The workspace's files and folders, any of which may be a link. None is read, so none adds a warning."""
    yield from (workspace.config_file, workspace.working_file, workspace.state.path)
    for repo in workspace.repos:
        for source in sources_of(workspace, repo):
            yield from (*source.parts, *source.related_paths())


def _hold_bookmarks(context: Context, request: ReportRequest, stack: ExitStack, *, needed: bool) -> Bookmarks | None:
    bookmarks = Bookmarks(context)
    timeout = context.workspace.lock_timeout
    if request.fetch:
        timeout += FETCH_TIMEOUT  # the report that holds the lock may be fetching too
    try:
        stack.enter_context(bookmarks.locked(timeout))
        if not os.access(bookmarks.folder, os.W_OK):
            raise PermissionError(0, "Permission denied", bookmarks.folder)
    except (OSError, Refused) as error:
        if needed:
            raise
        context.warn(None, f"`--since last` will not know of this report: {explain(error)}")
        return None
    return bookmarks


def _bookmark_names(workspace: Workspace, request: ReportRequest, output: str | None) -> tuple[str, str]:
    """The name that all reports of this scope share, and this job's own.

    There are two, so that a report which is run by hand takes no job's news.
    """
    names = "all" if request.repos == workspace.repos else " ".join(repo.name for repo in request.repos)
    scope = f"{'fetched' if request.fetch else 'local'} {names}"
    if request.sources:
        scope += f" sources {' '.join(sorted(set(map(str.casefold, request.sources))))}"
    destination = f"file {_DATE.sub('*', output)}" if output else "stdout"
    return f"last {scope}", f"changed {destination} {scope}"
