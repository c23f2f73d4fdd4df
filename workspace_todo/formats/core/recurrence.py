"""The ways of saying that a task comes round again, and the day on which it next does."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.dates import LAST_DAY, MONTH_NAMES, UNITS, WEEKDAYS, moved_on, weekday_named
from workspace_todo.formats.core.fences import fenced
from workspace_todo.model import Task

# Obsidian's emoji with any rule after it, todo.txt and TaskPaper.
_ON_THE_LINE = r"🔁[^#📅]{0,40}|(?<!\S)(?:rec|recur):\+?\w++|@repeat\([^()]*+\)"
_IN_A_NOTE = r"(?i)[*_]*+(?:repeats?|recurs?|recurrence|recurring)[*_]*+::?[*_]*+ *+(?!no\b|none|never|false)\S.*|🔁.*"

_SHORTHANDS = {
    "daily": "day",
    "weekly": "week",
    "biweekly": "2 weeks",
    "fortnight": "2 weeks",
    "fortnightly": "2 weeks",
    "monthly": "month",
    "quarter": "3 months",
    "quarterly": "3 months",
    "yearly": "year",
    "annually": "year",
}
_BEFORE_THE_RULE = r"(?i)^(?:🔁\ufe0f?|@repeat\(|[\[(*_]*+(?:repeats?|rec|recurs?|recurrence|recurring)[*_]*+::?[*_]*+)"
_BUSINESS_DAY = r"(?:business |working |work ?)days?"
_INTERVAL = (
    r"(?:(?P<count>[0-9]{1,3}) ?|(?P<other>other ))?"
    rf"(?:(?P<unit>d|days?|w|weeks?|m|months?|y|years?)|b|{_BUSINESS_DAY})"
)
_PLACES = ("first", "second", "third", "fourth", "fifth")
_NUMBER = r"([0-9]{1,2})(?:st|nd|rd|th)?"
_SHORTEST_MONTH = 28
BUSINESS_DAYS = "b"
MONDAY_TO_FRIDAY = (0, 1, 2, 3, 4)


class Recurrence(NamedTuple):
    times: int
    unit: str
    """`d`, `w`, `m`, `y`, or BUSINESS_DAYS."""
    weekdays: tuple[int, ...] = ()
    place: int | None = None
    """Which of a month's days that fall on `weekdays`: 2 is the second, and -1 the last."""
    days_of_month: tuple[int, ...] = ()
    """A month that is too short for one has its last day instead. -2 is the day before the last."""
    months: tuple[int, ...] = ()
    when_done: bool = False
    """It counts from the day on which the task was finished, and not from its date."""

    @property
    def names_days(self) -> bool:
        return bool(self.weekdays or self.days_of_month or self.months)

    def after(self, day: date) -> date:
        """The day of the round that follows the one on this day. Raises OverflowError past the year 9999."""
        try:
            if self.unit == BUSINESS_DAYS:
                return _first_after(day, "d", skipping=self.times - 1, byweekday=MONDAY_TO_FRIDAY)
            if not self.names_days:
                return moved_on(day, self.times, self.unit)
            pattern: dict[str, Any] = {"interval": self.times, "bymonth": self.months or None}
            if self.weekdays:
                return _first_after(day, self.unit, byweekday=self.weekdays, bysetpos=self.place, **pattern)
            return min(
                _first_after(day, "m", bymonthday=_day_or_last(number), bysetpos=-1, **pattern)
                for number in self.days_of_month or [day.day]
            )
        except ValueError:
            raise OverflowError(f"no such day follows {day}") from None

    def next_round(self, planned: date | None, finished: date) -> date:
        """For a round that was `planned` for one day, if for any, and `finished` on another."""
        if planned and not self.when_done:
            return self.after(planned)
        day = finished
        if self.names_days and self.times > 1:
            # It was the round of the nearest day that the rule names, and that says which weeks or months are skipped.
            days_early = self.first_from(finished) - finished
            day = self.first_from(finished - days_early)
        following = self.after(day)
        while following <= finished:
            following = self.after(following)
        return following

    def keeping_the_day_of(self, day: date) -> "Recurrence":
        """The rule for the round after this day's. If that falls in too short a month, the rule names the day."""
        goes_by_months = self.unit in ("m", "y") and not (self.weekdays or self.days_of_month)
        if not goes_by_months or self.when_done or self.after(day).day == day.day:
            return self
        months = 12 * self.times if self.unit == "y" else self.times
        return self._replace(times=months, unit="m", days_of_month=(day.day,))

    def as_span_from(self, day: date) -> "Recurrence | None":
        """A rule that names no days, and has the same rounds from this day on. None if there is no such rule."""
        span = Recurrence(self.times, self.unit, when_done=self.when_done)
        if not self.names_days:
            return span
        if self.when_done or self.months or self.place:
            return None
        is_on_its_weekday = self.weekdays == (day.weekday(),)
        is_on_its_day = self.days_of_month == (day.day,) and day.day <= _SHORTEST_MONTH
        return span if is_on_its_weekday or is_on_its_day else None

    def first_from(self, day: date) -> date:
        """The first day that the rule names, which may be this one. Any day suits a rule that names none."""
        return self._replace(times=1).after(day - timedelta(days=1)) if self.names_days else day

    @property
    def is_known_to_obsidian(self) -> bool:
        """Whether its Tasks plugin takes `in_words` for this rule. It cannot count business days."""
        counts_business_days = self.unit == BUSINESS_DAYS and self.times > 1
        return not (counts_business_days or (self.place and len(self.weekdays) > 1))

    def in_words(self) -> str:
        """As Obsidian's Tasks plugin writes it."""
        words = f"every {self._period_in_words()}"
        if self.place:
            day = "business day" if len(self.weekdays) > 1 else WEEKDAYS[self.weekdays[0]].capitalize()
            words += f" on the {_place_in_words(self.place)} {day}"
        elif self.weekdays:
            words += " on " + ", ".join(WEEKDAYS[weekday].capitalize() for weekday in self.weekdays)
        elif self.days_of_month:
            words += " on the " + " and ".join(map(_day_in_words, self.days_of_month))
        if self.when_done:
            words += " when done"
        return words

    def _period_in_words(self) -> str:
        if self.months:
            return " and ".join(MONTH_NAMES[month - 1].capitalize() for month in self.months)
        if self.unit == BUSINESS_DAYS:
            return "weekday" if self.times == 1 else f"{self.times} business days"
        return UNITS[self.unit] if self.times == 1 else f"{self.times} {UNITS[self.unit]}s"


