"""Finding fenced code, by CommonMark's rules."""

import re
from collections.abc import Sequence

FENCE_STARTS = ("```", "~~~")

# Backticks that close again on their line are inline code.
_OPENING = r"`{3,}+(?![^`]*+`)|~{3,}+"


def opening_fence(text: str) -> str:
    """The backticks or tildes with which this text opens a fence. Empty if it opens none."""
    found = re.match(_OPENING, text) if text.startswith(FENCE_STARTS) else None
    return found[0] if found else ""


def closes_fence(fence: str, text: str) -> bool:
    """Whether the text, which has no spaces around it, is that fence or a longer one, and nothing else."""
    return text.startswith(fence) and not text.strip(fence[0])


def fenced(lines: Sequence[str]) -> set[int]:
    """The positions of the lines of fenced code, fences included. A fence that is never closed counts as text."""
    inside: set[int] = set()
    fence, start = "", 0
    for position, line in enumerate(lines):
        text = line.strip()
        if not fence:
            fence, start = opening_fence(text), position
        elif closes_fence(fence, text):
            inside.update(range(start, position + 1))
            fence = ""
    return inside
