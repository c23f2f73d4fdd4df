"""`show REPO`: its facts, its sources, and its tasks as a tree."""

from workspace_todo.model import Task
from workspace_todo.output.page import INFERRED, QUIET, REF, Page, Row, Table, counted
from workspace_todo.output.status import branch_of, git_news, name_of, source_cells
from workspace_todo.output.tasklist import short_path, tree_rows
from workspace_todo.sources.dormancy import DORMANT_DAYS
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.overview import DORMANT, FINISHED, RepoStatus, SourceStatus
from workspace_todo.tasks.task_set import TaskSet

_MOST_DIRTY_FILES = 8
_MOST_SOURCES = 20
_MOST_TASKS_OF_OTHERS = 40
_COLUMNS = ("Source", "Open", "Active", "Blocked", "Progress", "File")


def repo_page(task_set: TaskSet, status: RepoStatus, tasks: list[Task], comments: int | None, *, in_full: bool) -> Page:
    """`in_full` shows every source and task, where a summary would only count them."""
    repo = status.file.repo
    page = Page().line((repo.name, f"bold {REF}"), "  ", repo.path).table(Table(_facts(task_set, status, comments)))
    if any(source.file.source.name for source in status.sources):
        _add_sources(page, status, in_full)
    by_file: dict[TaskFile, list[Task]] = {}
    for task in tasks:
        by_file.setdefault(task_set.file_of(task), []).append(task)
    others = [file for file in by_file if file.source.name]
    has_room = in_full or sum(file.unfinished for file in others) <= _MOST_TASKS_OF_OTHERS
    for file, own in by_file.items():
        if in_full or not file.source.name:
            _add_tasks(page, task_set, file, own, notes=True)
        elif has_room:
            _add_tasks(page, task_set, file, [task for task in own if task.unfinished], notes=False)
    remarks = _remarks(task_set, status, by_file.get(status.file, []))
    page.explains_inferred = status.file.inferred
    if not has_room:
        remarks.insert(0, f"`wtodo show {repo.name} --source NAME` shows the tasks of another source.")
    for remark in remarks:
        page.gap().line((remark, QUIET))
    return page


def _facts(task_set: TaskSet, status: RepoStatus, comments: int | None) -> list[Row]:
    file, git = status.file, status.git
    facts: list[Row] = [
        [("file", QUIET), short_path(file.path, file.repo.path) + ("" if file.data is not None else " (none yet)")],
        [("tasks", QUIET), ", ".join(f"{number} {name}" for name, number in status.counts._asdict().items())],
    ]
    if comments:
        how = f"  wtodo list --repo {file.repo.name} --source comments"
        facts.append([("comments", QUIET), [(f"{comments:,} TODO or FIXME in code", ""), (how, QUIET)]])
    if git:
        tracking = [(f"tracks {git.upstream}", QUIET)] if git.upstream else []
        facts.append([("git", QUIET), [(f"{branch_of(git)} ", ""), *git_news(task_set, status), *tracking]])
    if git and git.dirty_files:
        more = len(git.dirty_files) - _MOST_DIRTY_FILES
        facts.append(
            [("dirty", QUIET), ", ".join(git.dirty_files[:_MOST_DIRTY_FILES]) + (f", {more} more" * (more > 0))]
        )
    return facts


def _add_sources(page: Page, status: RepoStatus, in_full: bool) -> None:
    live = [one for one in status.sources if in_full or (not one.folded and (one.file.total or one.file.error))]
    shown = live if in_full else live[:_MOST_SOURCES]
    if shown:
        page.gap().table(Table(map(_source_row, shown), _COLUMNS, numbers=(1, 2, 3), shrink=(5,), optional=(4, 3)))
    finished = sum(source.folded == FINISHED for source in status.sources)
    dormant = [source.file.unfinished for source in status.sources if source.folded == DORMANT]
    folded = [
        f"{len(live) - len(shown):,} more" * (len(live) > len(shown)),
        f"{finished:,} finished" * bool(finished),
        f"{counted(len(dormant), 'plan')} untouched for {DORMANT_DAYS} days, with {sum(dormant):,} unfinished"
        * bool(dormant),
    ]
    if any(folded) and not in_full:
        page.line((f"Folded: {'; '.join(filter(None, folded))}. --all shows them.", QUIET))


def _source_row(source: SourceStatus) -> Row:
    file = source.file
    notes = [
        source.folded,
        "inferred" * file.inferred,
        "read-only" * (not file.takes_changes),
        "error" * bool(file.error),
    ]
    aside = f"  ({', '.join(filter(None, notes))})" if any(notes) else ""
    return [
        (name_of(file), REF),
        *source_cells(source),
        [(short_path(file.path, file.repo.path), ""), (aside, INFERRED if file.inferred else QUIET)],
    ]


def _add_tasks(page: Page, task_set: TaskSet, file: TaskFile, tasks: list[Task], *, notes: bool) -> None:
    shown = set(tasks)
    sections: dict[str | None, list[Task]] = {}
    for task in tasks:
        if task_set.parent(task) not in shown:
            sections.setdefault(task.section, []).append(task)
    for section, roots in sections.items():
        title = ": ".join(filter(None, [file.source.name, section]))
        page.heading(title) if title else page.gap()
        page.table(Table([row for root in roots for row in tree_rows(task_set, root, shown, notes=notes)], indent=2))


def _remarks(task_set: TaskSet, status: RepoStatus, shown: list[Task]) -> list[str]:
    file = status.file
    is_shown = any(source.file is file for source in status.sources)
    hidden = len(task_set.listed(file)) - len(shown) if is_shown else 0
    uncounted = [
        f"{counted(source.file.uncounted, 'other bullet')}"
        + (f" in {name_of(source.file)}" if status.sources[1:] else "")
        for source in status.sources
        if source.file.uncounted and not source.folded
    ]
    remarks = [
        (hidden, f"{counted(hidden, 'task')} archived or deleted: add --all."),
        (
            file.inferred and is_shown,
            f"The file has no checkbox, so its tasks are inferred. "
            f"`wtodo convert {file.repo.name}` gives a list boxes.",
        ),
        (uncounted, f"Not counted: {', '.join(uncounted[:_MOST_SOURCES])}."),
    ]
    return [text for applies, text in remarks if applies]
