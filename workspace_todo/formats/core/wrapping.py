"""Which of the lines under a task go on with its title."""

import re

from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Item

_MOST_LINES = 20
_NARROWEST, _NARROWEST_AFTER_A_SENTENCE, _WIDEST = 60, 72, 125
"""The columns at which people wrap their text."""
_LONGEST_SHORT_TITLE = 50
_RAGGED = 10
_STANDS_ALONE = r"[|<]|!\[|[*_]{0,2}[A-Z][\w -]{1,24}[*_]{0,2}:[*_]{0,2}(?: |$)|https?://\S++$"
_LEFT_HANGING = r"(?i)(?:[,(/&+—–-]|\b(?:an?|the|and|or|of|to|in|on|at|by|for|from|with|into|as|that|is|are|via))$"


def wrapped_lines(item: Item) -> tuple[tuple[int, str], ...]:
    """The lines that follow on directly, up to one that starts something new, such as a field or a remark."""
    wraps: list[tuple[int, str]] = []
    previous, margin = item.text, item.head.end()
    for number, text, kind in item.body[:_MOST_LINES]:
        if kind != "wrap" or number != item.line + len(wraps) + 1 or not goes_on(previous, text, margin):
            break
        wraps.append((number, text))
        previous, margin = text, item.content_indent
    return tuple(wraps)


def goes_on(line: str, following: str, margin: int = 0) -> bool:
    """Whether the break between two lines is only where the first was full. `margin` is the width before it."""
    if line.endswith(("  ", "\\")) or read_field(following) or re.match(_STANDS_ALONE, following):
        return False
    line, following = _words_of(line), _words_of(following)
    width = margin + _columns(line)
    with_next_word = width + 1 + len(following.partition(" ")[0][:_WIDEST])
    if is_left_hanging(line) or (following[:1].islower() and with_next_word > _LONGEST_SHORT_TITLE):
        return True
    if line.startswith("**") and line.endswith("**") and following[:1].isupper():
        return False  # a bold title over its description
    narrowest = _NARROWEST_AFTER_A_SENTENCE if line.endswith((".", "!", "?", ":")) else _NARROWEST
    was_full = with_next_word >= narrowest
    return was_full and width <= _WIDEST and _columns(following) <= with_next_word + _RAGGED


def is_left_hanging(line: str) -> bool:
    return re.search(_LEFT_HANGING, line[-12:]) is not None


def whole_text(item: Item) -> str:
    """Its title's lines as one, followed by the badges that trail any of them."""
    if not item.wraps:
        return item.text
    title, trailing = "", []
    for text in (item.text, *(text for _, text in item.wraps)):
        end = split_badges(text).title_end
        # Chinese and Japanese put no space between words, and so none at the end of a line.
        if title and not (_is_wide(title[-1]) and _is_wide(text[0])):
            title += " "
        title += text[:end]
        trailing.append(text[end:].strip())
    return " ".join(filter(None, [title, *trailing]))


def _words_of(text: str) -> str:
    """Without what `start` and `done` add, which must not change where the title ends."""
    return text[: split_badges(text).title_end].replace(STRIKE, "").strip()


def _columns(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(map(_is_wide, text[: 2 * _WIDEST]))


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uff60"
