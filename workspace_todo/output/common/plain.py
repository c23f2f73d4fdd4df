"""A page for a pipe or a mail: no colour, and nothing cut or wrapped."""

from collections.abc import Iterator

from workspace_todo.output.common.page import Cell, Line, Page, Table, spans_of
from workspace_todo.system.text.quoting import printable


def plain_text(page: Page) -> str:
    lines: list[str] = []
    for block in page.blocks:
        if isinstance(block, Line):
            lines.append(" " * block.indent + _text(block.spans))
        else:
            lines += _table_lines(block)
    return "".join(f"{line}\n" for line in lines)


def _table_lines(table: Table) -> Iterator[str]:
    rows = [[_text(cell) for cell in row] for row in table.rows]
    if table.header:
        rows.insert(0, list(table.header))
    if table.padded:
        rows = _aligned(rows, table.numbers)
    for row in rows:
        line = " " * table.indent + "  ".join(row)
        yield line.rstrip()


def _aligned(rows: list[list[str]], right_aligned: tuple[int, ...]) -> list[list[str]]:
    """The same rows, with each text padded to the width of its column."""
    from rich.cells import cell_len  # `list`, `add` and `done` align nothing, and need not load it

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, column: int) -> str:
        padding = " " * (widths[column] - cell_len(text))
        if column in right_aligned:
            return padding + text
        return text + padding

    return [[padded(text, column) for column, text in enumerate(row)] for row in rows]


def _text(cell: Cell) -> str:
    return printable("".join(text for text, _ in spans_of(cell)))
