"""Files in which a heading is a task, and what follows it is its description.

Each heading is weighed by itself, and then siblings vote. Whatever wtodo writes on a task can only add to the evidence
for it, so an edit never changes which of the others are tasks.
"""

import re
from enum import IntEnum, auto
from functools import cached_property

from workspace_todo.forms.marked import stated_beside
from workspace_todo.forms.sections import Section, SectionTree
from workspace_todo.forms.status import UNMISTAKABLE_EMOJI, in_a_field, is_only_a_state
from workspace_todo.forms.vocabulary import FILING, STOCK, TASK_FIELDS, length_in_words, phrase_of, starts_with_a_verb
from workspace_todo.model import State
from workspace_todo.todofile.blocks import Form, ListItem, Stated, item_at
from workspace_todo.todofile.headings import kind_of, priority_in
from workspace_todo.todofile.inline import ITEM, STRIKE
from workspace_todo.todofile.marks import split_marks

ID_LABEL = (
    r"\[?(?:(?P<id>[A-Z]{1,10}(?:-[A-Z]{1,10})?-?[0-9]{1,6}(?:\.[0-9]{1,4})*)"
    r"|(?i:task|issue|bug|todo) #?(?P<number>[0-9]{1,6}(?:\.[0-9]{1,4})*))(?:\]:?|[:.)]| [-–—]) +(?=\S)"
)
NUMBER_LABEL = r"[0-9]{1,4}(?:[.)]|(?:\.[0-9]{1,4})+\.?) +(?=\S)"
_NO_ID = r"(?:[PQHVM]|FY)[0-9.]{1,7}"
_FIELD = (
    r"\s*+(?:[-*+] )?(?:\*\*(?P<bold>[^*:：]{1,30}+)(?:[:：]\*\*|\*\*\s?[:：])"
    r"|(?P<plain>[A-Z][a-z]{2,12}+(?: [a-z]{2,8})?|状态)[:：])\s*+"
)
_A_PERIOD = (
    r"(?i)\W*+(?:(?:phase|stage|sprint|milestone|version|release|week|iteration|tier|wave|part|阶段)\b"
    r"|v?[0-9]+\.[0-9x]+(?:\.[0-9x]+)?\W*+(?:$|[(\[—–-])|v[0-9]|q[1-4]\b|20[0-9]{2}\b|unreleased)"
)
_LIST_TITLE = r"(?i)\b(?:to-?dos?|to do|tasks|roadmap|backlog|plan|ideas|issues|work)\b"
_KINDS_OF_TASK = (" tasks", " todos", " todo", " items", " ideas", " features", " work", " goals")
_WORDS_OF_A_DESCRIPTION = 6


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
        heading, line = section.heading, lines[section.heading.line - 1]
        start = line.index(heading.title, line.index("#") + heading.level if heading.line == heading.last_line else 0)
        self.stated = stated_beside(line, heading.line, start, start + len(heading.title))
        self._take_label(line)
        written = line[slice(*self.stated.span)]
        self.title = written[: split_marks(written)[0]]
        self.is_marked = self.stated.mark is not None and self._mark_is_no_decoration(line)
        if not self.is_marked and self.stated.mark:
            self.stated = Stated(self.stated.span, id=self.stated.id)
        self.fields = self._fields()
        self._take_status_field()

    @cached_property
    def evidence(self) -> Evidence:
        section, title = self.section, self.title
        is_labelled = self.stated.id is not None or (self.is_marked and "[" in self._written_mark)
        if not title or (self._is_structure() and not is_labelled):
            return Evidence.STRUCTURE
        if any(bullet.stated for bullet in section.bullets if not re.match(_FIELD, bullet.text)) and not is_labelled:
            return Evidence.AGAINST
        is_a_topic = bool(section.bullets) and (
            self.is_a_period or (length_in_words(title) <= 2 and not self._is_described)
        )
        has_a_state = self.stated.mark is not None or title.startswith(STRIKE)
        if is_labelled or len(self.fields.keys() & TASK_FIELDS) >= 2 or (has_a_state and not is_a_topic):
            return Evidence.STRONG
        if self.is_a_period or self._heads_a_list:
            return Evidence.AGAINST
        if self._is_described or (self.is_a_numbered_job and not is_a_topic) or self.fields.keys() & TASK_FIELDS:
            return Evidence.SOME
        if section.bullets:
            return Evidence.AGAINST
        return Evidence.SOME if starts_with_a_verb(title) else Evidence.NONE

    @property
    def has_a_form(self) -> bool:
        """It has what only a file of heading tasks has, and what `done` never adds."""
        has_fields = sum(is_bold and name in TASK_FIELDS for name, (_, _, is_bold) in self.fields.items()) >= 2
        return self.evidence is Evidence.STRONG and (
            has_fields or self.stated.id is not None or "[" in self._written_mark
        )

    @property
    def is_a_numbered_job(self) -> bool:
        parent = self.section.parent
        is_filed_by_state = (
            parent is not None and parent.parent is not None and kind_of(parent.heading.title) is not None
        )
        return self.is_numbered and (starts_with_a_verb(self.title) or is_filed_by_state)

    @property
    def is_a_period(self) -> bool:
        return re.match(_A_PERIOD, self.title) is not None

    @property
    def _written_mark(self) -> str:
        mark = self.stated.mark
        return self._lines[mark[0] - 1][mark[1] : mark[2]] if mark else ""

    def _is_structure(self) -> bool:
        phrase = phrase_of(self.title)
        is_short = length_in_words(self.title) <= 3
        says_a_state = is_only_a_state(phrase) or (kind_of(self.title) is not None and is_short)
        says_a_priority = priority_in(self.title) is not None and (is_short or not self.section.prose)
        names_a_list = is_short and phrase.endswith(_KINDS_OF_TASK) and not starts_with_a_verb(self.title)
        return phrase in STOCK or phrase in FILING or not phrase or says_a_state or says_a_priority or names_a_list

    @cached_property
    def _is_described(self) -> bool:
        """A sentence follows it, before any list."""
        first_bullet = self.section.bullets[0].line if self.section.bullets else len(self._lines) + 1
        texts = (self._lines[number - 1] for number in self.section.prose[:20] if number < first_bullet)
        length = sum(length_in_words(text) for text in texts if "|" not in text)
        return length >= (_WORDS_OF_A_DESCRIPTION if self.section.bullets else 2)

    @property
    def _heads_a_list(self) -> bool:
        """A short noun over things to do, with at most a line that leads in to them."""
        bullets = self.section.bullets
        if len(bullets) < 2 or starts_with_a_verb(self.title) or self.is_numbered or length_in_words(self.title) > 3:
            return False
        return 2 * sum(starts_with_a_verb(bullet.text) for bullet in bullets) > len(bullets)

    def _mark_is_no_decoration(self, line: str) -> bool:
        """📋 or 🔨 before a heading is mostly an ornament."""
        mark = self._written_mark
        return any(sign in mark for sign in f"{UNMISTAKABLE_EMOJI}[🚧❌⏳") or any(map(str.isalpha, mark))

    def _take_label(self, line: str) -> None:
        """`T-001:` is an id. `3.` is none, since people number a list anew when they reorder it."""
        start, end = self.stated.span
        label = re.match(ID_LABEL, line[start:end])
        if label and not re.fullmatch(_NO_ID, label["id"] or ""):
            self.stated.id, self.stated.span = label["id"] or label["number"], (start + label.end(), end)
        number = re.match(NUMBER_LABEL, line[start:end])
        self.is_numbered = number is not None
        if number and not re.match(_A_PERIOD, line[start:end]):
            self.stated.span = (start + number.end(), end)
        if self.stated.mark is None and self.stated.span[0] > start:
            inner = stated_beside(line, self.section.heading.line, *self.stated.span)
            inner.id = self.stated.id
            self.stated = inner

    def _fields(self) -> dict[str, tuple[int, int, bool]]:
        """By name: the line of each, where its value starts, and whether its name is bold."""
        numbers = sorted([*self.section.prose, *(bullet.line for bullet in self.section.bullets)])
        fields: dict[str, tuple[int, int, bool]] = {}
        for number in numbers:
            if found := re.match(_FIELD, self._lines[number - 1]):
                name = (found["bold"] or found["plain"]).strip().lower()
                fields.setdefault(name, (number, found.end(), bool(found["bold"])))
        return fields

    def _take_status_field(self) -> None:
        field = self.fields.get("status") or self.fields.get("state") or self.fields.get("状态")
        if field and self.stated.mark is None:
            number, start, _ = field
            value = self._lines[number - 1][start:].rstrip()
            if progress := in_a_field(value):
                self.stated.state, self.stated.tags = progress.state, progress.tags
                self.stated.mark = (number, start + progress.start, start + progress.end)
        elif self.stated.mark is None and "completed" in self.fields:
            number, start, _ = self.fields["completed"]
            says_when = any(map(str.isdigit, self._lines[number - 1][start:]))
            self.stated.state = State.DONE if says_when else None


