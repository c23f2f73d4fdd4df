"""The tasks that `add --from` made, each of which names its original."""

import re
from collections.abc import Iterator

from workspace_todo.model import Task

_IN_A_TITLE = r"\(from ([^()]+#[^()]+)\)"
_IN_A_NOTE = r"from: (.+?#.+?) \("


def originals_of(task: Task) -> Iterator[str]:
    """Their refs. A form that holds no notes has the ref in the title."""
    if "(from " in task.title:
        yield from re.findall(_IN_A_TITLE, task.title)
    for note in task.notes:
        if note.startswith("from: ") and (found := re.match(_IN_A_NOTE, note)):
            yield found[1]
