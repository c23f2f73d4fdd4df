"""Opening the trails of many repos at once, and saying where they fall short."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import TypeVar

from workspace_todo.board.board import Board
from workspace_todo.errors import Refused
from workspace_todo.git.history import tracked_file
from workspace_todo.git.run import GitFailed
from workspace_todo.git.status import GitState
from workspace_todo.history.trail import Trail
from workspace_todo.history.upstream import Upstream, fetch_upstream, pushed_file
from workspace_todo.sources.registry import source_at
from workspace_todo.sources.taskfile import TaskFile, parse, summarise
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


def open_trails(board: Board, repos: list[Repo]) -> list[Trail]:
    trails = _unlisted_trails(board, repos)
    in_parallel(_list_commits, trails)
    return trails


def fetch_trails(board: Board, repos: list[Repo]) -> tuple[list[Trail], dict[str, str]]:
    """Trails of what was pushed, and by repo name why a fetch failed. A repo with no upstream is read as it is."""
    trails = _unlisted_trails(board, repos)
    tracking = [trail for trail in trails if trail.tracked and trail.git and trail.git.upstream]
    if local := [trail.name for trail in trails if trail not in tracking and trail.file.tasks and trail.name != INBOX]:
        board.context.warn(None, f"there is no upstream to fetch for {_listed(local)}, so the local file is reported.")
    one_each = {trail.tracked.checkout: trail for trail in tracking if trail.tracked}
    upstreams = dict(zip(one_each, in_parallel(_fetch, one_each.values()), strict=True))
    answers = [(trail, upstreams[trail.tracked.checkout]) for trail in tracking if trail.tracked]
    failures = in_parallel(lambda answer: _turn_to_upstream(*answer), answers)
    in_parallel(_list_commits, trails)
    return trails, {trail.name: failure for trail, failure in zip(tracking, failures, strict=True) if failure}


def warn_of_gaps(context: Context, trails: list[Trail], since: float) -> None:
    # Few inboxes are in git, and a report lists the whole inbox anyway.
    worth_saying = [trail for trail in trails if trail.file.tasks and (trail.name != INBOX or len(trails) == 1)]
    if bare := [trail.name for trail in worth_saying if not trail.has_history and not trail.failure]:
        consequence = "so an edit by hand shows only where its line has a date"
        context.warn(None, f"git has no history of the tasks of {_listed(bare)}, {consequence}.")
    for trail in trails:
        if trail.failure:
            context.warn(trail.name, f"its history is left out: {trail.failure}. Run `git log` there to see why.")
        elif trail.begins is not None and trail.begins >= since:
            day = f"{datetime.fromtimestamp(trail.begins):%Y-%m-%d}"
            shallow = f"the clone is shallow, so its history begins on {day}. `git fetch --unshallow` brings the rest."
            slow = f"git was too slow, so its history before {day} is left out. Raise `git_timeout`."
            context.warn(trail.name, shallow if trail.is_shallow else slow)
        if trail.unreadable:
            commits = _listed([sha[:7] for sha in trail.unreadable])
            cause = next(iter(trail.unreadable.values()))
            context.warn(trail.name, f"its history skips the commit {commits}: {cause}.")


def _unlisted_trails(board: Board, repos: list[Repo]) -> list[Trail]:
    workspace = board.workspace
    places = [tracked_file(repo.main_path(), workspace.git_timeout) for repo in repos]
    places = [place if os.path.isdir(repo.path) else None for repo, place in zip(repos, places, strict=True)]
    # A member may be a folder of a larger checkout, and several may share one.
    checkouts: dict[str, Repo] = {}
    for repo, place in zip(repos, places, strict=True):
        if place:
            checkouts.setdefault(place.checkout, Repo(repo.name, place.checkout, place.checkout))
    asking = GitSurvey(board.context, list(checkouts.values()))
    files = [board.main_file(repo) for repo in repos]
    by_name = asking.states()
    states: dict[str, GitState | None] = {path: by_name.get(repo.name) for path, repo in checkouts.items()}
    return [
        Trail(workspace, file, place, states[place.checkout] if place else None)
        for file, place in zip(files, places, strict=True)
    ]


def _list_commits(trail: Trail) -> None:
    try:
        trail.list_commits()
    except GitFailed as error:
        trail.failure = error.cause


def _fetch(trail: Trail) -> Upstream | GitFailed:
    assert trail.tracked and trail.git and trail.git.upstream
    try:
        return fetch_upstream(trail.tracked, trail.git.upstream)
    except GitFailed:
        return GitFailed(f"its upstream {trail.git.upstream} is gone, so the local file is reported")


def _turn_to_upstream(trail: Trail, upstream: Upstream | GitFailed) -> str | None:
    assert trail.tracked
    if isinstance(upstream, GitFailed):
        return upstream.cause
    source = trail.file.source
    repo, path = source.repo, source.path
    try:
        if (pushed := pushed_file(repo, trail.tracked, upstream.tip)) != trail.tracked:
            trail.tracked, path = pushed, os.path.normpath(os.path.join(pushed.checkout, pushed.path))
        name = f"{upstream.tip}:{pushed.path}"
        data = trail.tracked.blobs([name]).get(name)
        trail.file = TaskFile(source_at(source.workspace, repo, path), data, summarise(parse(source, data or b"")))
    except (Refused, GitFailed) as error:
        trail.file = TaskFile(
            source_at(source.workspace, repo, path), None, error=error.at(f"{upstream.name}:{trail.tracked.path}")
        )
    trail.tip, trail.pushed_only = upstream.tip, True
    return upstream.failure and f"{upstream.failure}. {upstream.name} is reported as last fetched"


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