def task_headings(
    tree: SectionTree, lines: list[str], least: Evidence, passed_over: set[Section]
) -> list[WeighedHeading]:
    """In order. `least` is the evidence that counts for a heading, and `passed_over` are known to be no tasks."""
    weighed = {section: WeighedHeading(section, lines) for section in tree.sections}
    roots = [section for section in tree.sections if section.parent is None]
    if roots and _is_the_title(weighed[roots[0]], roots):
        passed_over = passed_over | {roots[0]}
    # A rule straight under a paragraph makes a heading of its last line, which nobody meant.
    prose = {number for section in tree.sections for number in section.prose}
    underlined = (section for section in tree.sections if section.heading.last_line > section.heading.line)
    passed_over = passed_over | {section for section in underlined if section.heading.line - 1 in prose}
    passed_over |= _comment_lines(tree, weighed)
    levels_with_a_form = {
        one.section.heading.level for one in weighed.values() if one.has_a_form and one.section not in passed_over
    }
    chosen = _Vote(weighed, least, passed_over, levels_with_a_form).tasks_among(roots)
    # A heading with nothing under it is what `add` writes, also where no sibling speaks for it.
    levels = {section.heading.level for section in chosen}
    for section, one in weighed.items():
        is_filed_as_open = section.parent is not None and kind_of(section.parent.heading.title) == "open"
        is_bare = not (section.children or section.bullets) and one.evidence >= Evidence.NONE
        if is_bare and is_filed_as_open and section.heading.level in levels and section not in passed_over:
            chosen.append(section)
    found = [weighed[section] for section in sorted(set(chosen), key=lambda section: section.heading.line)]
    return _unless_outnumbered(found, tree)


