"""What an Org file declares in lines such as `#+TODO:` and `#+PRIORITIES:`."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.vocabulary import in_order
from workspace_todo.model import State

ACTIVE = in_order("DOING, STARTED, STRT, WIP, INPROGRESS, IN-PROGRESS, IN_PROGRESS, PROGRESS, PROG, ACTIVE, REVIEW")
CANCELLED = ("CANCELLED", "CANCELED", "CANCEL", "KILL", "WONTFIX", "DROPPED", "ABANDONED", "NO")
_LOWEST_LEVEL = 3
_RANGE = r"\s*([A-Z] +[A-Z]|[0-9]{1,2} +[0-9]{1,2}) +\w"


class Keyword(NamedTuple):
    state: State
    sequence: int
    """Which `#+TODO:` line has it. Org finishes a task within its own sequence."""
    is_a_type: bool = False
    """It is from a `#+TYP_TODO:` line, whose keywords are kinds of task and not stages."""


class Priorities(NamedTuple):
    """The range of a file's priorities, in letters or in numbers. Its first three are wtodo's 1 to 3."""

    highest: str = "A"
    lowest: str = "C"

    def level_of(self, cookie: str) -> int:
        highest = self.highest
        if cookie.isdigit() != highest.isdigit():
            highest = "1" if cookie.isdigit() else "A"
        return min(max(_rank(cookie) - _rank(highest), 0) + 1, _LOWEST_LEVEL)

    def cookie_for(self, level: int) -> str | None:
        """None if the range is too short for it."""
        rank = _rank(self.highest) + max(level, 1) - 1
        if rank > _rank(self.lowest):
            return None
        return f"[#{rank if self.highest.isdigit() else chr(rank)}]"


class Settings(NamedTuple):
    keywords: dict[str, Keyword]
    """In the order in which they are declared, and then TODO and DONE."""
    priorities: Priorities
    startup: list[str]
    """The words of `#+STARTUP:`, such as `logdone`."""

    def keyword_for(self, state: State, current: str = "") -> str | None:
        """The first for that state, from the `#+TODO:` line of the `current` one if that has any."""
        sequence = self.keywords[current].sequence if current in self.keywords else 0
        fitting = [word for word, keyword in self.keywords.items() if keyword.state == state]
        return min(fitting, key=lambda word: self.keywords[word].sequence != sequence, default=None)

    def keyword_after_a_round(self, former: str, wanted: str | None) -> str:
        """The one that a repeating headline returns to."""
        if wanted in self.keywords:
            return wanted
        if self.keywords[former].is_a_type:
            return former
        sequence = self.keywords[former].sequence
        return next(word for word, keyword in self.keywords.items() if keyword.sequence == sequence)


def settings_of(lines: list[str]) -> Settings:
    found = (re.match(r"\s*+#\+(\w++):(.*)", line) for line in lines if "#+" in line)
    declared = [(line[1].lower(), line[2]) for line in found if line]
    ranges = (re.match(_RANGE, text) for name, text in declared if name == "priorities")
    priorities = next((Priorities(*found[1].split()) for found in ranges if found), Priorities())
    startup = [word for name, text in declared if name == "startup" for word in text.lower().split()]
    return Settings(_keywords_of(declared), priorities, startup)


def _keywords_of(declared: list[tuple[str, str]]) -> dict[str, Keyword]:
    keywords: dict[str, Keyword] = {}
    sequences = [(name, text) for name, text in declared if name in ("todo", "seq_todo", "typ_todo")]
    for sequence, (name, text) in enumerate([*sequences, ("todo", "TODO DONE")]):
        words = re.sub(r"\([^()]*\)", "", text).replace("|", " | ").split()
        first_finished = words.index("|") if "|" in words else len(words) - 1
        for position, word in enumerate(words):
            if position >= first_finished:
                state = State.CANCELLED if word.upper() in CANCELLED else State.DONE
            else:
                state = State.ACTIVE if word.upper() in ACTIVE else State.OPEN
            keywords.setdefault(word, Keyword(state, sequence, is_a_type=name == "typ_todo"))
    keywords.pop("|", None)
    return keywords


def _rank(cookie: str) -> int:
    return int(cookie) if cookie.isdigit() else ord(cookie)
