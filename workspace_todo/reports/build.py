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
from workspace_todo.history.model import ENDINGS, OUTCOMES, Thread
from workspace_todo.history.reading import History
from workspace_todo.history.sources import fetch_trails, in_parallel, open_trails, warn_of_gaps
from workspace_todo.history.trail import Trail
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
    trails, failures = fetch_trails(board, repos) if fetch else (open_trails(board, repos), {})
    if fetch:
        board = Board(board.context, [trail.file for trail in trails])
    by_name = {trail.name: trail for trail in trails}
    surveyed = zip(survey(board, repos, git=False), trails, strict=True)
    statuses = [status._replace(git=trail.git if _shows_git(trail) else None) for status, trail in surveyed]

    period = Period(board, start.timestamp(), previous)
    unpushed = dict(zip(by_name, in_parallel(_unpushed, trails), strict=True))
    first_day = min(start.date(), until.date() - SHORTEST)
    earliest = datetime.combine(first_day, time()).timestamp() if with_trend else until.timestamp()
    earliest = min(earliest, until.timestamp() - findings.QUIET_AFTER)
    starts = {trail: min(earliest, trail.time_of(unpushed[trail.name])) for trail in trails}
    history = History(board, trails)
    threads = period.threads(history, starts)
    warn_of_gaps(board.context, trails, period.since)

    ours = [thread for thread in threads if thread.ref.repo in by_name]
    sections = _news(ours, period) | _standing(board, trails, ours)
    stints = [stint for stint in timing.stints_of(board, history.events) if stint.ref.repo in by_name]
    _add_time_spent(sections, stints, start)
    found = [Concern("fetch-failed", name, f"was not fetched: {why}") for name, why in failures.items()]
    found += _disagreements(board, by_name, ours, period, sections, unpushed)
    order = {name: place for place, name in enumerate(by_name)}
    found.sort(key=lambda finding: (findings.KINDS.index(finding.kind), order[finding.repo]))
    for items in sections.values():
        items.sort(key=lambda item: order[item.task.repo])
    open_now = sum(status.counts.open + status.counts.active for status in statuses)
    points = trend(threads, set(by_name), open_now, first_day, until.date()) if with_trend else []
    return Report(board, start, until, fetch, statuses, sections, found, timing.seconds_in(stints, start), points)


def _shows_git(trail: Trail) -> bool:
    return trail.file.repo.is_checkout and not trail.pushed_only


def _unpushed(trail: Trail) -> set[str]:
    git = trail.git
    if (
        not (git and git.head and trail.tracked and trail.file.counts[State.DONE])
        or git.ahead == 0
        or trail.pushed_only
    ):
        return set()
    try:
        return trail.tracked.unpushed()
    except GitFailed as error:
        trail.failure = error.cause
        return set()


def _news(threads: list[Thread], period: Period) -> dict[str, list[ReportEntry]]:
    """Only what still holds: a task that was ticked and then reopened is not completed."""
    news: dict[str, list[ReportEntry]] = {name: [] for name in NEWS}
    for thread in threads:
        if thread.task is None and (thread.state in UNFINISHED or not thread.last(Action.REMOVE, Action.PRUNE)):
            continue
        task = thread.task or _departed(thread)
        if (added := thread.last(Action.ADD)) and period.has(thread, added):
            news["added"].append(ReportEntry(task, added))
        ended = thread.last(*ENDINGS)
        if ended and OUTCOMES[ended.action] == task.state and period.has(thread, ended):
            news["completed" if task.state == State.DONE else "dropped"].append(ReportEntry(task, ended))
    for items in news.values():
        items.sort(key=lambda item: item.happening.time if item.happening else 0)
    return news


def _departed(thread: Thread) -> Task:
    repo, key = thread.ref.repo, thread.ref.key
    return Task(
        repo, key, key if key[:1].isdigit() else None, thread.title, thread.state, False, False, 0, 0, None, None
    )


def _standing(board: Board, trails: list[Trail], threads: list[Thread]) -> dict[str, list[ReportEntry]]:
    tasks = [task for trail in trails for task in trail.file.tasks if task.unfinished]
    claimed = {task for task, _ in claimed_tasks(board)} if not any(trail.pushed_only for trail in trails) else set()
    stories = {thread.task: thread for thread in threads}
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
        "stale": list(_stale(board, trails, threads, active)),
        # The meta-TODO's other tasks are goals, which wait for work in the repos.
        "inbox": [
            ReportEntry(task)
            for task in tasks
            if task.repo == INBOX and not task.parent and not any(map(board.dependencies.of, board.family(task)))
        ],
    }


def _stale(
    board: Board, trails: list[Trail], threads: list[Thread], active: list[ReportEntry]
) -> Iterator[ReportEntry]:
    """Those in whose family nothing has happened for days, or for as long as a claim lasts."""
    now = clock.now().timestamp()
    # Without git, an edit by hand leaves no trace but the time of the file.
    untraced = {trail.name: trail.modified for trail in trails if not trail.has_history}
    touched: dict[Task, float] = defaultdict(float)
    for thread in threads:
        if thread.task:
            top = board.top(thread.task)
            touched[top] = max(touched[top], *(happening.time for happening in thread.happenings))
    for item in active:
        latest = touched[board.top(item.task)]
        if claim := claim_on(board, item.task):
            if is_stale(board, claim) and now - latest > board.workspace.stale_after:
                yield item
        elif now - max(latest, untraced.get(item.task.repo, 0)) > findings.QUIET_AFTER:
            yield item


def _add_time_spent(sections: dict[str, list[ReportEntry]], stints: list[timing.Stint], since: datetime) -> None:
    by_ref = defaultdict(list)
    for stint in stints:
        by_ref[stint.ref].append(stint)
    for items in sections.values() if stints else ():
        for place, item in enumerate(items):
            if own := by_ref.get(item.task.ref):
                items[place] = item._replace(
                    seconds=timing.seconds_in(own), seconds_in_period=timing.seconds_in(own, since)
                )


def _disagreements(
    board: Board,
    trails: dict[str, Trail],
    threads: list[Thread],
    period: Period,
    sections: dict[str, list[ReportEntry]],
    unpushed: dict[str, set[str]],
) -> Iterator[Concern]:
    pending: list[Concern] = []
    for thread in threads:
        name = thread.ref.repo
        yield from findings.removed_unfinished(thread, period, trails[name])
        pending += findings.unpushed(thread, unpushed[name])
    # A finished parent speaks for its steps.
    said = {(finding.ref, finding.message) for finding in pending}
    parents: dict[str | None, Ref | None] = {thread.ref: thread.task.parent_ref for thread in threads if thread.task}
    yield from (finding for finding in pending if (parents.get(finding.ref), finding.message) not in said)
    active, quiet = defaultdict(list), defaultdict(list)
    for item in sections["in_progress"]:
        active[item.task.repo].append(item.task)
        yield from findings.stale_claim(board, item.task)
    for item in sections["stale"]:
        claim = claim_on(board, item.task)
        if not claim or clock.age(claim.seen) > findings.QUIET_AFTER:
            quiet[item.task.repo].append(item.task)
    for name, trail in trails.items():
        yield from findings.unreadable(trail)
        yield from findings.dirty(trail, active[name])
    for idle in in_parallel(lambda name: list(findings.idle(trails[name], quiet[name])), list(quiet)):
        yield from idle
