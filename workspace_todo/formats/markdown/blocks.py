"""Markdown's block structure, as far as tasks need it: list items, what lies under each, and headings.

This follows CommonMark, but takes a sloppy indent the way its writer meant it: two columns make a child,
and an item stays an item at any indent unless a blank line turns it into code.
"""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from workspace_todo.errors import Refused
from workspace_todo.formats.core.conflicts import markers_in
from workspace_todo.formats.core.fields import RELATIONSHIP_ROW, RELATIONSHIPS_START
from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading, kind_of, read_heading
from workspace_todo.formats.core.inline import ITEM, NO_ITEM, normalise
from workspace_todo.model import MAX_DEPTH, State

INDEX_START = "<!-- wtodo:index"
INDEX_END = "<!-- /wtodo:index -->"

# Most files need few of these, so `re` compiles each when it is first used.
_FENCE = r"`{3,}+(?![^`]*+`)|~{3,}+"
_ATX = re.compile(r"(#{1,6})(?:[ \t]|$)")
_RULE = r"([-*_])[ \t]*+(?:\1[ \t]*+){2,}+$"
_UNDERLINE = r"(?:=++|--++)[ \t]*+$"
_LABEL = r"\*\*[^*]{1,60}\*\*:?|.{1,60}:"
_CALLOUT = r">[ \t]*+\[![\w-]++\]"
_QUOTED_BOX = r"(?:>[ \t]*+)++(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)\[[ /]\][ \t]++\S"
_KANBAN_SETTINGS = "%% kanban:settings"
_YAML_KEY = r"""[\w"'][\w "'.-]*+:(?:\s|$)"""


class Form(StrEnum):
    """How a task is written."""

    BULLET = auto()
    """Or a box with no bullet."""
    LINE = auto()
    HEADING = auto()
    ROW = auto()
    PLAN_BOX = auto()
    TODO_TXT = auto()
    ORG = auto()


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
    mark: tuple[int, int, int] | None = None
    """The line that has its state in words or as an emoji, and where on that line."""
    cells: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For a row, where each cell is, by what its column holds."""
    is_certain: bool = False
    """It is a task by a mark of its own, and by no guess."""


@dataclass(slots=True, eq=False, repr=False)
class ListItem:
    """A list item, or a box with no bullet. `forms` presents headings, rows and lines as items too."""

    line: int
    end: int
    head: re.Match[str]
    indent: int
    content_indent: int
    parent: "ListItem | None"
    heading: Heading | None
    has_title: bool
    """Not so for an empty item, or one that only opens a fence or a comment."""
    body: list[tuple[int, str, str]] = field(default_factory=list)
    """The lines under it that are no item: number, text, and `wrap`, `text`, `quote` or `code`."""

    form: Form = Form.BULLET
    stated: Stated | None = None
    wraps: tuple[tuple[int, str], ...] = ()
    """The number and the text of each further line of its title."""

    @property
    def text(self) -> str:
        """On its first line."""
        if self.stated is None:
            return self.head.string[self.head.end() :]
        return self.head.string[slice(*self.stated.span)] if self.stated.words is None else self.stated.words

    @property
    def has_box(self) -> bool:
        return self.head["box"] is not None


@dataclass(slots=True, eq=False, repr=False)
class Blocks:
    """What a file's lines are, before any is taken for a task."""

    items: list[ListItem] = field(default_factory=list)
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


def read_blocks(lines: list[str], *, indented_code: bool = True, obsidian_comments: bool = True) -> Blocks:
    plain = [line.rstrip("\r\n") if line.isascii() else normalise(line) for line in lines]
    return _Reader(plain, indented_code, obsidian_comments).read()


def item_at(line: str, number: int, form: Form, stated: Stated | None, heading: Heading | None = None) -> ListItem:
    """For a task that is no list item. The line is normalised."""
    head = NO_ITEM.match(line)
    assert head  # the pattern matches any line
    indent = indent_of(line)
    return ListItem(number, number, head, indent, indent, None, heading, True, [], form, stated)


