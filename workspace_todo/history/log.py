"""The latest entries of some repos, or of one task and its subtasks."""

from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.board.refs import repo_or_task, split_ref
from workspace_todo.errors import NotFound
from workspace_todo.history.file_history import FileHistory
from workspace_todo.history.model import MOVE_WITHIN, HistoryEntry, TaskHistory
from workspace_todo.history.opening import in_parallel, open_file_histories, warn_of_gaps
from workspace_todo.history.reading import HistoryReader
from workspace_todo.model import Action, Ref, Task
from workspace_todo.workspace.model import Repo

_DEEPER = 4
"""How many times as many commits are read, when the last try did not fill the limit."""


class LogRow(NamedTuple):
    entry: HistoryEntry
    history: TaskHistory


class Log(NamedTuple):
    rows: list[LogRow]
    """Newest first."""
    more: bool
    """Whether the limit left some out."""


def log_of(board: Board, typed: str, since: float, limit: int | None) -> Log:
    """For a repo's name or a ref, which may be that of a task that has left its file."""
    try:
        found = repo_or_task(board, typed)
    except NotFound:
        if log := _log_of_lost_task(board, typed, since, limit):
            return log
        raise
    if isinstance(found, Repo):
        return log_of_repos(board, [found], since, limit)
    return _log_of_task(board, found, since, limit)


def log_of_repos(board: Board, repos: list[Repo], since: float, limit: int | None) -> Log:
    names = {repo.name for repo in repos}
    return _read(
        board, repos, since, limit, lambda row: row.entry.repo in names or row.entry.old_name.ref.repo in names
    )


def _log_of_task(board: Board, task: Task, since: float, limit: int | None) -> Log:
    """With its subtasks, and followed back through each repo that it was moved from."""
    family, repos = set(board.family(task)), [board.repo_of(task)]
    while True:
        log = _read(board, repos, since, limit, lambda row: row.history.task in family)
        if not (earlier := _earlier_homes(board, task, log, repos)):
            return log
        repos = [*repos, *earlier]


def _log_of_lost_task(board: Board, typed: str, since: float, limit: int | None) -> Log | None:
    name, key = split_ref(typed)
    repo = board.context.repo(name) if name else board.context.here()
    if repo is None:
        return None
    ref = Ref.of(repo.name, key)
    log = _read(board, [repo], since, limit, lambda row: any(name.ref == ref for name in row.history.names))
    return log if log.rows or log.more else None


def _earlier_homes(board: Board, task: Task, log: Log, known: list[Repo]) -> list[Repo]:
    """The repos that the log says it came from. Failing that, those that lost a task of its title when it arrived."""
    others = [repo for repo in board.workspace.repos if repo not in known]
    rows = [row for row in log.rows if row.history.task is task]
    if not rows:
        return []
    homes = {name.ref.repo for name in rows[0].history.names}
    if named := [repo for repo in others if repo.name in homes]:
        return named
    arrival = next((entry for entry, _ in rows if entry.action is Action.ADD and not entry.is_logged), None)
    if arrival is None:
        return []

    def lost_it(file: FileHistory) -> bool:
        around = file.read(arrival.time - MOVE_WITHIN, arrival.time + MOVE_WITHIN)
        return any(entry.action is Action.REMOVE and entry.title == arrival.title for entry in around)

    verdicts = in_parallel(lost_it, open_file_histories(board, others))
    return [repo for repo, lost in zip(others, verdicts, strict=True) if lost]


def _read(board: Board, repos: list[Repo], since: float, limit: int | None, wanted: Callable[[LogRow], bool]) -> Log:
    """Reads further and further back until the limit is filled, so a long history costs nothing until asked for."""
    board.files(repos)
    reader = HistoryReader(board, open_file_histories(board, repos))
    commit_times = sorted((moment for file in reader.files for moment in file.commit_times), reverse=True)
    depth = len(commit_times) if limit is None else limit + 1
    while True:
        start = max(commit_times[depth], since) if depth < len(commit_times) else since
        histories = reader.read(dict.fromkeys(reader.files, start))
        rows = [LogRow(entry, history) for history in histories for entry in history.entries if entry.time >= start]
        rows = [row for row in rows if _is_news(row.entry) and wanted(row)]
        is_filled = limit is not None and len(rows) > limit
        if start == since or is_filled:
            break
        depth *= _DEEPER
    # Sorted and then reversed, so that of two entries with one time the later comes first.
    rows.sort(key=lambda row: row.entry.time)
    rows.reverse()
    shown = rows[:limit]
    warn_of_gaps(board.context, reader.files, shown[-1].entry.time if is_filled and shown else since)
    return Log(shown, is_filled)


def _is_news(entry: HistoryEntry) -> bool:
    """A handle changes as a side effect, but a new id is news."""
    if entry.action is not Action.RENAME:
        return True
    return entry.old_ref is not None and entry.ref.key[:1].isdigit() and entry.old_ref.key[:1].isdigit()
