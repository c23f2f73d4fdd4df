"""A task's notes as their author meant them: one that was wrapped over several lines is one note."""

import re
from functools import lru_cache

from workspace_todo.formats.core.fields import read_field
from workspace_todo.model import Task
from workspace_todo.sources.text import TextFile
from workspace_todo.system.text.encoding import decode
from workspace_todo.tasks.task_set import TaskSet

_NEW_ITEM = re.compile(r"[ \t>]*+(?:[-*+•]|\d{1,9}[.)]) ")
_WRAPPED_FROM = 60


def whole_notes(task_set: TaskSet, task: Task) -> tuple[str, ...]:
    if len(task.notes) < 2 or not isinstance(task_set.file_of(task).source, TextFile):
        return task.notes
    lines = _lines_of(task_set.file_of(task).data or b"", task_set.repo_of(task).encoding)
    notes: list[str] = []
    for position, (number, note) in enumerate(zip(task.note_lines, task.notes, strict=True)):
        follows_directly = position > 0 and task.note_lines[position - 1] == number - 1
        if (
            notes
            and follows_directly
            and number <= len(lines)
            and _continues(lines[number - 2], lines[number - 1], note)
        ):
            notes[-1] += f" {note.strip()}"
        elif note.strip():
            notes.append(note)
    return tuple(notes)


def _continues(previous: str, line: str, note: str) -> bool:
    if _NEW_ITEM.match(line) or read_field(note) or not previous.strip(" \t\r\n>"):
        return False
    if not line.lstrip().startswith(">"):
        return True
    # wtodo writes each note as a quoted line, so there the text has to show that it was wrapped.
    is_unfinished = not previous.rstrip().endswith((".", "!", "?", "。"))
    return is_unfinished and len(previous.rstrip()) >= _WRAPPED_FROM and len(previous) <= 2 * _WRAPPED_FROM + 2


@lru_cache(maxsize=4)
def _lines_of(data: bytes, encoding: str) -> list[str]:
    return decode(data, encoding).lines
