"""One thing as the three versions have it, and the bookkeeping of finding it in each."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from workspace_todo.errors import Conflict

T = TypeVar("T", bound=Hashable)
V = TypeVar("V")
Side = Literal["ours", "theirs"]
Key = Callable[[T], Hashable]
"""Things with equal keys may be the same thing. None says that a thing takes no part."""


class Unsure(Conflict):
    """The merge cannot vouch for its result, and a person has to look."""


@dataclass(slots=True, eq=False)
class Trio(Generic[T]):
    base: T | None = None
    ours: T | None = None
    theirs: T | None = None

    @property
    def sides(self) -> list[T]:
        return [side for side in (self.ours, self.theirs) if side is not None]

    @property
    def versions(self) -> list[T]:
        return self.sides if self.base is None else [*self.sides, self.base]

    @property
    def removed(self) -> bool:
        return self.base is not None and (self.ours is None or self.theirs is None)

    def on(self, side: Side) -> T | None:
        return self.ours if side == "ours" else self.theirs


def pick(base: V, ours: V, theirs: V) -> V:
    """The value that changed. If both did, ours."""
    return theirs if ours == base else ours


def clash(base: V, ours: V, theirs: V) -> bool:
    return ours != base and theirs != base and ours != theirs


class Pairing(Generic[T]):
    """Which thing of a new version is which of an old one. Each pass looks only at those still single."""

    def __init__(self, pairs: Iterable[tuple[T, T]] = ()) -> None:
        self.old_of: dict[T, T] = {}
        self.new_of: dict[T, T] = {}
        self.add(pairs)

    def add(self, pairs: Iterable[tuple[T, T]]) -> None:
        for old, new in pairs:
            self.old_of[new], self.new_of[old] = old, new

    def is_paired(self, thing: T) -> bool:
        return thing in self.old_of or thing in self.new_of

    def origin(self, thing: T | None) -> T | None:
        """The same for both of a pair, and so fit for a key."""
        return None if thing is None else self.old_of.get(thing, thing)

    def groups(self, olds: list[T], news: list[T], key: Key[T]) -> list[tuple[list[T], list[T]]]:
        singles = [[thing for thing in things if not self.is_paired(thing)] for things in (olds, news)]
        groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
        if all(singles):
            for version, things in enumerate(singles):
                for thing in things:
                    if (value := key(thing)) is not None:
                        groups[value][version].append(thing)
        return [group for group in groups.values() if all(group)]

    def unique(self, olds: list[T], news: list[T], key: Key[T]) -> None:
        self.add((old[0], new[0]) for old, new in self.groups(olds, news, key) if len(old) == len(new) == 1)

    def evenly(self, olds: list[T], news: list[T], key: Key[T]) -> None:
        for old, new in self.groups(olds, news, key):
            if len(old) == len(new):
                self.add(zip(old, new, strict=True))

    def in_order(self, olds: list[T], news: list[T], key: Key[T]) -> None:
        for old, new in self.groups(olds, news, key):
            self.add(zip(old, new, strict=False))

    def anchors(self, rows: Iterable[list[T]]) -> dict[T, T | None]:
        """For each single thing in these rows of siblings, the paired one that it comes after."""
        anchors: dict[T, T | None] = {}
        for row in rows:
            anchor = None
            for thing in row:
                if self.is_paired(thing):
                    anchor = self.origin(thing)
                else:
                    anchors[thing] = anchor
        return anchors


def trios_of(
    base: list[T],
    ours: list[T],
    theirs: list[T],
    edits: tuple[Pairing[T], Pairing[T]],
    pair_additions: Callable[[Pairing[T], list[T], list[T]], None],
) -> list[Trio[T]]:
    """`edits` pair the base with each side. `pair_additions` finds what both sides added, from the lists of each."""
    to_ours, to_theirs = edits
    kept = [Trio(old, to_ours.new_of.get(old), to_theirs.new_of.get(old)) for old in base]
    across = Pairing((trio.ours, trio.theirs) for trio in kept if trio.ours is not None and trio.theirs is not None)
    ours = [thing for thing in ours if thing not in to_ours.old_of]
    theirs = [thing for thing in theirs if thing not in to_theirs.old_of]
    pair_additions(across, ours, theirs)
    return [
        *kept,
        *(Trio(None, thing, across.new_of.get(thing)) for thing in ours),
        *(Trio(None, None, thing) for thing in theirs if thing not in across.old_of),
    ]


def numbered(keys: Iterable[Hashable]) -> Iterator[tuple[Hashable, int]]:
    """Each key with how often it came before, which makes them distinct."""
    seen: dict[Hashable, int] = defaultdict(int)
    for key in keys:
        yield key, seen[key]
        seen[key] += 1
