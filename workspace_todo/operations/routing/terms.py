"""From text to the terms that two texts can share."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from workspace_todo.operations.routing.common_words import BANDS, RARE

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
"""Thai, kana, Han and Hangul, in which no space tells where a word or its ending begins."""

# Accents and the vowel signs of Indic scripts, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_TOKEN = f"[{UNSPACED}]+|(?:[^\\W{UNSPACED}]|[{_MARKS}])+"
_HUMP = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Each with the fewest letters that must be left.
_ENDINGS = (("ing", 3), ("ed", 3), ("ly", 4), ("ment", 4), ("ion", 4))
_LONGEST_STEM = 24
_KEPT_BY_STEM = 2
"""A word and its stem start with the same so many letters."""
_FOREIGN_STEM = 6
_ORDINARY_FROM = 0.0004
_LETTER = 0.001


def terms_in(text: str) -> list[str]:
    return [term for token in _tokens(text) for term in _terms_of(token)]


def spellings(text: str) -> dict[str, str]:
    """For each term, the word of the text that it comes from."""
    return {
        term: term if _is_unspaced(token) else token for token in reversed(_tokens(text)) for term in _terms_of(token)
    }


def split_humps(text: str) -> str:
    return _HUMP.sub(" ", text)


def usual_share(term: str) -> float:
    """How much of the text of just any software project this term makes up."""
    return _shares(term[:_KEPT_BY_STEM]).get(term, _LETTER if len(term) == 1 else RARE)


def is_ordinary(word: str) -> bool:
    """Whether a text may well hold this word without meaning a repo of that name."""
    return word.isdigit() or usual_share(stem(word.casefold())) >= _ORDINARY_FROM


def stem(word: str) -> str:
    """The same for `parse`, `parses`, `parsed` and `parsing`. Outside English, the first few letters stand in."""
    if len(word) <= 3 or not word.isalpha():
        return word[:_LONGEST_STEM]
    if not word.isascii():
        return word[:_FOREIGN_STEM]
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending, fewest in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= fewest:
            word = word.removesuffix(ending)
            break
    if len(word) > 3:
        word = word.removesuffix("e")
    ends_in_a_double_letter = len(word) > 3 and word[-1] == word[-2]
    if ends_in_a_double_letter:
        word = word[:-1]
    return word[:_LONGEST_STEM]


def _tokens(text: str) -> list[str]:
    # The full pattern is slow both to compile and to run.
    if text.isascii():
        return re.findall(r"\w+", text)
    return re.findall(_TOKEN, unicodedata.normalize("NFKC", text))


def _is_unspaced(token: str) -> bool:
    return not token.isascii() and re.match(f"[{UNSPACED}]", token) is not None


@lru_cache(maxsize=1 << 16)
def _terms_of(token: str) -> tuple[str, ...]:
    if _is_unspaced(token):
        return tuple(token[start : start + 2] for start in range(max(len(token) - 1, 1)))
    parts = split_humps(token).casefold().split()
    # The whole as well, so that `WebRTC` meets `webrtc`.
    words = [*parts, "".join(parts)] if len(parts) > 1 else parts
    return tuple(stem(word) for word in words if not word.isdigit())


@cache
def _shares(start: str) -> dict[str, float]:
    """Of the common words that start so. Stemming them all would take longer than routing a task does."""
    return {stem(word): share for word, share in _common_words().get(start, [])}


@cache
def _common_words() -> dict[str, list[tuple[str, float]]]:
    """By their start, the most frequent last."""
    groups = defaultdict(list)
    for words, share in reversed(BANDS):
        for word in words.split():
            groups[word[:_KEPT_BY_STEM]].append((word, share))
    return groups
