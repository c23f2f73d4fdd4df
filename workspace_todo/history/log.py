"""The latest entries of some repos, or of one task and its subtasks."""

from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.errors import NotFound
from workspace_todo.history.gaps import warn_of_gaps
from workspace_todo.history.model import MOVE_WITHIN, HistoryEntry, Place, TaskHistory, number_in, place_of, source_with
from workspace_todo.history.opening import open_histories
from workspace_todo.history.reading import HistoryReader
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.model import Action, Ref, Task
from workspace_todo.tasks.query import check_source_names
from workspace_todo.tasks.refs import repo_or_task, split_ref
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.parallel import in_parallel
from workspace_todo.workspace.progress import ProgressMeter

_DEEPER = 4
"""How many times as many commits are read, when the last try did not fill the limit."""


class LogRow(NamedTuple):
    entry: HistoryEntry
    history: TaskHistory


class LogQuery(NamedTuple):
    since: float
    limit: int | None
    sources: tuple[str, ...] = ()
    """As `--source` names them."""


class Log(NamedTuple):
    rows: list[LogRow]
    """Newest first."""
    more: bool
    """Whether the limit left some out."""


def log_of(task_set: TaskSet, typed: str, query: LogQuery) -> Log:
    """For a repo's name or a ref, which may be that of a task that has left its file."""
    try:
        found = repo_or_task(task_set, typed)
    except NotFound:
        if log := _log_of_lost_task(task_set, typed, query):
            return log
        raise
    if isinstance(found, Repo):
        return log_of_repos(task_set, [found], query)
    return _log_of_task(task_set, found, query)


def log_of_repos(task_set: TaskSet, repos: list[Repo], query: LogQuery) -> Log:
    names = {repo.name for repo in repos}
    return _read(task_set, repos, query, lambda row: row.entry.repo in names or row.entry.old_name.ref.repo in names)


def _log_of_task(task_set: TaskSet, task: Task, query: LogQuery) -> Log:
    """With its subtasks, and followed back through each source that it was moved from."""
    family, homes = set(task_set.family(task)), {place_of(task.ref)}
    while True:
        names = {repo for repo, _ in homes}
        repos = [repo for repo in task_set.workspace.repos if repo.name in names]
        log = _read(task_set, repos, query, lambda row: row.history.task in family, homes)
        if not (earlier := _earlier_homes(task_set, task, log, homes)):
            return log
        homes |= earlier


def _log_of_lost_task(task_set: TaskSet, typed: str, query: LogQuery) -> Log | None:
    name, key = split_ref(typed)
    repo = task_set.context.repo(name) if name else task_set.context.here()
    if repo is None:
        return None
    ref = Ref.of(repo.name, key)
    log = _read(task_set, [repo], query, lambda row: any(name.ref == ref for name in row.history.names))
    return log if log.rows or log.more else None


def _earlier_homes(task_set: TaskSet, task: Task, log: Log, known: set[Place]) -> set[Place]:
    """The sources that the log says it came from. Failing that, those that lost a task of its title when it arrived."""
    rows = [row for row in log.rows if row.history.task is task]
    if not rows:
        return set()
    if named := {place_of(name.ref) for name in rows[0].history.names} - known:
        return named
    arrival = next((entry for entry, _ in rows if entry.action is Action.ADD and not entry.is_logged), None)
    if arrival is None:
        return set()

    def removals_in(repo: RepoHistory) -> list[HistoryEntry]:
        around = repo.read(arrival.time - MOVE_WITHIN, arrival.time + MOVE_WITHIN)
        return [entry for entry in around if entry.action is Action.REMOVE and entry.title == arrival.title]

    by_repo = in_parallel(removals_in, open_histories(task_set, task_set.workspace.repos))
    return {removal.place for removals in by_repo for removal in removals} - known


def _read(
    task_set: TaskSet,
    repos: list[Repo],
    query: LogQuery,
    wanted: Callable[[LogRow], bool],
    only: set[Place] | None = None,
) -> Log:
    check_source_names(task_set, repos, query.sources)
    task_set.files(repos)  # which warns of whatever is wrong with them
    with ProgressMeter(task_set.context, "Reading the history"):
        return _read_back(task_set, repos, query, wanted, only)


def _read_back(
    task_set: TaskSet, repos: list[Repo], query: LogQuery, wanted: Callable[[LogRow], bool], only: set[Place] | None
) -> Log:
    """Reads further and further back until the limit is filled, so a long history costs nothing until asked for."""
    since, limit, sources = query
    reader = HistoryReader(task_set, open_histories(task_set, repos))
    if only:
        for history in reader.repos:
            history.only_sources = {source_with(name, history.files) for repo, name in only if repo == history.name}

    def is_in_sources(entry: HistoryEntry) -> bool:
        return reader.lies_in(entry.ref, sources) or reader.lies_in(entry.old_name.ref, sources)

    depth = (limit or 0) + 1
    while True:
        start = since if limit is None else _time_at_depth(reader.repos, since, depth)
        histories = reader.read(dict.fromkeys(reader.repos, start))
        rows = [LogRow(entry, history) for history in histories for entry in history.entries if entry.time >= start]
        rows = [row for row in rows if _is_news(row.entry) and wanted(row) and is_in_sources(row.entry)]
        is_filled = limit is not None and len(rows) > limit
        if start == since or is_filled:
            break
        depth *= _DEEPER
    # Sorted and then reversed, so that of two entries with one time the later comes first.
    rows.sort(key=lambda row: row.entry.time)
    rows.reverse()
    shown = rows[:limit]
    warn_of_gaps(task_set.context, reader.repos, shown[-1].entry.time if is_filled and shown else since)
    return Log(shown, is_filled)


def _time_at_depth(repos: list[RepoHistory], since: float, depth: int) -> float:
    """That of the commit which has so many after it, or `since` if that is later."""
    by_repo = in_parallel(lambda repo: repo.commit_times(since, at_most=_DEEPER * depth), repos)
    times = sorted((moment for some in by_repo for moment in some), reverse=True)
    return max(times[depth], since) if depth < len(times) else since


def _is_news(entry: HistoryEntry) -> bool:
    """Whether it is worth showing. All are, but a new handle, which is only a side effect of another change."""
    if entry.action is not Action.RENAME:
        return True
    return entry.old_ref is not None and bool(number_in(entry.ref) and number_in(entry.old_ref))
