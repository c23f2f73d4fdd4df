"""A page on a terminal: in colour, and fitted to its width."""

from collections.abc import Callable
from os import terminal_size
from typing import NamedTuple

import rich.table
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.segment import Segment, SegmentLines
from rich.text import Text

from workspace_todo.output.common.markup import styled
from workspace_todo.output.common.page import Cell, Line, Page, Table, spans_of
from workspace_todo.system.text.quoting import printable

_GAP = 2
_NARROWEST_CUT = 12
_NARROWEST_WRAP = 24
_LONGEST_SHOWN = 4000

ScreenLine = list[Segment]


class _TableColumn(NamedTuple):
    cells: list[Text]
    width: int
    """That of its widest cell."""
    is_of_numbers: bool
    may_be_cut: bool

    @property
    def least_width(self) -> int:
        return min(self.width, _NARROWEST_CUT) if self.may_be_cut else self.width


def screen_size() -> terminal_size:
    return terminal_size(Console().size)


def show_page(page: Page, console: Console | None = None, *, pager: Callable[[str], None] | None = None) -> None:
    """Print the page, or give it to `pager` if it is longer than the screen."""
    console = console or Console(highlight=False)
    lines: list[ScreenLine] = []
    for block in page.explaining_inferred().blocks:
        if isinstance(block, Line):
            lines += [list(text.render(console)) for text in fitted_line(block, console)]
        else:
            lines += _table_lines(block, console)
    if pager and len(lines) >= console.height:
        with console.capture() as capture:
            console.print(SegmentLines(lines, new_lines=True), crop=False)
        pager(capture.get().removesuffix("\n"))  # the pager ends the last line
    else:
        console.print(SegmentLines(lines, new_lines=True), crop=False)


def fitted_line(line: Line, console: Console) -> list[Text]:
    """The line in as many parts as the console's width needs."""
    text = _text(line.spans, console)
    if line.wrap:
        return _wrapped(text, line.indent, console)
    return [Text(" " * line.indent) + text]


def text_of(cell: Cell, *, in_colour: bool) -> Text:
    """The cell for rich. It is never a str, in which rich would read a title's `[x]` as markup."""
    spans = spans_of(cell)
    safe_spans = [(printable(part[:_LONGEST_SHOWN]), style) for part, style in spans]
    text = Text.assemble(*styled(safe_spans, in_colour=in_colour))
    if any(len(part) > _LONGEST_SHOWN for part, _ in spans):
        text.append("…")
    return text


def _text(cell: Cell, console: Console) -> Text:
    return text_of(cell, in_colour=bool(console.color_system) and not console.no_color)


def _wrapped(text: Text, indent: int, console: Console) -> list[Text]:
    width = console.width - indent
    if text.cell_len <= width:
        return [Text(" " * indent) + text]
    depth, words = _depth_and_words(text, width)
    parts = words.wrap(console, max(width - depth, 1))
    for part in parts:
        part.rstrip()
    return [Text(" " * (indent + depth)) + part for part in parts]


def _depth_and_words(text: Text, width: int) -> tuple[int, Text]:
    """Split off the leading spaces, which show a depth in a tree. The depth is bounded, to leave room for words."""
    leading_spaces = len(text) - len(text.plain.lstrip(" "))
    deepest = max(width - _NARROWEST_CUT, 0)
    return min(leading_spaces, deepest), text[leading_spaces:]


def _table_lines(table: Table, console: Console) -> list[ScreenLine]:
    columns = _columns_to_show(table, console)
    if not columns:
        return [[] for _ in table.rows]
    *leading, last = columns
    if table.shrink or last.is_of_numbers:
        return [_cut(line, console.width) for line in _grid_lines(columns, table.indent, console)]
    room = console.width - _margin_after(leading, table.indent)
    if leading and room < min(last.width, _NARROWEST_WRAP):
        return _stacked_lines(leading, last, table.indent, console)
    wrapping = last._replace(width=min(last.width, room))
    return _grid_lines([*leading, wrapping], table.indent, console)


def _columns_to_show(table: Table, console: Console) -> list[_TableColumn]:
    """Leaves out the empty columns, and as many optional ones as it takes to fit."""
    rows = [[_text(cell, console) for cell in row] for row in table.rows]
    if table.header:
        rows.insert(0, [Text.assemble((title, "bold")) for title in table.header])
    columns = {}
    for number, cells in enumerate(zip(*rows, strict=True)):
        width = max(cell.cell_len for cell in cells)
        if width:
            columns[number] = _TableColumn(list(cells), width, number in table.numbers, number in table.shrink)
    for number in table.optional:
        if _least_width(list(columns.values())) > console.width - table.indent:
            columns.pop(number, None)
    return list(columns.values())


def _least_width(columns: list[_TableColumn]) -> int:
    return sum(column.least_width for column in columns) + _GAP * (len(columns) - 1)


def _margin_after(columns: list[_TableColumn], indent: int) -> int:
    return indent + sum(column.width + _GAP for column in columns)


def _grid_lines(columns: list[_TableColumn], indent: int, console: Console) -> list[ScreenLine]:
    """A cell that is wider than its column wraps, unless it may be cut."""
    grid = rich.table.Table.grid()
    cells = []
    for column in columns:
        gap = 0 if column is columns[-1] else _GAP
        grid.add_column(
            justify="right" if column.is_of_numbers else "default",
            overflow="fold",
            width=None if column.may_be_cut else column.width + gap,  # rich narrows those that have no width
        )
        cells.append([_grid_cell(text, column, gap) for text in column.cells])
    for row in zip(*cells, strict=True):
        grid.add_row(*row)
    # Given less than this, rich would cut the refs too.
    width = max(console.width - indent, _least_width(columns))
    lines = console.render_lines(grid, console.options.update_width(width), pad=False)
    return [_without_trailing_spaces([Segment(" " * indent), *line]) for line in lines]


def _grid_cell(text: Text, column: _TableColumn, gap: int) -> RenderableType:
    """Only the cells that need it are padded or wrapped, since each of those doubles what rich spends on a cell."""
    if text.cell_len > column.width:
        depth, words = _depth_and_words(text, column.width)
        return Padding.indent(words, depth)
    text.no_wrap = True
    text.overflow = "ellipsis"
    if column.may_be_cut or column.is_of_numbers:
        return Padding(text, (0, gap, 0, 0))  # or it would reach into the gap
    return text


def _stacked_lines(leading: list[_TableColumn], last: _TableColumn, indent: int, console: Console) -> list[ScreenLine]:
    """For a narrow terminal: a last cell that does not fit beside the other cells stands below them."""
    margin = _margin_after(leading, indent)
    lines = []
    for start, end in zip(_grid_lines(leading, indent, console), last.cells, strict=True):
        if not end:
            lines.append(start)
        elif margin + end.cell_len <= console.width:
            lines.append([*Segment.adjust_line_length(start, margin), *end.render(console)])
        else:
            if start:
                lines.append(start)
            lines += [list(part.render(console)) for part in _wrapped(end, indent + _GAP, console)]
    return lines


def _without_trailing_spaces(line: ScreenLine) -> ScreenLine:
    while line and not line[-1].text.strip(" "):
        line.pop()
    if line:
        line[-1] = Segment(line[-1].text.rstrip(" "), line[-1].style)
    return line


def _cut(line: ScreenLine, width: int) -> ScreenLine:
    if Segment.get_line_length(line) <= width:
        return line
    return [*Segment.adjust_line_length(line, width - 1), Segment("…")]
