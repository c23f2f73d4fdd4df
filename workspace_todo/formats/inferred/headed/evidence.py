"""How much speaks for one heading being a task, whatever its siblings are."""

from enum import IntEnum, auto
from functools import cached_property

from workspace_todo.formats.core import vocabulary
from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.headings import kind_of, priority_in
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Stated
from workspace_todo.formats.core.status import UNMISTAKABLE_EMOJI
from workspace_todo.formats.core.vocabulary import length_in_words, phrase_of, starts_with_a_verb
from workspace_todo.formats.inferred.headed.fields import fields_under, is_a_field, take_state
from workspace_todo.formats.inferred.headed.title import names_a_period, read_heading_line
from workspace_todo.formats.inferred.section_tree import Section
from workspace_todo.formats.inferred.title_status import written_status

_KINDS_OF_TASK = (" tasks", " todos", " todo", " items", " ideas", " features", " work", " goals")
_WORDS_OF_A_SENTENCE, _WORDS_OF_A_SHORT_TITLE = 6, 3


class Evidence(IntEnum):
    STRUCTURE = auto()
    """Its title is a stock one, a state or a priority."""
    GROUP = auto()
    """What stands under it are the tasks."""
    NONE = auto()
    SOME = auto()
    """It is described, or its title says what to do."""
    STRONG = auto()
    """It has a state or the fields of a task."""
    SURE = auto()
    """It has an id, a state in brackets or bold fields, which only a task has and `done` never adds."""


class WeighedHeading:
    def __init__(self, section: Section, lines: list[str]) -> None:
        self.section = section
        self._lines = lines
        line = lines[section.heading.line - 1]
        self.stated, self.is_numbered = read_heading_line(section.heading, line)
        words = line[slice(*self.stated.span)]
        self.title = words[: split_badges(words).title_end]
        self.says_what_to_do = starts_with_a_verb(self.title)
        self._is_short = length_in_words(self.title) <= _WORDS_OF_A_SHORT_TITLE
        self._status = written_status(self.stated, lines)
        fields = fields_under(section, lines)
        self._task_fields = [field for name, field in fields.items() if name in vocabulary.TASK_FIELDS]
        # 📋 or 🔨 before a heading is mostly an ornament.
        self.has_status = any(sign.isalpha() or sign in f"{UNMISTAKABLE_EMOJI}[🚧❌⏳" for sign in self._status)
        if not self.has_status:
            self.stated = Stated(self.stated.span, id=self.stated.id)
            take_state(self.stated, fields, lines)

    @cached_property
    def evidence(self) -> Evidence:
        """The first rule that applies."""
        bullets = self.section.bullets
        if self.title and (self.stated.id or "[" in self._status):
            return Evidence.SURE
        if self._is_structure:
            return Evidence.STRUCTURE
        if any(bullet.stated and not is_a_field(bullet.text) for bullet in bullets):
            return Evidence.GROUP
        if len(self._task_fields) >= 2:
            return Evidence.SURE if sum(field.is_bold for field in self._task_fields) >= 2 else Evidence.STRONG
        if self.stated.status or self.title.startswith(STRIKE):
            is_a_topic = names_a_period(self.title) or length_in_words(self.title) <= 2
            return Evidence.GROUP if bullets and is_a_topic and not self.is_described else Evidence.STRONG
        if names_a_period(self.title) or self._heads_things_to_do:
            return Evidence.GROUP
        is_a_job = self.says_what_to_do and (self.is_numbered or not bullets)
        is_filed = self.is_numbered and self.section.is_filed_by_state
        return Evidence.SOME if self.is_described or is_a_job or is_filed else Evidence.NONE

    @property
    def _is_structure(self) -> bool:
        phrase = phrase_of(self.title)
        is_stock = not phrase or phrase in vocabulary.STOCK or phrase in vocabulary.FILING
        says_how_it_stands = kind_of(self.title) is not None or priority_in(self.title) is not None
        names_a_list = self._is_short and (says_how_it_stands or phrase.endswith(_KINDS_OF_TASK))
        following = "".join(self._lines[self.section.heading.last_line : self.section.heading.last_line + 2])
        is_a_caption = following.lstrip().startswith("|")
        return is_stock or ((names_a_list or is_a_caption) and not self.says_what_to_do)

    @cached_property
    def is_described(self) -> bool:
        """A sentence follows it, before any list."""
        bullets = self.section.bullets
        numbers = (number for number in self.section.prose[:20] if not bullets or number < bullets[0].line)
        texts = [self._lines[number - 1].rstrip() for number in numbers]
        if bullets:
            return sum(map(length_in_words, texts)) >= _WORDS_OF_A_SENTENCE
        return any(text.endswith((".", "。")) or length_in_words(text) >= _WORDS_OF_A_SENTENCE for text in texts)

    @property
    def _heads_things_to_do(self) -> bool:
        """A short noun, over bullets that mostly begin with a verb."""
        bullets = self.section.bullets
        is_a_noun = self._is_short and not (self.says_what_to_do or self.is_numbered)
        return is_a_noun and 2 * sum(starts_with_a_verb(bullet.text) for bullet in bullets) > len(bullets) > 1
