"""Putting a report together from the tasks as they are, and from their history."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.claims import claim_on, claimed_tasks, is_stale
from workspace_todo.board.overview import survey
from workspace_todo.git.run import GitFailed
from workspace_todo.history import timing
from workspace_todo.history.file_history import FileHistory
from workspace_todo.history.model import ENDINGS, OUTCOMES, TaskHistory
from workspace_todo.history.opening import fetch_file_histories, in_parallel, open_file_histories, warn_of_gaps
from workspace_todo.history.reading import HistoryReader
from workspace_todo.model import UNFINISHED, Action, Ref, State, Task
from workspace_todo.reports import findings
from workspace_todo.reports.bookmarks import Bookmark
from workspace_todo.reports.model import NEWS, Concern, Report, ReportEntry
from workspace_todo.reports.period import Period
from workspace_todo.reports.trend import SHORTEST, trend
from workspace_todo.workspace.model import INBOX, Repo


def build_report(
    board: Board, repos: list[Repo], since: datetime | Bookmark, *, fetch: bool = False, with_trend: bool = False
) -> Report:
    """`since` is a time, or the mark of the previous report."""
    until = clock.now()
    previous, start = (since, since.time) if isinstance(since, Bookmark) else (None, since)
    file_histories, failures = fetch_file_histories(board, repos) if fetch else (open_file_histories(board, repos), {})
    if fetch:
        board = Board(board.context, [file_history.file for file_history in file_histories])
    by_name = {file_history.name: file_history for file_history in file_histories}
    surveyed = zip(survey(board, repos, git=False), file_histories, strict=True)
    statuses = [
        status._replace(git=file_history.git if _shows_git(file_history) else None) for status, file_history in surveyed
    ]

    period = Period(board, start.timestamp(), previous)
    unpushed = dict(zip(by_name, in_parallel(_unpushed, file_histories), strict=True))
    first_day = min(start.date(), until.date() - SHORTEST)
    earliest = datetime.combine(first_day, time()).timestamp() if with_trend else until.timestamp()
    earliest = min(earliest, until.timestamp() - findings.QUIET_AFTER)
    starts = {
        file_history: min(earliest, file_history.earliest_of(unpushed[file_history.name]))
        for file_history in file_histories
    }
    reader = HistoryReader(board, file_histories)
    histories = period.read(reader, starts)
    warn_of_gaps(board.context, file_histories, period.since)

    ours = [history for history in histories if history.ref.repo in by_name]
    sections = _news(ours, period) | _standing(board, file_histories, ours)
    stints = [stint for stint in timing.stints_of(board, reader.events) if stint.ref.repo in by_name]
    _add_time_spent(sections, stints, start)
    found = [Concern("fetch-failed", name, f"was not fetched: {why}") for name, why in failures.items()]
    found += _disagreements(board, by_name, ours, period, sections, unpushed)
    order = {name: place for place, name in enumerate(by_name)}
    found.sort(key=lambda finding: (findings.KINDS.index(finding.kind), order[finding.repo]))
    for items in sections.values():
        items.sort(key=lambda item: order[item.task.repo])
    open_now = sum(status.counts.open + status.counts.active for status in statuses)
    points = trend(histories, set(by_name), open_now, first_day, until.date()) if with_trend else []
    return Report(board, start, until, fetch, statuses, sections, found, timing.seconds_in(stints, start), points)


def _shows_git(file_history: FileHistory) -> bool:
    return file_history.file.repo.is_checkout and not file_history.pushed_only


def _unpushed(file_history: FileHistory) -> set[str]:
    git = file_history.git
    if (
        not (git and git.head and file_history.tracked and file_history.file.counts[State.DONE])
        or git.ahead == 0
        or file_history.pushed_only
    ):
        return set()
    try:
        return file_history.tracked.unpushed()
    except GitFailed as error:
        file_history.failure = error.cause
        return set()


def _news(histories: list[TaskHistory], period: Period) -> dict[str, list[ReportEntry]]:
    """Only what still holds: a task that was ticked and then reopened is not completed."""
    news: dict[str, list[ReportEntry]] = {name: [] for name in NEWS}
    for history in histories:
        if history.task is None and (history.state in UNFINISHED or not history.last(Action.REMOVE, Action.PRUNE)):
            continue
        task = history.task or _departed(history)
        if (added := history.last(Action.ADD)) and period.has(history, added):
            news["added"].append(ReportEntry(task, added))
        ended = history.last(*ENDINGS)
        if ended and OUTCOMES[ended.action] == task.state and period.has(history, ended):
            news["completed" if task.state == State.DONE else "dropped"].append(ReportEntry(task, ended))
    for items in news.values():
        items.sort(key=lambda item: item.news.time if item.news else 0)
    return news


def _departed(history: TaskHistory) -> Task:
    repo, key = history.ref.repo, history.ref.key
    return Task(
        repo, key, key if key[:1].isdigit() else None, history.title, history.state, False, False, 0, 0, None, None
    )


def _standing(
    board: Board, file_histories: list[FileHistory], histories: list[TaskHistory]
) -> dict[str, list[ReportEntry]]:
    tasks = [task for file_history in file_histories for task in file_history.file.tasks if task.unfinished]
    claimed = (
        {task for task, _ in claimed_tasks(board)}
        if not any(file_history.pushed_only for file_history in file_histories)
        else set()
    )
    stories = {history.task: history for history in histories}
    active = [
        ReportEntry(task, stories[task].last(Action.START) if task in stories else None)
        for task in tasks
        if task.state == State.ACTIVE or task in claimed
    ]
    today = clock.today().isoformat()
    return {
        "in_progress": active,
        "blocked": [ReportEntry(task) for task in tasks if board.dependencies.is_blocked(task)],
        "overdue": [ReportEntry(task) for task in tasks if task.due and task.due < today],
        "stale": list(_stale(board, file_histories, histories, active)),
        # The meta-TODO's other tasks are goals, which wait for work in the repos.
        "inbox": [
            ReportEntry(task)
            for task in tasks
            if task.repo == INBOX and not task.parent and not any(map(board.dependencies.of, board.family(task)))
        ],
    }


def _stale(
    board: Board, file_histories: list[FileHistory], histories: list[TaskHistory], active: list[ReportEntry]
) -> Iterator[ReportEntry]:
    """Those in whose family nothing has happened for days, or for as long as a claim lasts."""
    now = clock.now().timestamp()
    # Without git, an edit by hand leaves no trace but the time of the file.
    untraced = {
        file_history.name: file_history.modified for file_history in file_histories if not file_history.has_history
    }
    touched: dict[Task, float] = defaultdict(float)
    for history in histories:
        if history.task:
            top = board.top(history.task)
            touched[top] = max(touched[top], *(news.time for news in history.entries))
    for item in active:
        latest = touched[board.top(item.task)]
        if claim := claim_on(board, item.task):
            if is_stale(board, claim) and now - latest > board.workspace.stale_after:
                yield item
        elif now - max(latest, untraced.get(item.task.repo, 0)) > findings.QUIET_AFTER:
            yield item


def _add_time_spent(sections: dict[str, list[ReportEntry]], stints: list[timing.Stint], since: datetime) -> None:
    by_ref: dict[Ref, list[timing.Stint]] = defaultdict(list)
    for stint in stints:
        by_ref[stint.ref].append(stint)
    for items in sections.values():
        for place, item in enumerate(items):
            if own := by_ref.get(item.task.ref):
                items[place] = item._replace(
                    seconds=timing.seconds_in(own), seconds_in_period=timing.seconds_in(own, since)
                )


def _disagreements(
    board: Board,
    file_histories: dict[str, FileHistory],
    histories: list[TaskHistory],
    period: Period,
    sections: dict[str, list[ReportEntry]],
    unpushed: dict[str, set[str]],
) -> Iterator[Concern]:
    pending: list[Concern] = []
    for history in histories:
        name = history.ref.repo
        yield from findings.removed_unfinished(history, period, file_histories[name])
        pending += findings.unpushed(history, unpushed[name])
    # A finished parent speaks for its steps.
    said = {(finding.ref, finding.message) for finding in pending}
    parents: dict[str | None, Ref | None] = {
        history.ref: history.task.parent_ref for history in histories if history.task
    }
    yield from (finding for finding in pending if (parents.get(finding.ref), finding.message) not in said)
    active, quiet = defaultdict(list), defaultdict(list)
    for item in sections["in_progress"]:
        active[item.task.repo].append(item.task)
        yield from findings.stale_claim(board, item.task)
    for item in sections["stale"]:
        claim = claim_on(board, item.task)
        if not claim or clock.age(claim.seen) > findings.QUIET_AFTER:
            quiet[item.task.repo].append(item.task)
    for name, file_history in file_histories.items():
        yield from findings.unreadable(file_history)
        yield from findings.dirty(file_history, active[name])
    for idle in in_parallel(lambda name: list(findings.idle(file_histories[name], quiet[name])), list(quiet)):
        yield from idle
