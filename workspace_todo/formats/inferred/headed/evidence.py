"""How much speaks for one heading being a task, whatever its siblings are."""

import re
from enum import IntEnum, auto
from functools import cached_property

from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.headings import kind_of, priority_in
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Stated
from workspace_todo.formats.core.vocabulary import (
    FILING,
    STOCK,
    TASK_FIELDS,
    is_about_the_file,
    length_in_words,
    phrase_of,
    starts_with_a_verb,
)
from workspace_todo.formats.inferred.headed.fields import fields_under, is_a_field, take_state
from workspace_todo.formats.inferred.headed.title import names_a_period, read_heading_line
from workspace_todo.formats.inferred.section_tree import Section
from workspace_todo.formats.inferred.status import UNMISTAKABLE_EMOJI, is_only_a_state
from workspace_todo.formats.inferred.title_status import written_status

_KINDS_OF_TASK = (" tasks", " todos", " todo", " items", " ideas", " features", " work", " goals")
_DATE_AT_THE_END = r" [0-9]{4}-[0-9]{2}-[0-9]{2}\W*$"
_WORDS_OF_A_DESCRIPTION = 6
_WORDS_OF_A_SHORT_TITLE = 3


class Evidence(IntEnum):
    STRUCTURE = auto()
    """Its title is a stock one, a state or a priority."""
    AGAINST = auto()
    """What stands under it looks like the tasks."""
    NONE = auto()
    SOME = auto()
    """It is described, or its title says what to do."""
    STRONG = auto()
    """It has a state, an id, or the fields of a task."""


class WeighedHeading:
    def __init__(self, section: Section, lines: list[str]) -> None:
        self.section = section
        self._lines = lines
        line = lines[section.heading.line - 1]
        self.stated, self.is_numbered = read_heading_line(section.heading, line)
        words = line[slice(*self.stated.span)]
        self.title = words[: split_badges(words).title_end]
        self.has_status = _says_a_state(written_status(self.stated, lines))
        """On its own line."""
        self.fields = fields_under(section, lines)
        if not self.has_status:
            self.stated = Stated(self.stated.span, id=self.stated.id)
            take_state(self.stated, self.fields, lines)

    @cached_property
    def evidence(self) -> Evidence:
        """The first rule that applies."""
        if not self.title:
            return Evidence.STRUCTURE
        if self._is_labelled:
            return Evidence.STRONG
        if self._is_structure:
            return Evidence.STRUCTURE
        if self._heads_bullets_with_a_status:
            return Evidence.AGAINST
        task_fields = self.fields.keys() & TASK_FIELDS
        if len(task_fields) >= 2 or (self._has_a_state and not self._is_a_topic):
            return Evidence.STRONG
        if self.is_a_period or self._heads_things_to_do:
            return Evidence.AGAINST
        if self._is_described or task_fields or (self.is_a_numbered_job and not self._is_a_topic):
            return Evidence.SOME
        if self.section.bullets:
            return Evidence.AGAINST
        return Evidence.SOME if self.says_what_to_do else Evidence.NONE

    @cached_property
    def has_a_form(self) -> bool:
        """It has what only a file of heading tasks has, and what `done` never adds."""
        bold_fields = sum(field.is_bold and name in TASK_FIELDS for name, field in self.fields.items())
        return self.evidence is Evidence.STRONG and (self._is_labelled or bold_fields >= 2)

    @cached_property
    def says_what_to_do(self) -> bool:
        return starts_with_a_verb(self.title)

    @property
    def is_a_numbered_job(self) -> bool:
        parent = self.section.parent
        is_filed_by_state = bool(parent and parent.parent and kind_of(parent.heading.title))
        return self.is_numbered and (self.says_what_to_do or is_filed_by_state)

    @cached_property
    def is_a_period(self) -> bool:
        return names_a_period(self.title)

    @property
    def _is_labelled(self) -> bool:
        """With an id, or with a state in brackets."""
        return self.stated.id is not None or (self.has_status and "[" in written_status(self.stated, self._lines))

    @property
    def _has_a_state(self) -> bool:
        return self.stated.status is not None or self.title.startswith(STRIKE)

    @cached_property
    def _is_short(self) -> bool:
        return length_in_words(self.title) <= _WORDS_OF_A_SHORT_TITLE

    @property
    def _is_structure(self) -> bool:
        phrase = phrase_of(self.title)
        is_stock = not phrase or phrase in STOCK or phrase in FILING or is_about_the_file(self.title)
        says_a_state = is_only_a_state(phrase) or (self._is_short and kind_of(self.title) is not None)
        says_a_priority = priority_in(self.title) is not None and (self._is_short or not self.section.prose)
        names_a_list = self._is_short and phrase.endswith(_KINDS_OF_TASK) and not self.says_what_to_do
        return is_stock or says_a_state or says_a_priority or names_a_list or self._is_a_caption

    @property
    def _is_a_caption(self) -> bool:
        """A noun straight over a table."""
        following = self._lines[self.section.heading.last_line : self.section.heading.last_line + 2]
        may_be_a_job = self.says_what_to_do or self.is_numbered or not TASK_FIELDS.isdisjoint(self.fields)
        return "".join(following).lstrip().startswith("|") and not may_be_a_job

    @property
    def _is_a_topic(self) -> bool:
        """A period, or a word or two, over a list."""
        is_a_bare_noun = length_in_words(self.title) <= 2 and not self._is_described
        return bool(self.section.bullets) and (self.is_a_period or is_a_bare_noun)

    @cached_property
    def _is_described(self) -> bool:
        """A sentence follows it, before any list."""
        first_bullet = self.section.bullets[0].line if self.section.bullets else len(self._lines) + 1
        texts = (self._lines[number - 1] for number in self.section.prose[:20] if number < first_bullet)
        length = sum(length_in_words(text) for text in texts if "|" not in text)
        return length >= (_WORDS_OF_A_DESCRIPTION if self.section.bullets else 2)

    @property
    def _heads_bullets_with_a_status(self) -> bool:
        return any(bullet.stated and not is_a_field(bullet.text) for bullet in self.section.bullets)

    @property
    def _heads_things_to_do(self) -> bool:
        """A short noun or a dated entry, over bullets that mostly begin with a verb."""
        bullets = self.section.bullets
        is_dated = re.search(_DATE_AT_THE_END, self.title[-20:]) is not None
        is_a_noun = (self._is_short or is_dated) and not (self.says_what_to_do or self.is_numbered)
        if len(bullets) < 2 or not is_a_noun:
            return False
        return 2 * sum(starts_with_a_verb(bullet.text) for bullet in bullets) > len(bullets)


def _says_a_state(status: str) -> bool:
    """📋 or 🔨 before a heading is mostly an ornament."""
    return any(sign in status for sign in f"{UNMISTAKABLE_EMOJI}[🚧❌⏳") or any(map(str.isalpha, status))