def _comment_lines(tree: SectionTree, weighed: dict[Section, WeighedHeading]) -> set[Section]:
    """In plain text, lines in a row that start with one `#` are a comment, such as a licence."""
    ones = {section.heading.line: section for section in tree.sections if section.heading.level == 1}
    in_a_row = (section for line, section in ones.items() if line - 1 in ones or line + 1 in ones)
    return {section for section in in_a_row if not weighed[section].is_marked}


def _unless_outnumbered(found: list[WeighedHeading], tree: SectionTree) -> list[WeighedHeading]:
    """In a file that is mostly a list, a few headings with a paragraph under them are remarks."""
    covered = {below for one in found for below in one.section.walk()}
    listing = (section for section in tree.sections if section not in covered and section.parent)
    bullets = sum(len(section.bullets) for section in listing if phrase_of(section.heading.title) not in STOCK)
    if bullets <= len(found):
        return found
    sure = [one for one in found if one.evidence is Evidence.STRONG or one.is_a_numbered_job]
    families = {one.section.parent for one in sure}
    levels = {one.section.heading.level for one in sure if one.has_a_form}
    return [one for one in found if one.section.parent in families or one.section.heading.level in levels]


def _is_the_title(first: WeighedHeading, roots: list[Section]) -> bool:
    heading = first.section.heading
    if first.has_a_form and len(roots) > 1:
        return False
    return (len(roots) == 1 and heading.level == 1) or (
        bool(re.search(_LIST_TITLE, heading.title)) and not starts_with_a_verb(heading.title)
    )


