"""A card's date, such as `@{2026-03-01}`. The board's settings may give it another sign and another format."""

import json
import re
from datetime import date, datetime
from typing import NamedTuple

from workspace_todo.formats.core.dates import parse_date
from workspace_todo.formats.core.items import Blocks

_DIRECTIVES = {
    **{"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"DD": "%d", "D": "%d", "dddd": "%A", "ddd": "%a"},
}
"""The parts of a date, as Moment.js and as Python name them."""
_PART = r"Y+|M+|D+o?|d+|[A-Za-z]"


class DateStyle(NamedTuple):
    sign: str = "@"
    format: str = "YYYY-MM-DD"

    def find(self, text: str) -> re.Match[str] | None:
        """The date with the gap before it. `@@{10:00}` is a time, and `HEAD@{1}` is neither."""
        date_in_brackets = r"(?:\{|\[\[)(?P<date>[^{}\[\]]{1,40})(?:\}|\]\])"
        return re.search(rf"(?:^|(?<!\s)\s++){re.escape(self.sign)}{date_in_brackets}", text)

    def read(self, written: str) -> str:
        """The ISO date. Raises ValueError with the reason."""
        pattern = re.sub(_PART, lambda part: _DIRECTIVES.get(part[0], part[0]), self.format)
        try:
            return datetime.strptime(written, pattern).date().isoformat()
        except (ValueError, re.error):
            return parse_date(written)  # the format may be set for the whole vault, where wtodo does not look

    def spell(self, day: str) -> str | None:
        """None if the format has a part that wtodo does not know."""
        if not set(re.findall(_PART, self.format)) <= set(_DIRECTIVES):
            return None

        def spelled(part: re.Match[str]) -> str:
            text = date.fromisoformat(day).strftime(_DIRECTIVES[part[0]])
            return text.lstrip("0") if len(part[0]) == 1 else text

        return re.sub(_PART, spelled, self.format)


def style_of(lines: list[str], blocks: Blocks) -> DateStyle:
    """By the settings at the end of the file, or in its front matter, which outranks those."""
    settings = _settings_in("".join(lines[blocks.kanban_settings :])) if blocks.kanban_settings else {}
    for line in lines[: blocks.front_matter_end]:
        name, _, value = line.partition(":")
        settings[name] = value.strip().strip("'\"")
    given = {"sign": settings.get("date-trigger"), "format": settings.get("date-format")}
    return DateStyle(**{name: value for name, value in given.items() if value and isinstance(value, str)})


def _settings_in(comment: str) -> dict[str, object]:
    try:
        settings: dict[str, object] = json.loads(comment[comment.index("{") : comment.rindex("}") + 1])
    except (ValueError, RecursionError):
        return {}
    return settings
