"""An answer for people, laid out once and then shown either on a terminal or as plain lines."""

import os
from typing import NamedTuple

from workspace_todo.system.storage.files import is_within, relative_path, with_slashes

Span = tuple[str, str]
"""A text, and either a rich style or one of the roles below."""
Cell = str | Span | list[Span]
Row = list[Cell]

REF = "cyan"
QUIET = "dim"
GOOD = "green"
NOTICE = "yellow"
BAD = "red"

# Roles, by which a terminal knows what a text is.
TITLE = "title"
MAIN_TITLE = "main title"  # at the head of a page about its task
TAG = "tag"
INFERRED = "inferred"

INFERRED_MEANS = "inferred: the file has no checkboxes, so wtodo guessed which lines are tasks."
DRY_RUN: Span = ("Dry run: nothing was written.", QUIET)

_STYLE_OF_DIFF_SIGN = {"+": GOOD, "-": BAD, "@": REF}


class Line(NamedTuple):
    spans: list[Span]
    indent: int = 0
    wrap: bool = True


class Table(NamedTuple):
    """Its columns are named by their numbers, counted from 0."""

    rows: list[Row]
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
    """Lines and tables, from top to bottom. Each method that adds to it returns the page."""

    def __init__(self) -> None:
        self.blocks: list[Line | Table] = []
        self.explains_inferred = False
        self.counts_the_warnings = False
        """It says how many there are and how to see them, so they are not written below it."""

    def line(self, *cells: Cell, indent: int = 0) -> "Page":
        spans = [span for cell in cells for span in spans_of(cell)]
        self.blocks.append(Line(spans, indent))
        return self

    def gap(self) -> "Page":
        """Add an empty line, unless the page is empty or ends with one."""
        if self.blocks and self.blocks[-1] != Line([]):
            self.line()
        return self

    def heading(self, text: str) -> "Page":
        return self.gap().line((text, "bold"))

    def table(self, table: Table) -> "Page":
        self.blocks.append(table)
        return self

    def diff(self, text: str) -> "Page":
        for line in text.split("\n")[:-1]:
            style = _STYLE_OF_DIFF_SIGN.get(line[:1], "")
            self.blocks.append(Line([(line, style)], wrap=False))
        return self

    def explaining_inferred(self) -> "Page":
        """Say once what "inferred" means, below the first block that uses the word."""
        if self.explains_inferred:
            return self
        for position, block in enumerate(self.blocks):
            if _says_inferred(block):
                self.blocks.insert(self._end_of_list(position), Line([(INFERRED_MEANS, QUIET)]))
                self.explains_inferred = True
                break
        return self

    def _end_of_list(self, position: int) -> int:
        """The position after this block. Indented blocks in a row are one list, which no remark may cut in two."""
        end = position + 1
        if self.blocks[position].indent:
            while end < len(self.blocks) and self.blocks[end].indent:
                end += 1
        return end


def spans_of(cell: Cell) -> list[Span]:
    if isinstance(cell, str):
        return [(cell, "")]
    if isinstance(cell, tuple):
        return [cell]
    return cell


def aside(text: str, style: str = QUIET) -> Span:
    """The text in brackets, to follow a title. An empty text gives an empty span."""
    if not text:
        return "", style
    return f"  ({text})", style


def short_path(path: str, cwd: str) -> str:
    """A path that can be pasted: relative if it lies below the caller's folder, and otherwise whole."""
    if is_within(path, cwd) and cwd != os.path.dirname(cwd):
        return relative_path(path, cwd)
    return with_slashes(path)


def _says_inferred(block: Line | Table) -> bool:
    if isinstance(block, Line):
        spans = block.spans
    else:
        spans = [span for row in block.rows for cell in row for span in spans_of(cell)]
    return any(role == INFERRED for _, role in spans)
