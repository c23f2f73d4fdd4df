"""Tasks as rows. Each row starts with the ref that the next command takes."""

import os
from collections.abc import Iterator

from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, State, Task
from workspace_todo.output.page import BAD, GOOD, INFERRED, NOTICE, QUIET, REF, TAG, TITLE, Row, Span, printable
from workspace_todo.system.storage.files import is_within
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX

STATE_STYLES = {
    State.OPEN: "",
    State.ACTIVE: f"bold {NOTICE}",
    State.DONE: GOOD,
    State.CANCELLED: QUIET,
    State.DELETED: QUIET,
}

_SAID_ANOTHER_WAY = {*STATE_TAGS, *PRIORITY_TAGS}


def list_text(task_set: TaskSet, tasks: list[Task]) -> str:
    """For a pipe. Scripts read it, so each title is as it is written."""
    lines = []
    for task, depth in with_depths(tasks):
        line = "  ".join((task.ref, task.state, "  " * depth + task.title))
        for text, _ in task_marks(task_set, task):
            line += text
        lines.append(printable(line).rstrip() + "\n")
    return "".join(lines)


def shown_title(task: Task) -> str:
    """Without the `workspace:` that put a goal in the meta-TODO, which its ref says already."""
    if task.repo != INBOX:
        return task.title
    prefix, _, rest = task.title.partition(": ")
    return rest.strip() if prefix.casefold() == INBOX and rest.strip() else task.title


def title_span(task: Task) -> Span:
    return shown_title(task), TITLE


def task_row(task_set: TaskSet, task: Task, depth: int = 0) -> Row:
    title: list[Span] = [("  " * depth, ""), title_span(task), *task_marks(task_set, task)]
    return [(task.ref, REF), (task.state, STATE_STYLES[task.state]), title]


def tree_rows(task_set: TaskSet, task: Task, shown: set[Task], depth: int = 0, *, notes: bool = False) -> Iterator[Row]:
    yield task_row(task_set, task, depth)
    if notes:
        for note in task.notes:
            yield ["", "", ("  " * (depth + 1) + note, QUIET)]
    for child in task_set.children(task):
        if child in shown:
            yield from tree_rows(task_set, child, shown, depth + 1, notes=notes)


def task_marks(task_set: TaskSet, task: Task) -> list[Span]:
    """What follows a title, each part with a space before it."""
    marks: list[Span] = []
    if task.priority is not None:
        marks.append((f" p{task.priority}", BAD if task.priority < 2 else NOTICE))
    if task.tags:
        marks += [(f" #{tag}", TAG) for tag in task.tags if tag not in _SAID_ANOTHER_WAY]
    if task.owner:
        marks.append((f" @{task.owner}", "blue"))
    if task.due:
        overdue = task_set.readiness.is_overdue(task)
        marks.append((f" (overdue {task.due})", BAD) if overdue else (f" (due {task.due})", QUIET))
    if (task.defer or task.parent) and (day := task_set.readiness.deferred_until(task)):
        marks.append((f" (deferred until {day})", QUIET))
    if task.every:
        rule = task.every if task.every.lower().startswith("every") else f"every {task.every}"
        marks.append((f" ({rule})", QUIET))
    if task_set.dependencies.is_blocked(task):
        marks.append((" (blocked)", BAD))
    if task.archived:
        marks.append((" (archived)", QUIET))
    if task.inferred:
        marks.append((" (inferred)", INFERRED))
    return [(" ", ""), *marks] if marks else marks


def short_path(path: str, cwd: str) -> str:
    """Relative when it lies below the caller's folder, so that it can be pasted either way."""
    return os.path.relpath(path, cwd) if is_within(path, cwd) and cwd != os.sep else path


def place_of(task_set: TaskSet, task: Task) -> str:
    return f"{short_path(task_set.path_of(task), task_set.context.cwd)}:{task.line}"


def with_depths(tasks: list[Task]) -> Iterator[tuple[Task, int]]:
    """A task is indented when it directly follows its parent or that parent's other descendants."""
    trail: list[Task] = []
    for task in tasks:
        while trail and (trail[-1].key != task.parent or trail[-1].repo != task.repo):
            trail.pop()
        yield task, len(trail)
        trail.append(task)
