"""A Markdown file in the views that its readers share. Each is made when it is first needed."""

import re
from functools import cached_property

from workspace_todo.formats.core.items import Blocks
from workspace_todo.formats.core.vocabulary import OF_A_MANUAL, is_about_the_file, phrase_of, says_no_work
from workspace_todo.formats.inferred.headed.evidence import WeighedHeading
from workspace_todo.formats.inferred.section_tree import Section, SectionTree
from workspace_todo.formats.inferred.tables import tables_in
from workspace_todo.formats.inferred.title_status import has_unfinished_status

_SAYS_IT_IS_RETIRED = (
    r"(?im)^(?![-*+] ).*\bthis (?:file|document|list|backlog|roadmap) (?:is|has been) (?:now )?"
    r"(?:deprecated|obsolete|superseded|retired|no longer (?:used|maintained))"
)
_OPENING_LINES = 6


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
    def only_explains(self) -> bool:
        """It is a manual, with chapters and examples, or it says that it is out of use. And it tracks no state."""
        headings = self.blocks.headings
        chapters = OF_A_MANUAL.intersection(phrase_of(heading.title) for heading in headings)
        is_a_manual = self.blocks.fences > 1 and len(chapters) >= (2 if 2 * self.blocks.fences > len(headings) else 4)
        is_retired = re.search(_SAYS_IT_IS_RETIRED, "\n".join(line[:300] for line in self.lines[:_OPENING_LINES]))
        by_section = any(heading.kind in ("done", "active") for heading in headings)
        tracks_states = by_section or any(map(has_unfinished_status, self.blocks.items))
        return bool(is_a_manual or is_retired) and not tracks_states
