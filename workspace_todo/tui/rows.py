"""Which rows the middle of the board has: the tasks of a scope, under their repo, source and section."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from workspace_todo.model import Ref, State, Task
from workspace_todo.output.common.needs import place_of, waited, what_is_needed
from workspace_todo.output.common.page import BAD, QUIET, REF, Span, aside
from workspace_todo.output.common.task_rows import with_depths
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system.text.letters import folded
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tui.snapshot import ALL, INBOX_VIEW, TODAY, Snapshot, words_of

COLUMNS = ("Open", "In progress", "Blocked", "Done")


class ListRow(NamedTuple):
    key: str
    """What it is known by from one refresh to the next: a task's ref, or a heading's path."""
    depth: int = 0
    task: Task | None = None
    spans: tuple[Span, ...] = ()
    """For a row that is no task."""
    group: str = ""
    """The key of the heading that folds it away."""
    selectable: bool = True


def tasks_in(snapshot: Snapshot, scope: str, text: str, *, with_finished: bool = False) -> list[Task]:
    tasks = [*snapshot.tasks, *snapshot.finished] if with_finished else snapshot.tasks
    kind, _, name = scope.partition(":")
    if kind == "repo":
        tasks = [task for task in tasks if task.repo == name]
    elif kind == "goal":
        steps = _steps_of_goal(snapshot, name)
        tasks = [task for task in tasks if task in steps]
        goals_repo = Ref(name).repo
        tasks.sort(key=lambda task: task.repo != goals_repo)
    elif scope == INBOX_VIEW:
        tasks = snapshot.inbox
    elif scope == TODAY:
        tasks = [*(task for task, _ in snapshot.attention), *snapshot.in_progress, *snapshot.next_up]
    known = snapshot.words if text.strip() else {}
    for word in folded(text).split():
        tasks = [task for task in tasks if word in (known.get(task) or words_of(task))]
    return tasks


def tree_rows(snapshot: Snapshot, scope: str, text: str, toggled: set[str]) -> list[ListRow]:
    """`toggled` has the headings that the user has folded, or unfolded. While there is a `text`, none is folded."""
    tasks = tasks_in(snapshot, scope, text)
    if scope == TODAY:
        return list(_todays_rows(snapshot, set(tasks)))
    if snapshot.filters.sort != "file":
        return [ListRow(task.ref, 0, task) for task in tasks]
    names_repos = not scope.startswith("repo:") and scope != INBOX_VIEW
    depth = 1 if names_repos else 0
    folding = None if text else toggled
    rows = [] if text else list(_broken_sources(snapshot, scope))
    for repo, of_repo in groupby(tasks, key=lambda task: task.repo):
        if names_repos:
            rows.append(_heading(f"{repo}:", repo, 0, "bold cyan"))
        for _, of_source in groupby(of_repo, key=lambda task: task.source):
            rows += _rows_of_source(snapshot.task_set, list(of_source), depth, folding)
    return rows


def need_rows(snapshot: Snapshot, needs: list[Need], text: str) -> list[ListRow]:
    """For each need, a line that says what it is, and then its task. They may be of an earlier snapshot."""
    task_set = snapshot.task_set
    rows = []
    for position, need in enumerate(needs):
        task = need.task and (task_set.at(need.task.ref) or task_set.branches.guest_at(need.task.ref))
        spans = ((f"{place_of(need)} ", REF), (f"{waited(need)} ", QUIET), what_is_needed(need))
        words = folded(" ".join(words for words, _ in spans)) + (words_of(task) if task else "")
        if not all(word in words for word in folded(text).split()):
            continue
        rows.append(ListRow(f"need:{position}", spans=spans, selectable=task is None))
        if task:
            is_first = all(row.task is not task for row in rows)
            rows.append(ListRow(task.ref if is_first else f"need:{position}:task", 1, task))
        if need.command:
            rows.append(ListRow(f"need:{position}:command", 1, spans=((need.command, QUIET),), selectable=False))
    return rows


def column_rows(snapshot: Snapshot, scope: str, text: str) -> list[list[ListRow]]:
    """A list for each of `COLUMNS`, with the tasks under their repos."""
    task_set = snapshot.task_set
    columns: list[list[ListRow]] = [[] for _ in COLUMNS]
    last_repos = [""] * len(COLUMNS)
    for task in tasks_in(snapshot, scope, text, with_finished=True):
        column = _column_of(task_set, task)
        if task.repo != last_repos[column] and not scope.startswith("repo:"):
            last_repos[column] = task.repo
            columns[column].append(_heading(f"{task.ref}:", task.repo, 0, "bold cyan"))
        columns[column].append(ListRow(task.ref, 0, task))
    return columns


def _column_of(task_set: TaskSet, task: Task) -> int:
    if not task.unfinished or task_set.branches.is_finished_elsewhere(task):
        return COLUMNS.index("Done")
    if task.state == State.ACTIVE or task_set.branches.is_started_elsewhere(task):
        return COLUMNS.index("In progress")
    is_waiting = task_set.dependencies.is_blocked(task) or task_set.readiness.hold_on(task) is not None
    return COLUMNS.index("Blocked" if is_waiting else "Open")


def _rows_of_source(task_set: TaskSet, tasks: list[Task], depth: int, toggled: set[str] | None) -> Iterator[ListRow]:
    """The rows of one source's tasks. With `toggled` as None, nothing is folded.

    The main file folds by its sections, and any other source as a whole. A dormant plan starts out folded.
    """
    file = task_set.file_of(tasks[0])
    name = file.source.name
    key = f"{file.repo.name}:{name}:"
    if name:
        is_dormant = task_set.is_dormant(file)
        if toggled is not None and is_dormant != (key in toggled):
            yield _folded(key, name, depth, tasks, is_dormant=is_dormant)
            return
        yield _heading(key, name, depth, "bold magenta")
        depth += 1
    for section, of_section in groupby(with_depths(tasks), key=lambda pair: pair[0].section):
        members = list(of_section)
        own_key = f"{key}{section}"
        if section and toggled is not None and own_key in toggled:
            yield _folded(own_key, section, depth, [task for task, _ in members])
            continue
        if section and folded(section) != folded(name):
            yield _heading(own_key, section, depth, "bold")
        group = ""
        if name:
            group = key
        elif section:
            group = own_key
        for task, depth_in_family in members:
            yield ListRow(task.ref, depth + depth_in_family, task, group=group)


def _todays_rows(snapshot: Snapshot, shown: set[Task]) -> Iterator[ListRow]:
    groups: dict[str, Iterable[Task]] = {
        "Needs attention": (task for task, _ in snapshot.attention),
        "In progress": snapshot.in_progress,
        "Next up": snapshot.next_up,
    }
    for title, members in groups.items():
        if tasks := [task for task in members if task in shown]:
            yield _heading(title, title, 0, "bold")
            yield from (ListRow(task.ref, 1, task) for task in tasks)


def _broken_sources(snapshot: Snapshot, scope: str) -> Iterator[ListRow]:
    for status in snapshot.repos:
        repo = status.file.repo.name
        if scope not in (ALL, f"repo:{repo}"):
            continue
        for source in status.sources:
            file = source.file
            if file.error:
                name = f"{repo}/{file.source.name}" if file.source.name else repo
                spans = ((f"! {name} ", f"bold {BAD}"), (file.error.cause, BAD))
                yield ListRow(f"broken:{name}", spans=spans, selectable=False)


def _heading(key: str, title: str, depth: int, style: str) -> ListRow:
    return ListRow(key, depth, spans=((title, style),), selectable=False)


def _folded(key: str, title: str, depth: int, tasks: list[Task], *, is_dormant: bool = False) -> ListRow:
    remark = f"{len(tasks):,}"
    if is_dormant:
        remark += ", dormant"
    return ListRow(key, depth, spans=(("+ ", QUIET), (title, "bold"), aside(remark)), group=key)


def _steps_of_goal(snapshot: Snapshot, ref: str) -> set[Task]:
    task_set = snapshot.task_set
    family = [member for goal in snapshot.goals if goal.task.ref == ref for member in task_set.family(goal.task)]
    awaited = (target.task for member in family for target in task_set.dependencies.of(member) if target.task)
    return {*family, *(step for task in awaited for step in task_set.family(task))}
