"""A Markdown file in the views that its readers share. Each is made when it is first needed."""

from functools import cached_property

from workspace_todo.formats.core.items import Blocks
from workspace_todo.formats.core.vocabulary import is_about_the_file, says_no_work
from workspace_todo.formats.inferred.headed.evidence import WeighedHeading
from workspace_todo.formats.inferred.section_tree import Section, SectionTree
from workspace_todo.formats.inferred.tables import tables_in

_FEWEST_CHAPTERS = 3


class MarkdownPage:
    def __init__(self, lines: list[str], blocks: Blocks) -> None:
        """The lines must be normalised."""
        self.lines = lines
        self.blocks = blocks
        self.tree = SectionTree(lines, blocks)
        self.tables = tables_in(lines, blocks.prose)

    @cached_property
    def weighed(self) -> dict[Section, WeighedHeading]:
        return {section: WeighedHeading(section, self.lines) for section in self.tree.sections}

    @cached_property
    def without_work(self) -> set[Section]:
        """Those that say that they hold none, or that are about the file, as a legend is. With their subsections."""
        titles = ((section, section.heading.title) for section in self.tree.sections if not section.heading.is_a_title)
        such = (section for section, title in titles if says_no_work(title) or is_about_the_file(title))
        return {below for section in such for below in section.walk()}

    @property
    def is_a_manual(self) -> bool:
        """It has chapters, and an example for each."""
        return self.blocks.fences >= len(self.tree.sections) >= _FEWEST_CHAPTERS

    @property
    def is_an_essay(self) -> bool:
        """It has chapters, and most of its bullets follow their prose."""
        in_prose = [len(one.bullets) for one in self.tree.sections if one.bullets and self.weighed[one].is_described]
        return len(in_prose) >= _FEWEST_CHAPTERS and 2 * sum(in_prose) > sum(len(one.bullets) for one in self.weighed)
