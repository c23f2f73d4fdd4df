"""Where the text that a handle is derived from ends.

Links store handles, so these rules are part of the file format and never change. They know fewer badges than
`badges.py`: a block id or an inline field is no part of a task's title, but does count towards its handle.
"""

import re

from workspace_todo.formats.core.dates import SPELLING

_WORD = r"`#(?P<quoted>[\w-]++)`|#(?![0-9]++(?![\w-]))\w[\w/-]*+|[🔺⏫🔼🔽⏬✅]|\([0-9]{4}-[0-9]{2}-[0-9]{2}\)"
_DATED = rf" (?:(?:[📅✅❌➕⏳🛫]\ufe0f? ?|(?i:due): ?){SPELLING}|\(deleted [0-9-]{{10}}(?:, expires [0-9-]{{10}})?\))$"
_MOST_BADGES, _LONGEST_DATED = 200, 60


def handle_title_end(text: str, title_end: int) -> int:
    """`title_end` is where the title ends. In plain text the two are the same."""
    if text.isascii() and not ("^" in text or "::" in text or "%%" in text or "[[" in text or "defer:" in text.lower()):
        return title_end
    text = text.replace("\t", " ")
    end = _before_spaces(text, len(text))
    for _ in range(_MOST_BADGES):
        start = _start_of_badge(text, end)
        if not start:
            break
        end = _before_spaces(text, start)
    return end


def _start_of_badge(text: str, end: int) -> int | None:
    start = text.rfind(" ", 0, end) + 1
    if not start:
        return None
    if word := re.fullmatch(_WORD, text[start:end].removesuffix("\ufe0f")):
        return None if (word["quoted"] or "").isdigit() else start
    tail = text[max(end - _LONGEST_DATED, 0) : end]
    may_be_dated = tail[-1].isdigit() or tail[-1] == ")"
    dated = re.search(_DATED, tail) if may_be_dated else None
    return end - len(dated[0]) + 1 if dated else None


def _before_spaces(text: str, end: int) -> int:
    while end and text[end - 1] == " ":
        end -= 1
    return end
