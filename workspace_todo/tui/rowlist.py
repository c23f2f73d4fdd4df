"""A list with a cursor, which draws only the lines that are in view."""

from collections.abc import Callable
from itertools import chain

from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from workspace_todo.tui.drawing import as_text, strip_of
from workspace_todo.tui.keys import bindings
from workspace_todo.tui.rows import ListRow

Draw = Callable[[ListRow, int], Text]
"""A row at a width."""
_LINES_KEPT = 500


class RowList(ScrollView, can_focus=True):
    BINDINGS = bindings(
        {
            "down,j": "step(1)",
            "up,k": "step(-1)",
            "pagedown,ctrl+d": "page(1)",
            "pageup,ctrl+u": "page(-1)",
            "home,g": "jump(0)",
            "end,G": "jump(-1)",
        }
    )

    class Moved(Message):
        def __init__(self, rows: "RowList", clicks: int = 0) -> None:
            super().__init__()
            self.rows = rows
            self.clicks = clicks

    def __init__(
        self, draw: Draw, follow: Callable[["RowList"], None] = lambda _: None, *, id: str, classes: str = ""
    ) -> None:
        """`follow` is called in step with the cursor, so what it changes is drawn in the same frame."""
        super().__init__(id=id, classes=classes)
        self._follow = follow
        self.rows: list[ListRow] = []
        self.cursor = 0
        self.when_empty = ""
        self._subtitle = ""
        self._draw = draw
        self._drawn: LRUCache[tuple[int, int], Strip] = LRUCache(_LINES_KEPT)

    @property
    def current(self) -> ListRow | None:
        row = self.rows[self.cursor] if self.cursor < len(self.rows) else None
        return row if row and row.selectable else None

    def show(self, rows: list[ListRow], select: str | None = None) -> None:
        """Show new rows, with the cursor on the row whose key is `select`.

        Without that, the cursor stays on its row, and that row on its line of the screen. If the row is gone, the
        cursor keeps its position.
        """
        wanted = select
        if not wanted and self.current:
            wanted = self.current.key
        line = self.cursor - self.scroll_offset.y
        keys = [row.key for row in rows]
        position = keys.index(wanted) if wanted in keys else min(self.cursor, len(rows) - 1)
        self.rows = rows
        self.virtual_size = Size(0, len(rows))
        self.cursor = self._nearest(position, 1)
        if self.scroll_offset.y:
            self.scroll_to(y=self.cursor - line, animate=False, immediate=True)
        was_in_view = 0 <= line < self.size.height
        if select or was_in_view or not self.current:
            self._keep_the_cursor_in_view()
        self.redraw()

    def set_subtitle(self, text: str) -> None:
        if text != self._subtitle:  # setting it draws the whole list again
            self._subtitle = text
            self.border_subtitle = as_text(text)

    def go_to(self, position: int, direction: int = 1) -> None:
        earlier = self.cursor
        self.cursor = self._nearest(min(position, len(self.rows) - 1), direction)
        self.refresh_line(earlier)
        self.refresh_line(self.cursor)
        self._keep_the_cursor_in_view()
        self._follow(self)
        self.post_message(self.Moved(self))

    def action_step(self, direction: int) -> None:
        self.go_to(self.cursor + direction, direction)

    def action_page(self, direction: int) -> None:
        self.go_to(self.cursor + direction * max(self.size.height - 1, 1), direction)

    def action_jump(self, end: int) -> None:
        """Go to the first row if `end` is 0, and to the last if it is -1."""
        if end:
            self.go_to(len(self.rows), -1)
        else:
            self.go_to(0)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return  # on the border
        position = offset.y + self.scroll_offset.y
        if position < len(self.rows):
            self.go_to(position)
            self.post_message(self.Moved(self, event.chain))

    def on_focus(self) -> None:
        self.refresh()
        self._follow(self)

    def on_blur(self) -> None:
        self.refresh()

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        width = self.scrollable_content_region.width
        if position >= len(self.rows):
            return strip_of(Text(f" {self.when_empty}" if y == 0 else "", "dim"), self)
        if position == self.cursor and self.current:
            return strip_of(self._under_the_cursor(self._draw(self.rows[position], width)), self)
        if (position, width) not in self._drawn:
            self._drawn[position, width] = strip_of(self._draw(self.rows[position], width), self)
        return self._drawn[position, width]

    def redraw(self) -> None:
        """For when the same rows have come to look different."""
        self._drawn.clear()
        self.refresh()

    def _under_the_cursor(self, line: Text) -> Text:
        """The line with the cursor on it. Reversed video shows on a light terminal, a dark one, and with no colour."""
        if self.has_focus or not self.can_focus:
            return Text(line.plain, "reverse")
        if self.has_class("column") or not line.plain.startswith(" "):
            return line
        return Text.assemble(("▸", "green"), line[1:], style="bold")

    def _nearest(self, position: int, direction: int) -> int:
        """The first row from there on that can be selected, or else the first the other way."""
        if not self.rows:
            return 0
        position = max(position, 0)
        downward = range(position, len(self.rows))
        upward = range(position, -1, -1)
        order = chain(downward, upward) if direction > 0 else chain(upward, downward)
        return next((number for number in order if self.rows[number].selectable), 0)

    def _keep_the_cursor_in_view(self) -> None:
        """Scroll so that the cursor shows, with the headings that stand straight above it."""
        top = self.cursor
        while top > max(self.cursor - 3, 0) and not self.rows[top - 1].selectable:
            top -= 1
        self.scroll_to_region(Region(0, top, 1, self.cursor - top + 1), animate=False, immediate=True, x_axis=False)
