"""The ways of saying that a task comes round again, and the day on which it next does."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from workspace_todo.formats.core.badges import split_marks
from workspace_todo.formats.core.dates import WEEKDAYS, last_of_month, moved_on, weekday_named
from workspace_todo.formats.core.fields import fenced
from workspace_todo.model import Task

# Obsidian's emoji with any rule after it, todo.txt, TaskPaper and Org.
_ON_THE_LINE = (
    r"🔁[^#📅]{0,40}|(?<!\S)(?:rec|recur):\+?\w++|@repeat\([^()]*+\)|<[0-9-]{10}[^<>]{0,20} [.+]?\+[0-9]++[dwmy]>"
)
_IN_A_NOTE = r"(?i)[*_]*+(?:repeats?|recurs?|recurrence|recurring)[*_]*+::?[*_]*+ *+(?!no\b|none|never|false)\S.*|🔁.*"


_UNITS = {"d": "day", "w": "week", "m": "month", "y": "year"}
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
_LAST = 31


class Recurrence(NamedTuple):
    times: int
    unit: str
    """`d`, `w`, `m` or `y`."""
    weekdays: tuple[int, ...] = ()
    day_of_month: int | None = None
    when_done: bool = False
    """It counts from the day on which the task was finished, and not from its date."""

    def after(self, day: date) -> date:
        if self.weekdays:
            later_this_week = [weekday for weekday in self.weekdays if weekday > day.weekday()]
            monday = day - timedelta(days=day.weekday())
            start = monday if later_this_week else moved_on(monday, self.times, "w")
            return start + timedelta(days=min(later_this_week or self.weekdays))
        if self.day_of_month:
            months = (day, moved_on(day, self.times, "m"))
            days = (month.replace(day=min(self.day_of_month, last_of_month(month).day)) for month in months)
            return next(candidate for candidate in days if candidate > day)
        return moved_on(day, self.times, self.unit)

    def in_words(self) -> str:
        """As Obsidian's Tasks plugin reads it."""
        interval = _UNITS[self.unit] if self.times == 1 else f"{self.times} {_UNITS[self.unit]}s"
        weekdays = ", ".join(WEEKDAYS[weekday].capitalize() for weekday in self.weekdays)
        on_a_day = f" on the {_ordinal(self.day_of_month)}" if self.day_of_month else ""
        on = f" on {weekdays}" if weekdays else on_a_day
        return f"every {interval}{on}{' when done' * self.when_done}"


def _ordinal(day: int) -> str:
    if day == _LAST:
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
    times = int(found["count"] or (2 if found["other"] else 1)) if found else 0
    if not (found and times):
        return None
    rule = Recurrence(times, found["unit"][0], when_done=when_done)
    if not found["on"]:
        return rule
    if rule.unit == "w" and (weekdays := _weekdays_in(found["on"])):
        return rule._replace(weekdays=weekdays)
    on = re.fullmatch(_DAY_OF_MONTH, found["on"]) if rule.unit == "m" else None
    day = int(on["day"] or _LAST) if on else 0
    return rule._replace(day_of_month=day) if 1 <= day <= _LAST else None


def _weekdays_in(text: str) -> tuple[int, ...]:
    if text == "weekday":
        return _WORKING_DAYS
    named = [weekday_named(word) for word in text.replace(",", " ").split() if word != "and"]
    return () if None in named else tuple(sorted({weekday for weekday in named if weekday is not None}))


def recurrence_of(task: Task, text: str) -> str | None:
    """The mark as it is written. `text` is that of the task's own line."""
    if mark := next((mark for mark in split_marks(text)[1] if mark.kind == "repeat"), None):
        return text[mark.start : mark.end]
    if task.every:
        return task.every
    if found := re.search(_ON_THE_LINE, re.sub(r"`[^`]*+`", "", text)):
        return found[0].strip()
    code = fenced(task.notes)
    notes = (note.strip() for position, note in enumerate(task.notes) if position not in code)
    return next((note for note in notes if re.match(_IN_A_NOTE, note)), None)
