"""What a new top-level task gets beyond its own text."""

from typing import NamedTuple


class Extras(NamedTuple):
    section: str | None = None
    defer: str | None = None
    every: str | None = None
    depends_on: tuple[str, ...] = ()
    blocks: tuple[str, ...] = ()