def _first_after(day: date, unit: str, skipping: int = 0, **pattern: Any) -> date:
    """`pattern` is in the terms of iCalendar's recurrence rules."""
    from dateutil import rrule  # every command reads rules, and few follow one

    start = datetime.combine(day, time.min)
    frequency: Any = {"d": rrule.DAILY, "w": rrule.WEEKLY, "m": rrule.MONTHLY}[unit]
    later = list(rrule.rrule(frequency, start, wkst=rrule.MO, **pattern).xafter(start, count=skipping + 1))
    if len(later) <= skipping:
        raise OverflowError(f"no such day follows {day}")
    return date(later[-1].year, later[-1].month, later[-1].day)


def _day_or_last(number: int) -> range:
    """The days of a month of which the last that exists stands for this one."""
    return range(min(number, _SHORTEST_MONTH), number + 1)


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _day_in_words(day: int) -> str:
    return "last" if day == LAST_DAY else _place_in_words(day)


def _place_in_words(place: int) -> str:
    if place > 0:
        return _ordinal(place)
    return "last" if place == -1 else f"{_ordinal(-place)} last"


def read_rule(written: str) -> Recurrence | None:
    """`1w`, `every 2 weeks`, `monday`, `month on the last friday`, `weekly when done`. None for any other."""
    text = " ".join(re.sub(_BEFORE_THE_RULE, "", written[:200]).lower().rstrip(")]>. ").split())
    when_done = text.endswith(" when done") or text.startswith(".+")
    text = text.removesuffix(" when done").lstrip(".+").removeprefix("every ")
    period, _, days = text.partition(" on ")
    rule = _period_named(_SHORTHANDS.get(period, period))
    if rule and days:
        rule = _on_days(rule, days)
    return rule._replace(when_done=when_done) if rule else None


def _period_named(text: str) -> Recurrence | None:
    if text in ("weekday", "weekdays"):
        return Recurrence(1, BUSINESS_DAYS)
    if found := re.fullmatch(_INTERVAL, text):
        times = 2 if found["other"] else int(found["count"] or 1)
        return Recurrence(times, (found["unit"] or BUSINESS_DAYS)[0]) if times else None
    if weekdays := _each_in(text.removeprefix("other "), weekday_named):
        return Recurrence(2 if text.startswith("other ") else 1, "w", weekdays)
    if months := _each_in(text, _month_named):
        return Recurrence(1, "m", months=months)
    return None


def _on_days(rule: Recurrence, days: str) -> Recurrence | None:
    """The rule with the days that it names after `on`. None if they do not fit its unit."""
    if rule.unit == "w" and not rule.weekdays:
        weekdays = MONDAY_TO_FRIDAY if days in ("weekday", "weekdays") else _each_in(days, weekday_named)
        return rule._replace(weekdays=weekdays) if weekdays else None
    if rule.unit != "m":
        return None
    from_the_end = _place_named(days.removeprefix("the ").removesuffix(" day")) or 0
    if from_the_end < -1:
        return rule._replace(days_of_month=(from_the_end,))
    if numbers := _each_in(days.removesuffix(" day"), _day_named):
        return rule._replace(days_of_month=numbers)
    which, _, name = re.sub(_BUSINESS_DAY, "weekday", days).removeprefix("the ").rpartition(" ")
    weekdays = MONDAY_TO_FRIDAY if name == "weekday" else _each_in(name, weekday_named)
    place = _place_named(which)
    return rule._replace(weekdays=weekdays, place=place) if weekdays and place else None


def _each_in(text: str, number_of: Callable[[str], int | None]) -> tuple[int, ...]:
    """The numbers of the things that the text lists. Empty unless it names nothing else."""
    numbers = set()
    for word in text.replace(",", " ").split():
        if (number := number_of(word)) is not None:
            numbers.add(number)
        elif word not in ("and", "the"):
            return ()
    return tuple(sorted(numbers))


def _month_named(word: str) -> int | None:
    return next((number for number, name in enumerate(MONTH_NAMES, 1) if word in (name, name[:3])), None)


def _day_named(word: str) -> int | None:
    if word == "last":
        return LAST_DAY
    if word in _PLACES:
        return _PLACES.index(word) + 1
    found = re.fullmatch(_NUMBER, word)
    return int(found[1]) if found and 1 <= int(found[1]) <= LAST_DAY else None


def _place_named(text: str) -> int | None:
    """2 for `2nd`, -1 for `last` and -2 for `2nd last`."""
    if text == "last":
        return -1
    number = _day_named(text.removesuffix(" last"))
    if number is None or number > len(_PLACES):
        return None
    return -number if text.endswith(" last") else number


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
