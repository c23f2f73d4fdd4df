"""One thing that is wrong."""

from typing import NamedTuple


class Finding(NamedTuple):
    kind: str
    repo: str | None
    file: str
    line: int
    message: str
    remedy: str
    minor: bool = False
    """Worth knowing, and may well be meant."""
