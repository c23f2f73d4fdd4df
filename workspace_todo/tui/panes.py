"""The board's panes, and what they show of a snapshot. Nothing here changes a task."""

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from workspace_todo.model import Ref, Task
from workspace_todo.output.common.page import GOOD, QUIET, Span
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system.git.status import GitState
from workspace_todo.tui.detail import DetailPane
from workspace_todo.tui.drawing import as_text, task_line
from workspace_todo.tui.rowlist import RowList
from workspace_todo.tui.rows import COLUMNS, ListRow, column_rows, need_rows, tree_rows
from workspace_todo.tui.sidebar import draw_scope, scope_rows
from workspace_todo.tui.snapshot import ALL, INBOX_VIEW, NEEDS_YOU, TODAY, Snapshot

_WIDE = 140
_NARROWEST_WITH_KEYS = 70
_LONGEST_REPO = 14
_WHEN_EMPTY = {
    TODAY: "Nothing is due, in progress or ready.",
    INBOX_VIEW: "The inbox is empty.",
    NEEDS_YOU: "Nothing waits for you.",
}


class Panes(Horizontal):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.git: dict[str, GitState] = {}
        self.needs: list[Need] = []
        self.scope = ALL
        self.text = ""
        self.picked: set[Ref] = set()
        self.toggled: set[str] = set()
        self.in_columns = False
        self.scopes = RowList(draw_scope, self._follow_the_scope, id="scopes")
        self.tree_list = RowList(self._draw, self._follow_the_task, id="tree")
        self.columns = [
            RowList(self._draw, self._follow_the_task, id=f"column-{number}", classes="column")
            for number in range(len(COLUMNS))
        ]
        self.detail = DetailPane()
        self.active = self.tree_list
        """The list of tasks that the keys act on, also while the focus is in another pane."""

    def compose(self) -> ComposeResult:
        yield self.scopes
        with Container(id="work"):
            yield Horizontal(self.tree_list, *self.columns, id="lists")
            yield self.detail

    def on_mount(self) -> None:
        self.scopes.border_title = as_text(self.snapshot.task_set.workspace.name)
        self._fit(self.app.size.width)
        self.show_scopes()
        self.show_tasks()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size.width)
        self.show_scopes()

    @property
    def selected(self) -> Task | None:
        return self.active.current.task if self.active.current else None

    @property
    def selected_ref(self) -> Ref | None:
        return self.selected.ref if self.selected else None

    @property
    def chosen(self) -> list[Task]:
        """Those that were picked with the space bar, or else the one under the cursor."""
        found = [self.snapshot.task_set.at(ref) for ref in self.picked]
        picked = [task for task in found if task]
        if picked:
            return sorted(picked, key=lambda task: (task.repo, task.source, task.line))
        return [self.selected] if self.selected else []

    @property
    def task_lists(self) -> list[RowList]:
        return self.columns if self._shows_columns else [self.tree_list]

    @property
    def _shows_columns(self) -> bool:
        """What waits for the user is not only tasks, so it is always a list."""
        return self.in_columns and self.scope != NEEDS_YOU

    def take(self, snapshot: Snapshot, select: Ref | None = None) -> None:
        """Show a new snapshot. The cursor goes to `select`, or else follows its task through a new title or a move."""
        old_ref = self.selected_ref
        if select is None and old_ref:
            successor = snapshot.task_set.follow(old_ref) or snapshot.task_set.reworded(old_ref)
            if successor and successor.ref != old_ref:
                select = successor.ref
        self.picked = {ref for ref in self.picked if _title_at(snapshot, ref) == _title_at(self.snapshot, ref)}
        self.snapshot = snapshot
        self.show_scopes()
        self.show_tasks(select)

    def take_needs(self, needs: list[Need]) -> None:
        self.needs = needs
        self.show_scopes()
        if self.scope == NEEDS_YOU:
            self.show_tasks()

    def filter_by(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.show_tasks(self.selected_ref)

    def pick(self, refs: set[Ref]) -> None:
        self.picked = refs
        for rows in self.task_lists:
            rows.redraw()
        self._show_the_selection()

    def go_to_the_first_task(self) -> None:
        self.focus_on(next((rows for rows in self.task_lists if rows.rows), self.active))
        self.active.action_jump(0)

    def focus_on(self, rows: RowList) -> None:
        self.screen.set_focus(rows)
        if rows is not self.scopes:
            self.active = rows

    def show_scopes(self) -> None:
        self.scopes.show(scope_rows(self.snapshot, self.git, len(self.needs), with_branches=self.has_class("wide")))
        self.scope = self.scopes.current.key if self.scopes.current else ALL

    def show_tasks(self, select: str | None = None) -> None:
        """The cursor goes to the row with the key `select`, and otherwise stays with its task."""
        self.set_class(self._shows_columns, "in-columns")
        if self._shows_columns:
            self._show_columns(select)
        else:
            self._show_the_tree(select)
        if self.active not in self.task_lists:
            self._turn_to(self.task_lists[0])
        self._show_the_selection()

    def _follow_the_scope(self, scopes: RowList) -> None:
        if scopes.current and scopes.current.key != self.scope:
            self.scope = scopes.current.key
            self.show_tasks()
            self.active.action_jump(0)

    def _follow_the_task(self, rows: RowList) -> None:
        if self.screen.focused is rows:
            self.active = rows
        self._show_the_selection()

    def _show_columns(self, select: str | None) -> None:
        followed = select or self.selected_ref
        all_rows = column_rows(self.snapshot, self.scope, self.text)
        for column, title, rows in zip(self.columns, COLUMNS, all_rows, strict=True):
            has_it = any(row.key == followed for row in rows)
            has_arrived = has_it and column is not self.active
            column.show(rows, followed if has_arrived else select)
            column.border_title = f"{title} {sum(row.selectable for row in rows):,}"
            column.set_class(not rows, "empty")
            if has_arrived:
                self._turn_to(column)

    def _show_the_tree(self, select: str | None) -> None:
        tree = self.tree_list
        if self.active is not tree:
            select = select or self.selected_ref
        tree.when_empty = "No task matches." if self.text else _WHEN_EMPTY.get(self.scope, "Press a to add a task.")
        if self.scope == NEEDS_YOU:
            tree.show(need_rows(self.snapshot, self.needs, self.text), select)
        else:
            tree.show(tree_rows(self.snapshot, self.scope, self.text, self.toggled), select)
        tree.border_title = as_text(self.scopes.current.spans[0] if self.scopes.current else "")

    def _show_the_selection(self) -> None:
        in_force = []
        if self.text:
            in_force.append(f"/{self.text}")
        if self.picked:
            in_force.append(f"{len(self.picked)} selected")
        for rows in self.task_lists:
            rows.set_subtitle(" · ".join(in_force) if rows is self.active else "")
        self.detail.show(self.snapshot, self.selected)

    def _turn_to(self, rows: RowList) -> None:
        had_the_focus = self.screen.focused is self.active
        self.active = rows
        if had_the_focus:
            self.screen.set_focus(rows)

    def _fit(self, width: int) -> None:
        self.set_class(width >= _WIDE, "wide")
        self.set_class(width < _WIDE, "narrow")

    def _draw(self, row: ListRow, width: int) -> Text:
        if row.task is None:
            return as_text([(" " + "  " * row.depth, ""), *row.spans])
        aside = [] if self._shows_columns else self._aside(row.task, width)
        return task_line(self.snapshot.task_set, row.task, row.depth, width, aside, is_picked=row.key in self.picked)

    def _aside(self, task: Task, width: int) -> list[Span]:
        """What stands at a row's right edge."""
        proposal = self.snapshot.proposals.get(task)
        if proposal and proposal.route.repo:
            return [(f"→ {proposal.route.repo} ", GOOD)]
        is_under_no_repo = self.scope == TODAY or self.snapshot.filters.sort != "file"
        has_room = width >= _NARROWEST_WITH_KEYS
        if is_under_no_repo and has_room:
            return [(f"{task.ref} ", QUIET)]
        if is_under_no_repo:
            return [(f"{task.repo[:_LONGEST_REPO]} ", QUIET)]
        if has_room:
            key_in_its_source = task.key.rpartition("/")[2]
            return [(f"{key_in_its_source} ", QUIET)]
        return []


def _title_at(snapshot: Snapshot, ref: Ref) -> str | None:
    task = snapshot.task_set.at(ref)
    return task.title if task else None
