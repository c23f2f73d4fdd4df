"""Where two lists of lines differ, found in time that grows in step with their length.

This is patience diff. difflib alone takes quadratic time when many lines have moved, as they have after `archive`.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_ROUNDS = 8
_MOST_LINES_FOR_DIFFLIB = 200


class Hunk(NamedTuple):
    """Lines `start` up to `end` of the old text became `new_start` up to `new_end` of the new, counted from 0."""

    start: int
    end: int
    new_start: int
    new_end: int


def hunks_between(old: list[str], new: list[str]) -> list[Hunk]:
    return list(_narrowed(old, new, Hunk(0, len(old), 0, len(new)), _MOST_ROUNDS))


def _narrowed(old: list[str], new: list[str], hunk: Hunk, rounds_left: int) -> Iterator[Hunk]:
    start, end, new_start, new_end = hunk
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    if start == end and new_start == new_end:
        return
    before, after = old[start:end], new[new_start:new_end]
    if len(before) + len(after) <= _MOST_LINES_FOR_DIFFLIB:
        for action, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
            if action != "equal":
                yield Hunk(start + first, start + last, new_start + new_first, new_start + new_last)
        return
    anchors = _longest_in_order(_matching_lines(before, after)) if rounds_left else []
    if not anchors:
        yield Hunk(start, end, new_start, new_end)
        return
    gap, new_gap = start, new_start
    for place, new_place in [*anchors, (len(before), len(after))]:
        yield from _narrowed(old, new, Hunk(gap, start + place, new_gap, new_start + new_place), rounds_left - 1)
        gap, new_gap = start + place + 1, new_start + new_place + 1


def _matching_lines(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of the lines that occur once in each. With none such, repeated lines are paired in turn."""
    places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for version, lines in enumerate((old, new)):
        for place, line in enumerate(lines):
            places[line][version].append(place)
    unique = [(olds[0], news[0]) for olds, news in places.values() if len(olds) == len(news) == 1]
    return sorted(unique or (pair for olds, news in places.values() for pair in zip(olds, news, strict=False)))


def _longest_in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that keep their order in both texts. The others have moved."""
    ends: list[tuple[int, int]] = []  # for each length, the pair that ends a run of that length earliest
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = []
    last = ends[-1] if ends else None
    while last:
        run.append(last)
        last = previous[last]
    return run[::-1]
