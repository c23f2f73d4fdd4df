"""A Markdown file in the views that its readers share. Each is made when it is first needed."""

from functools import cached_property

from workspace_todo.forms.headed.evidence import WeighedHeading
from workspace_todo.forms.sections import Section, SectionTree
from workspace_todo.forms.tables import MarkdownTable, tables_in
from workspace_todo.forms.vocabulary import is_about_the_file
from workspace_todo.todofile.blocks import Blocks
from workspace_todo.todofile.inline import normalise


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

    def is_about_the_file(self, line: int) -> bool:
        """Whether it stands in a legend, a table of contents or the like."""
        return self.tree.at(line) in self._about_the_file

    @cached_property
    def _about_the_file(self) -> set[Section]:
        sections = (section for section in self.tree.sections if is_about_the_file(section.heading.title))
        return {below for section in sections for below in section.walk()}
