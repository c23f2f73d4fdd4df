"""Checking what callers give us before it goes into a file."""

import re
from textwrap import dedent
from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.formats.core.fields import PRIORITY_WORDS, fields_in
from workspace_todo.model import MAX_TITLE
from workspace_todo.system.text.letters import composed, marks_as_letters

MAX_NOTE = 20_000

_LINE_BREAK = "\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"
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
