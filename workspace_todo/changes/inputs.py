"""Checking what callers give us before it goes into a file."""

import re
from datetime import timedelta

from workspace_todo import clock
from workspace_todo.errors import Refused, UsageError
from workspace_todo.todofile.dates import parse_date
from workspace_todo.todofile.fields import read_field

MAX_TITLE = 2_000
MAX_NOTE = 20_000

_LINE_BREAK = "\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"
_CONTROL = "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]"


def one_line(text: str, what: str = "text", limit: int = MAX_TITLE) -> str:
    if len(text) > limit:
        raise Refused(f"the {what} has {len(text):,} characters, and the limit is {limit:,}", "Shorten it.")
    if not (line := " ".join(_printable(text).split())):
        raise UsageError(f"the {what} is empty")
    return line


def note_lines(text: str) -> list[str]:
    one_line(text, "note", MAX_NOTE)
    lines = [stripped for line in re.split(_LINE_BREAK, text) if (stripped := _printable(line).strip())]
    # A bold ID field would give the task another's id.
    return [f"\\{line}" if (read_field(line) or ("",))[0] == "id" else line for line in lines]


def tag_names(typed: list[str]) -> list[str]:
    tags = [tag.strip().lstrip("#") for text in typed for tag in text.split(",")]
    for tag in tags:
        if not re.fullmatch(r"\w[\w/-]{0,99}", tag) or tag.isdigit():
            raise UsageError(f"{tag!r} cannot be a tag", "Use letters, digits, - and _, and not digits alone.")
    return list(dict.fromkeys(tags))


def due_date(typed: str) -> str:
    """A date in any spelling that files use, `today`, `tomorrow`, or a span from now such as `3d`."""
    days = {"today": "0d", "tomorrow": "1d"}.get(typed.strip().lower(), typed.strip().lstrip("+"))
    try:
        if re.fullmatch("[0-9]{1,4}[dw]", days):
            return (clock.today() + timedelta(days=clock.parse_span(days).days)).isoformat()
        return parse_date(typed.strip())
    except ValueError as error:
        raise UsageError(str(error), "Write it as 2026-03-31, today, tomorrow or 3d.") from None


def _printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_CONTROL, " ", text)
