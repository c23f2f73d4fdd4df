"""The ways of saying that a task comes round again, and the day on which it next does."""

import re
from datetime import date
from typing import NamedTuple

from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.dates import (
    LAST_DAY,
    UNITS,
    WEEKDAYS,
    moved_on,
    on_day_of_month,
    weekday_from,
    weekday_named,
)
from workspace_todo.formats.core.fences import fenced
from workspace_todo.model import Task

# Obsidian's emoji with any rule after it, todo.txt, TaskPaper and Org.
_ON_THE_LINE = (
    r"🔁[^#📅]{0,40}|(?<!\S)(?:rec|recur):\+?\w++|@repeat\([^()]*+\)|<[0-9-]{10}[^<>]{0,20} [.+]?\+[0-9]++[dwmy]>"
)
_IN_A_NOTE = r"(?i)[*_]*+(?:repeats?|recurs?|recurrence|recurring)[*_]*+::?[*_]*+ *+(?!no\b|none|never|false)\S.*|🔁.*"

_SHORTHANDS = {
    "daily": "day",
    "weekly": "week",
    "fortnightly": "2 weeks",
    "monthly": "month",
    "quarterly": "3 months",
    "yearly": "year",
    "annually": "year",
    "weekdays": "weekday",
}
_BEFORE_THE_RULE = (
    r"(?i)^(?:🔁\ufe0f?|@repeat\("
    r"|[\[(*_]*+(?:repeats?|rec|recurs?|recurrence|recurring)[*_]*+::?[*_]*+|<[0-9-]{10}[^<>+.]*+)"
)
_INTERVAL = (
    r"(?:(?P<count>[0-9]{1,3}) ?|(?P<other>other ))?(?P<unit>d|days?|w|weeks?|m|months?|y|years?)(?: on (?P<on>.+))?"
)
_DAY_OF_MONTH = r"(?:the )?(?:(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?|last(?: day)?)"
_WORKING_DAYS = (0, 1, 2, 3, 4)


class Recurrence(NamedTuple):
    times: int
    unit: str
    """`d`, `w`, `m` or `y`."""
    weekdays: tuple[int, ...] = ()
    day_of_month: int | None = None
    when_done: bool = False
    """It counts from the day on which the task was finished, and not from its date."""

    def after(self, day: date) -> date:
        """The day of the round that follows the one on this day."""
        if self.weekdays:
            if later_this_week := [weekday for weekday in self.weekdays if weekday > day.weekday()]:
                return weekday_from(day, min(later_this_week))
            monday = moved_on(day, -day.weekday(), "d")
            return weekday_from(moved_on(monday, self.times, "w"), min(self.weekdays))
        if self.day_of_month:
            this_month = on_day_of_month(day, self.day_of_month)
            if this_month > day:
                return this_month
            return on_day_of_month(moved_on(day, self.times, "m"), self.day_of_month)
        return moved_on(day, self.times, self.unit)

    def in_words(self) -> str:
        """As Obsidian's Tasks plugin reads it."""
        unit = UNITS[self.unit]
        words = f"every {unit}" if self.times == 1 else f"every {self.times} {unit}s"
        if self.weekdays:
            words += " on " + ", ".join(WEEKDAYS[weekday].capitalize() for weekday in self.weekdays)
        elif self.day_of_month:
            words += f" on the {_ordinal(self.day_of_month)}"
        if self.when_done:
            words += " when done"
        return words


def _ordinal(day: int) -> str:
    if day == LAST_DAY:
        return "last"
    ending = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return f"{day}{ending}"


def read_rule(written: str) -> Recurrence | None:
    """`1w`, `every 2 weeks`, `monday`, `every month on the 1st`, `weekly when done`. None for any other."""
    text = " ".join(re.sub(_BEFORE_THE_RULE, "", written[:200]).lower().rstrip(")]>. ").split())
    when_done = text.endswith(" when done") or text.startswith(".+")
    text = text.removesuffix(" when done").lstrip(".+").removeprefix("every ")
    text = _SHORTHANDS.get(text, text)
    if weekdays := _weekdays_in(text):
        return Recurrence(1, "w", weekdays, when_done=when_done)
    found = re.fullmatch(_INTERVAL, text)
    if found is None:
        return None
    times = 2 if found["other"] else int(found["count"] or 1)
    if times == 0:
        return None
    rule = Recurrence(times, found["unit"][0], when_done=when_done)
    return _on_days(rule, found["on"]) if found["on"] else rule


def _on_days(rule: Recurrence, days: str) -> Recurrence | None:
    """The rule with the days that it names after `on`. None if they do not fit its unit."""
    if rule.unit == "w" and (weekdays := _weekdays_in(days)):
        return rule._replace(weekdays=weekdays)
    if rule.unit == "m" and (found := re.fullmatch(_DAY_OF_MONTH, days)):
        day = int(found["day"] or LAST_DAY)
        if 1 <= day <= LAST_DAY:
            return rule._replace(day_of_month=day)
    return None


def _weekdays_in(text: str) -> tuple[int, ...]:
    """Empty unless the text names weekdays and nothing else."""
    if text == "weekday":
        return _WORKING_DAYS
    weekdays = set()
    for word in text.replace(",", " ").split():
        if (weekday := weekday_named(word)) is not None:
            weekdays.add(weekday)
        elif word != "and":
            return ()
    return tuple(sorted(weekdays))


def recurrence_of(task: Task, text: str) -> str | None:
    """The task's rule as it is written, also if wtodo cannot follow it. `text` is that of the task's own line."""
    for badge in split_badges(text).badges:
        if badge.kind == "repeat":
            return text[badge.start : badge.end]
    if task.every:
        return task.every
    if found := re.search(_ON_THE_LINE, re.sub(r"`[^`]*+`", "", text)):
        return found[0].strip()
    code = fenced(task.notes)
    notes = (note.strip() for position, note in enumerate(task.notes) if position not in code)
    return next((note for note in notes if re.match(_IN_A_NOTE, note)), None)
