"""Giving tasks other ids, and taking along what names them: links, relationship rows and timestamp rows."""

import re
from collections import Counter
from collections.abc import Iterator

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fields import field_values, fields_in, link_targets
from workspace_todo.formats.core.outline import Issued
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.model import Task

RENUMBERED_FROM = "renumbered-from"
TIMESTAMPS_START = "<!-- TASK_METADATA"

# Not the parts of `repo#8`, which names a task elsewhere.
_BARE_ID = re.compile(r"(?<![\w#./@+-])(#?)(\w[\w-]*+(?:\.\w[\w-]*+)*+)(?![#/@+])")


class Numbers:
    """Issues ids that were not in use before."""

    def __init__(self, *documents: Document) -> None:
        self._highest: dict[str, int] = {}
        for document in documents:
            for task in document.tasks:
                self.note(task.id or "")
            # A relationship row outlives its task, and a new task with that id would inherit its links.
            for row in document.blocks.relationship_rows.values():
                self.note(row[1])

    def note(self, task_id: str) -> None:
        while task_id:
            stem, number = _counted(task_id)
            self._highest[stem] = max(number, self._highest.get(stem, 0))
            task_id = task_id.rpartition(".")[0]

    def next_beside(self, task_id: str) -> str:
        """A sibling of the id: `9` for `8`, `5.4` for `5.2`, `feature-3` for `feature-1`, `auth-2` for `auth`."""
        stem, number = _counted(task_id)
        self._highest[stem] = max(number, self._highest.get(stem, 0)) + 1
        return f"{stem}{self._highest[stem]}"


def former_ids(task: Task) -> list[str]:
    """What its `renumbered-from:` notes name, the oldest first."""
    return [target for value in field_values(task.notes, RENUMBERED_FROM) for target in link_targets(value)]


def parent_by_id(document: Document, task: Task) -> Task | None:
    """The task whose id this one's starts with."""
    parent = document.by_key[task.parent] if task.parent else None
    return parent if parent and task.id and task.id.startswith(f"{parent.id}.") else None


def separate_twins(document: Document, issued: Issued) -> tuple[dict[Task, str], list[Task]]:
    """New ids that leave none doubled, and the tasks that gave way. The rest follow their parents.

    Of tasks that share an id, the first in the file keeps it. `issued` gives the highest number ever used under an id.
    """
    numbers = Numbers(document)
    ids: dict[Task, str] = {}
    taken: set[str] = set()
    displaced = []
    retired: dict[str, int] = {}
    for task in sorted((task for task in document.tasks if task.id), key=lambda task: str(task.id).count(".")):
        parent = parent_by_id(document, task)
        wanted = id_under(task, parent, ids[parent] if parent else None)
        if wanted in taken:
            above = wanted.rpartition(".")[0]
            if above not in retired:
                retired[above] = issued(above)
                numbers.note(f"{above}.{retired[above]}".lstrip("."))
            wanted = numbers.next_beside(wanted)
            displaced.append(task)
        ids[task] = wanted
        taken.add(wanted)
        numbers.note(wanted)
    return {task: new for task, new in ids.items() if new != task.id}, displaced


def id_under(task: Task, parent: Task | None, parents_new_id: str | None) -> str:
    """The task's id once its parent has a new one."""
    own = task.id or ""
    if not (parent and parents_new_id):
        return own
    return parents_new_id + own.removeprefix(parent.id or "")


def relabelled(document: Document, lines: list[str], new_ids: dict[Task, str]) -> dict[int, str]:
    """The lines that change, by number.

    A link to an id that several tasks share is left to the task that keeps it, except within a family that moves.
    """
    if not new_ids:
        return {}
    uses = Counter(task.id for task in document.tasks)
    moved = {str(task.id): new for task, new in new_ids.items() if uses[task.id] == 1}
    changed: dict[int, str] = {}
    for root in document.children.get(None, []):
        family = document.family(root)
        sharing = Counter(task.id for task in family)
        kin = {str(task.id): new_ids[task] for task in family if task in new_ids and sharing[task.id] == 1}
        for task in family:
            if task in new_ids:
                changed.update(_own_id(document, task, lines, new_ids[task]))
            for kind in dict.fromkeys(kind for kind, _ in task.links):
                for number, value in _field_lines(task, kind):
                    named = (old for old in link_targets(value) if old in kin or old in moved)
                    swaps = {old: kin.get(old) or moved[old] for old in named}
                    changed[number] = _after_name(lines[number - 1], swaps)
    for number in document.blocks.relationship_rows:
        holder, _, rest = lines[number - 1].partition(":")
        changed[number] = f"{_swapped(holder, moved)}:{_after_name(rest, moved)}"
    for number in _timestamp_rows(lines):
        holder, colon, rest = lines[number - 1].partition(":")
        changed[number] = moved.get(holder, holder) + colon + rest
    return {number: text for number, text in changed.items() if text != lines[number - 1]}


def _own_id(document: Document, task: Task, lines: list[str], new: str) -> dict[int, str]:
    if document.items[task].head["id"]:
        line = TaskLine(lines[task.line - 1])
        line.label = line.label.replace(f"#{task.id}*", f"#{new}*")
        return {task.line: str(line)}
    return {number: _after_name(lines[number - 1], {str(task.id): new}) for number, _ in _field_lines(task, "id")}


def _field_lines(task: Task, name: str) -> list[tuple[int, str]]:
    return [(task.note_lines[place], value) for place, its_name, value in fields_in(task.notes) if its_name == name]


def _after_name(line: str, swaps: dict[str, str]) -> str:
    name, colon, value = line.partition(":")
    return name + colon + _swapped(value, swaps)


def _swapped(text: str, swaps: dict[str, str]) -> str:
    return _BARE_ID.sub(lambda match: match[1] + swaps.get(match[2], match[2]), text) if swaps else text


def _timestamp_rows(lines: list[str]) -> Iterator[int]:
    within = False
    for number, text in enumerate(lines, 1):
        within = (within or text.startswith(TIMESTAMPS_START)) and "-->" not in text
        if within:
            yield number


def _counted(task_id: str) -> tuple[str, int]:
    stem = task_id.rstrip("0123456789")
    digits = task_id[len(stem) :]
    return (stem, int(digits)) if 0 < len(digits) <= 18 else (f"{task_id}-", 1)
