"""The parts of a task's own line: bullet, box, id, title, and the tags and dates around the title."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from workspace_todo.todofile.dates import SPELLING

CHECK = "✅"
STRIKE = "~~"
PRIORITY_EMOJI = {"🔺": 0, "⏫": 1, "🔼": 2, "🔽": 3, "⏬": 3}
TAG_NAME = r"(?![0-9]++(?![\w-]))\w[\w/-]*+"

ITEM = re.compile(
    r"(?P<indent>[ \t]*+)"
    r"(?:(?P<bullet>[-*+•]|[0-9]{1,9}[.)])(?P<gap>[ \t]++|$|(?=\[.\][ \t])))?"
    r"(?:\[(?P<box>[ \t]*+(?P<mark>[^\s\]]?)\ufe0f?[ \t]*+)\](?:[ \t]++|$))?"
    r"(?:\*\*#(?P<id>(?:\w++-)?[0-9]{1,18}+(?:\.[0-9]{1,18}+)*+)\*\*[ \t]*+)?"
)
"""Matches the start of any line. A line is a list item if it has a bullet or a box; its text starts at the end."""

_TAG_WORD = re.compile(rf"`#([\w-]++)`|#({TAG_NAME})")
_CLOSED = re.compile(r"\(([0-9]{4}-[0-9]{2}-[0-9]{2})\)")
# These three take longer to compile than a small file takes to scan, so `re` compiles them when a line needs one.
_DATED = (
    rf" (?:(?:📅\ufe0f? ?|(?i:due): ?)(?P<due>{SPELLING})|[✅❌]\ufe0f? ?(?P<ended>{SPELLING})"
    rf"|[➕⏳🛫]\ufe0f? ?(?P<stamp>{SPELLING})"
    r"|\(deleted (?P<deleted>[0-9-]{10})(?:, expires [0-9-]{10})?\))$"
)
_WITHIN = (
    rf"`[^`]*+`|(?<!\S)#(?P<tag>{TAG_NAME})|(?:📅\ufe0f? ?|\b(?i:due): ?)(?P<due>{SPELLING})"
    rf"|(?P<priority>[{''.join(PRIORITY_EMOJI)}])|(?P<check>{CHECK})"
)
_ESCAPE = r"^([0-9]{0,9})\\(?=[-+*#>\[<`~_=.)•\\])|(?<=[*`])\\(?=#)|\\(?=\((?:deleted )?[0-9]{4}-)"
_SIGNS = frozenset([*PRIORITY_EMOJI, *"📅✅❌➕⏳🛫"])
_LONGEST_DATED = 60
# A line of megabytes is no title. Bounds on where its marks are sought keep it cheap.
_MOST_TRAILING, _LONGEST_SEARCHED = 200, 4000


class Mark(NamedTuple):
    """A tag, date or emoji in a task's text."""

    kind: str
    """`tag`, `due`, `priority`, `check`, or a date: `closed`, `ended`, `deleted`, `stamp`."""
    value: str
    start: int
    end: int


def normalise(line: str) -> str:
    """The line without its ending, with look-alike spaces made plain. Offsets into it hold for the original."""
    line = line.rstrip("\r\n")
    return line if line.isascii() else line.replace("\xa0", " ").replace("\u202f", " ")


def split_marks(text: str) -> tuple[int, list[Mark]]:
    """Where the title ends, and every mark within or after it, left to right."""
    text = text.replace("\t", " ").rstrip(" ")
    if "#" not in text and not text.endswith(")") and not _has_sign(text):
        return len(text), []
    trailing = list(islice(_trailing_marks(text), _MOST_TRAILING))[::-1]
    title_end = len(text[: trailing[0].start].rstrip(" ")) if trailing else len(text)
    title = text[: min(title_end, _LONGEST_SEARCHED)]
    matches = re.finditer(_WITHIN, title) if "#" in title or _has_sign(title) else ()
    within = [Mark(match.lastgroup, match[match.lastgroup], *match.span()) for match in matches if match.lastgroup]
    return title_end, within + trailing


def _has_sign(text: str) -> bool:
    """Whether it may hold a date or an emoji that means something."""
    return "due:" in text.lower() or not (text.isascii() or _SIGNS.isdisjoint(text))


def _trailing_marks(text: str) -> Iterator[Mark]:
    # Word by word from the right: a pattern anchored at the end would take quadratic time on a long line.
    end = len(text)
    while start := text.rfind(" ", 0, end) + 1:
        word = text[start:end].removesuffix("\ufe0f")
        if tag := _TAG_WORD.fullmatch(word):
            if tag[1] and tag[1].isdigit():
                return
            yield Mark("tag", tag[1] or tag[2], start, end)
        elif word in PRIORITY_EMOJI or word == CHECK:
            yield Mark("check" if word == CHECK else "priority", word, start, end)
        elif closed := _CLOSED.fullmatch(word):
            yield Mark("closed", closed[1], start, end)
        elif dated := _dated_mark(text, end):
            start = dated.start
            yield dated
        else:
            return
        end = start
        while end and text[end - 1] == " ":
            end -= 1


def _dated_mark(text: str, end: int) -> Mark | None:
    tail = text[max(end - _LONGEST_DATED, 0) : end]
    match = re.search(_DATED, tail) if "(deleted " in tail or _has_sign(tail) else None
    if not match or not match.lastgroup:
        return None
    return Mark(match.lastgroup, match[match.lastgroup], end - len(match[0]) + 1, end)


def unstrike(title: str) -> str:
    """A title that starts with `~~`, without that pair."""
    inner = title[len(STRIKE) :]
    if inner.endswith(STRIKE) and f"{STRIKE} " not in inner.partition(f" {STRIKE}")[0]:
        return inner.removesuffix(STRIKE)
    return inner.replace(STRIKE, "", 1)


def escape(title: str, *, leads_item: bool) -> str:
    """Backslash whatever would be read as markup. `leads_item` says that only a bullet comes before it."""
    title = re.sub(r"\*\*(?=#[\w.-]++\*\*)", r"**\\", title)
    title = re.sub(r"(?=\((?:deleted )?[0-9]{4}-[0-9]{2}-[0-9]{2}(?:, expires [0-9-]{10})?\)$)", r"\\", title)
    block_start = r"[-+*•](?: |$)|#{1,6}(?: |$)|>|\[ *\S? *\]|<!--|```|[-*_= ]{3,}$"
    if title.startswith(STRIKE) or (leads_item and re.match(block_start, title)):
        return f"\\{title}"
    return re.sub(r"^([0-9]{1,9})(?=[.)](?: |$))", r"\1\\", title) if leads_item else title


def unescape(text: str) -> str:
    return re.sub(_ESCAPE, lambda match: match[1] or "", text) if "\\" in text else text
