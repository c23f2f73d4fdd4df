"""Markdown's block structure, as far as tasks need it: list items, what lies under each, and headings.

This follows CommonMark, but takes a sloppy indent the way its writer meant it: two columns make a child,
and an item stays an item at any indent unless a blank line turns it into code.
"""

import re
from functools import cached_property

from workspace_todo.errors import Refused
from workspace_todo.formats.core.conflicts import markers_in
from workspace_todo.formats.core.fences import FENCE_STARTS, closes_fence, opening_fence
from workspace_todo.formats.core.fields import RELATIONSHIP_ROW, RELATIONSHIPS_START
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading, kind_of, read_heading
from workspace_todo.formats.core.inline import ITEM, ITEM_WITH_A_WIDE_BOX, normalise
from workspace_todo.formats.core.items import Blocks, BodyLine, Item, indent_of
from workspace_todo.model import MAX_DEPTH

LIST = Form("list", "markdown.writer:ListWriter", is_listed=True, has_handle_of_first_line=True)
"""An entry of a list, or a box with no bullet."""

INDEX_START = "<!-- wtodo:index"
INDEX_END = "<!-- /wtodo:index -->"

# Most files need few of these, so `re` compiles each when it is first used.
_ATX = re.compile(r"(#{1,6})(?:[ \t]|$)")
_RULE = r"([-*_])[ \t]*+(?:\1[ \t]*+){2,}+$"
_UNDERLINE = r"(?:=++|--++)[ \t]*+$"
_LABEL = r"\*\*[^*]{1,60}\*\*:?|.{1,60}:|[-=* ]*+(?:DONE|COMPLETED|FINISHED|TODO)[-=* ]*+"
_CALLOUT = r">[ \t]*+\[![\w-]++\]"
_QUOTED_BOX = r"(?:>[ \t]*+)++(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)\[[ /]\][ \t]++\S"
_VERBATIM_STARTS = (*FENCE_STARTS, "<!--")
_KANBAN_SETTINGS = "%% kanban:settings"
_FARTHEST_SIBLING = 40
_YAML_KEY = r"""[\w"'][\w "'.-]*+:(?:\s|$)"""


def read_blocks(lines: list[str], *, indented_code: bool = True, obsidian_comments: bool = True) -> Blocks:
    plain = [line.rstrip("\r\n") if line.isascii() else normalise(line) for line in lines]
    return _Reader(plain, indented_code, obsidian_comments).read()


def without_indented_code(lines: list[str], blocks: Blocks, *, obsidian_comments: bool = True) -> Blocks:
    """The same lines read again as plain text, in which an indent makes no code."""
    again = read_blocks(lines, indented_code=False, obsidian_comments=obsidian_comments)
    again.has_obsidian_comment = blocks.has_obsidian_comment  # handles depend on what the first reading found
    return again


class _Reader:
    def __init__(self, lines: list[str], indented_code: bool, obsidian_comments: bool) -> None:
        self.lines = lines
        self.indented_code = indented_code
        self.obsidian_comments = obsidian_comments
        self.in_callout = False
        self.blocks = Blocks(front_matter_end=_front_matter_end(lines))
        self.number = self.blocks.front_matter_end
        self.open_items: list[Item] = []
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
            if not line:
                self.previous = "blank"
            # Most lines are items in a row, and one that starts like this can be nothing else.
            elif self.previous not in ("blank", "code") and line.lstrip(" ").startswith(("- [", "* [")):
                head = self._head_of(line)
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
        head = self._head_of(line)
        # A lone `[1]` starts a footnote, not a task.
        if head["bullet"] or (head["box"] is not None and not head["sign"].isdigit()):
            return self._open_item(head, indent)
        if text.startswith(_VERBATIM_STARTS) and self._skip_verbatim(text, self._margin(indent), indent):
            return "verbatim"
        if text.startswith("%%") and self._skip_obsidian_comment(text, indent):
            return "verbatim"
        return self._read_text(text, indent)

    def _head_of(self, line: str) -> re.Match[str]:
        head = ITEM.match(line)
        assert head  # the pattern matches any line
        if head["box"] is not None or not line.startswith("[", head.end()):
            return head
        wide = re.match(ITEM_WITH_A_WIDE_BOX, line)
        return wide if wide and wide["box"] is not None and self._has_a_sibling_with_a_box(head) else head

    def _has_a_sibling_with_a_box(self, head: re.Match[str]) -> bool:
        """Whether the nearest plain entry above or below it, in its own list, has one."""
        above = reversed(self.lines[max(self.number - 1 - _FARTHEST_SIBLING, 0) : self.number - 1])
        for lines in (above, self.lines[self.number : self.number + _FARTHEST_SIBLING]):
            for line in lines:
                other = ITEM.match(line)
                if other is None or not line.strip() or len(other["indent"]) > len(head["indent"]):
                    continue
                is_a_sibling = other["indent"] == head["indent"] and bool(other["bullet"]) == bool(head["bullet"])
                if is_a_sibling and other["box"] is not None:
                    return True
                if not (is_a_sibling and line.startswith("[", other.end())):
                    break
        return False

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
        label = indent == 0 and text[-1] in ":*-=EDO" and re.fullmatch(_LABEL, text)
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
            self._open_heading(self.number, LABEL_LEVEL, text.strip("*:=- "))
        if not self.open_items:
            self.blocks.prose.append(self.number)
        return "text"

    def _open_item(self, head: re.Match[str], indent: int) -> str:
        self._close_items(indent)
        above, number = self.open_items, self.number
        if len(above) >= MAX_DEPTH:
            raise Refused(f"line {number} is nested over {MAX_DEPTH} levels deep", "Flatten the list.")
        content_indent = _content_indent(head, indent)
        parent = above[-1] if above else None
        heading = self.open_headings[-1] if self.open_headings else None
        text = head.string[head.end() :]
        item = Item(LIST, number, number, head, indent, content_indent, parent, heading, bool(text.strip()))
        if above:
            self._extend_items()
        above.append(item)
        self.blocks.items.append(item)
        opens_block = head["box"] is None and text.startswith(_VERBATIM_STARTS)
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
        fence = opening_fence(text)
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
                closed = closes_fence(fence, inner) and indent_of(line) < margin + 4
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
        item.body.append(BodyLine(self.number, text.rstrip(), kind))
        if text.strip():
            self._extend_items()


def _content_indent(head: re.Match[str], indent: int) -> int:
    """The column at which an item's content starts. After a gap of over four columns, the rest is its content."""
    bullet, gap = head.group("bullet", "gap")
    if not bullet:
        return indent + 2
    bullet_end = indent + len(bullet)
    if gap == " ":
        return bullet_end + 1
    gap_end = len(head.string[: head.end("gap")].expandtabs(4))
    return gap_end if 1 <= gap_end - bullet_end <= 4 else bullet_end + 1


def _front_matter_end(lines: list[str]) -> int:
    """The last line of the front matter, or 0. A file may also open with a rule, so it must start like YAML or TOML."""
    opening = lines[0].rstrip() if lines else ""
    if opening not in ("---", "+++"):
        return 0
    end = next((number for number, line in enumerate(lines[1:], 2) if line.rstrip() in (opening, "...")), 0)
    if not end or opening == "+++":
        return end
    settings = [line for line in lines[1 : end - 1] if line.strip() and not line.startswith("#")]
    return end if not settings or re.match(_YAML_KEY, settings[0]) else 0
