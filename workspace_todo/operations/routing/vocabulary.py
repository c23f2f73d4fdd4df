"""The terms that one repo uses, and where they were seen."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from workspace_todo.operations.routing.counts import CountTable, TermCounts


class WordOrigin(NamedTuple):
    """A kind of text that tells what a repo is about."""

    label: str
    """As a reason names it."""
    weight: float
    """Of each of its lines."""


TASKS = WordOrigin("TODO file", 1)
OTHER_TASKS = WordOrigin("other task sources", 1)
README = WordOrigin("README", 1)
SETTINGS = WordOrigin("settings", 1)
COMMITS = WordOrigin("commits", 1.5)
FILE_NAMES = WordOrigin("file names", 1.5)
MOVED = WordOrigin("moved tasks", 4)

_README_BESIDE_COMMITS = 0.5
"""A README speaks to users. Where commits tell of the work itself, it has this weight instead."""

ORIGINS = {origin.label: origin for origin in (TASKS, OTHER_TASKS, README, SETTINGS, COMMITS, FILE_NAMES, MOVED)}


class Vocabulary:
    """Terms and pairs are asked for by their codes. Every count is weighted."""

    def __init__(self, counts: dict[WordOrigin, TermCounts], distinct: int) -> None:
        self._counts = {origin: counted for origin, counted in counts.items() if counted.size}
        self._terms = {origin: CountTable(counted.terms) for origin, counted in self._counts.items()}
        self._weights = {origin: origin.weight for origin in self._counts}
        self.has_history = COMMITS in self._counts
        if self.has_history:
            self._weights[README] = _README_BESIDE_COMMITS
        self.size = sum(self._weights[origin] * counted.size for origin, counted in self._counts.items())
        self.distinct = distinct
        """How many different terms it has."""

    def term_count(self, code: int) -> float:
        return self._count_in(self._terms, code)

    def pair_count(self, code: int) -> float:
        return self._count_in(self._pairs, code)

    def origins_of(self, codes: list[int]) -> list[WordOrigin]:
        """Where these terms were seen. The origin that did most for them comes first."""
        parts = dict.fromkeys(self._terms, 0.0)
        for code in codes:
            for origin, table in self._terms.items():
                parts[origin] += self._weights[origin] * table.count_of(code) / self.term_count(code)
        return sorted((origin for origin, part in parts.items() if part), key=lambda origin: -parts[origin])

    def _count_in(self, tables: dict[WordOrigin, CountTable], code: int) -> float:
        return sum(self._weights[origin] * table.count_of(code) for origin, table in tables.items())

    @cached_property
    def _pairs(self) -> dict[WordOrigin, CountTable]:
        """Only the likeliest repos are asked for them."""
        return {origin: CountTable(counted.pairs) for origin, counted in self._counts.items()}


def distinct_terms(counts: Iterable[TermCounts]) -> int:
    return len({code for counted in counts for code in CountTable(counted.terms).codes})
