"""The lower part of `status`: how far each goal and each repo has come."""

from workspace_todo.output.common.copies import oldest_copy_age
from workspace_todo.output.common.page import BAD, INFERRED, NOTICE, QUIET, REF, Page, Row, Span, Table
from workspace_todo.output.common.repos import (
    UNKNOWN_COUNTS,
    branch_of,
    count_cells,
    git_news,
    has_other_sources,
    progress_bar,
    source_cells,
    source_name,
)
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.system.text.quoting import counted, first_few
from workspace_todo.tasks.overview import DORMANT, FINISHED, Goal, RepoStatus, SourceStatus, total_of
from workspace_todo.tasks.task_set import TaskSet

GOALS = "Goals"
_MOST_IDLE_NAMED = 5
_MOST_SOURCES = 3
_GOAL_TITLE, _GOAL_REPOS = 1, 3
_REPO, _OPEN, _ACTIVE, _BLOCKED, _PROGRESS, _BRANCH = range(6)


def add_goals(page: Page, goals: list[Goal]) -> None:
    if goals:
        page.heading(GOALS).table(goals_table(goals))


def goals_table(goals: list[Goal]) -> Table:
    rows = [_goal_row(goal) for goal in goals]
    return Table(rows, shrink=(_GOAL_TITLE, _GOAL_REPOS), optional=(_GOAL_REPOS,), indent=2)


def add_repos(page: Page, task_set: TaskSet, repos: list[RepoStatus], *, with_idle: bool) -> None:
    """A row for each repo. Idle ones are only named, unless `with_idle`."""
    shown = [status for status in repos if with_idle or not status.is_idle]
    page.gap().table(repos_table(task_set, shown, repos, with_sources=True))

    idle = [status.file.repo.name for status in repos if status.is_idle]
    if idle and not with_idle:
        names = ", ".join(idle[:_MOST_IDLE_NAMED])
        if len(idle) > _MOST_IDLE_NAMED:
            names += ", …"
        page.line((f"{counted(len(idle), 'idle repo')}: {names} (--idle shows them)", QUIET))


def repos_table(task_set: TaskSet, shown: list[RepoStatus], repos: list[RepoStatus], *, with_sources: bool) -> Table:
    """The total is of all `repos`."""
    rows: list[Row] = []
    for status in shown:
        rows.append(_repo_row(task_set, status))
        if with_sources and has_other_sources(status):
            rows += _source_rows(status.sources)
    total = total_of(status.counts for status in repos)
    dormant = sum(status.dormant for status in repos)
    left_out = (f"and {dormant:,} dormant" if dormant else "", QUIET)
    rows.append([("Total", "bold"), *count_cells(total, dormant=dormant), "", left_out])
    branch = "Branch" if any(status.git for status in shown) else ""
    return Table(
        rows,
        header=("Repo", "Open", "Active", "Blocked", "Progress", branch, ""),
        numbers=(_OPEN, _ACTIVE, _BLOCKED),
        shrink=(_REPO, _BRANCH),
        optional=(_PROGRESS, _BRANCH, _BLOCKED),
    )


def _goal_row(goal: Goal) -> Row:
    progress = [*progress_bar(goal.done, goal.total), (f" {goal.done}/{goal.total}", "")]
    if goal.unmerged:
        progress.append((f", {goal.unmerged} not merged", NOTICE))
    return [(goal.task.ref, REF), title_span(goal.task), progress, (", ".join(goal.repos), QUIET)]


def _repo_row(task_set: TaskSet, status: RepoStatus) -> Row:
    is_unknown = status.file.error and not any(status.counts)
    counts = UNKNOWN_COUNTS if is_unknown else count_cells(status.counts, dormant=status.dormant)
    branch = branch_of(status.git) if status.git else ""
    notes: list[Span] = []
    for note in git_news(task_set, status) + _repo_notes(status) + _added_on_branches(task_set, status):
        if notes:
            notes.append((" ", ""))
        notes.append(note)
    return [(status.file.repo.name, REF), *counts, branch, notes]


def _repo_notes(status: RepoStatus) -> list[Span]:
    file = status.file
    notes = []
    if file.error or any(source.file.error for source in status.sources):
        notes.append(("error", BAD))
    if status.not_counted:
        notes.append((f"{len(status.not_counted):,} not counted", NOTICE))
    if file.inferred and len(status.sources) == 1:
        notes.append(("inferred", INFERRED))
    if file.repo.in_worktree:
        notes.append(("worktree", QUIET))
    if age := oldest_copy_age(source.file for source in status.sources):
        notes.append((age, QUIET))
    return notes


def _added_on_branches(task_set: TaskSet, status: RepoStatus) -> list[Span]:
    """The counts leave those tasks out, since the files here do not have them."""
    added = [task for task in task_set.branches.added_in([status.file.repo]) if task.unfinished]
    names = list(dict.fromkeys(one.branch for task in added for one in task_set.branches.of(task)))
    return [(f"{len(added):,} added on {first_few(names, 1)}", QUIET)] if added else []


def _source_rows(sources: list[SourceStatus]) -> list[Row]:
    """A row for each of the sources with the most going on, and rows that count the rest."""
    live = [source for source in sources if not source.folded and (any(source.counts) or source.file.error)]
    # A row that says "1 more" would save nothing.
    all_fit = len(live) <= _MOST_SOURCES + 1
    shown = live if all_fit else sorted(live, key=_rank)[:_MOST_SOURCES]
    rows = [_source_row(source) for source in live if source in shown]
    rest = [source.counts for source in live if source not in shown]
    if rest:
        rows.append([(f"  {len(rest):,} more", QUIET), *count_cells(total_of(rest)), "", ""])
    for why in (FINISHED, DORMANT):
        folded = sum(source.folded == why for source in sources)
        if folded:
            rows.append([(f"  {folded:,} {why}", QUIET), "", "", "", "", "", ""])
    return rows


def _rank(source: SourceStatus) -> tuple[int, ...]:
    """The main file sorts first, then the broken sources, and then the busiest."""
    is_main = not source.file.source.name
    is_broken = bool(source.file.error)
    return not is_main, not is_broken, -source.counts.active, -source.counts.open


def _source_row(source: SourceStatus) -> Row:
    note: Span = ("", "")
    if source.file.error:
        note = ("error", BAD)
    elif source.file.inferred:
        note = ("inferred", INFERRED)
    return [(f"  {source_name(source.file)}", QUIET), *source_cells(source), "", note]
