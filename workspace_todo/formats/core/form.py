"""How little is enough to make a task, which depends on what the file's name promises."""

from enum import IntEnum, auto


class Trust(IntEnum):
    MARKS = auto()
    """Only what has a box, a state, an id or the fields of a task."""
    LISTS = auto()
    """Also plain bullets, described headings, and tables with no state."""
    LINES = auto()
    """Also plain lines."""
