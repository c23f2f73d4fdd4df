"""Dates as people spell them in task files."""

import re
from datetime import date, timedelta

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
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


def moved_on(day: date, count: int, unit: str) -> date:
    """By days, weeks, months or years: `d`, `w`, `m` or `y`. A month that is too short gives its last day."""
    if unit in ("d", "w"):
        return day + timedelta(days=count * (7 if unit == "w" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "y" else 1), 12)
    first = date(year, month + 1, 1)
    return first.replace(day=min(day.day, last_of_month(first).day))


def last_of_month(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)


def weekday_named(word: str) -> int | None:
    """0 for Monday. Three letters are enough."""
    word = word.removesuffix("s") if word.endswith("days") else word
    return next((number for number, name in enumerate(WEEKDAYS) if len(word) >= 3 and name.startswith(word)), None)


def with_weekday(iso: str) -> str:
    """`Fri 2027-01-01`, which shows at a glance whether it is the day that was meant."""
    return f"{WEEKDAYS[date.fromisoformat(iso).weekday()][:3].capitalize()} {iso}"
