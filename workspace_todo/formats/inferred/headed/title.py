"""The parts of a heading's line: its state, its id or number, and its title."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.items import Stated
from workspace_todo.formats.inferred.title_status import stated_beside

_SUBNUMBER = r"(?:\.[0-9]{1,4})"
_CODE = rf"(?P<id>[A-Z]{{1,10}}(?:-[A-Z]{{1,10}})?-?[0-9]{{1,6}}{_SUBNUMBER}*)"  # T-001, API-UI-2
_WORD_AND_NUMBER = rf"(?i:task|issue|bug|todo) #?(?P<number>[0-9]{{1,6}}{_SUBNUMBER}*)"  # Task 3
_END_OF_ID = r"(?:\]:?|[:.)]| [-–—])"
_ID_LABEL = rf"\[?(?:{_CODE}|{_WORD_AND_NUMBER}){_END_OF_ID} +(?=\S)"
# A priority, a quarter, a half, a version, a milestone or a financial year.
_NO_ID = r"(?:[PQHVM]|FY)[0-9.]{1,7}"
NUMBER_LABEL = rf"[0-9]{{1,4}}(?:[.)]|{_SUBNUMBER}+\.?) +(?=\S)"

_STAGE = r"(?:phase|stage|sprint|milestone|version|release|week|iteration|tier|wave|part|阶段)\b"
_VERSION = r"v[0-9]|unreleased|[0-9]+\.[0-9x]+(?:\.[0-9x]+)?\W*+(?:$|[(\[—–-])"
_QUARTER_OR_YEAR = r"q[1-4]\b|20[0-9]{2}\b"
_PERIOD = rf"(?i)\W*+(?:{_STAGE}|{_VERSION}|{_QUARTER_OR_YEAR}|.{{0,200}} 20[0-9-]{{8}}\W*$)"


class HeadingLine(NamedTuple):
    stated: Stated
    is_numbered: bool


def read_heading_line(heading: Heading, line: str) -> HeadingLine:
    """`T-001:` is an id. `3.` is none, since people number a list anew when they reorder it."""
    is_underlined = heading.last_line > heading.line
    start = line.index(heading.title, 0 if is_underlined else line.index("#") + heading.level)
    stated = stated_beside(line, heading.line, start, start + len(heading.title))
    start, end = stated.span
    text = line[start:end]

    label = re.match(_ID_LABEL, text)
    if label and not re.fullmatch(_NO_ID, label["id"] or ""):
        stated.id, stated.span = label["id"] or label["number"], (start + label.end(), end)
    number = re.match(NUMBER_LABEL, text)
    if number and not names_a_period(text):
        stated.span = (start + number.end(), end)

    has_a_label = stated.span[0] > start
    if has_a_label and stated.status is None:
        after_label = stated_beside(line, heading.line, *stated.span)
        after_label.id = stated.id
        stated = after_label
    return HeadingLine(stated, number is not None)


def names_a_period(title: str) -> bool:
    """Such as `Phase 2`, `v1.4`, `Q3`, or a dated entry."""
    return re.match(_PERIOD, title) is not None
