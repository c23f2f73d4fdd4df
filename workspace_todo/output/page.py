"""An answer for people, laid out once and then shown either on a terminal or as plain lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from workspace_todo.system.text.markdown import UNSAFE

Span = tuple[str, str]
"""Text and a rich style, or one of the roles below."""
Cell = str | Span | list[Span]
Row = list[Cell]

REF, QUIET, GOOD, NOTICE, BAD = "cyan", "dim", "green", "yellow", "red"
TITLE, MAIN_TITLE, TAG, INFERRED = "title", "main title", "tag", "inferred"
"""Roles, by which a terminal knows what a text is. A main title heads a page about its task."""
INFERRED_MEANS = "inferred: the file has no checkboxes, so wtodo worked out which lines are tasks."


class Line(NamedTuple):
    spans: list[Span]
    indent: int = 0
    wrap: bool = True


class Table(NamedTuple):
    rows: Iterable[Row]
    header: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()
    """Columns aligned to the right."""
    shrink: tuple[int, ...] = ()
    """Columns that may be cut to fit. With none, the last column wraps."""
    optional: tuple[int, ...] = ()
    """Columns that a narrow terminal drops, in this order."""
    indent: int = 0
    padded: bool = True
    """Whether plain output aligns the columns. A long listing does without, since an agent pays for every space."""


class Page:
    def __init__(self) -> None:
        self.blocks: list[Line | Table] = []
        self.explains_inferred = False

    def line(self, *cells: Cell, indent: int = 0) -> "Page":
        self.blocks.append(Line([span for cell in cells for span in spans_of(cell)], indent))
        return self

    def gap(self) -> "Page":
        return self.line() if self.blocks and self.blocks[-1] != Line([]) else self

    def heading(self, text: str) -> "Page":
        return self.gap().line((text, "bold"))

    def table(self, table: Table) -> "Page":
        self.blocks.append(table)
        return self

    def explaining_inferred(self) -> "Page":
        """Below the first block that calls something inferred, say what that means."""
        if self.explains_inferred:
            return self
        for position, block in enumerate(self.blocks):
            rows: list[Row] = [[block.spans]] if isinstance(block, Line) else list(block.rows)
            if isinstance(block, Table):
                self.blocks[position] = block._replace(rows=rows)  # they may have been an iterator
            if any(role == INFERRED for row in rows for cell in row for _, role in spans_of(cell)):
                self.blocks.insert(self._end_of_list(position), Line([(INFERRED_MEANS, QUIET)]))
                self.explains_inferred = True
                break
        return self

    def _end_of_list(self, position: int) -> int:
        """The position after this block. Indented blocks in a row are one list, which no remark may cut in two."""
        end = position + 1
        while self.blocks[position].indent and end < len(self.blocks) and self.blocks[end].indent:
            end += 1
        return end

    def diff(self, text: str) -> "Page":
        styles = {"+": GOOD, "-": BAD, "@": REF}
        self.blocks += [Line([(line, styles.get(line[:1], ""))], wrap=False) for line in text.split("\n")[:-1]]
        return self


def spans_of(cell: Cell) -> list[Span]:
    return [(cell, "")] if isinstance(cell, str) else [cell] if isinstance(cell, tuple) else cell


def printable(text: str) -> str:
    """One line that cannot move the cursor, set a title or hide what follows."""
    return text if text.isprintable() else re.sub(UNSAFE, lambda match: " " if match[0].isspace() else "\ufffd", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
