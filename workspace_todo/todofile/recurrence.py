"""The ways in which other tools say that a task comes round again. wtodo keeps these, and makes no next task."""

import re

from workspace_todo.model import Task
from workspace_todo.todofile.fields import fenced
from workspace_todo.todofile.marks import split_marks

# Obsidian's emoji with any rule after it, todo.txt, TaskPaper and Org.
_ON_THE_LINE = (
    r"🔁[^#📅]{0,40}|(?<!\S)(?:rec|recur):\+?\w++|@repeat\([^()]*+\)|<[0-9-]{10}[^<>]{0,20} [.+]?\+[0-9]++[dwmy]>"
)
_IN_A_NOTE = r"(?i)[*_]*+(?:repeats?|recurs?|recurrence|recurring)[*_]*+::?[*_]*+ *+(?!no\b|none|never|false)\S.*|🔁.*"


def recurrence_of(task: Task, text: str) -> str | None:
    """The mark as it is written. `text` is that of the task's own line."""
    if mark := next((mark for mark in split_marks(text)[1] if mark.kind == "repeat"), None):
        return text[mark.start : mark.end]
    if found := re.search(_ON_THE_LINE, re.sub(r"`[^`]*+`", "", text)):
        return found[0].strip()
    code = fenced(task.notes)
    notes = (note.strip() for position, note in enumerate(task.notes) if position not in code)
    return next((note for note in notes if re.match(_IN_A_NOTE, note)), None)
