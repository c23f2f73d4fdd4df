"""Which headings are tasks. Siblings are mostly of one kind, so they decide together."""

import re
from collections.abc import Mapping

from workspace_todo.formats.core.headings import kind_of
from workspace_todo.formats.core.vocabulary import STOCK, phrase_of, starts_with_a_verb
from workspace_todo.formats.inferred.headed.evidence import Evidence, WeighedHeading
from workspace_todo.formats.inferred.section_tree import Section

Weighed = Mapping[Section, WeighedHeading]
"""Every section of a file, in order."""

_TITLE_OF_A_LIST = r"(?i)\b(?:to-?dos?|to do|tasks|roadmap|backlog|plan|ideas|issues|work)\b"
_HOLDS_NO_TASKS = STOCK - {
    "goals",
    "objectives",
    "plan",
    "priorities",
    "issue",
    "steps",
    "implementation plan",
    "details",
}


def task_headings(weighed: Weighed, least: Evidence, passed_over: set[Section]) -> list[WeighedHeading]:
    """In order. `least` is the evidence that counts for a heading, and `passed_over` are known to be no tasks."""
    roots = [section for section in weighed if section.parent is None]
    passed_over = passed_over | _title_of_the_file(weighed, roots) | _accidents(weighed) | _comment_lines(weighed)
    chosen = set(_Vote(weighed, least, passed_over).tasks_among(roots))
    chosen |= _bare_and_filed_as_open(weighed, {section.heading.level for section in chosen}) - passed_over
    levels_of_jobs = {section.heading.level for section in chosen if weighed[section].says_what_to_do}
    chosen |= _filed_as_finished(weighed, levels_of_jobs) - passed_over
    return _unless_outnumbered([one for section, one in weighed.items() if section in chosen], weighed)


def _title_of_the_file(weighed: Weighed, roots: list[Section]) -> set[Section]:
    if not roots or (len(roots) > 1 and weighed[roots[0]].has_a_form):
        return set()
    heading = roots[0].heading
    stands_over_all = len(roots) == 1 and heading.level == 1
    names_a_list = re.search(_TITLE_OF_A_LIST, heading.title) and not starts_with_a_verb(heading.title)
    return {roots[0]} if stands_over_all or names_a_list else set()


def _accidents(weighed: Weighed) -> set[Section]:
    """A rule straight under a paragraph makes a heading of its last line, which nobody meant."""
    prose = {number for section in weighed for number in section.prose}
    underlined = (section for section in weighed if section.heading.last_line > section.heading.line)
    return {section for section in underlined if section.heading.line - 1 in prose}


def _comment_lines(weighed: Weighed) -> set[Section]:
    """In plain text, lines in a row that start with one `#` are a comment, such as a licence."""
    by_line = {section.heading.line: section for section in weighed if section.heading.level == 1}
    in_a_row = (section for line, section in by_line.items() if line - 1 in by_line or line + 1 in by_line)
    return {section for section in in_a_row if not weighed[section].has_status}


def _bare_and_filed_as_open(weighed: Weighed, levels: set[int]) -> set[Section]:
    """A heading with nothing under it is what `add` writes, also where no sibling speaks for it."""
    found = set()
    for section, one in weighed.items():
        is_bare = section.heading.level in levels and not (section.children or section.bullets)
        is_filed_as_open = is_bare and section.parent and kind_of(section.parent.heading.title) == "open"
        if is_filed_as_open and one.evidence >= Evidence.NONE:
            found.add(section)
    return found


def _filed_as_finished(weighed: Weighed, levels: set[int]) -> set[Section]:
    """Where open tasks are headings, so are those under Completed, though a name and a list are all that is left."""
    found = set()
    for section, one in weighed.items():
        is_named = one.evidence is not Evidence.STRUCTURE and not (one.is_a_period or section.children)
        is_placed_like_a_task = section.heading.level in levels and _is_among_the_finished(section)
        if is_placed_like_a_task and is_named and not _has_bullets_with_a_status(section):
            found.add(section)
    return found


