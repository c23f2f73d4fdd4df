"""Editing the line under a headline that has its DEADLINE, SCHEDULED and CLOSED. An empty text stands for no line."""

import re

from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.org.timestamps import REPEATER, REPEATING, spell_day

_ACTIVE_STAMP = r"<(?P<when>[0-9-]{10}(?: [^\s0-9+>.-][^\s>]*+)?(?: [0-9]{1,2}:[0-9:-]++)?)(?P<rest>[^<>]*+)>"
_ROUGH_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}


def with_day(line: str, keyword: str, day: str | None) -> str:
    """The time, the repeater and the warning period stay. A new date repeats as the other does, or Emacs drops it."""
    if day is None:
        return _without(line, keyword)
    up_to_the_weekday = rf"{keyword}: *<[0-9-]{{10}}(?: [^\W\d]+\.?)?"
    changed, found = re.subn(up_to_the_weekday, f"{keyword}: <{spell_day(day)}", line)
    if found:
        return changed
    other = re.search(REPEATING, line)
    repeater = f" {other['kind']}{other['times']}{other['unit']}" if other and other["unit"] != "h" else ""
    stamp = f"{keyword}: <{spell_day(day)}{repeater}>"
    return f"{line.rstrip()} {stamp}" if line.strip() else line + stamp


def with_repeater(line: str, span: Recurrence | None, *, adding: bool) -> str:
    """Change the repeaters of any line, or with None take them out. With `adding`, a timestamp with none gets one."""

    def changed(stamp: re.Match[str]) -> str:
        old = re.search(REPEATER, f"{stamp['rest']}>")
        new = _repeater_for(span, old) if span and (old or adding) else ""
        rest = stamp["rest"].replace(old[0], "", 1) if old else stamp["rest"]
        return f"<{stamp['when']}{new}{rest}>"

    return re.sub(_ACTIVE_STAMP, changed, line)


def _repeater_for(span: Recurrence, old: re.Match[str] | None) -> str:
    """One that caught up still does, and a habit keeps its longest interval while that is the longer."""
    kind = "++" if old and old["kind"] == "++" else "+"
    if span.when_done:
        kind = ".+"
    habit = old["habit"] if old and old["habit"] else ""
    if habit and int(habit[1:-1]) * _ROUGH_DAYS[habit[-1]] <= span.times * _ROUGH_DAYS[span.unit]:
        habit = ""
    return f" {kind}{span.times}{span.unit}{habit}"


def with_closed(line: str, stamp: str | None) -> str:
    line = _without(line, "CLOSED")
    if stamp is None:
        return line
    dates = line.lstrip()
    return f"{line.removesuffix(dates)}CLOSED: {stamp} {dates}".rstrip()


def without_spent_dates(line: str) -> str:
    """After a round, Emacs drops CLOSED, and a SCHEDULED that does not repeat."""
    scheduled = re.search(r"SCHEDULED: *(<[^<>]*>)", line)
    if scheduled and not re.match(REPEATING, scheduled[1]):
        line = _without(line, "SCHEDULED")
    return _without(line, "CLOSED")


def _without(line: str, keyword: str) -> str:
    dates = line.lstrip()
    changed, found = re.subn(rf" ?{keyword}: *[<\[][^>\]]*[>\]]", "", dates)
    return line.removesuffix(dates) + changed.lstrip() if found else line