class _Vote:
    def __init__(
        self, weighed: dict[Section, WeighedHeading], least: Evidence, passed_over: set[Section], levels: set[int]
    ) -> None:
        self._weighed = weighed
        self._least = least
        self._passed_over = passed_over
        self._levels_with_a_form = levels

    def tasks_among(self, siblings: list[Section]) -> list[Section]:
        """Those of them that are tasks, with their subtasks, and the tasks that the others hold."""
        candidates = [section for section in siblings if self._is_a_candidate(section)]
        evidence = {section: self._weighed[section].evidence for section in candidates}
        in_favour = sum(weight >= self._least for weight in evidence.values())
        against = sum(weight is Evidence.AGAINST for weight in evidence.values())
        is_strong = Evidence.STRONG in evidence.values()
        wins = in_favour > against or (is_strong and in_favour == against)
        found = []
        for section in siblings:
            if section in evidence and self._is_a_task(section, wins):
                found += [section, *self._subtasks_of(section)]
            elif phrase_of(section.heading.title) not in STOCK - _MAY_HOLD_TASKS or section in self._passed_over:
                found += self.tasks_among(section.children)
        return found

    def _is_a_task(self, section: Section, siblings_win: bool) -> bool:
        one = self._weighed[section]
        if section.heading.level in self._levels_with_a_form and not any(bullet.stated for bullet in section.bullets):
            return one.evidence is not Evidence.AGAINST or siblings_win or self._is_among_the_finished(section)
        if one.evidence is Evidence.AGAINST:
            return siblings_win and one.is_numbered and not one.is_a_period
        return one.has_a_form or (siblings_win and (one.evidence >= self._least or one.evidence is Evidence.NONE))

    def _is_among_the_finished(self, section: Section) -> bool:
        return section.parent is not None and section.parent.heading.kind in ("done", "archive")

    def _is_a_candidate(self, section: Section) -> bool:
        """A heading over other topics is one only if it says what to do, or has all that a task has."""
        one = self._weighed[section]
        if section in self._passed_over or one.evidence is Evidence.STRUCTURE:
            return False
        topics = [child for child in section.children if phrase_of(child.heading.title) not in STOCK]
        if not topics or one.has_a_form:
            return True
        holds_tasks = any(self._weighed[below].has_a_form for below in section.walk()[1:])
        is_described_job = starts_with_a_verb(one.title) and one.evidence >= Evidence.SOME and bool(section.prose)
        return not holds_tasks and not one.is_a_period and (is_described_job or one.evidence is Evidence.STRONG)

    def _subtasks_of(self, section: Section) -> list[Section]:
        found = []
        for child in section.children:
            one = self._weighed[child]
            says_what_to_do = one.evidence >= self._least and starts_with_a_verb(one.title) and not one.is_numbered
            if one.evidence is Evidence.STRONG or says_what_to_do:
                found += [child, *self._subtasks_of(child)]
        return found


_MAY_HOLD_TASKS = {"goals", "objectives", "plan", "priorities", "issue", "steps", "implementation plan", "details"}


def heading_items(chosen: list[WeighedHeading], lines: list[str]) -> list[ListItem]:
    items: dict[Section, ListItem] = {}
    for one in chosen:
        section = one.section
        item = item_at(lines[section.heading.line - 1], section.heading.line, Form.HEADING, one.stated)
        item.parent = next((items[above] for above in section.ancestors if above in items), None)
        item.heading = next((above.heading for above in section.ancestors if above not in items), None)
        item.end, items[section] = section.end, item
    for section, item in items.items():
        own = [
            below for below in section.walk() if next(up for up in [below, *below.ancestors] if up in items) is section
        ]
        starts = {below: below.heading.last_line + 1 if below is section else below.heading.line for below in own}
        item.body = as_notes(lines, [number for below in own for number in range(starts[below], below.own_end + 1)])
    return list(items.values())


def as_notes(lines: list[str], numbers: list[int]) -> list[tuple[int, str, str]]:
    """The lines of a description, without their bullets and quote marks."""
    notes, fence = [], ""
    for number in numbers:
        line = lines[number - 1].rstrip()
        text = line.lstrip()
        opens = re.match(r"```+|~~~+", text)
        if fence or opens:
            notes.append((number, line, "code"))
            fence = "" if fence and text.startswith(fence) else fence or (opens[0] if opens else "")
        elif text.startswith(">"):
            notes.append((number, text[1:].removeprefix(" "), "quote"))
        elif text.strip("-*_= "):
            head = ITEM.match(line)
            notes.append((number, line[head.end("gap") :] if head and head["bullet"] else text.lstrip("# "), "text"))
    return notes
