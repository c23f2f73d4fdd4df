"""Whether two titles are one task's, before and after a rewording.

`is_surely_reworded` is for whatever then writes to the task. `seems_reworded` is a guess, and is only ever shown.
"""

import re
from difflib import SequenceMatcher

from workspace_todo.system.text.letters import folded

MOST_WORDS, NEARLY_ALL_WORDS = 0.6, 0.75
_SHORTEST_WORD_WITH_A_TYPO = 5
"""In a shorter word, one letter too often makes another word, as with "get" and "set"."""
_LONGEST_COMPARED = 200


def is_surely_reworded(old: str, new: str) -> bool:
    """Whether words were only added or only taken away, or typos were mended."""
    fewer, more = sorted((set(_words(title)) for title in (old, new)), key=len)
    return old == new or (bool(fewer) and fewer <= more) or _differ_by_typos(_words(old), _words(new))


def seems_reworded(old: str, new: str, *, keeping: float = MOST_WORDS) -> bool:
    """Whether the titles have that share of their words in common, or typos were mended."""
    before, after = _words(old), _words(new)
    if not (before and after):
        return False
    return SequenceMatcher(None, before, after, autojunk=False).ratio() >= keeping or _differ_by_typos(before, after)


def _differ_by_typos(before: list[str], after: list[str]) -> bool:
    if not before or len(before) != len(after):
        return False
    return all(old == new or _is_one_slip_apart(old, new) for old, new in zip(before, after, strict=True))


def _is_one_slip_apart(old: str, new: str) -> bool:
    """Two letters were swapped, or one was added, dropped or replaced. Another number is no typo."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    was, now = old[start : len(old) - end], new[start : len(new) - end]
    if not (was + now).isalpha():
        return False
    is_a_swap = len(was) == 2 and was == now[::-1]
    is_one_letter = len(was) <= 1 and len(now) <= 1
    return is_a_swap or (is_one_letter and max(len(old), len(new)) >= _SHORTEST_WORD_WITH_A_TYPO)


def _shared_start(one: str, other: str) -> int:
    differing = (position for position, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _words(title: str) -> list[str]:
    return re.findall(r"\w+", folded(title[:_LONGEST_COMPARED]))
