"""A page for a pipe or a mail: no colour, and nothing cut or wrapped."""

from collections.abc import Iterator
from unicodedata import east_asian_width

from workspace_todo.output.page import Cell, Line, Page, Table, printable


def plain_text(page: Page) -> str:
    lines: list[str] = []
    for block in page.blocks:
        if isinstance(block, Line):
            lines.append(" " * block.indent + _text(block.spans))
        else:
            lines += _aligned(block) if block.padded else _joined(block)
    return "\n".join([*lines, ""]) if lines else ""


def wrapped_at_spaces(text: str, columns: int) -> list[str]:
    """For a terminal, which would break a line anywhere. A word too long for any line, such as a path, stays whole."""
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if _width(f"{lines[-1]} {word}") <= columns:
            lines[-1] += f" {word}"
        else:
            lines.append(f"  {word}" if _width(word) + 2 <= columns else word)
    return lines


def _joined(table: Table) -> Iterator[str]:
    margin = " " * table.indent
    for row in table.rows:
        yield margin + printable("  ".join([cell if isinstance(cell, str) else _text(cell) for cell in row])).rstrip()


def _aligned(table: Table) -> Iterator[str]:
    rows = [[_text(cell) for cell in row] for row in [*([table.header] if table.header else []), *table.rows]]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        pads = [" " * (width - _width(text)) for text, width in zip(row, widths, strict=True)]
        cells = [pads[n] + text if n in table.numbers else text + pads[n] for n, text in enumerate(row)]
        yield (" " * table.indent + "  ".join(cells)).rstrip()


def _text(cell: Cell) -> str:
    if isinstance(cell, list):
        return printable("".join([text for text, _ in cell]))
    return printable(cell if isinstance(cell, str) else cell[0])


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)
