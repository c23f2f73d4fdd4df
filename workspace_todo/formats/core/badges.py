"""Badges: the tags, dates, emoji and inline fields in a task's text, including those of Obsidian's plugins."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from workspace_todo.formats.core.dates import SPELLING
from workspace_todo.system.text.letters import composed, marks_as_letters

CHECK = "✅"
PRIORITY_EMOJI = {"🔺": 0, "⏫": 1, "🔼": 2, "🔽": 3, "⏬": 3}

_TAG_NAME = r"(?![0-9]++(?![\w-]))\w[\w/-]*+"
_TAG_WORD = re.compile(rf"`#([\w-]++)`|#({_TAG_NAME})")
_CLOSED = re.compile(r"\(([0-9]{4}-[0-9]{2}-[0-9]{2})\)")

# The other patterns take longer to compile than a small file takes to scan, so `re` compiles each on first use.
# In "update to ^18" and "handle ^C" the last word is no block id.
_BLOCK_ID = r"[ \t]++\^(?![0-9]{1,5}$|.$)[A-Za-z0-9-]++$"
_DUE = rf"(?:[📅📆🗓]\ufe0f? ?|\b(?i:due)::? ?)(?P<link>\[\[)?(?P<due>{SPELLING})(?(link)\]\])"
# Words follow ⛔ in ordinary text too, so an id must look like one.
_TASK_ID = r"(?:[a-z]{6}\b(?!-)|[A-Za-z]*+[0-9_-][A-Za-z0-9_-]*+)"
_OTHER_SIGNS = (
    rf"➕\ufe0f? ?(?P<stamp>{SPELLING})|(?:[⏳⌛🛫]\ufe0f? ?|\b(?i:defer): ?)(?P<defer>{SPELLING})"
    r"|🔁\ufe0f? ?(?P<repeat>(?i:every)(?:,? [A-Za-z0-9!]++(?!:)){1,20})"
    rf"|⛔\ufe0f? ?(?P<waits>{_TASK_ID}(?:, ?{_TASK_ID})*+)"
    r"|(?P<other>🆔\ufe0f? ?[A-Za-z0-9_-]++|🏁\ufe0f? ?(?:keep|delete)\b)"
)
_KIND_OF_FIELD = {
    "due": "due",
    "priority": "priority",
    "owner": "owner",
    "repeat": "repeat",
    "dependson": "waits",
    **dict.fromkeys(("completion", "cancelled"), "ended"),
    **dict.fromkeys(("scheduled", "start", "defer"), "defer"),
    "created": "stamp",
}
# Dataview's `[name:: value]` or `(name:: value)`. With no space, only a known name tells it from `(std::vector)`.
_FIELD = (
    rf"[\[(](?=[\w -]{{1,40}}+:: |(?i:{'|'.join(_KIND_OF_FIELD)})::)(?P<name>[\w -]++):: *+"
    r"(?P<field>(?:\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]|\([^()]*+\)|[^\[\]()])*+)[\])]"
)
_COMMENT = r"%%(?P<comment>(?:[^%]|%(?!%))*+)%%"
_TRAILING = (
    rf" (?:{_DUE}|[✅❌]\ufe0f? ?(?P<ended>{SPELLING})|{_OTHER_SIGNS}|{_FIELD}"
    r"|\(deleted (?P<deleted>[0-9-]{10})(?:, expires [0-9-]{10})?\))$"
)
_CODE_OR_HTML_COMMENT = r"(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)|<!--.*?(?:-->|$)"
_LINK_OR_HTML = (
    r"\[\[[^\[\]]*+\]\]"
    r"|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\](?:\((?:[^()]|\([^()]*+\))*+\)|\[(?![\w -]++::)[^\[\]]*+\])"
    r"|<(?P<element>[A-Za-z][A-Za-z0-9-]*+)(?:\s[^<>]*+)?>.{0,500}?</(?i:(?P=element))\s*+>"
    r"""|<[A-Za-z][A-Za-z0-9-]*+(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?)*+\s*+/?>"""
)
_HIDING_OR_FIELD = (
    rf"(?P<code>{_CODE_OR_HTML_COMMENT})|{_COMMENT}|{_FIELD}(?!\((?![\w -]++::))|(?P<markup>{_LINK_OR_HTML})"
)
_TAG_WITHIN = rf"(?<!\S)#(?P<tag>{_TAG_NAME})"
_SIGN_WITHIN = rf"{_DUE}|{_OTHER_SIGNS}|(?P<priority>[{''.join(PRIORITY_EMOJI)}])|(?P<check>{CHECK})"
_SIGNS = frozenset([*PRIORITY_EMOJI, *"📅📆🗓✅❌➕⏳⌛🛫🔁⛔🆔🏁"])
# A line of megabytes is no title. Bounds on where its badges are sought keep it cheap.
_MOST_TRAILING, _LONGEST_BADGE, _LONGEST_SEARCHED = 200, 200, 4000


class Badge(NamedTuple):
    """A tag, date, emoji or inline field in a task's text."""

    kind: str
    """`tag`, `due`, `defer`, `priority`, `owner`, `check`, `repeat`, `waits`, or a date: `closed`, `ended`,
    `deleted`, `stamp`. `comment`, `block` and `other` mean nothing to wtodo, and are only kept."""
    value: str
    start: int
    end: int


