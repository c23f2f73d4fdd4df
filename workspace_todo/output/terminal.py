"""A page on a terminal: in colour, and fitted to its width."""

from collections.abc import Callable, Iterator

from rich.console import Console
from rich.text import Text

from workspace_todo.output.markup import styled
from workspace_todo.output.page import (
    Cell,
    Line,
    Page,
    Table,
    printable,
    spans_of,
)

_GAP = 2
_NARROWEST_CUT = 12
_NARROWEST_WRAP = 24
_LONGEST_SHOWN = 4000


def show_page(page: Page, console: Console | None = None, *, pager: Callable[[str], None] | None = None) -> None:
    """`pager` gets a page that is longer than the screen."""
    console = console or Console(highlight=False)
    lines = page_lines(page.explaining_inferred(), console)
    if pager and len(lines) >= console.height:
        with console.capture() as capture:
            console.print(Text("\n").join(lines), soft_wrap=True, end="")
        pager(capture.get())
    elif lines:
        console.print(Text("\n").join(lines), soft_wrap=True)


def page_lines(page: Page, console: Console) -> list[Text]:
    """Fitted to the console's width."""
    lines: list[Text] = []
    for block in page.blocks:
        lines += _line(block, console) if isinstance(block, Line) else _table(block, console)
    return lines


def _text(cell: Cell, console: Console) -> Text:
    return text_of(cell, in_colour=bool(console.color_system) and not console.no_color)


def text_of(cell: Cell, *, in_colour: bool) -> Text:
    spans = [(printable(part[:_LONGEST_SHOWN]), style) for part, style in spans_of(cell)]
    # Never a str: rich would read `[x]` in a title as markup.
    text = Text.assemble(*styled(spans, in_colour=in_colour))
    return text.append("…") if any(len(part) > _LONGEST_SHOWN for part, _ in spans_of(cell)) else text


def _line(line: Line, console: Console) -> Iterator[Text]:
    text = _text(line.spans, console)
    parts = _wrapped(text, console.width - line.indent, console) if line.wrap else [text]
    return (Text(" " * line.indent) + part for part in parts)


def _wrapped(text: Text, width: int, console: Console) -> list[Text]:
    if text.cell_len <= width:
        return [text]
    # Leading spaces show depth in a tree, so the wrapped part hangs under the text and not under them.
    depth = min(len(text) - len(text.plain.lstrip(" ")), max(width - _NARROWEST_CUT, 0))
    parts = [Text(" " * depth) + part for part in text[depth:].wrap(console, max(width - depth, 1))]
    for part in parts:
        part.rstrip()
    return parts


def _table(table: Table, console: Console) -> Iterator[Text]:
    header = [[Text(title, "bold") for title in table.header]] if table.header else []
    rows = header + [[_text(cell, console) for cell in row] for row in table.rows]
    if not rows:
        return
    natural = {n: max(text.cell_len for text in column) for n, column in enumerate(zip(*rows, strict=True))}
    widths = _fit(table, {n: width for n, width in natural.items() if width}, console.width - table.indent)
    last = max(widths, default=0)
    for row in rows:
        line = Text(" " * table.indent)
        for n, width in widths.items():
            if n == last and not table.shrink and n not in table.numbers:
                yield from _with_wrapped_end(line, row[n], table.indent, console)
                break
            row[n].truncate(width, overflow="ellipsis")
            row[n].align("right" if n in table.numbers else "left", width)
            line += row[n] + Text(" " * _GAP)
        else:
            line.rstrip()
            line.truncate(console.width, overflow="ellipsis")
            yield line


def _with_wrapped_end(start: Text, end: Text, indent: int, console: Console) -> Iterator[Text]:
    margin = start.cell_len
    if console.width - margin < min(_NARROWEST_WRAP, end.cell_len):
        start.rstrip()
        yield from [start] if start else []
        margin = indent + _GAP
        start = Text(" " * margin)
    for part in _wrapped(end, console.width - margin, console):
        yield start + part
        start = Text(" " * margin)


def _fit(table: Table, widths: dict[int, int], available: int) -> dict[int, int]:
    def excess(of: dict[int, int]) -> int:
        return sum(of.values()) + _GAP * (len(of) - 1) - available

    for column in table.optional:
        if excess({n: min(width, _NARROWEST_CUT) if n in table.shrink else width for n, width in widths.items()}) > 0:
            widths.pop(column, None)
    for _ in range(max(excess(widths), 0)):
        widest = max((n for n in table.shrink if n in widths), key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST_CUT:
            break
        widths[widest] -= 1
    return widths
