"""The last check of a change to a row or a heading: which of the task's words would be gone.

A writer may respell or replace a value that wtodo has read, such as a state or a date. Every other word must stay.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from workspace_todo.formats.core.badges import split_marks
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import LINK_KINDS, fields_in, is_only_refs
from workspace_todo.formats.core.recurrence import read_rule
from workspace_todo.formats.inferred import tables
from workspace_todo.formats.inferred.cells import is_a_phrase, is_blank, value_in, words_in
from workspace_todo.formats.markdown.blocks import Form, ListItem
from workspace_todo.formats.markdown.values import span_of_value
from workspace_todo.model import STATE_TAGS, Task

_VALUES = ("priority", "due", "owner", "defer", "every")
_NEXT_FIELD = r" [|·•] \*\*"
_MARKS_OF_A_STATE = ("check", "closed", "ended", "deleted")


class WordCheck:
    """For one draft, once all its edits are made."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def lost_in_place(self, task: Task, *, is_retitled: bool) -> list[str]:
        """For a task of the original, which has stayed in its file."""
        draft, numbers = self._draft, self._lines_before[task]
        if all(self._text_by_token.get(number) == draft.original_texts[number - 1] for number in numbers):
            return []
        tokens = set(numbers)
        if now := draft.find(task.line):
            tokens.update(draft.lines[number - 1].token for number in self._lines_after[now])
        item = draft.original.items[task]
        replaceable = [*self._values(task, _VALUES), *self._open_to_an_edit(task, item)]
        if is_retitled:
            replaceable.append(item.text[: split_marks(item.text)[0]])
        return self._lost(task, [*replaceable, *(self._text_by_token.get(token, "") for token in tokens)])

    def lost_on_the_way(self, task: Task, target: "WordCheck", arrived: Task) -> list[str]:
        """For a task of the original, which was written anew. A value counts as kept if it reads the same there."""
        item = self._draft.original.items[task]
        same = [name for name in _VALUES if _meaning_of(task, name) == _meaning_of(arrived, name)]
        written = (target._draft.text(number) for number in target._lines_after[arrived])
        return self._lost(task, [*self._values(task, same), _label_of(task, item), *written])

    @cached_property
    def _lines_before(self) -> dict[Task, set[int]]:
        return _own_lines(self._draft.original)

    @cached_property
    def _lines_after(self) -> dict[Task, set[int]]:
        return _own_lines(self._draft.document)

    @cached_property
    def _text_by_token(self) -> dict[int, str]:
        return {line.token: line.text for line in self._draft.lines}

    def _lost(self, task: Task, accounted_for: list[str]) -> list[str]:
        before = (self._draft.original_texts[number - 1] for number in sorted(self._lines_before[task]))
        return list(_counted(before) - _counted(accounted_for))

    def _values(self, task: Task, names: Sequence[str]) -> Iterator[str]:
        """Its state, its links and the values of these names, each as it is written."""
        item = self._draft.original.items[task]
        if item.stated and item.stated.state:
            # A date or a version beside the state is a remark.
            yield from (word for word in words_in(self._mark_of(item)) if word.isalpha())
        yield from (tag for tag in task.tags if tag in STATE_TAGS)
        yield from (target for _, target in task.links)
        for mark in split_marks(item.text)[1]:
            if mark.kind in (*names, *_MARKS_OF_A_STATE, "tag") or (mark.kind == "repeat" and "every" in names):
                yield item.text[mark.start : mark.end]
        for kind, cell in _cells_of(item).items():
            if kind != tables.TITLE and is_blank(cell):
                yield cell
            elif kind in names and getattr(task, kind) is not None:
                yield value_in(kind, cell)
        for label, name, value in _fields_of(task):
            if name in names and (span := span_of_value(name, value)):
                yield f"{label} {value[slice(*span)]}"
            elif name in LINK_KINDS:
                yield f"{label} {value if is_only_refs(value) else 'and'}"
            elif name == "id":
                yield f"{label} {value}"

    def _open_to_an_edit(self, task: Task, item: ListItem) -> Iterator[str]:
        """What a command may replace, though wtodo makes no value of it."""
        mark = self._mark_of(item)
        if (item.stated and item.stated.state) or not is_a_phrase(mark):
            yield mark
        for kind, cell in _cells_of(item).items():
            if kind in _VALUES and getattr(task, kind) is None:
                yield value_in(kind, cell) or ("" if is_a_phrase(cell) else cell)
        yield from (f"{label} {value}" for label, name, value in _fields_of(task) if name in ("context", "tags"))

    def _mark_of(self, item: ListItem) -> str:
        if item.stated is None or item.stated.mark is None:
            return ""
        number, start, end = item.stated.mark
        return self._draft.original_texts[number - 1][start:end]


def _meaning_of(task: Task, name: str) -> object:
    """Each form spells a rule in its own way."""
    if name == "every" and task.every and (rule := read_rule(task.every)):
        return rule.in_words()
    return getattr(task, name)


def _label_of(task: Task, item: ListItem) -> str:
    """Its box, and the id or the number that it has in this file alone."""
    if item.form is not Form.ROW:
        return item.head.string[: item.stated.span[0] if item.stated else item.head.end()]
    cell = _cells_of(item).get(tables.ID, "")
    return cell if cell.strip("*`#. ").isdigit() else task.id or ""


def _fields_of(task: Task) -> Iterator[tuple[str, str, str]]:
    """Each one's name as it is written, its name and its value, up to any further field on its line."""
    for position, name, value in fields_in(task.notes):
        yield task.notes[position].partition(":")[0], name, re.split(_NEXT_FIELD, value)[0]


def _cells_of(item: ListItem) -> dict[str, str]:
    spans = item.stated.cells if item.stated else {}
    return {kind: item.head.string[start:end] for kind, (start, end) in spans.items()}


def _own_lines(document: Document) -> dict[Task, set[int]]:
    """Each task's lines, without those of the tasks under it. A row also has those of the section that describes it."""
    holders = {number: task for task in document.tasks for number in range(task.line, task.end + 1)}
    lines = {task: set(task.note_lines) for task in document.tasks}
    for number, task in holders.items():
        lines[task].add(number)
    return lines


def _counted(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in words_in(text))
