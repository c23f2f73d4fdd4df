"""Text as the board shows it. All of it passes through `as_text`, so that a task's words are never markup."""

import os

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from workspace_todo.model import State, Task
from workspace_todo.output.common.page import BAD, GOOD, INFERRED, NOTICE, QUIET, Cell, Span, spans_of
from workspace_todo.output.common.task_rows import branch_label, labels_of, title_span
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
    """The same spans with blue for yellow, which cannot be read on a light terminal."""
    return [(text, style.replace(NOTICE, "blue")) for text, style in spans_of(cell)]


def strip_of(text: Text, pane: Widget) -> Strip:
    """A line that fills the pane's width."""
    width = pane.scrollable_content_region.width
    line = Text.assemble(text)
    line.truncate(width, overflow="ellipsis", pad=True)
    return Strip(line.render(pane.app.console), width).apply_style(pane.rich_style)


def spread(left: Text, right: Text, width: int) -> Text:
    """One line of exactly this width. The right part is left out if there is no room for both."""
    room_for_left = width - right.cell_len - 1
    if not right or room_for_left < min(_SHORTEST_TITLE, left.cell_len):
        left.truncate(max(width, 0), overflow="ellipsis", pad=True)
        return left
    left.truncate(room_for_left, overflow="ellipsis", pad=True)
    return left + Text(" ") + right


def task_line(task_set: TaskSet, task: Task, depth: int, width: int, aside: list[Span], *, is_picked: bool) -> Text:
    """A task's row. Where room is short, the title is cut and the labels that say what is urgent stay."""
    lead = as_text([("▌" if is_picked else " ", "bold magenta"), ("  " * depth, ""), _SIGNS[task.state]])
    labels = [(text, role) for text, role in labels_of(task_set, task) if role != INFERRED]
    whole = lead + as_text([title_span(task), *labels])
    right = as_text(aside)
    room = width - right.cell_len - 1
    if whole.cell_len > room:
        urgent = as_text(_most_urgent(task_set, task))
        whole = lead + as_text([title_span(task)])
        if room - urgent.cell_len >= lead.cell_len + _SHORTEST_TITLE:
            whole.truncate(room - urgent.cell_len, overflow="ellipsis")
            whole += urgent
    return spread(whole, right, width)


def _most_urgent(task_set: TaskSet, task: Task) -> list[Span]:
    """The labels that say what is urgent, in few words."""
    if on_branches := branch_label(task_set, task):
        return on_branches
    if not task.unfinished:
        return []
    labels = []
    if task.priority in (0, 1):
        labels.append(f" p{task.priority}")
    if task_set.readiness.is_overdue(task):
        labels.append(" (overdue)")
    if task.due == task_set.readiness.today:
        labels.append(" (today)")
    if task_set.dependencies.is_blocked(task):
        labels.append(" (blocked)")
    return [(label, BAD) for label in labels]