class _Reader:
    def __init__(self, lines: list[str], indented_code: bool, obsidian_comments: bool) -> None:
        self.lines = lines
        self.indented_code = indented_code
        self.obsidian_comments = obsidian_comments
        self.in_callout = False
        self.blocks = Blocks(front_matter_end=_front_matter_end(lines))
        self.number = self.blocks.front_matter_end
        self.open_items: list[ListItem] = []
        self.open_headings: list[Heading] = []
        self.previous = "start"

    @cached_property
    def index_end(self) -> int:
        return next((n for n in range(len(self.lines), 0, -1) if self.lines[n - 1].startswith(INDEX_END)), 0)

    @cached_property
    def conflict_markers(self) -> dict[int, str]:
        return markers_in(self.lines)

    def read(self) -> Blocks:
        while self.number < len(self.lines):
            line = self.lines[self.number]
            self.number += 1
            # Most lines are items in a row, and one that starts like this can be nothing else.
            if self.previous not in ("blank", "code") and line.lstrip(" ").startswith(("- [", "* [")):
                head = ITEM.match(line)
                assert head  # the pattern matches any line
                self.previous = self._open_item(head, head.end("indent"))
            else:
                text = line.strip(" \t")
                self.previous = self._read_line(line, text) if text else "blank"
        return self.blocks

    def _read_line(self, line: str, text: str) -> str:
        """Take in one line that is not blank, and say what kind it was."""
        indent = indent_of(line)
        if self._is_conflict_marker(line):
            return "marker"
        if self.indented_code and self.previous in ("blank", "code") and indent >= self._margin(indent) + 4:
            self._close_items(indent)
            self._keep(line, "code")
            return "code"
        if self.previous == "text" and not self.open_items and text[0] in "=-" and re.match(_UNDERLINE, text):
            del self.blocks.prose[-1:]
            self._open_heading(self.number - 1, 1 if text[0] == "=" else 2, self.lines[self.number - 2].strip())
            return "heading"
        if text[0] in "-*_" and text[-1] == text[0] and re.match(_RULE, text):
            self._close_items(indent)
            self.blocks.rules.append(self.number)
            return "rule"
        head = ITEM.match(line)
        # A lone `[1]` starts a footnote, not a task.
        if head and (head["bullet"] or (head["box"] is not None and not head["mark"].isdigit())):
            return self._open_item(head, indent)
        if text.startswith(("```", "~~~", "<!--")) and self._skip_verbatim(text, self._margin(indent), indent):
            return "verbatim"
        if text.startswith("%%") and self._skip_obsidian_comment(text, indent):
            return "verbatim"
        return self._read_text(text, indent)

    def _read_quote(self, text: str, indent: int) -> None:
        opens_callout = "[!" in text and re.match(_CALLOUT, text) is not None
        self.in_callout = opens_callout or (self.in_callout and self.previous == "quote")
        # ai-todo gives a note to the nearest task above, whatever the indent.
        if self.in_callout or not (self.open_items and self.open_items[-1].head["id"]):
            self._close_items(indent)
        if (self.in_callout or not self.open_items) and "[" in text and re.match(_QUOTED_BOX, text):
            self.blocks.quoted_boxes.append(self.number)
        self._keep(text[1:].removeprefix(" "), "quote")

    def _skip_obsidian_comment(self, text: str, indent: int) -> bool:
        """Pass over the lines from `%%` to `%%`. With no end it is only text, as `%%` often is outside Obsidian."""
        if not self.obsidian_comments or text.count("%%") % 2 == 0:
            return False
        end = next((n + 1 for n in range(self.number, len(self.lines)) if "%%" in self.lines[n]), None)
        if end is None:
            return False
        self._close_items(indent)
        self.blocks.has_obsidian_comment = True
        if text == _KANBAN_SETTINGS:
            self.blocks.kanban_settings = self.number
        while self.number < end:
            self.number += 1
            self._read_comment_line(self.lines[self.number - 1], in_relationships=False)
        self._extend_items()
        return True

    def _read_text(self, text: str, indent: int) -> str:
        if text[0] == ">":
            self._read_quote(text, indent)
            return "quote"
        atx = _ATX.match(text)
        label = indent == 0 and text[-1] in ":*" and re.fullmatch(_LABEL, text)
        wraps = self.previous in ("item", "wrap") and not (atx or label or self._is_underlined(indent))
        if wraps:
            self._keep(text, "wrap")
            return "wrap"
        self._close_items(indent)
        if self.open_items:
            self._keep(text, "text")
        elif atx:
            title = text[atx.end() :].strip()
            bare = title.rstrip("#")
            self._open_heading(self.number, len(atx[1]), bare.rstrip() if bare.endswith(" ") else title)
            return "heading"
        elif label and not self._is_underlined(indent):
            self._open_heading(self.number, LABEL_LEVEL, text.strip("*: "))
        if not self.open_items:
            self.blocks.prose.append(self.number)
        return "text"

    def _open_item(self, head: re.Match[str], indent: int) -> str:
        self._close_items(indent)
        above, number = self.open_items, self.number
        if len(above) >= MAX_DEPTH:
            raise Refused(f"line {number} is nested over {MAX_DEPTH} levels deep", "Flatten the list.")
        bullet, gap, box = head.group("bullet", "gap", "box")
        content_indent = indent + 2
        if bullet:
            bullet_end = indent + len(bullet)
            width = 1 if gap == " " else len(head.string[: head.end("gap")].expandtabs(4)) - bullet_end
            content_indent = bullet_end + (width if 1 <= width <= 4 else 1)
        parent = above[-1] if above else None
        heading = self.open_headings[-1] if self.open_headings else None
        text = head.string[head.end() :]
        item = ListItem(number, number, head, indent, content_indent, parent, heading, bool(text.strip()), [])
        if above:
            self._extend_items()
        above.append(item)
        self.blocks.items.append(item)
        opens_block = box is None and text.startswith(("```", "~~~", "<!--"))
        if opens_block and self._skip_verbatim(text, content_indent, content_indent):
            item.has_title = False
            return "verbatim"
        return "item"

    def _open_heading(self, line: int, level: int, title: str) -> None:
        while self.open_headings and self.open_headings[-1].level >= level:
            self.open_headings.pop()
        if level < LABEL_LEVEL or kind_of(title):
            outer = self.open_headings[-1] if self.open_headings else None
            self.open_headings.append(read_heading(line, self.number, level, title, outer))
            self.blocks.headings.append(self.open_headings[-1])

    def _skip_verbatim(self, text: str, margin: int, indent: int) -> bool:
        """Pass over the fence, comment or index that starts here. It ends with its list item at the latest."""
        fence = re.match(_FENCE, text)
        if not fence and not text.startswith("<!--"):
            return False
        self._close_items(indent)
        start = self.number
        if text.startswith(INDEX_START) and self.index_end > start and not self.blocks.index:
            self.number = next(n for n in range(start, self.index_end) if self.lines[n].startswith(INDEX_END)) + 1
            self.blocks.index = (start, self.number)
            return True
        if fence:
            self.blocks.fences += 1
            self._keep(text, "code")
        closed = not fence and "-->" in text
        while not closed and self.number < len(self.lines):
            line = self.lines[self.number]
            inner = line.strip(" \t")
            if inner and indent_of(line) < margin:
                return True
            self.number += 1
            if fence:
                closed = inner.startswith(fence[0]) and not inner.strip(fence[0][0]) and indent_of(line) < margin + 4
                self._keep(line, "code")
            else:
                closed = "-->" in line
                self._read_comment_line(line, in_relationships=text == RELATIONSHIPS_START)
        if not fence:
            self._extend_items()
        if not closed:
            self.blocks.unclosed = start
        return True

    def _read_comment_line(self, line: str, in_relationships: bool) -> None:
        if self._is_conflict_marker(line) or not in_relationships:
            return
        if "-->" in line:
            self.blocks.relationships_end = self.number
        elif row := RELATIONSHIP_ROW.fullmatch(line.strip()):
            self.blocks.relationship_rows[self.number] = row

    def _is_conflict_marker(self, line: str) -> bool:
        is_marker = line.startswith(("<<", "||", "==", ">>")) and self.number in self.conflict_markers
        if is_marker and not self.blocks.conflict:
            self.blocks.conflict = self.number
        return is_marker

    def _is_underlined(self, indent: int) -> bool:
        following = self.lines[self.number] if self.number < len(self.lines) else ""
        return indent == 0 and re.match(_UNDERLINE, following) is not None

    def _margin(self, indent: int) -> int:
        """Where the content starts, in the innermost item that a line at `indent` lies in."""
        return next((item.content_indent for item in reversed(self.open_items) if indent >= item.content_indent), 0)

    def _close_items(self, indent: int) -> None:
        while self.open_items and indent < self.open_items[-1].indent + 2:
            self.open_items.pop()

    def _extend_items(self) -> None:
        for item in self.open_items:
            item.end = self.number

    def _keep(self, text: str, kind: str) -> None:
        if not self.open_items:
            return
        item = self.open_items[-1]
        if kind == "code":
            text = text[min(len(text) - len(text.lstrip(" \t")), item.content_indent) :]
        item.body.append((self.number, text.rstrip(), kind))
        if text.strip():
            self._extend_items()


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _front_matter_end(lines: list[str]) -> int:
    """A file may also open with a rule, so front matter must close and must start like YAML or TOML."""
    if not lines or (fence := lines[0].rstrip()) not in ("---", "+++"):
        return 0
    end = next((n for n, line in enumerate(lines[1:], 2) if line.rstrip() in (fence, "...")), 0)
    first = next((line for line in lines[1 : max(end - 1, 0)] if line.strip() and not line.startswith("#")), None)
    return end if fence == "+++" or first is None or re.match(_YAML_KEY, first) else 0