class BadgedText(NamedTuple):
    title_end: int
    badges: list[Badge]
    """Those within the title and those after it, left to right."""


def split_badges(text: str) -> BadgedText:
    text = text.replace("\t", " ").replace("\u3000", " ").rstrip(" ")
    block_start = block_id_start(text)
    block = []
    if block_start < len(text):
        block.append(Badge("block", text[block_start:].strip(), text.rindex("^"), len(text)))
    text = text[:block_start]
    if "#" not in text and not text.endswith(")") and not _has_sign(text):
        return BadgedText(len(text), block)
    trailing = list(islice(_trailing_badges(text), _MOST_TRAILING))[::-1]
    title_end = len(text[: trailing[0].start].rstrip(" ")) if trailing else len(text)
    within = _badges_within(text[: min(title_end, _LONGEST_SEARCHED)])
    return BadgedText(title_end, [*within, *trailing, *block])


def block_id_start(text: str) -> int:
    """Where the gap before a closing `^block-id` starts. With no such id, the length of the text."""
    if "^" not in text:
        return len(text)
    tail = text[-_LONGEST_BADGE:]
    found = re.search(_BLOCK_ID, tail)
    return len(text) - len(found[0]) if found else len(text)


def _has_sign(text: str) -> bool:
    """Whether it may hold a date, a field, a comment or an emoji that means something."""
    has_a_date = ":" in text and ("due:" in text.lower() or "defer:" in text.lower())
    return has_a_date or "::" in text or "%%" in text or not (text.isascii() or _SIGNS.isdisjoint(text))


def _badges_within(title: str) -> Iterator[Badge]:
    has_sign = _has_sign(title)
    if "#" not in title and not has_sign:
        return
    # Only the patterns that can match are compiled. The leftmost wins, so nothing is found inside code, a link or HTML.
    patterns = [_TAG_WITHIN, _SIGN_WITHIN] if has_sign else [_TAG_WITHIN]
    if any(opening in title for opening in ("`", "<", "[", "%%", "::")):
        patterns.append(_HIDING_OR_FIELD)
    for match in re.finditer("|".join(patterns), marks_as_letters(title)):
        if match.lastgroup == "markup" and CHECK in match[0]:
            # A ✅ in a link's text is still seen, and still says that the task is done.
            start = title.index(CHECK, match.start())
            yield Badge("check", CHECK, start, start + len(CHECK))
        elif match.lastgroup not in ("code", "markup"):
            yield _badge_of(match, title, match.start(), 0)


def _trailing_badges(text: str) -> Iterator[Badge]:
    # Word by word from the right: a pattern anchored at the end would take quadratic time on a long line.
    end = len(text)
    while start := text.rfind(" ", 0, end) + 1:
        word = text[start:end].removesuffix("\ufe0f")
        if tag := _TAG_WORD.fullmatch(marks_as_letters(word)):
            if tag[1] and tag[1].isdigit():
                return
            yield Badge("tag", composed(word.strip("`#")), start, end)
        elif word in PRIORITY_EMOJI or word == CHECK:
            yield Badge("check" if word == CHECK else "priority", word, start, end)
        elif closed := _CLOSED.fullmatch(word):
            yield Badge("closed", closed[1], start, end)
        elif badge := _comment_ending_at(text, end) or _phrase_ending_at(text, end):
            start = badge.start
            yield badge
        else:
            return
        end = start
        while end and text[end - 1] == " ":
            end -= 1


def _comment_ending_at(text: str, end: int) -> Badge | None:
    if not text.endswith("%%", 0, end):
        return None
    start = text.rfind("%%", max(end - _LONGEST_SEARCHED, 0), end - 2)
    if start <= 0 or text[start - 1] != " ":
        return None
    return Badge("comment", text[start + 2 : end - 2], start, end)


def _phrase_ending_at(text: str, end: int) -> Badge | None:
    """A badge that may be several words long."""
    offset = max(end - _LONGEST_BADGE, 0)
    tail = text[offset:end]
    match = re.search(_TRAILING, marks_as_letters(tail)) if "(deleted " in tail or _has_sign(tail) else None
    return _badge_of(match, tail, match.start() + 1, offset) if match else None


def _badge_of(match: re.Match[str], text: str, start: int, offset: int) -> Badge:
    """The badge that a pattern found in `text`, which begins at `offset` in the task's whole text."""
    kind = str(match.lastgroup)
    value = text[match.start(kind) : match.end(kind)]
    if kind == "field":
        kind, value = _KIND_OF_FIELD.get(match["name"].strip().lower(), "other"), value.strip(" []")
    return Badge(kind, composed(value) if kind == "tag" else value, offset + start, offset + match.end())
