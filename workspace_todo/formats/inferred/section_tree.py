"""A Markdown file as a tree of sections, each with what stands directly under its heading."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading, kind_of
from workspace_todo.formats.core.items import Blocks, Item

_RULE, _LINK_DEFINITION = r"([-*_])(?:\s*+\1){2,}+\s*+$", r"\[[^\]]++\]: "
_NO_PART_OF_IT = rf"\s*+(?:$|{_RULE}|{_LINK_DEFINITION})"


@dataclass(eq=False)
class Section:
    heading: Heading
    parent: "Section | None"
    end: int = 0
    """Its last line of text, subsections included."""
    children: list["Section"] = field(default_factory=list)
    bullets: list[Item] = field(default_factory=list)
    """Those at the top level."""
    prose: list[int] = field(default_factory=list)

    @property
    def own_end(self) -> int:
        return self.children[0].heading.line - 1 if self.children else self.end

    @property
    def ancestors(self) -> list["Section"]:
        """The nearest first."""
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def is_filed_by_state(self) -> bool:
        """It stands straight under a heading such as Done or Backlog, which is not the file's title."""
        return bool(self.parent and self.parent.parent and kind_of(self.parent.heading.title))

    def walk(self) -> list["Section"]:
        return [self, *(section for child in self.children for section in child.walk())]


class SectionTree:
    def __init__(self, lines: list[str], blocks: Blocks) -> None:
        self.sections: list[Section] = []
        open_ones: list[Section] = []
        for heading in (heading for heading in blocks.headings if heading.level < LABEL_LEVEL):
            while open_ones and open_ones[-1].heading.level >= heading.level:
                open_ones.pop().end = _last_text_line(lines, heading.line - 1)
            section = Section(heading, open_ones[-1] if open_ones else None)
            if section.parent:
                section.parent.children.append(section)
            open_ones.append(section)
            self.sections.append(section)
        for section in open_ones:
            section.end = _last_text_line(lines, len(lines))
        for section in self.sections:
            section.end = max(section.end, section.heading.last_line)
        self._starts = [section.heading.line for section in self.sections]
        for item in blocks.items:
            if item.parent is None and item.has_title and (around := self.at(item.line)):
                around.bullets.append(item)
        for number in blocks.prose:
            if around := self.at(number):
                around.prose.append(number)

    def at(self, line: int) -> Section | None:
        """The innermost one whose heading is above this line."""
        position = bisect_left(self._starts, line)
        return self.sections[position - 1] if position else None

    def around(self, line: int) -> list[Section]:
        """The innermost first."""
        section = self.at(line)
        return [section, *section.ancestors] if section else []


def top_of(item: Item) -> Item:
    """The top-level bullet that it lies under, or itself."""
    while item.parent:
        item = item.parent
    return item


def _last_text_line(lines: list[str], end: int) -> int:
    """A closing rule, and the definitions of links, belong to the document."""
    while end and re.match(_NO_PART_OF_IT, lines[end - 1]):
        end -= 1
    return end
