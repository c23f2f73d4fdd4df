"""Org's timestamps, and where Emacs moves one that has a repeater when its headline is finished."""

import re
from datetime import date, datetime, time, timedelta

from workspace_todo.formats.core.dates import moved_on, with_weekday

REPEATING = (
    r"<(?P<day>[0-9]{4}-[0-9]{2}-[0-9]{2})(?P<weekday> [^\s0-9+>.-][^\s>]*+)?"
    r"(?: (?P<start>[0-9]{1,2}:[0-9]{2})(?:-(?P<end>[0-9]{1,2}:[0-9]{2}))?)?"
    r"(?P<rest>(?: +--?[0-9]++[hdwmy])? +"
    r"(?P<kind>[.+]?\+)(?P<times>[1-9][0-9]{0,5})(?P<unit>[hdwmy])(?P<habit>/[0-9]++[dwmy])?[^<>]*+)>"
)
"""An active timestamp with a repeater. `+` moves it once, `++` until it is in the future, and `.+` counts from now."""
REPEATER = r" +(?P<kind>[.+]?\+)[0-9]+[hdwmy](?P<habit>/[0-9]+[dwmy])?(?=[ >])"
_DELAY_OF_ONE_ROUND = r" --[0-9]+[hdwmy]"
_SPANS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


def spell_day(day: str) -> str:
    """`2026-03-06 Fri`."""
    return f"{day} {with_weekday(day).partition(' ')[0]}"


def inactive_stamp(moment: datetime) -> str:
    return f"[{spell_day(str(moment.date()))} {moment:%H:%M}]"


def rule_of(stamp: re.Match[str]) -> str:
    """The rule of a timestamp that REPEATING found, in wtodo's words."""
    span = stamp["times"] + stamp["unit"]
    return f"{span} when done" if stamp["kind"] == ".+" else span


def repeated(stamp: re.Match[str], now: datetime) -> str:
    """The timestamp for the next round. `now` has no zone. Raises OverflowError past the year 9999."""
    try:
        was = datetime.combine(date.fromisoformat(stamp["day"]), time.min) + _since_midnight(stamp["start"])
    except ValueError:
        return stamp[0]  # it names no real day, which the reader did not take for a date either
    times, unit = int(stamp["times"]), stamp["unit"]
    start = was
    if stamp["kind"] == ".+":
        start = now if unit == "h" else datetime.combine(now.date(), was.time())
    moment = _later(start, times, unit)
    if stamp["kind"] == "++" and unit in _SPANS and moment <= now:
        span = times * _SPANS[unit]
        moment += span * ((now - moment) // span + 1)
    while stamp["kind"] == "++" and moment <= now:
        moment = _later(moment, times, unit)

    text = spell_day(str(moment.date()))
    if stamp["start"] or unit == "h":
        text += f" {moment:%H:%M}"
    if stamp["end"] and unit == "h":
        text += f"-{moment + _since_midnight(stamp['end']) - _since_midnight(stamp['start']):%H:%M}"
    elif stamp["end"]:
        text += f"-{stamp['end']}"
    return f"<{text}{re.sub(_DELAY_OF_ONE_ROUND, '', stamp['rest'])}>"


def _since_midnight(clock: str | None) -> timedelta:
    hours, _, minutes = (clock or "0:00").partition(":")
    return timedelta(hours=int(hours), minutes=int(minutes))


def _later(moment: datetime, times: int, unit: str) -> datetime:
    if unit in _SPANS:
        return moment + times * _SPANS[unit]
    try:
        first = moved_on(moment.date().replace(day=1), times, unit)
    except ValueError:
        raise OverflowError from None
    # Emacs runs over the end of a short month: a month after 31 January is 3 March.
    return datetime.combine(first, moment.time()) + timedelta(days=moment.day - 1)
