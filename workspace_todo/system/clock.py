"""The present moment, and moments and spans of time as people write them."""

import re
from datetime import date, datetime, timedelta

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def now() -> datetime:
    """Local time, with its zone."""
    return datetime.now().astimezone()


def today() -> date:
    return now().date()


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def local_day(stamp: object) -> str | None:
    """The day that it is here at an ISO time. Programs store in UTC the midnight that their user meant."""
    try:
        return datetime.fromisoformat(str(stamp)).astimezone().date().isoformat()
    except (ValueError, OverflowError, OSError):
        return None


def parse_span(text: str) -> timedelta:
    """Read `90s`, `30m`, `24h`, `7d` or `2w`."""
    match = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?) ?([smhdw])", text.strip().lower())
    if not match:
        raise ValueError(f"{text!r} is not a length of time. Write it like 30m, 24h, 7d or 2w.")
    return timedelta(seconds=float(match[1]) * _SECONDS[match[2]])


def parse_moment(text: str) -> datetime:
    """A span back from now, or an ISO date or time, which is local unless it names a zone."""
    try:
        return now() - parse_span(text)
    except (ValueError, OverflowError):
        try:
            return datetime.fromisoformat(text.strip()).astimezone()
        except (ValueError, OverflowError, OSError):
            raise ValueError(f"{text!r} is neither a span nor a date. Write it like 24h, 7d or 2026-03-31.") from None


def age(timestamp: str) -> float:
    """Seconds since an ISO timestamp, never negative."""
    return max((now() - datetime.fromisoformat(timestamp).astimezone()).total_seconds(), 0.0)
