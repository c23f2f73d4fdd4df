"""Putting a report together from the tasks as they are, and from their history."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, time

from workspace_todo.history import timing
from workspace_todo.history.gaps import warn_of_gaps
from workspace_todo.history.model import ENDINGS, OUTCOMES, HistoryEntry, TaskHistory, number_in
from workspace_todo.history.opening import open_histories
from workspace_todo.history.reading import HistoryReader
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.history.reports import findings
from workspace_todo.history.reports.bookmarks import Bookmark
from workspace_todo.history.reports.model import NEWS, Concern, Report, ReportEntry
from workspace_todo.history.reports.period import Period
from workspace_todo.history.reports.standing import dormant_plans, standing
from workspace_todo.history.reports.trend import SHORTEST, trend
from workspace_todo.history.upstream import fetch_histories
from workspace_todo.model import UNFINISHED, Action, Ref, State, Task
from workspace_todo.sessions.focus.workers import workers
from workspace_todo.sessions.needs.gather import needs_you
from workspace_todo.system import clock
from workspace_todo.tasks.claims import claim_on
from workspace_todo.tasks.overview import Goal, RepoStatus, goals, survey
from workspace_todo.tasks.query import check_source_names, in_sources
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.parallel import in_parallel


def build_report(
    task_set: TaskSet,
    repos: list[Repo],
    since: datetime | Bookmark,
    *,
    sources: Sequence[str] = (),
    fetch: bool = False,
    with_trend: bool = False,
) -> Report:
    """`since` is a time, or the bookmark of the previous report. `sources` are as `--source` names them."""
    until = clock.now()
    previous, start = (since, since.time) if isinstance(since, Bookmark) else (None, since)
    if fetch:
        task_set, repo_histories, failures = fetch_histories(task_set, repos)
    else:
        repo_histories, failures = open_histories(task_set, repos), {}
    check_source_names(task_set, repos, sources)
    by_name = {repo.name: repo for repo in repo_histories}
    statuses = [_with_git(status, by_name[status.file.repo.name]) for status in survey(task_set, repos, git=False)]
    files = [file for repo in repo_histories for file in repo.files.values() if in_sources(file.source, sources)]

    period = Period(task_set, start.timestamp(), previous)
    unpushed = dict(zip(by_name, in_parallel(RepoHistory.unpushed, repo_histories), strict=True))
    first_day = min(start.date(), until.date() - SHORTEST)
    earliest = datetime.combine(first_day, time()).timestamp() if with_trend else until.timestamp()
    earliest = min(earliest, until.timestamp() - findings.QUIET_AFTER)
    starts = {repo: min([earliest, *unpushed[repo.name].values()]) for repo in repo_histories}
    reader = HistoryReader(task_set, repo_histories)
    histories = period.read(reader, starts, set(files))
    warn_of_gaps(task_set.context, repo_histories, period.since)

    def is_covered(ref: Ref) -> bool:
        return ref.repo in by_name and reader.lies_in(ref, sources)

    shown = [history for history in histories if not (history.task and task_set.is_hidden(history.task))]
    ours = [history for history in shown if is_covered(history.ref)]
    dormant = {file for repo in repo_histories for file in dormant_plans(task_set, repo)}
    live_files = [file for file in files if file not in dormant]
    sections = _news(reader, ours, period) | standing(task_set, by_name, live_files, ours)
    stints = [stint for stint in timing.stints_of(task_set, reader.events) if is_covered(stint.ref)]
    _add_time_spent(sections, stints, start)
    found = [Concern("fetch-failed", name, f"was not fetched: {why}") for name, why in failures.items()]
    awake = [history for history in ours if not (history.task and task_set.file_of(history.task) in dormant)]
    found += _about_tasks(task_set, by_name, awake, period, sections, unpushed)
    found += findings.fixed_but_open(task_set, repo_histories, set(files))
    found += _about_repos(task_set, repo_histories, sources, sections["in_progress"])
    order = {name: place for place, name in enumerate(by_name)}
    found.sort(key=lambda finding: (findings.KINDS.index(finding.kind), order[finding.repo]))
    for items in sections.values():
        items.sort(key=lambda item: order[item.task.repo])
    open_now = sum(file.unfinished for file in files)
    points = trend(histories, is_covered, open_now, first_day, until.date()) if with_trend else []
    seconds = timing.seconds_in(stints, start)
    on_disk = TaskSet(task_set.context) if fetch else task_set
    needs = needs_you(on_disk, statuses, workers(on_disk), sources=sources)
    return Report(
        task_set=task_set,
        since=start,
        until=until,
        fetched=fetch,
        repos=statuses,
        files=files,
        sections=sections,
        findings=found,
        seconds=seconds,
        trend=points,
        goals=_goals_for(task_set, repos) if with_trend else [],
        warnings=task_set.context.warnings,
        needs=needs,
        on_disk=on_disk,
    )


def _goals_for(task_set: TaskSet, repos: list[Repo]) -> list[Goal]:
    covered = {repo.name for repo in repos}
    return [goal for goal in goals(task_set) if not covered.isdisjoint([goal.task.repo, *goal.repos])]


def _with_git(status: RepoStatus, repo: RepoHistory) -> RepoStatus:
    shows_git = repo.repo.is_checkout and not repo.pushed_only
    return status._replace(git=repo.branch.git if repo.branch and shows_git else None)


def _news(reader: HistoryReader, histories: list[TaskHistory], period: Period) -> dict[str, list[ReportEntry]]:
    """Only what still holds: a task that was ticked and then reopened is not completed."""
    news: dict[str, list[ReportEntry]] = {name: [] for name in NEWS}
    for history in histories:
        if history.task is None and (history.state in UNFINISHED or not history.last(Action.REMOVE, Action.PRUNE)):
            continue
        task = history.task or _departed(reader, history)
        if (added := history.last(Action.ADD)) and period.has(history, added):
            news["added"].append(ReportEntry(task, added))
        ended = history.last(*ENDINGS)
        still_holds = ended is not None and OUTCOMES[ended.action] == task.state
        if ended and still_holds and period.has(history, ended):
            news["completed" if task.state == State.DONE else "dropped"].append(ReportEntry(task, ended))
        if task.every:
            rounds = _finished_rounds(reader.task_set, history, task)
            earlier = (item for item in rounds if not (still_holds and item.news is ended))
            news["completed"] += [item for item in earlier if item.news and item.news.time >= period.since]
    for items in news.values():
        items.sort(key=lambda item: item.news.time if item.news else 0)
    return news


def _finished_rounds(task_set: TaskSet, history: TaskHistory, task: Task) -> list[ReportEntry]:
    """Rounds of a repeating task that passed a handle on have one history, in which each `done` ended one of them."""
    endings: list[HistoryEntry] = []
    for entry in history.entries:
        if entry.action is Action.DONE:
            endings.append(entry)
        elif entry.action is Action.REOPEN:
            del endings[-1:]
    namesakes = (other for other in task_set.file_of(task).tasks if other.title == task.title) if endings else ()
    ticked = sorted((one for one in namesakes if one.state == State.DONE), key=lambda one: one.due or one.defer or "")
    return [ReportEntry(ticked.pop() if ticked else task, entry) for entry in reversed(endings)]


def _departed(reader: HistoryReader, history: TaskHistory) -> Task:
    """It carries its path, since the task set may no longer have its source."""
    ref, source = history.ref, reader.source_of(history.ref)
    task = Task(ref.repo, ref.key, number_in(ref), history.title, history.state, False, False, 0, 0, None, None)
    task.source = history.source_name
    task.file = source.path if source else reader.task_set.workspace.repo(ref.repo).path
    return task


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


def _about_tasks(
    task_set: TaskSet,
    repos: dict[str, RepoHistory],
    histories: list[TaskHistory],
    period: Period,
    sections: dict[str, list[ReportEntry]],
    unpushed: dict[str, dict[str, int]],
) -> Iterator[Concern]:
    pending: list[Concern] = []
    for history in histories:
        name = history.ref.repo
        if history.task or not task_set.branches.guest_at(history.ref):
            yield from findings.removed_unfinished(history, period, repos[name])
        pending += findings.unpushed(history, unpushed[name])
    # A finished parent speaks for its steps.
    said = {(finding.ref, finding.message) for finding in pending}
    parents: dict[str | None, Ref | None] = {
        history.ref: history.task.parent_ref for history in histories if history.task
    }
    yield from (finding for finding in pending if (parents.get(finding.ref), finding.message) not in said)
    quiet = defaultdict(list)
    for item in sections["in_progress"]:
        yield from findings.stale_claim(task_set, item.task)
    for item in sections["stale"]:
        claim = claim_on(task_set, item.task)
        if not claim or clock.age(claim.seen) > findings.QUIET_AFTER:
            quiet[item.task.repo].append(item.task)
    for idle in in_parallel(lambda name: list(findings.idle(task_set, repos[name], quiet[name])), list(quiet)):
        yield from idle


def _about_repos(
    task_set: TaskSet, repos: list[RepoHistory], sources: Sequence[str], in_progress: list[ReportEntry]
) -> Iterator[Concern]:
    busy = {item.task.repo for item in in_progress}
    for repo in repos:
        yield from findings.unreadable(repo, [file for file in repo.files.values() if in_sources(file.source, sources)])
        # A report on some sources cannot tell that no task is active.
        if not sources and repo.name not in busy:
            yield from findings.dirty(task_set, repo)
