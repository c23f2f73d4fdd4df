"""The order of siblings after a merge."""

from bisect import bisect_left
from collections.abc import Callable, Container

from workspace_todo.merge.trio import T

Combine = Callable[[T | None, list[T], list[T]], list[T]]
"""Orders what ours and theirs put in the same place, given what stands before that place."""


def merge_order(base: list[T], ours: list[T], theirs: list[T], kept: Container[T], combine: Combine[T]) -> list[T]:
    """Those `kept`, each after the neighbour that the side which added or moved it gave it. Ours wins a tie."""
    base, ours, theirs = ([thing for thing in version if thing in kept] for version in (base, ours, theirs))
    if ours == theirs:
        return theirs
    places = {thing: place for place, thing in enumerate(base)}
    moved_by_us = _moved(places, ours)
    moved_by_them = _moved(places, theirs) - moved_by_us
    ours = [thing for thing in ours if thing not in moved_by_them]
    placed = set(ours)
    anchors = (placed & set(theirs)) - moved_by_us
    our_runs = _runs(ours, anchors)
    their_runs = _runs([thing for thing in theirs if thing in anchors or thing not in placed], anchors)
    merged = []
    for anchor, our_run in our_runs.items():
        their_run = their_runs[anchor]
        if anchor is not None:
            merged.append(anchor)
        merged += combine(anchor, our_run, their_run) if our_run and their_run else our_run + their_run
    return merged


def _runs(things: list[T], anchors: set[T]) -> dict[T | None, list[T]]:
    run: list[T] = []
    runs: dict[T | None, list[T]] = {None: run}
    for thing in things:
        if thing in anchors:
            run = runs[thing] = []
        else:
            run.append(thing)
    return runs


def _moved(places: dict[T, int], side: list[T]) -> set[T]:
    """The fewest things whose moving explains the side's order: all but a longest rising subsequence."""
    common = [thing for thing in side if thing in places]
    ends: list[T] = []
    before: dict[T, T | None] = {}
    for thing in common:
        length = bisect_left(ends, places[thing], key=places.__getitem__)
        before[thing] = ends[length - 1] if length else None
        ends[length : length + 1] = [thing]
    moved = set(common)
    stayed = ends[-1] if ends else None
    while stayed is not None:
        moved.discard(stayed)
        stayed = before[stayed]
    return moved
