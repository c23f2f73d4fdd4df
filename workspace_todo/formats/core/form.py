"""How a task is written, and how little is enough to make one."""

from enum import IntEnum, auto
from typing import NamedTuple


class Form(NamedTuple):
    """One way of writing a task, such as a box in a list or a row of a table. Each format defines its own."""

    name: str
    writer: str
    """The `TaskWriter` that edits such a task, as `module:Class` below `formats`."""
    is_markdown: bool = True
    is_listed: bool = False
    """It is an entry of a list, so a new entry can stand beside it."""
    is_plain_text: bool = False
    """Nothing but its words tells it from a line of any other file."""
    has_handle_of_first_line: bool = False
    """Its handle is derived from its first line as that is written, rather than from its title."""
    stands_apart: bool = False
    """Blank lines set it off from its neighbours."""
    has_a_layout_of_its_own: bool = False
    """A file in this form never gets ai-todo's layout, even while it has no task."""
    repeats_in_place: bool = False
    """A task that repeats is not copied for its next round: it stays, and its dates move."""
    holds_free_text: bool = False
    """Words that wtodo does not read may stand beside its values, so each edit is checked for lost words."""


class Trust(IntEnum):
    """What counts as a task in a file with no box. That depends on what the file's name promises."""

    EXPLICIT = auto()
    """Only what has a status, an id or the fields of a task."""
    LISTS = auto()
    """Also plain bullets, described headings, and tables with no status."""
    LINES = auto()
    """Also plain lines."""