def _is_among_the_finished(section: Section) -> bool:
    return section.parent is not None and section.parent.heading.kind in ("done", "archive")


def _has_bullets_with_a_status(section: Section) -> bool:
    return any(bullet.stated for bullet in section.bullets)


def _unless_outnumbered(found: list[WeighedHeading], weighed: Weighed) -> list[WeighedHeading]:
    """In a file that is mostly a list, a few headings with a paragraph under them are remarks."""
    covered = {below for one in found for below in one.section.walk()}
    listing = (section for section in weighed if section not in covered and section.parent)
    bullets = sum(len(section.bullets) for section in listing if phrase_of(section.heading.title) not in STOCK)
    if bullets <= len(found):
        return found
    sure = [one for one in found if one.evidence is Evidence.STRONG or one.is_a_numbered_job]
    families = {one.section.parent for one in sure}
    levels = {one.section.heading.level for one in sure if one.has_a_form}
    return [one for one in found if one.section.parent in families or one.section.heading.level in levels]


class _Vote:
    def __init__(self, weighed: Weighed, least: Evidence, passed_over: set[Section]) -> None:
        self._weighed = weighed
        self._least = least
        self._passed_over = passed_over
        self._levels_with_a_form = {
            section.heading.level for section, one in weighed.items() if one.has_a_form and section not in passed_over
        }

    def tasks_among(self, siblings: list[Section]) -> list[Section]:
        """Those of them that are tasks, with their subtasks, and the tasks that the others hold."""
        candidates = {section for section in siblings if self._is_a_candidate(section)}
        siblings_win = self._wins([self._weighed[section].evidence for section in candidates])
        found = []
        for section in siblings:
            if section in candidates and self._is_a_task(section, siblings_win):
                found += [section, *self._subtasks_of(section)]
            elif section in self._passed_over or phrase_of(section.heading.title) not in _HOLDS_NO_TASKS:
                found += self.tasks_among(section.children)
        return found

    def _wins(self, votes: list[Evidence]) -> bool:
        """Strong evidence breaks a tie."""
        in_favour, against = sum(vote >= self._least for vote in votes), votes.count(Evidence.AGAINST)
        return in_favour > against or (in_favour == against and Evidence.STRONG in votes)

    def _is_a_task(self, section: Section, siblings_win: bool) -> bool:
        one = self._weighed[section]
        is_doubted = one.evidence is Evidence.AGAINST
        if section.heading.level in self._levels_with_a_form and not _has_bullets_with_a_status(section):
            return not is_doubted or siblings_win or _is_among_the_finished(section)
        if is_doubted:
            return siblings_win and one.is_numbered and not one.is_a_period
        goes_with_its_siblings = one.evidence >= self._least or one.evidence is Evidence.NONE
        return one.has_a_form or (siblings_win and goes_with_its_siblings)

    def _is_a_candidate(self, section: Section) -> bool:
        """A heading over other topics is one only if it says what to do, or has all that a task has."""
        one = self._weighed[section]
        if section in self._passed_over or one.evidence is Evidence.STRUCTURE:
            return False
        topics = [child for child in section.children if phrase_of(child.heading.title) not in STOCK]
        if not topics or one.has_a_form:
            return True
        holds_tasks = any(self._weighed[below].has_a_form for below in section.walk()[1:])
        is_described_job = one.says_what_to_do and one.evidence >= Evidence.SOME and bool(section.prose)
        return not holds_tasks and not one.is_a_period and (is_described_job or one.evidence is Evidence.STRONG)

    def _subtasks_of(self, section: Section) -> list[Section]:
        found = []
        for child in section.children:
            one = self._weighed[child]
            is_a_job = one.evidence >= self._least and one.says_what_to_do and not one.is_numbered
            if one.evidence is Evidence.STRONG or is_a_job:
                found += [child, *self._subtasks_of(child)]
        return found
