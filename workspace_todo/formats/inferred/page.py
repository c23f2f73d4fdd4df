"""A Markdown file in the views that its readers share. Each is made when it is first needed."""

from collections.abc import Callable
from functools import cached_property

from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.items import Blocks
from workspace_todo.formats.core.vocabulary import is_about_the_file, names_a_legend
from workspace_todo.formats.inferred.headed.evidence import WeighedHeading
from workspace_todo.formats.inferred.legend import read_legend
from workspace_todo.formats.inferred.section_tree import Section, SectionTree
from workspace_todo.formats.inferred.status import Legend
from workspace_todo.formats.inferred.tables import MarkdownTable, tables_in


class MarkdownPage:
    def __init__(self, lines: list[str], blocks: Blocks) -> None:
        self.lines = [normalise(line) for line in lines]
        self.blocks = blocks

    @cached_property
    def tree(self) -> SectionTree:
        return SectionTree(self.lines, self.blocks)

    @cached_property
    def tables(self) -> list[MarkdownTable]:
        return tables_in(self.lines, self.blocks.prose)

    @cached_property
    def weighed(self) -> dict[Section, WeighedHeading]:
        return {section: WeighedHeading(section, self.lines) for section in self.tree.sections}

    @cached_property
    def legend(self) -> Legend:
        spans = (range(section.heading.line + 1, section.own_end + 1) for section in self._legends)
        return read_legend(self.lines, {number for span in spans for number in span})

    def is_in_a_legend(self, line: int) -> bool:
        return self.tree.at(line) in self._legends

    def is_about_the_file(self, line: int) -> bool:
        """Whether it stands in a legend, a table of contents or the like."""
        return self.tree.at(line) in self._about_the_file

    @cached_property
    def _legends(self) -> set[Section]:
        return self._sections_under(names_a_legend)

    @cached_property
    def _about_the_file(self) -> set[Section]:
        return self._sections_under(is_about_the_file)

    def _sections_under(self, is_such_a_title: Callable[[str], bool]) -> set[Section]:
        sections = (section for section in self.tree.sections if is_such_a_title(section.heading.title))
        return {below for section in sections for below in section.walk()}
