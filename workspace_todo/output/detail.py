"""`show REF`: one task with everything around it."""

from workspace_todo.model import Task
from workspace_todo.output.page import BAD, MAIN_TITLE, QUIET, REF, Cell, Page, Row, Table
from workspace_todo.output.status import holder_of
from workspace_todo.output.tasklist import STATE_STYLES, place_of, shown_title, task_marks, task_row, tree_rows
from workspace_todo.system import clock
from workspace_todo.tasks.dependencies import LinkTarget
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.task_set import TaskSet

_MOST_BLOCKERS = 40


def task_page(task_set: TaskSet, task: Task, seconds: float, journal: list[Event]) -> Page:
    page = Page().line((task.ref, f"bold {REF}"), "  ", (shown_title(task), MAIN_TITLE), task_marks(task_set, task))
    holder = holder_of(task_set, task)
    facts: list[tuple[str, Cell | None]] = [
        (
            "state",
            [
                (task.state, STATE_STYLES[task.state]),
                (f" {task.closed or ''}".rstrip() + " " * bool(holder), ""),
                *holder,
            ],
        ),
        ("repo", task_set.repo_of(task).path),
        ("file", place_of(task_set, task)),
        ("section", task.section),
        ("time", clock.spell_hours(seconds) if seconds else None),
    ]
    page.table(Table([[(name, QUIET), value] for name, value in facts if value]))

    if ancestors := task_set.ancestors(task):
        page.heading("Part of").table(
            Table([task_row(task_set, up, depth) for depth, up in enumerate(ancestors)], indent=2)
        )
    if task.notes:
        page.heading("Notes")
        for note in task.notes:
            page.line(note, indent=2)
    if children := task_set.children(task):
        family = set(task_set.family(task))
        page.heading("Subtasks").table(
            Table([row for c in children for row in tree_rows(task_set, c, family)], indent=2)
        )
    _add_links(page, task_set, task)
    if journal:
        rows: list[Row] = [
            [(f"{event.moment.astimezone():%Y-%m-%d %H:%M}", QUIET), (event.agent, QUIET), event.text or ""]
            for event in journal
        ]
        page.heading("Journal").table(Table(rows, indent=2))
    return page


def _add_links(page: Page, task_set: TaskSet, task: Task) -> None:
    dependencies = task_set.dependencies
    if dependencies.is_blocked(task):
        page.heading("Blocked by")
        _draw_blockers(page, task_set, task, "", {task})
    groups = {
        "Depends on": [target for target in dependencies.of(task) if not (target.blocks and task.unfinished)],
        "Blocks": [LinkTarget(waiter.ref, waiter) for waiter in dependencies.waiting_on(task)],
        "Related": [],
        "Duplicate of": [],
    }
    for holder, kind, _, target in dependencies.links():
        if holder is task and kind in ("related-to", "duplicate-of"):
            groups["Related" if kind == "related-to" else "Duplicate of"].append(target)
        elif target.task is task and kind in ("related-to", "duplicate-of"):
            groups["Related"].append(LinkTarget(holder.ref, holder))
    for title, targets in groups.items():
        if targets:
            page.heading(title).table(Table([_target_row(task_set, target) for target in targets], indent=2))


def _draw_blockers(page: Page, task_set: TaskSet, task: Task, stem: str, seen: set[Task]) -> None:
    blockers = task_set.dependencies.blockers(task)
    for target in blockers:
        branch, onward = ("└─ ", "   ") if target is blockers[-1] else ("├─ ", "│  ")
        ref, state, title = _target_row(task_set, target)
        again = target.task in seen
        page.line((stem + branch, QUIET), ref, "  ", state, "  ", title, (" (see above)" * again, QUIET), indent=2)
        if target.task and not again:
            seen.add(target.task)
            if len(seen) < _MOST_BLOCKERS:
                _draw_blockers(page, task_set, target.task, stem + onward, seen)
            elif task_set.dependencies.is_blocked(target.task):
                page.line((f"{stem}{onward}└─ more: wtodo show {target.ref}", QUIET), indent=2)


def _target_row(task_set: TaskSet, target: LinkTarget) -> Row:
    if target.task:
        return task_row(task_set, target.task)
    return (
        [(target.ref, REF), ("unknown", BAD), target.problem] if target.problem else [(target.ref, REF), "pruned", ""]
    )
