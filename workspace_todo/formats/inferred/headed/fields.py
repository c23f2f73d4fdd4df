"""The labelled lines under a heading, such as `**Priority:** P1`, and the state that they give."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.items import Stated, StatusSpan
from workspace_todo.formats.core.status import in_a_field
from workspace_todo.formats.inferred import column_names
from workspace_todo.formats.inferred.section_tree import Section
from workspace_todo.model import State

_BOLD_NAME = r"\*\*(?P<bold>[^*:：]{1,30}+)(?:[:：]\*\*|\*\*\s?[:：])"
_PLAIN_NAME = r"(?P<plain>[A-Z][a-z]{2,12}+(?: [a-z]{2,8})?|状态)[:：]"
_FIELD = rf"\s*+(?:[-*+] )?(?:{_BOLD_NAME}|{_PLAIN_NAME})\s*+"
_NEXT_ON_THE_LINE = rf" [|·•] {_BOLD_NAME}\s*+"
_STATUS_NAMES = tuple(name for name in column_names.STATUS if name not in ("done", "completed", "complete"))


class HeadingField(NamedTuple):
    line: int
    start: int
    """Of its value."""
    is_bold: bool


def is_a_field(text: str) -> bool:
    return re.match(_FIELD, text) is not None


def fields_under(section: Section, lines: list[str]) -> dict[str, HeadingField]:
    """By their names, in lower case."""
    fields: dict[str, HeadingField] = {}
    for number in sorted([*section.prose, *(bullet.line for bullet in section.bullets)]):
        line = lines[number - 1]
        if first := re.match(_FIELD, line):
            for found in (first, *re.finditer(_NEXT_ON_THE_LINE, line)):
                name = (found["bold"] or found["plain"]).strip().lower()
                fields.setdefault(name, HeadingField(number, found.end(), bool(found["bold"])))
    return fields


def take_state(stated: Stated, fields: dict[str, HeadingField], lines: list[str]) -> None:
    """From a `Status:` field, or else from a `Completed:` field that says when."""
    if status := next((fields[name] for name in _STATUS_NAMES if name in fields), None):
        if said := in_a_field(lines[status.line - 1][status.start :].rstrip()):
            stated.state, stated.tags = said.state, said.tags
            stated.status = StatusSpan(status.line, status.start + said.start, status.start + said.end)
    elif completed := fields.get("completed"):
        says_when = any(map(str.isdigit, lines[completed.line - 1][completed.start :]))
        stated.state = State.DONE if says_when else None
