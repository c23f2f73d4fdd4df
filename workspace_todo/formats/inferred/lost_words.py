"""The last check of a change to a row or a heading: which of the task's words would be gone.

A writer may respell or replace a value that wtodo has read, such as a state or a date. Every other word must stay.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.field_lines import span_of_value
from workspace_todo.formats.core.fields import LINK_KINDS, fields_in, is_only_refs
from workspace_todo.formats.core.items import Item
from workspace_todo.formats.core.recurrence import read_rule
from workspace_todo.formats.inferred import tables
from workspace_todo.formats.inferred.cells import is_a_phrase, is_blank, value_in, words_in
from workspace_todo.formats.inferred.forms import ROW
from workspace_todo.model import STATE_TAGS, Ref, Task
from workspace_todo.system.text.quoting import shortened

_VALUES = ("priority", "due", "owner", "defer", "every")
_NEXT_FIELD = r" [|·•] \*\*"
_BADGES_OF_A_STATE = ("check", "closed", "ended", "deleted")


class _LabelledField(NamedTuple):
    label: str
    """Its name as it is written."""
    name: str
    value: str
    """Up to any further field on its line."""


def refuse_lost_words(paths: dict[Draft, str], arrivals: dict[Ref, tuple[Draft, Task]], retitled: set[Ref]) -> None:
    """Refuses a change that loses a word of a Markdown task which is, or becomes, a row or a heading.

    `paths` has the files of the change, and `arrivals` the tasks that were written anew, by their old refs.
    """
    checks = {draft: WordCheck(draft) for draft in paths}
    for draft, check in checks.items():
        for task, item in draft.original.items.items():
            if task.ref in arrivals:
                target, arrived = arrivals[task.ref]
                has_free_text = item.form.holds_free_text or target.document.items[arrived].form.holds_free_text
                is_checked = item.form.is_markdown and has_free_text
                if is_checked and (lost := check.lost_on_the_way(task, checks[target], arrived)):
                    remedy = "Put those words in its title or its notes first, or move it by hand."
                    raise _refusal(f"moving {task.ref}", lost, remedy).at(f"{paths[draft]}:{task.line}")
            elif item.form.holds_free_text and (lost := check.lost_in_place(task, is_retitled=task.ref in retitled)):
                raise _refusal(f"changing {task.ref}", lost, "Edit it by hand.").at(f"{paths[draft]}:{task.line}")


def _refusal(doing: str, lost: list[str], remedy: str) -> Refused:
    return Refused(f"{doing} would lose the words “{shortened(' '.join(lost), 120)}”", remedy)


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
            replaceable.append(item.text[: split_badges(item.text).title_end])
        return self._lost(task, [*replaceable, *(self._text_by_token.get(token, "") for token in tokens)])

    def lost_on_the_way(self, task: Task, target: "WordCheck", arrived: Task) -> list[str]:
        """For a task of the original, which was written anew. A value counts as kept if it reads the same there."""
        item = self._draft.original.items[task]
        was, now = _meanings_of(task), _meanings_of(arrived)
        same = [name for name in _VALUES if was[name] == now[name]]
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
            yield from (word for word in words_in(self._status_of(item)) if word.isalpha())
        yield from (tag for tag in task.tags if tag in STATE_TAGS)
        yield from (target for _, target in task.links)
        kinds = {*names, *_BADGES_OF_A_STATE, "tag"}
        if "every" in names:
            kinds.add("repeat")
        for badge in split_badges(item.text).badges:
            if badge.kind in kinds:
                yield item.text[badge.start : badge.end]
        for kind, cell in _cells_of(item).items():
            if kind != tables.TITLE and is_blank(cell):
                yield cell
            elif kind in names and _meanings_of(task)[kind] is not None:
                yield value_in(kind, cell)
        for label, name, value in _fields_of(task):
            if name in names and (span := span_of_value(name, value)):
                yield f"{label} {value[slice(*span)]}"
            elif name in LINK_KINDS:
                yield f"{label} {value if is_only_refs(value) else 'and'}"
            elif name == "id":
                yield f"{label} {value}"

    def _open_to_an_edit(self, task: Task, item: Item) -> Iterator[str]:
        """What a command may replace, though wtodo makes no value of it."""
        status = self._status_of(item)
        if (item.stated and item.stated.state) or not is_a_phrase(status):
            yield status
        for kind, cell in _cells_of(item).items():
            if kind in _VALUES and _meanings_of(task)[kind] is None:
                if value := value_in(kind, cell):
                    yield value
                elif not is_a_phrase(cell):
                    yield cell
        yield from (f"{label} {value}" for label, name, value in _fields_of(task) if name in ("context", "tags"))

    def _status_of(self, item: Item) -> str:
        if item.stated is None or item.stated.status is None:
            return ""
        number, start, end = item.stated.status
        return self._draft.original_texts[number - 1][start:end]


def _meanings_of(task: Task) -> dict[str, object]:
    """By the names in _VALUES. Each form spells a rule in its own way, so that is put into standard words."""
    rule = read_rule(task.every) if task.every else None
    every = rule.in_words() if rule else task.every
    return {"priority": task.priority, "due": task.due, "owner": task.owner, "defer": task.defer, "every": every}


def _label_of(task: Task, item: Item) -> str:
    """Its box, and the id or the number that it has in this file alone."""
    if item.form is not ROW:
        return item.head.string[: item.stated.span[0] if item.stated else item.head.end()]
    cell = _cells_of(item).get(tables.ID, "")
    return cell if cell.strip("*`#. ").isdigit() else task.id or ""


def _fields_of(task: Task) -> Iterator[_LabelledField]:
    for position, name, value in fields_in(task.notes):
        yield _LabelledField(task.notes[position].partition(":")[0], name, re.split(_NEXT_FIELD, value)[0])


def _cells_of(item: Item) -> dict[str, str]:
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
