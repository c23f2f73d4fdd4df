"""Which headings could be tasks. An item's siblings are items too, so they decide together."""

from collections.abc import Mapping

from workspace_todo.formats.core.vocabulary import REMARKS, STOCK, names_a_list, phrase_of
from workspace_todo.formats.inferred.headed.evidence import Evidence, WeighedHeading
from workspace_todo.formats.inferred.headed.title import names_a_period
from workspace_todo.formats.inferred.section_tree import Section

Weighed = Mapping[Section, WeighedHeading]
"""Every section of a file, in order."""

_BULLETS_TO_A_HEADING = 4


def task_headings(weighed: Weighed, least: Evidence, passed_over: set[Section]) -> list[WeighedHeading]:
    """In order. `least` is the evidence that counts for a heading, and `passed_over` are known to be no tasks."""
    roots = [section for section in weighed if section.parent is None]
    passed_over = passed_over | _title_of_the_file(weighed, roots) | _accidents(weighed)
    chosen = set(_Vote(weighed, least, passed_over).tasks_among(roots))
    # Under Done or Inbox, a title may be all that there is to a task.
    levels = {section.heading.level for section in chosen}
    filed = (section for section in weighed if section.is_filed_by_state and section.heading.level in levels)
    chosen.update(section for section in filed if weighed[section].evidence is Evidence.NONE and not section.children)
    return [one for section, one in weighed.items() if section in chosen and section not in passed_over]


def _title_of_the_file(weighed: Weighed, roots: list[Section]) -> set[Section]:
    if len(roots) == 1 and roots[0].heading.level == 1:
        return set(roots)
    first = (section for section in roots[:1] if weighed[section].evidence is not Evidence.SURE)
    return {section for section in first if names_a_list(section.heading.title)}


def _accidents(weighed: Weighed) -> set[Section]:
    """Headings that nobody meant: a paragraph's last line over a rule, and a comment whose lines start with `#`."""
    prose = {number for section in weighed for number in section.prose}
    underlined = (section for section in weighed if section.heading.last_line > section.heading.line)
    by_line = {section.heading.line: section for section in weighed if section.heading.level == 1}
    comments = {section for line, section in by_line.items() if line - 1 in by_line or line + 1 in by_line}
    unmarked = {section for section in comments if weighed[section].evidence < Evidence.STRONG}
    return unmarked | {section for section in underlined if section.heading.line - 1 in prose}


class _Vote:
    def __init__(self, weighed: Weighed, least: Evidence, passed_over: set[Section]) -> None:
        self._weighed = weighed
        self._least = least
        self._passed_over = passed_over

    def tasks_among(self, siblings: list[Section]) -> list[Section]:
        """Those of them that are tasks, with their subtasks, and the tasks that the others hold."""
        candidates = [self._weighed[section] for section in siblings if self._is_a_candidate(section)]
        in_favour = sum(one.evidence >= self._least for one in candidates)
        over_lists = (one for one in candidates if one.evidence < Evidence.SOME and one.section.bullets)
        against = sum(max(len(one.section.bullets) / _BULLETS_TO_A_HEADING, 1) for one in over_lists)
        siblings_win = in_favour > against or any(one.evidence is Evidence.SURE for one in candidates)
        tasks = {one.section for one in candidates if siblings_win and one.evidence > Evidence.GROUP}
        found = []
        for section in siblings:
            if section in tasks:
                found += [section, *self._subtasks_of(section)]
            elif section in self._passed_over or phrase_of(section.heading.title) not in REMARKS:
                found += self.tasks_among(section.children)
        return found

    def _is_a_candidate(self, section: Section) -> bool:
        """A heading over other topics is one only if it says what to do or has the marks of a task."""
        one = self._weighed[section]
        if section in self._passed_over or one.evidence is Evidence.STRUCTURE:
            return False
        has_topics = any(phrase_of(child.heading.title) not in STOCK for child in section.children)
        is_a_task = one.evidence >= Evidence.STRONG or (one.says_what_to_do and bool(section.prose))
        return not has_topics or (is_a_task and not names_a_period(one.title))

    def _subtasks_of(self, section: Section) -> list[Section]:
        marked = (child for child in section.children if self._weighed[child].evidence >= Evidence.STRONG)
        return [below for child in marked for below in (child, *self._subtasks_of(child))]
