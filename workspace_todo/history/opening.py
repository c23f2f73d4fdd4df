"""Opening the file histories of many repos at once, and saying where they fall short."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import TypeVar

from workspace_todo.board.board import Board
from workspace_todo.errors import Refused
from workspace_todo.git.history import tracked_file
from workspace_todo.git.run import GitFailed
from workspace_todo.history.file_history import FileHistory
from workspace_todo.history.upstream import Upstream, fetch_upstream, pushed_file
from workspace_todo.sources.places import is_in_place
from workspace_todo.sources.taskfile import TaskFile, parse, summarise
from workspace_todo.sources.written import source_at
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.model import INBOX, Repo

T = TypeVar("T")
R = TypeVar("R")

_WORKERS = 8
_MOST_NAMED = 8


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def open_file_histories(board: Board, repos: list[Repo]) -> list[FileHistory]:
    histories = _locate(board, repos)
    in_parallel(_list_commits, histories)
    return histories


def fetch_file_histories(board: Board, repos: list[Repo]) -> tuple[list[FileHistory], dict[str, str]]:
    """The histories of what was pushed, and by repo why a fetch failed. A repo with no upstream is read as it is."""
    histories = _locate(board, repos)
    by_checkout: dict[str, list[FileHistory]] = {}
    local = []
    for history in histories:
        if history.tracked and history.git and history.git.upstream:
            by_checkout.setdefault(history.tracked.checkout, []).append(history)
        elif history.file.tasks and history.name != INBOX:
            local.append(history.name)
    if local:
        board.context.warn(None, f"there is no upstream to fetch for {_listed(local)}, so the local file is reported.")
    failures: dict[str, str] = {}
    for some in in_parallel(_fetch_checkout, by_checkout.values()):
        failures |= some
    in_parallel(_list_commits, histories)
    return histories, failures


def warn_of_gaps(context: Context, histories: list[FileHistory], since: float) -> None:
    # Few inboxes are in git, and a report lists the whole inbox anyway.
    worth_saying = [one for one in histories if one.file.tasks and (one.name != INBOX or len(histories) == 1)]
    if outside_git := [one.name for one in worth_saying if not one.has_history and not one.failure]:
        consequence = "so an edit by hand shows only where its line has a date"
        context.warn(None, f"git has no history of the tasks of {_listed(outside_git)}, {consequence}.")
    for history in histories:
        if history.failure:
            context.warn(history.name, f"its history is left out: {history.failure}. Run `git log` there to see why.")
        elif history.begins is not None and history.begins >= since:
            day = f"{datetime.fromtimestamp(history.begins):%Y-%m-%d}"
            shallow = f"the clone is shallow, so its history begins on {day}. `git fetch --unshallow` brings the rest."
            slow = f"git was too slow, so its history before {day} is left out. Raise `git_timeout`."
            context.warn(history.name, shallow if history.is_shallow else slow)
        if history.unreadable:
            commits = _listed([sha[:7] for sha in history.unreadable])
            cause = next(iter(history.unreadable.values()))
            context.warn(history.name, f"its history skips the commit {commits}: {cause}.")


def _locate(board: Board, repos: list[Repo]) -> list[FileHistory]:
    """Each repo's main file, with its place in git and its checkout's state."""
    timeout = board.workspace.git_timeout
    sources = [board.sources(repo)[0] for repo in repos if os.path.isdir(repo.path)]
    # The history of a file that may not be read would tell what it holds.
    tracked = {
        source.repo: tracked_file(source.path, timeout) for source in sources if is_in_place(source, source.path)
    }
    # A member may be a folder of a larger checkout, and several may share one.
    checkouts: dict[str, Repo] = {}
    for repo, place in tracked.items():
        if place:
            checkouts.setdefault(place.checkout, Repo(repo.name, place.checkout, place.checkout))
    asking = GitSurvey(board.context, list(checkouts.values()))
    files = [board.main_file(repo) for repo in repos]
    states = asking.states()
    histories = []
    for file in files:
        place = tracked.get(file.repo)
        histories.append(FileHistory(file, place, states.get(checkouts[place.checkout].name) if place else None))
    return histories


def _list_commits(history: FileHistory) -> None:
    try:
        history.list_commits()
    except GitFailed as error:
        history.failure = error.cause


def _fetch_checkout(histories: list[FileHistory]) -> dict[str, str]:
    """Fetch once for the files of one checkout, and turn each to what was pushed. Returns the failures by repo."""
    first = histories[0]
    assert first.tracked and first.git and first.git.upstream
    try:
        upstream = fetch_upstream(first.tracked, first.git.upstream)
    except GitFailed:
        failure = f"its upstream {first.git.upstream} is gone, so the local file is reported"
        return {history.name: failure for history in histories}
    for history in histories:
        _turn_to_upstream(history, upstream)
    failure = f"{upstream.failure}. {upstream.name} is reported as last fetched"
    return {history.name: failure for history in histories} if upstream.failure else {}


def _turn_to_upstream(history: FileHistory, upstream: Upstream) -> None:
    assert history.tracked
    source = history.file.source
    try:
        pushed = pushed_file(source.repo, history.tracked, upstream.tip)
        if pushed != history.tracked:
            history.tracked = pushed
            source = source_at(
                source.workspace, source.repo, os.path.normpath(os.path.join(pushed.checkout, pushed.path))
            )
        name = f"{upstream.tip}:{pushed.path}"
        data = pushed.blobs([name]).get(name)
        history.file = TaskFile(source, data, summarise(parse(source, data or b"")))
    except (Refused, GitFailed) as error:
        history.file = TaskFile(source, None, error=error.at(f"{upstream.name}:{history.tracked.path}"))
    history.tip, history.pushed_only = upstream.tip, True


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
