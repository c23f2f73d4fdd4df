"""The goals in `status`, and a row for each repo."""

from workspace_todo.model import MAIN, Task
from workspace_todo.output.page import BAD, GOOD, INFERRED, NOTICE, QUIET, REF, Page, Row, Span, Table, counted
from workspace_todo.output.tasklist import title_span
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.git.status import GitState
from workspace_todo.tasks.claims import claim_on, is_forgotten, is_stale
from workspace_todo.tasks.overview import (
    DORMANT,
    FINISHED,
    Counts,
    Goal,
    RepoStatus,
    SourceStatus,
    only_tasks_changed,
    total_of,
)
from workspace_todo.tasks.task_set import TaskSet

_BAR = 10
_MOST_IDLE_NAMED = 5
_MOST_SOURCES = 3
_UNKNOWN: Row = ["?", "?", "?", ""]
_COLUMNS = ("Repo", "Open", "Active", "Blocked", "Progress", "Branch", "")


def add_goals(page: Page, goals: list[Goal]) -> None:
    if goals:
        page.heading("Goals").table(Table(map(_goal_row, goals), shrink=(1, 3), optional=(3,), indent=2))


def add_repos(page: Page, task_set: TaskSet, repos: list[RepoStatus], *, idle: bool) -> None:
    shown = [status for status in repos if idle or not status.is_idle]
    total = total_of(status.counts for status in repos)
    rows: list[Row] = [
        *(row for status in shown for row in [_repo_row(task_set, status), *_source_rows(status)]),
        [("Total", "bold"), *_count_cells(total), "", ""],
    ]
    header = _COLUMNS if any(status.git for status in shown) else (*_COLUMNS[:5], "", "")
    page.gap().table(Table(rows, header, numbers=(1, 2, 3), shrink=(0, 5), optional=(4, 5, 3)))
    if folded := [status.file.repo.name for status in repos if status.is_idle and not idle]:
        names = ", ".join(folded[:_MOST_IDLE_NAMED]) + (", …" if folded[_MOST_IDLE_NAMED:] else "")
        page.line((f"{counted(len(folded), 'idle repo')}: {names} (--idle shows them)", QUIET))


def holder_of(task_set: TaskSet, task: Task) -> list[Span]:
    claim = claim_on(task_set, task)
    if claim is None:
        return []
    spans = [(f"{claim.agent}, {clock.spell_span(clock.age(claim.since))}", QUIET)]
    if is_stale(task_set, claim):
        spans.append((" stale", BAD))
    elif is_forgotten(claim):
        spans.append((" forgotten?", NOTICE))
    return spans + ([(f" in {claim.worktree}", QUIET)] if claim.worktree else [])


def git_news(task_set: TaskSet, status: RepoStatus) -> list[Span]:
    if (git := status.git) is None:
        return []
    changes = ("tasks edited", QUIET) if only_tasks_changed(task_set, status) else ("dirty", NOTICE)
    news = [(git.dirty_files, *changes), (git.ahead, f"↑{git.ahead}", GOOD), (git.behind, f"↓{git.behind}", BAD)]
    return [(f"{text} ", style) for applies, text, style in news if applies]


def branch_of(git: GitState) -> str:
    return git.branch or f"detached at {(git.head or '')[:7]}"


def progress_bar(done: int, total: int) -> list[Span]:
    # Rounded down, so that a full bar always means finished.
    filled = _BAR * done // total if total else 0
    return [("█" * filled, GOOD), ("░" * (_BAR - filled), QUIET)]


def _goal_row(goal: Goal) -> Row:
    progress = [*progress_bar(goal.done, goal.total), (f" {goal.done}/{goal.total}", "")]
    return [(goal.task.ref, REF), title_span(goal.task), progress, (", ".join(goal.repos), QUIET)]


def _repo_row(task_set: TaskSet, status: RepoStatus) -> Row:
    file, git = status.file, status.git
    flags = [
        (file.error or any(source.file.error for source in status.sources), "error", BAD),
        (any(problem.kind == "no-tasks" for problem in file.problems), "no tasks found", NOTICE),
        (file.inferred and len(status.sources) == 1, "inferred", INFERRED),
        (file.repo.in_worktree, "worktree", QUIET),
    ]
    notes = [*git_news(task_set, status), *((f"{text} ", style) for applies, text, style in flags if applies)]
    notes[-1:] = [(text.rstrip(), style) for text, style in notes[-1:]]
    counts: Row = _UNKNOWN if file.error and not any(status.counts) else _count_cells(status.counts)
    return [(file.repo.name, REF), *counts, branch_of(git) if git else "", notes]


def _source_rows(status: RepoStatus) -> list[Row]:
    """Under a repo that has more than its main file: the sources with the most going on, and a line for the rest."""
    if not any(source.file.source.name for source in status.sources):
        return []
    live = [source for source in status.sources if not source.folded and (any(source.counts) or source.file.error)]
    ranked = sorted(
        live, key=lambda one: (bool(one.file.source.name), not one.file.error, -one.counts.active, -one.counts.open)
    )
    shown = set(ranked[:_MOST_SOURCES] if ranked[_MOST_SOURCES + 1 :] else ranked)
    rows = [
        [(f"  {name_of(one.file)}", QUIET), *source_cells(one), "", source_notes(one)] for one in live if one in shown
    ]
    if rest := [source.counts for source in live if source not in shown]:
        rows.append([(f"  {len(rest):,} more", QUIET), *_count_cells(total_of(rest)), "", ""])
    for why in (FINISHED, DORMANT):
        if folded := sum(source.folded == why for source in status.sources):
            rows.append([(f"  {folded:,} {why}", QUIET), "", "", "", "", "", ""])
    return rows


def name_of(file: TaskFile) -> str:
    return file.source.name or MAIN


def source_cells(source: SourceStatus) -> Row:
    return _UNKNOWN if source.file.error else _count_cells(source.counts)


def source_notes(source: SourceStatus) -> list[Span]:
    file = source.file
    return [("error", BAD)] if file.error else [("inferred", INFERRED)] if file.inferred else []


def _count_cells(counts: Counts) -> Row:
    total = counts.open + counts.active + counts.done
    progress = [*progress_bar(counts.done, total), (f" {100 * counts.done // total:3}%", "")] if total else []
    numbers = zip((counts.open, counts.active, counts.blocked), ("", NOTICE, BAD), strict=True)
    return [*((str(number), style if number else QUIET) for number, style in numbers), progress]
