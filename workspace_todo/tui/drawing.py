"""Text as the board shows it. All of it passes through `as_text`, so that a task's words are never markup."""

import os

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from workspace_todo.model import State, Task
from workspace_todo.output.common.page import BAD, GOOD, INFERRED, NOTICE, QUIET, Cell, Span, spans_of
from workspace_todo.output.common.task_rows import labels_of, title_span
from workspace_todo.output.common.terminal import text_of
from workspace_todo.tasks.task_set import TaskSet

_SIGNS: dict[State, Span] = {
    State.OPEN: ("○ ", QUIET),
    State.ACTIVE: ("● ", f"bold {GOOD}"),
    State.DONE: ("✓ ", GOOD),
    State.CANCELLED: ("✗ ", QUIET),
    State.DELETED: ("✗ ", QUIET),
}
_SHORTEST_TITLE = 14


def as_text(cell: Cell) -> Text:
    return text_of(readable(cell), in_colour=not os.environ.get("NO_COLOR"))


def readable(cell: Cell) -> list[Span]:
    """Yellow cannot be read on a light terminal."""
    return [(text, style.replace(NOTICE, "blue")) for text, style in spans_of(cell)]


def strip_of(text: Text, pane: Widget) -> Strip:
    """A line that fills the pane's width."""
    width = pane.scrollable_content_region.width
    line = Text.assemble(text)
    line.truncate(width, overflow="ellipsis", pad=True)
    return Strip(line.render(pane.app.console), width).apply_style(pane.rich_style)


def spread(left: Text, right: Text, width: int) -> Text:
    """One line of exactly this width. The right part goes first if there is no room for both."""
    if not right or width - right.cell_len - 1 < min(_SHORTEST_TITLE, left.cell_len):
        right = Text()
    left.truncate(max(width - right.cell_len - bool(right), 0), overflow="ellipsis", pad=True)
    return left + Text(" " * bool(right)) + right


def task_line(task_set: TaskSet, task: Task, depth: int, width: int, aside: list[Span], *, is_picked: bool) -> Text:
    """The title is cut before its marks are, since those say what is urgent."""
    lead = as_text([("▌" if is_picked else " ", "bold magenta"), ("  " * depth, ""), _SIGNS[task.state]])
    labels = [(text, role) for text, role in labels_of(task_set, task) if role != INFERRED]
    whole, right = lead + as_text([title_span(task), *labels]), as_text(aside)
    room = width - right.cell_len - 1
    if whole.cell_len > room:
        urgent = as_text(_most_urgent(task_set, task))
        whole = lead + as_text([title_span(task)])
        if room - urgent.cell_len >= lead.cell_len + _SHORTEST_TITLE:
            whole.truncate(room - urgent.cell_len, overflow="ellipsis")
            whole += urgent
    return spread(whole, right, width)


def _most_urgent(task_set: TaskSet, task: Task) -> list[Span]:
    """In few words, for a row that has little room."""
    marks = {
        f" p{task.priority}": task.priority in (0, 1),
        " (overdue)": task_set.readiness.is_overdue(task),
        " (today)": task.due == task_set.readiness.today,
        " (blocked)": task_set.dependencies.is_blocked(task),
    }
    return [(mark, BAD) for mark, holds in marks.items() if holds and task.unfinished]
