"""The latest happenings of some repos, or of one task and its subtasks."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.board.refs import split_ref
from workspace_todo.errors import NotFound
from workspace_todo.history.model import WTODO, Happening, Thread
from workspace_todo.history.reading import History
from workspace_todo.history.sources import in_parallel, open_trails, warn_of_gaps
from workspace_todo.history.threads import MOVE_WITHIN
from workspace_todo.history.trail import Trail
from workspace_todo.model import Action, Ref, Task
from workspace_todo.workspace.model import Repo

ALWAYS = float("-inf")


class Entry(NamedTuple):
    happening: Happening
    thread: Thread


class Log(NamedTuple):
    entries: list[Entry]
    """Newest first."""
    more: bool
    """Whether the limit left some out."""


def log_of_repos(board: Board, repos: list[Repo], since: float, limit: int | None) -> Log:
    names = {repo.name for repo in repos}
    return _read(board, repos, since, limit, lambda one, _: one.repo in names or (one.old_ref or one.ref).repo in names)


def log_of_task(board: Board, task: Task, since: float, limit: int | None) -> Log:
    """With its subtasks, and followed back through each repo that it was moved from."""
    family, repos = set(board.family(task)), [board.repo_of(task)]
    while True:
        log = _read(board, repos, since, limit, lambda _, thread: thread.task in family)
        if not (earlier := _earlier_homes(board, task, log, repos)):
            return log
        repos = [*repos, *earlier]


def log_of_lost_task(board: Board, typed: str, since: float, limit: int | None, error: NotFound) -> Log:
    """For a ref that no task has any more. `error` is raised if history does not know it either."""
    name, key = split_ref(typed)
    repo = board.context.repo(name) if name else board.context.here()
    if repo is None:
        raise error
    ref = Ref.of(repo.name, key)
    log = _read(board, [repo], since, limit, lambda _, thread: any(had == ref for had, _ in thread.names))
    if not log.entries and not log.more:
        raise error
    return log


def _earlier_homes(board: Board, task: Task, log: Log, known: list[Repo]) -> list[Repo]:
    others = [repo for repo in board.workspace.repos if repo not in known]
    own = [entry for entry in log.entries if entry.thread.task is task]
    names = {ref.repo for entry in own[:1] for ref, _ in entry.thread.names}
    if named := [repo for repo in others if repo.name in names]:
        return named
    arrival = next((one for one, _ in own if one.action == Action.ADD and one.source != WTODO), None)
    if arrival is None:
        return []

    def lost_it(trail: Trail) -> bool:
        around = trail.read(arrival.time - MOVE_WITHIN, arrival.time + MOVE_WITHIN)
        return any(one.action == Action.REMOVE and one.title == arrival.title for one in around)

    return list(compress(others, in_parallel(lost_it, open_trails(board, others))))


def _read(
    board: Board, repos: list[Repo], since: float, limit: int | None, wanted: Callable[[Happening, Thread], bool]
) -> Log:
    """Reads further and further back until the limit is filled, so a long history costs nothing until asked for."""
    board.files(repos)
    history = History(board, open_trails(board, repos))
    times = sorted((moment for trail in history.trails for moment in trail.commit_times), reverse=True)
    depth = len(times) if limit is None else limit + 1
    while True:
        start = max(times[depth], since) if depth < len(times) else since
        threads = history.threads(dict.fromkeys(history.trails, start))
        entries = [
            Entry(happening, thread)
            for thread in threads
            for happening in thread.happenings
            if happening.time >= start and _worth_telling(happening) and wanted(happening, thread)
        ]
        if start == since or (limit is not None and len(entries) > limit):
            break
        depth *= 4
    entries.sort(key=lambda entry: entry.happening.time)
    entries.reverse()
    shown = entries[:limit]
    more = len(shown) < len(entries)
    warn_of_gaps(board.context, history.trails, shown[-1].happening.time if more and shown else since)
    return Log(shown, more)


def _worth_telling(happening: Happening) -> bool:
    """A handle changes as a side effect, but a new id is news."""
    if happening.action != Action.RENAME:
        return True
    return all(ref.partition("#")[2][:1].isdigit() for ref in (happening.ref, happening.old_ref or ""))
