"""What can be known only once the tasks have their keys."""

import re
from collections import Counter

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fields import field_values
from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred.rows import priority_in_words
from workspace_todo.formats.inferred.tables import tables_in
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.model import Task

_REF = r"[\w.+@/-]++#[\w./-]++"
_AFTER_A_HASH = r"#([\w./-]*\w)"


def finish_reading(document: Document, lines: list[str]) -> None:
    document.form = _commonest_form(document)
    described = [task for task, item in document.items.items() if item.form in (Form.HEADING, Form.ROW)]
    for task in described:
        for value in field_values(task.notes, "priority"):
            task.priority = priority_in_words(value) if task.priority is None else task.priority
    if linked := [task for task in described if task.links]:
        by_title = {phrase_of(task.title): task.key for task in document.tasks}
        for task in linked:
            _resolve_links(task, document, by_title)
    if any(item.form is Form.ROW for item in document.items.values()):
        document.marks_start = False
        tables = tables_in([normalise(line) for line in lines], document.blocks.prose)
        document.is_generated = any(table.is_generated for table in tables)


def _commonest_form(document: Document) -> Form:
    forms = Counter(item.form for task, item in document.items.items() if task.parent is None)
    return max(forms, key=lambda form: (forms[form], form is not Form.BULLET))


def _resolve_links(task: Task, document: Document, by_title: dict[str, str]) -> None:
    """Here people name what a task depends on in words. Those that name no task are a remark, and block nothing."""
    written_as_refs = {key for note in task.notes for key in re.findall(_AFTER_A_HASH, note) if not key.isdigit()}

    def key_of(target: str) -> str | None:
        is_a_ref = target in document.by_key or target in written_as_refs or re.fullmatch(_REF, target)
        return target if is_a_ref else by_title.get(phrase_of(target))

    task.links = tuple((kind, key) for kind, target in task.links if (key := key_of(target)) and key != task.key)
