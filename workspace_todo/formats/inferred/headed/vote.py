"""Which headings could be tasks. An item's siblings are items too, so they decide together."""

import re
from collections.abc import Mapping

from workspace_todo.formats.core.vocabulary import REMARKS, STOCK, phrase_of, starts_with_a_verb
from workspace_todo.formats.inferred.headed.evidence import Evidence, WeighedHeading
from workspace_todo.formats.inferred.headed.title import names_a_period
from workspace_todo.formats.inferred.section_tree import Section

Weighed = Mapping[Section, WeighedHeading]
"""Every section of a file, in order."""

_TITLE_OF_A_LIST = r"(?i)\b(?:to-?dos?|to do|tasks|roadmap|backlog|plan|ideas|issues|work)\b"
_BULLETS_TO_A_HEADING = 4


def task_headings(weighed: Weighed, least: Evidence, passed_over: set[Section]) -> list[WeighedHeading]:
    """In order. `least` is the evidence that counts for a heading, and `passed_over` are known to be no tasks."""
    roots = [section for section in weighed if section.parent is None]
    vote = _Vote(weighed, least, passed_over | _title_of_the_file(weighed, roots) | _accidents(weighed))
    chosen = set(vote.tasks_among(roots))
    # Under Done or Inbox, a title may be all that there is to a task.
    jobs = (weighed[section] for section in chosen)
    levels = {one.section.heading.level for one in jobs if one.says_what_to_do or one.evidence >= Evidence.STRONG}
    filed = (section for section in weighed if section.is_filed_by_state and not section.children)
    chosen.update(section for section in filed if section.heading.level in levels and vote.may_join(section))
    return [one for section, one in weighed.items() if section in chosen]


def _title_of_the_file(weighed: Weighed, roots: list[Section]) -> set[Section]:
    if not roots or (len(roots) > 1 and weighed[roots[0]].evidence is Evidence.SURE):
        return set()
    heading = roots[0].heading
    stands_over_all = len(roots) == 1 and heading.level == 1
    names_a_list = re.search(_TITLE_OF_A_LIST, heading.title) and not starts_with_a_verb(heading.title)
    return {roots[0]} if stands_over_all or names_a_list else set()


def _accidents(weighed: Weighed) -> set[Section]:
    """Headings that nobody meant: a paragraph's last line over a rule, and a comment whose lines start with `#`."""
    prose = {number for section in weighed for number in section.prose}
    underlined = (section for section in weighed if section.heading.last_line > section.heading.line)
    by_line = {section.heading.line: section for section in weighed if section.heading.level == 1}
    in_a_row = (section for line, section in by_line.items() if line - 1 in by_line or line + 1 in by_line)
    comments = {section for section in in_a_row if not weighed[section].has_status}
    return comments | {section for section in underlined if section.heading.line - 1 in prose}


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
        tasks = {one.section for one in candidates if siblings_win and self.may_join(one.section)}
        found = []
        for section in siblings:
            if section in tasks:
                found += [section, *self._subtasks_of(section)]
            elif section in self._passed_over or phrase_of(section.heading.title) not in REMARKS:
                found += self.tasks_among(section.children)
        return found

    def may_join(self, section: Section) -> bool:
        """Whether it is a task if its like are."""
        return section not in self._passed_over and self._weighed[section].evidence > Evidence.GROUP

    def _is_a_candidate(self, section: Section) -> bool:
        """A heading over other topics is one only if it says what to do, or has all that a task has."""
        one = self._weighed[section]
        if section in self._passed_over or one.evidence is Evidence.STRUCTURE:
            return False
        topics = [child for child in section.children if phrase_of(child.heading.title) not in STOCK]
        if not topics or one.evidence is Evidence.SURE:
            return True
        holds_tasks = any(self._weighed[below].evidence is Evidence.SURE for below in section.walk()[1:])
        is_described_job = one.says_what_to_do and one.evidence >= Evidence.SOME and bool(section.prose)
        is_a_group = holds_tasks or names_a_period(one.title)
        return not is_a_group and (is_described_job or one.evidence is Evidence.STRONG)

    def _subtasks_of(self, section: Section) -> list[Section]:
        found = []
        for child in section.children:
            one = self._weighed[child]
            is_a_job = one.evidence >= self._least and one.says_what_to_do and not one.is_numbered
            if one.evidence >= Evidence.STRONG or is_a_job:
                found += [child, *self._subtasks_of(child)]
        return found
