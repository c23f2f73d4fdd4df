"""How often some lines use each term, packed so that a term can be looked up without unpacking the others.

Fifty repos have some 400,000 terms and pairs between them, and a text asks for a dozen.
"""

import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from workspace_todo.operations.routing.terms import terms_in

WeightedLine = tuple[str, float]


class TermCounts(NamedTuple):
    """Each table is an array of sorted codes, and an array of their counts."""

    size: float
    """The sum of the terms' counts."""
    terms: tuple[bytes, bytes]
    """For each term, the weight of the lines that hold it."""
    pairs: tuple[bytes, bytes]
    """The same for neighbouring terms."""


class CountTable:
    def __init__(self, packed: tuple[bytes, bytes]) -> None:
        self.codes = memoryview(packed[0]).cast("I")
        self._counts = packed[1]

    def count_of(self, code: int) -> float:
        position = bisect_left(self.codes, code)
        is_there = position < len(self.codes) and self.codes[position] == code
        return memoryview(self._counts).cast("f")[position] if is_there else 0


def code_of(*terms: str) -> int:
    """Stands for a term or a pair. An unknown one passes for a known one about once in a million lookups."""
    return zlib.crc32(" ".join(terms).encode("utf-8", "replace"))


def count(lines: Iterable[WeightedLine]) -> TermCounts:
    # A line that is repeated, such as the step of a plan, says no more than it did the first time.
    distinct: dict[tuple[str, ...], float] = {}
    for line, weight in lines:
        distinct.setdefault(tuple(terms_in(line)), weight)
    terms: dict[str, float] = defaultdict(float)
    pairs: dict[tuple[str, str], float] = defaultdict(float)
    for sequence, weight in distinct.items():
        for term in set(sequence):
            terms[term] += weight
        for pair in set(pairwise(sequence)):
            pairs[pair] += weight
    return TermCounts(
        sum(len(set(sequence)) * weight for sequence, weight in distinct.items()),
        _packed({code_of(term): total for term, total in terms.items()}),
        _packed({code_of(*pair): total for pair, total in pairs.items()}),
    )


def _packed(counts: dict[int, float]) -> tuple[bytes, bytes]:
    codes = sorted(counts)
    return array("I", codes).tobytes(), array("f", map(counts.__getitem__, codes)).tobytes()
