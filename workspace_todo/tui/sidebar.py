"""The left of the board: the scopes to choose from."""

from rich.text import Text

from workspace_todo.output.common.needs import HEADING
from workspace_todo.output.common.page import BAD, GOOD, NOTICE, QUIET, Span
from workspace_todo.output.common.repos import DIRTY, TASKS_EDITED, branch_of, git_news
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.system.git.status import GitState
from workspace_todo.tasks.overview import Goal, RepoStatus
from workspace_todo.tui.drawing import as_text, spread
from workspace_todo.tui.rows import ListRow
from workspace_todo.tui.snapshot import ALL, INBOX_VIEW, NEEDS_YOU, TODAY, Snapshot
from workspace_todo.workspace.model import INBOX

_SIGN_OF_NEWS = {DIRTY: ("*", NOTICE), TASKS_EDITED: ("·", QUIET)}
_COUNT_WIDTH = 3
_LONGEST_BRANCH = 14


def scope_rows(snapshot: Snapshot, git: dict[str, GitState], needs: int, *, with_branches: bool) -> list[ListRow]:
    """A row for each scope. Its last span stands at its right edge."""
    task_set = snapshot.task_set
    counts = snapshot.counts
    rows = [
        ListRow(ALL, spans=(("All", ""), _count(len(snapshot.tasks)))),
        ListRow(TODAY, spans=(("Today", ""), _count(len(snapshot.attention), BAD))),
        ListRow(INBOX_VIEW, spans=(("Inbox", ""), _count(sum(task.parent is None for task in snapshot.inbox)))),
        ListRow(NEEDS_YOU, spans=((HEADING, ""), _count(needs, f"bold {NOTICE}"))),
    ]
    if snapshot.goals:
        rows += _heading("Goals")
    rows += [
        ListRow(f"goal:{goal.task.ref}", spans=(title_span(goal.task), _progress(goal))) for goal in snapshot.goals
    ]
    rows += _heading("Repos")
    for status in snapshot.repos:
        repo = status.file.repo
        is_only_the_inbox = repo is task_set.workspace.inbox and repo.name == INBOX and len(status.sources) <= 1
        if status.file.error or not is_only_the_inbox:
            with_git = status._replace(git=git.get(repo.name))
            spans = _repo_spans(snapshot, with_git, with_branches)
            is_broken = any(source.file.error for source in status.sources)
            end = (f"{'!':>{_COUNT_WIDTH}}", f"bold {BAD}") if is_broken else _count(counts[repo.name])
            rows.append(ListRow(f"repo:{repo.name}", spans=(*spans, end)))
    return rows


def draw_scope(row: ListRow, width: int) -> Text:
    if not row.selectable:
        return as_text(list(row.spans))
    name, *middle, end = row.spans
    right = as_text([*middle, end, (" ", "")])
    left = as_text([(" ", ""), name])
    left.truncate(max(width - right.cell_len - 1, 1), overflow="ellipsis")
    return spread(left, right, width)


def _repo_spans(snapshot: Snapshot, status: RepoStatus, with_branch: bool) -> list[Span]:
    spans = [(status.file.repo.name, "")]
    git = status.git
    if with_branch and git and git.branch not in ("main", "master"):
        spans.append((f"{_short(branch_of(git))} ", QUIET))
    for text, style in git_news(snapshot.task_set, status):
        spans.append(_SIGN_OF_NEWS.get(text, (text, style)))
    return [*spans, (" ", "")]


def _progress(goal: Goal) -> Span:
    """`1+2/5` has one step that has landed, and two that are finished on a branch."""
    unmerged = f"+{goal.unmerged}" if goal.unmerged else ""
    return f"{goal.done}{unmerged}/{goal.total}", GOOD


def _short(branch: str) -> str:
    """A long name keeps its end, which tells it from others."""
    if len(branch) <= _LONGEST_BRANCH:
        return branch
    return "…" + branch[1 - _LONGEST_BRANCH :]


def _count(number: int, style: str = "") -> Span:
    return f"{number:{_COUNT_WIDTH},}", style if number and style else QUIET


def _heading(title: str) -> list[ListRow]:
    return [ListRow(f"gap:{title}", selectable=False), ListRow(title, spans=((f" {title}", "bold"),), selectable=False)]
