"""The selected task in full."""

import asyncio
from functools import lru_cache

from rich.console import Console
from rich.text import Text
from textual import work
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from workspace_todo.errors import WtodoError
from workspace_todo.history.log import LogQuery, log_of
from workspace_todo.model import Ref, Task
from workspace_todo.output.common.copies import copy_age
from workspace_todo.output.common.page import BAD, GOOD, MAIN_TITLE, QUIET, REF, Line, Page, Row
from workspace_todo.output.common.task_rows import PAST_TENSE, holder_of, labels_of, set_off, shown_title, title_span
from workspace_todo.output.common.terminal import fitted_line
from workspace_todo.output.log import local_time
from workspace_todo.system.storage.files import relative_path
from workspace_todo.tasks.claims import claim_on
from workspace_todo.tasks.dependencies import LinkTarget
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tui.drawing import readable, strip_of
from workspace_todo.tui.keys import bindings
from workspace_todo.tui.snapshot import Snapshot
from workspace_todo.workspace.context import Context

_MOST_NOTES = 200
_MOST_LINKS = 20
_MOST_ENTRIES = 12
_SECONDS_BEFORE_HISTORY = 0.3
_NARROWEST = 20


class DetailPane(ScrollView, can_focus=True):
    BINDINGS = bindings({"j": "scroll_down", "k": "scroll_up"})

    def __init__(self) -> None:
        super().__init__(id="detail")
        self._shown: tuple[Snapshot, Task] | None = None
        self._history: list[Row] = []
        self._lines: list[Text] = []

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        return strip_of(self._lines[position] if position < len(self._lines) else Text(), self)

    def on_resize(self) -> None:
        self._draw()

    def show(self, snapshot: Snapshot, task: Task | None) -> None:
        shown = (snapshot, task) if task else None
        if shown == self._shown:
            return
        is_the_same_task = task and self._shown and self._shown[1].ref == task.ref
        if not is_the_same_task:
            self._history = []
            self.scroll_y = 0
        self._shown = shown
        self._draw()
        self._load_history()

    def _draw(self) -> None:
        console = _console(max(self.size.width - 1, _NARROWEST))
        page = _page_of(*self._shown, self._history) if self._shown else Page()
        self._lines = []
        for block in page.blocks:
            assert isinstance(block, Line)  # this page has no table
            self._lines += fitted_line(block._replace(spans=readable(block.spans)), console)
        # A new size lays the whole screen out again, which a task that fits has no need of.
        fits = len(self._lines) <= self.size.height
        self.virtual_size = Size(0, 0 if fits else len(self._lines))
        self.refresh()

    @work(exclusive=True)
    async def _load_history(self) -> None:
        """Load the task's history once the cursor has come to rest, since that asks git."""
        await asyncio.sleep(_SECONDS_BEFORE_HISTORY)
        if self._shown:
            snapshot, task = self._shown
            self._history = await asyncio.to_thread(_history_of, snapshot.task_set.context.afresh(), task.ref)
            self._draw()


@lru_cache(maxsize=1)
def _console(width: int) -> Console:
    return Console(width=width, color_system="standard")


def _page_of(snapshot: Snapshot, task: Task, history: list[Row]) -> Page:
    task_set = snapshot.task_set
    task_set.file_of(task).complete_notes([task])
    page = Page().line((shown_title(task), MAIN_TITLE), set_off(labels_of(task_set, task)))
    holder = holder_of(task_set, task)
    if holder:
        holder.insert(0, (" by " if claim_on(task_set, task) else " ", QUIET))
    page.line((task.ref, REF), f"  {task.state}", holder)
    place = f"{relative_path(task_set.path_of(task), task_set.repo_of(task).path)}:{task.line}"
    if url := task_set.url_of(task):
        place = f"{url} ({copy_age(task_set.file_of(task))})"
    elif not task_set.file_of(task).takes_changes:
        place += " (read-only)"
    page.line((place, QUIET))
    proposal = snapshot.proposals.get(task)
    if proposal and proposal.route.repo:
        page.line((f"y moves it to {proposal.route.repo}: ", GOOD), proposal.route.reason)
    elif proposal:
        page.line("No repo is proposed: ", proposal.route.reason)
    if parent := task_set.parent(task):
        page.line(("part of ", QUIET), title_span(parent))
    unblocked = [LinkTarget(waiter.ref, waiter) for waiter in task_set.dependencies.needing(task)]
    blockers = task_set.dependencies.blockers(task)
    _add_part(page, "Blocked by", [_link_row(target) for target in blockers[:_MOST_LINKS]])
    _add_part(page, "Unblocks", [_link_row(target) for target in unblocked[:_MOST_LINKS]])
    _add_part(page, "Notes", [[note] for note in task.notes[:_MOST_NOTES]])
    _add_part(page, "History", history)
    return page


def _add_part(page: Page, title: str, rows: list[Row]) -> None:
    if rows:
        page.heading(title)
    for row in rows:
        page.line(*row, indent=1)


def _link_row(target: LinkTarget) -> Row:
    return [(target.ref, REF), " ", title_span(target.task) if target.task else (target.problem or "", BAD)]


def _history_of(context: Context, ref: Ref) -> list[Row]:
    """It runs in a thread, and so reads a task set of its own."""
    try:
        log = log_of(TaskSet(context), ref, LogQuery(float("-inf"), _MOST_ENTRIES))
    except (WtodoError, OSError) as error:
        return [[(str(error), QUIET)]]
    rows = []
    for entry, history in log.rows:
        row: Row = [(f"{local_time(entry.time):%Y-%m-%d %H:%M} ", QUIET), PAST_TENSE.get(entry.action, entry.action)]
        if history.ref != ref:
            row.append(f" {history.ref}")
        if entry.agent:
            row.append((f" by {entry.agent}", QUIET))
        rows.append(row)
    return rows
