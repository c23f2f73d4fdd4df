"""What a reader finds in a file, before any of it becomes a task: items, headings and other blocks."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from workspace_todo.formats.core.boxes import Legend
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.inline import NO_ITEM
from workspace_todo.model import State


class BodyLine(NamedTuple):
    """A line under an item that is no item itself."""

    number: int
    text: str
    kind: str
    """`wrap` if it follows on from the title, or else `text`, `quote` or `code`."""


class StatusSpan(NamedTuple):
    """Where a task's status stands: its state in words, as an emoji or as a keyword."""

    line: int
    start: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Stated:
    """What a task's form says of it, apart from the words of its title."""

    span: tuple[int, int]
    """Where on its line those words are."""
    words: str | None = None
    """The words, if they do not read as they are written."""
    id: str | None = None
    state: State | None = None
    tags: tuple[str, ...] = ()
    priority: int | None = None
    due: str | None = None
    defer: str | None = None
    every: str | None = None
    owner: str | None = None
    closed: str | None = None
    links: tuple[tuple[str, str], ...] = ()
    archived: bool = False
    status: StatusSpan | None = None
    cells: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For a row, where each cell is, by what its column holds."""
    is_certain: bool = False
    """Its format says that it is a task, so that is no guess."""


@dataclass(slots=True, eq=False, repr=False)
class Item:
    """What may be a task: an entry of a list, a heading, a row or a line."""

    form: Form
    line: int
    end: int
    head: re.Match[str]
    """The start of its line: see `inline.ITEM`."""
    indent: int
    content_indent: int
    parent: "Item | None"
    heading: Heading | None
    has_title: bool
    """It has words of its own, and does not only open a fence or a comment."""
    body: list[BodyLine] = field(default_factory=list)
    stated: Stated | None = None
    wraps: tuple[tuple[int, str], ...] = ()
    """The number and the text of each further line of its title."""

    @property
    def text(self) -> str:
        """On its first line."""
        if self.stated is None:
            return self.head.string[self.head.end() :]
        if self.stated.words is not None:
            return self.stated.words
        start, end = self.stated.span
        return self.head.string[start:end]

    @property
    def has_box(self) -> bool:
        return self.head["box"] is not None

    @property
    def bullet(self) -> str:
        """With the gap after it. Empty if it has none."""
        return f"{self.head['bullet']}{self.head['gap']}" if self.head["bullet"] else ""


@dataclass(slots=True, eq=False, repr=False)
class Blocks:
    """What a file's lines are, before any is taken for a task."""

    items: list[Item] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    rules: list[int] = field(default_factory=list)
    prose: list[int] = field(default_factory=list)
    """The lines of text that lie in no item, such as paragraphs and tables."""
    fences: int = 0
    relationship_rows: dict[int, re.Match[str]] = field(default_factory=dict)
    relationships_end: int | None = None
    index: tuple[int, int] | None = None
    front_matter_end: int = 0
    conflict: int | None = None
    unclosed: int | None = None
    """The line of a fence or comment that swallows the rest of the file."""
    quoted_boxes: list[int] = field(default_factory=list)
    """The lines of open boxes in a callout, or in a quote that is no note."""
    has_obsidian_comment: bool = False
    """Whether lines were passed over between `%%` and `%%`."""
    kanban_settings: int | None = None
    """The line of the comment that Obsidian's Kanban plugin needs at the end of the file."""
    legend: Legend = field(default_factory=dict)
    is_plain_text: bool = False
    """Neither the file's name nor its lines say that it is Markdown, so none is written into it."""


def item_at(line: str, number: int, form: Form, stated: Stated | None, heading: Heading | None = None) -> Item:
    """The item for a line that has no Markdown bullet or box. The line must be normalised."""
    head = NO_ITEM.match(line)
    assert head  # the pattern matches any line
    indent = indent_of(line)
    return Item(form, number, number, head, indent, indent, None, heading, has_title=True, stated=stated)


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))
