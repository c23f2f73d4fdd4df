"""Dates as people type them. A day that is named without its week or its year is the next such day."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from workspace_todo.errors import UsageError
from workspace_todo.formats.core.dates import (
    LAST_DAY,
    MONTH_NAMES,
    MONTHS,
    SPELLING,
    moved_on,
    on_day_of_month,
    parse_date,
    weekday_from,
    weekday_named,
)
from workspace_todo.system import clock

_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_SPAN = r"(?:in |\+)?(?P<count>[0-9]{1,4}|an?(?= )) ?(?P<unit>d|days?|w|wks?|weeks?|m|mo|months?|y|yrs?|years?)"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_MONDAY, _FRIDAY = 0, 4
_DAY_IN_A_TITLE = r"""'[^']++'|"[^"]++"|(?i:next |this )?[^\s,;]++"""
_CODE_OR_A_DAY = rf"`[^`]*+`|(?:^| )(?P<name>(?i:due|defer)):(?P<day>{_DAY_IN_A_TITLE})(?=[,;]?(?!\S))"


def due_date(typed: str) -> str:
    """A date in any spelling that files use, or as people type one, such as `friday` or `+2w`."""
    try:
        meant = date_meant(typed, clock.today())
        return meant.isoformat() if meant else parse_date(typed.strip())
    except ValueError as error:
        raise UsageError(str(error), "Write it as 2026-03-31, tomorrow, friday, next month, +2w or Jan 15.") from None


class DatedTitle(NamedTuple):
    title: str
    due: str | None = None
    defer: str | None = None


def dates_in_title(title: str, *, is_new: bool = False) -> DatedTitle:
    """Take words such as `due:friday` and `defer:next-week` out of a typed title. One that names no day stays.

    So does `due:2026-03-31` if the task `is_new`, since many files have their dates just so.
    """
    days = {}

    def taken(found: re.Match[str]) -> str:
        typed = re.sub(r"(?<=[A-Za-z])[-_]|[-_](?=[A-Za-z])", " ", (found["day"] or "").strip("\"'"))
        if not typed or not _names_a_day(typed):
            return found[0]
        name, day = found["name"].lower(), due_date(typed)
        if is_new and found[0].strip() == f"due:{day}":
            return found[0]
        days[name] = day
        return ""

    rest = re.sub(_CODE_OR_A_DAY, taken, title).strip()
    if days:
        rest = rest.strip(" ,;")
    return DatedTitle(rest, **days) if rest else DatedTitle(title)


def _names_a_day(typed: str) -> bool:
    try:
        return date_meant(typed, clock.today()) is not None or re.fullmatch(SPELLING, typed) is not None
    except ValueError:
        return True  # one that does not exist, which `due_date` will say


def date_meant(typed: str, today: date) -> date | None:
    """The day that the words name, or None if they are none of these spellings. Raises ValueError if there is none."""
    text = " ".join(typed.lower().split())
    if text in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[text])
    if span := re.fullmatch(_SPAN, text):
        return moved_on(today, int(span["count"]) if span["count"].isdigit() else 1, span["unit"][0])
    return _of_a_period(text, today) or _of_a_weekday(text, today) or _of_a_month(text, today)


def _of_a_period(text: str, today: date) -> date | None:
    """`next week` is its Monday, and `next month` its first day."""
    periods = {
        "next week": _next_monday(today),
        "next month": on_day_of_month(today, LAST_DAY) + timedelta(days=1),
        "next year": date(today.year + 1, 1, 1),
        "end of week": weekday_from(today, _FRIDAY),
        "end of month": on_day_of_month(today, LAST_DAY),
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
        return weekday_from(_next_monday(today), weekday)
    if which == "this":
        return weekday_from(today, weekday)
    return weekday_from(today + timedelta(days=1), weekday)


def _of_a_month(text: str, today: date) -> date | None:
    """`Jan 15` and `15 January`, with no year: the next such day."""
    found = re.fullmatch(f"{_MONTH} ?{_DAY}", text) or re.fullmatch(f"{_DAY}(?: of)? ?{_MONTH}", text)
    if not found or not any(name.startswith(found["month"]) for name in MONTH_NAMES):
        return None
    month, day = MONTHS.index(found["month"][:3]) + 1, int(found["day"])
    for year in range(today.year, today.year + 9):  # the 29th of February may be eight years off
        candidate = on_day_of_month(date(year, month, 1), day)
        if candidate.day == day and candidate >= today:
            return candidate
    raise ValueError(f"the date {text} does not exist")


def _next_monday(today: date) -> date:
    return weekday_from(today + timedelta(days=1), _MONDAY)
