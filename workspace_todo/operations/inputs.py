"""Checking what callers give us before it goes into a file."""

import re
from textwrap import dedent
from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.formats.core.dates import SPELLING, parse_date
from workspace_todo.formats.core.fields import PRIORITY_WORDS, fields_in
from workspace_todo.formats.core.recurrence import Recurrence, read_rule
from workspace_todo.model import MAX_TITLE
from workspace_todo.operations.typed_dates import date_meant
from workspace_todo.system import clock
from workspace_todo.system.text.letters import composed, marks_as_letters

MAX_NOTE = 20_000

_LINE_BREAK = "\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"
_DAY_IN_A_TITLE = r"""'[^']++'|"[^"]++"|(?i:next |this )?[^\s,;]++"""
_CODE_OR_A_DAY = rf"`[^`]*+`|(?:^| )(?P<name>(?i:due|defer)):(?P<day>{_DAY_IN_A_TITLE})(?=[,;]?(?!\S))"
_CONTROL = "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]"


class Extras(NamedTuple):
    """What a new top-level task gets beyond its own text."""

    section: str | None = None
    defer: str | None = None
    every: str | None = None
    depends_on: tuple[str, ...] = ()
    blocks: tuple[str, ...] = ()


def one_line(text: str, what: str = "text", limit: int = MAX_TITLE) -> str:
    if len(text) > limit:
        raise Refused(f"the {what} has {len(text):,} characters, and the limit is {limit:,}", "Shorten it.")
    if not (line := " ".join(_printable(text).split())):
        raise UsageError(f"the {what} is empty")
    return line


def note_lines(text: str) -> list[str]:
    """The lines keep their indentation relative to each other, and the blank lines between them."""
    one_line(text, "note", MAX_NOTE)
    printable = "\n".join(_printable(line).rstrip() for line in re.split(_LINE_BREAK, text))
    lines = dedent(printable).strip("\n").split("\n")
    # A bold ID field would give the task another's id.
    ids = {position for position, name, _ in fields_in(lines) if name == "id"}
    return [f"\\{line.lstrip()}" if position in ids else line for position, line in enumerate(lines)]


def tag_names(typed: list[str]) -> list[str]:
    tags = [composed(tag.strip().lstrip("#")) for text in typed for tag in text.split(",")]
    for tag in tags:
        if not re.fullmatch(r"\w[\w/-]{0,99}", marks_as_letters(tag)) or tag.isdigit():
            raise UsageError(f"{tag!r} cannot be a tag", "Use letters, digits, - and _, and not digits alone.")
    return list(dict.fromkeys(tags))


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


def repeat_rule(typed: str) -> Recurrence:
    if (rule := read_rule(typed)) is None:
        remedy = (
            "Write it as 1w, monthly, friday, weekday, `3 business days`, `month on the 1st` or "
            "`month on the last friday`, perhaps with `when done` after it."
        )
        raise UsageError(f"wtodo cannot follow the rule {typed[:60]!r}", remedy)
    return rule


def priority_level(typed: str) -> int:
    """`1`, `p1` or `high`."""
    word = typed.strip().lower()
    if word.removeprefix("p") in ("0", "1", "2", "3"):
        return int(word[-1])
    if word not in PRIORITY_WORDS:
        raise UsageError(f"{typed[:40]!r} is no priority", "Use 0 to 3, or critical, high, medium or low.")
    return PRIORITY_WORDS[word]


def _printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_CONTROL, " ", text)
