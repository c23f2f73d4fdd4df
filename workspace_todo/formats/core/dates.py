"""Dates as people spell them in task files."""

import re
from datetime import date
from typing import Any

MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = tuple(name[:3] for name in MONTH_NAMES)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
UNITS = {"d": "day", "w": "week", "m": "month", "y": "year"}
LAST_DAY = 31
_MONTH = rf"(?i:{'|'.join(MONTHS)})[a-zA-Z]{{0,6}}\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_NUMERIC = r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}"
SPELLING = rf"(?:{_NUMERIC}|{_DAY}[ -]{_MONTH},?[ -][0-9]{{4}}|{_MONTH} {_DAY},? [0-9]{{4}})"


def parse_date(text: str) -> str:
    """The ISO form of the date that `text` starts with. Raises ValueError with the reason."""
    # Most dates are ISO, and the full pattern is slow to compile.
    match = re.match("[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9])", text) or re.match(rf"{SPELLING}(?![0-9])", text)
    if not match:
        raise ValueError(f"{text[:40]!r} is not a date")
    spelled = match[0]
    numbers = re.findall("[0-9]+", spelled)
    if len(numbers) == 2:
        month = next(number for number, name in enumerate(MONTHS, 1) if name in spelled.lower())
        day, year = map(int, numbers)
    elif len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    else:
        first, second, year = map(int, numbers)
        if len(numbers[2]) != 4 or (first != second and max(first, second) <= 12):
            raise ValueError(f"the date {spelled} is ambiguous")
        month, day = sorted((first, second))
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        raise ValueError(f"the date {spelled} does not exist") from None


def date_or_none(text: str | None) -> str | None:
    """As `parse_date`, but None for what is no date."""
    try:
        return parse_date(text or "")
    except ValueError:
        return None


def moved_on(day: date, count: int, unit: str) -> date:
    """The day that is `count` of UNITS later. A month that is too short gives its last day."""
    return _shifted(day, **{f"{UNITS[unit]}s": count})


def on_day_of_month(day: date, number: int) -> date:
    """That day of the same month, or its last day if it has too few."""
    return _shifted(day, day=number)


def weekday_from(day: date, weekday: int) -> date:
    """The first such weekday on or after the day."""
    return _shifted(day, weekday=weekday)


def _shifted(start: date, **delta: Any) -> date:
    from dateutil.relativedelta import relativedelta  # every command reads dates, and few do sums with them

    return start + relativedelta(**delta)


def weekday_named(word: str) -> int | None:
    """0 for Monday. Three letters are enough."""
    if len(word) < 3:
        return None
    if word.endswith("days"):
        word = word.removesuffix("s")
    return next((number for number, name in enumerate(WEEKDAYS) if name.startswith(word)), None)


def with_weekday(iso: str) -> str:
    """`Fri 2027-01-01`, which shows at a glance whether it is the day that was meant."""
    return f"{WEEKDAYS[date.fromisoformat(iso).weekday()][:3].capitalize()} {iso}"
