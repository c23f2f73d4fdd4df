"""Putting other people's text into a message, or in front of a model, so that it cannot pass for wtodo's own words."""

import os
import re
from collections.abc import Sequence

_LONGEST_BARE_NAME = 30
_MOST_PARTS_OF_A_BARE_NAME = 4
_LONGEST_BARE_KEY = 12
CUT = "[…]"
UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
"""Controls that a terminal obeys, characters that reorder text on screen, and what cannot be encoded."""


def printable(text: str) -> str:
    """One line that cannot move the cursor, set a title or hide what follows."""
    if text.isprintable():
        return text
    return re.sub(UNSAFE, lambda match: " " if match[0].isspace() else "\ufffd", text)


def quoted(text: str) -> str:
    """In quotes, and on one line."""
    line = " ".join(text.split())
    if not line.isprintable():
        line = "".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in line)
    return '"' + line.replace("\\", "\\\\").replace('"', '\\"') + '"'


def quoted_path(path: str) -> str:
    """With forward slashes on Windows too, where each backslash would be doubled."""
    return quoted(path.replace(os.sep, "/"))


def quoted_lines(text: str) -> str:
    """The same for a text of several lines, with `\\n` where each ended."""
    lines = [quoted(line)[1:-1] for line in text.splitlines() if line.strip()]
    return '"' + "\\n".join(lines) + '"'


def name_for_model(name: str) -> str:
    """A repo's name stands bare only if it is too short to be a sentence."""
    parts = name.replace("_", "-").replace(".", "-").split("-")
    is_plain = len(name) <= _LONGEST_BARE_NAME and len(parts) <= _MOST_PARTS_OF_A_BARE_NAME and "".join(parts).isalnum()
    return name if is_plain else quoted(name)


def ref_for_model(ref: str) -> str:
    """So does a ref, if its key is a number or as short as a handle, and its source has a name as plain as that."""
    repo, _, in_repo = ref.partition("#")
    source, _, key = in_repo.rpartition("/")
    source_words = source.replace("/", "-")
    if source and not (source.isascii() and name_for_model(source_words) == source_words):
        return quoted(ref)
    is_short = len(key) <= _LONGEST_BARE_KEY and key.isascii() and key.replace("-", "", 1).isalnum()
    is_plain = (key.replace(".", "").isdigit() or is_short) and name_for_model(repo) == repo
    return ref if is_plain else quoted(ref)


def shortened(text: str, limit: int = 60) -> str:
    """Cut after a whole word where there is one, with a sign that more follows."""
    if len(text) <= limit:
        return text
    whole_words = text[:limit].rpartition(" ")[0].rstrip(" ,;:")
    return f"{whole_words if len(whole_words) > limit // 2 else text[: limit - 1]}…"


def cut_in_the_middle(text: str, limit: int) -> str:
    """Its two ends, of about `limit` characters together, with CUT between them."""
    if len(text) <= limit + len(CUT):
        return text
    return f"{text[: limit // 2].rstrip()} {CUT} {text[len(text) - limit // 2 :].lstrip()}"


def end_of(text: str, limit: int) -> str:
    """Its last `limit` characters or so, after CUT."""
    if len(text) <= limit + len(CUT):
        return text
    end = text[len(text) - limit :]
    broken_word, space, rest = end.partition(" ")
    starts_in_a_word = bool(space) and len(broken_word) < 20
    return f"{CUT} {rest if starts_in_a_word else end}"


def counted(number: int, noun: str) -> str:
    """Such as `1 task` or `1,200 tasks`. The noun must make its plural with an s."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def and_more(left_out: int) -> str:
    """What ends a list that was cut short, such as `and 3 more`."""
    return f"and {left_out:,} more"


def first_few(names: Sequence[str], limit: int) -> str:
    """At most `limit` of the names, and how many others there are: `a, b and 3 more`."""
    shown = ", ".join(names[:limit])
    if len(names) <= limit:
        return shown
    return f"{shown} {and_more(len(names) - limit)}"
