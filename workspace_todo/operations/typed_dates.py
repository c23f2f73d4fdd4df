"""Dates as people type them. A day that is named without its week or its year is the next such day."""

import re
from datetime import date, timedelta

from workspace_todo.formats.core.dates import MONTHS, last_of_month, moved_on, weekday_named

_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_SPAN = r"(?:in |\+)?(?P<count>[0-9]{1,4}|an?(?= )) ?(?P<unit>d|days?|w|wks?|weeks?|m|mo|months?|y|yrs?|years?)"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_FULL_MONTHS = "january february march april may june july august september october november december"
_FRIDAY = 4


def date_meant(typed: str, today: date) -> date | None:
    """None if it is none of these spellings. Raises ValueError for a day that does not exist."""
    text = " ".join(typed.lower().split())
    if text in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[text])
    if span := re.fullmatch(_SPAN, text):
        return moved_on(today, int(span["count"]) if span["count"].isdigit() else 1, span["unit"][0])
    return _of_a_period(text, today) or _of_a_weekday(text, today) or _of_a_month(text, today)


def _of_a_period(text: str, today: date) -> date | None:
    """`next week` is its Monday, and `next month` its first day."""
    periods = {
        "next week": _after(today, 0),
        "next month": last_of_month(today) + timedelta(days=1),
        "next year": date(today.year + 1, 1, 1),
        "end of week": _after(today - timedelta(days=1), _FRIDAY),
        "end of month": last_of_month(today),
        "end of year": date(today.year, 12, 31),
    }
    return periods.get(text.replace(" the ", " "))


def _of_a_weekday(text: str, today: date) -> date | None:
    """The first one after today. `this friday` may be today, and `next friday` is in next week."""
    which, _, name = text.rpartition(" ")
    weekday = weekday_named(name)
    if weekday is None or which not in ("", "this", "next", "on"):
        return None
    if which == "next":
        return _after(today, 0) + timedelta(days=weekday)
    return _after(today - timedelta(days=which == "this"), weekday)


def _of_a_month(text: str, today: date) -> date | None:
    """`Jan 15` and `15 January`, with no year: the next such day."""
    found = re.fullmatch(f"{_MONTH} ?{_DAY}", text) or re.fullmatch(f"{_DAY}(?: of)? ?{_MONTH}", text)
    if not found or not any(name.startswith(found["month"]) for name in _FULL_MONTHS.split()):
        return None
    month, day = MONTHS.index(found["month"][:3]) + 1, int(found["day"])
    for year in range(today.year, today.year + 9):  # the 29th of February may be eight years off
        if 1 <= day <= last_of_month(date(year, month, 1)).day and date(year, month, day) >= today:
            return date(year, month, day)
    raise ValueError(f"the date {text} does not exist")


def _after(day: date, weekday: int) -> date:
    return day + timedelta(days=(weekday - day.weekday() - 1) % 7 + 1)
