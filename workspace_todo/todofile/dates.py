"""Dates as people spell them in task files."""

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?i:{'|'.join(_MONTHS)})[a-zA-Z]{{0,6}}\.?"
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
        month = next(number for number, name in enumerate(_MONTHS, 1) if name in spelled.lower())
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
