"""Reading a Markdown file that is more than a list of boxes."""

import re
from collections import Counter
from dataclasses import replace

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fields import field_values
from workspace_todo.formats.core.form import Form, Trust
from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.item_reader import read_task
from workspace_todo.formats.core.items import Blocks, Item
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred.bullets import read_bullets
from workspace_todo.formats.inferred.choice import FormChoice
from workspace_todo.formats.inferred.forms import BULLET, HEADING, ROW
from workspace_todo.formats.inferred.legend import take_legend
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.rows import priority_in_words
from workspace_todo.formats.markdown.reader import boxes_in, list_items, read_items, take_handles_of_the_list
from workspace_todo.model import Problem, Task

_REF = r"[\w.+@/-]++#[\w./-]++"
_AFTER_A_HASH = r"#([\w./-]*\w)"


def read_inferred(lines: list[str], repo: str, blocks: Blocks, trust: Trust) -> Document:
    """In a file that does have boxes, they alone are the tasks, and what else looks like one gets a remark."""
    blocks, top_level = list_items(lines, blocks)
    plain = [normalise(line) for line in lines]
    take_legend(plain, blocks)
    if boxes := boxes_in(blocks):
        document = read_items(lines, repo, blocks, boxes)
        remarks = _remarks_beside_boxes(plain, blocks, boxes)
    else:
        page = MarkdownPage(plain, blocks)
        read_bullets(page)
        if page.is_a_manual:
            trust = Trust.EXPLICIT
        not_of_the_legend = set(top_level).intersection(blocks.items)
        choice = FormChoice(page, [item for item in top_level if item in not_of_the_legend], trust)
        document, remarks = read_items(lines, repo, choice.blocks, choice.tasks), choice.remarks
        if document.tasks:
            _finish_reading(document, lines, page)
    if remarks:
        document.problems = sorted([*(one for one in document.problems if one.kind != "no-tasks"), *remarks])
    return document


def _remarks_beside_boxes(lines: list[str], blocks: Blocks, boxes: list[Item]) -> list[Problem]:
    """On what has the marks of a task, and would be one if the file had no box."""
    bullets = [replace(item) for item in blocks.items if item.has_title and not (item.has_box or item.parent)]
    page = MarkdownPage(lines, replace(blocks, items=bullets))
    read_bullets(page)
    over_boxes = (section for box in boxes for section in page.tree.around(box.line))
    others = FormChoice(page, bullets, Trust.EXPLICIT, over_boxes).tasks
    if len(others) < 2 or not any(read_task(item, "", {}, [])[0].unfinished for item in others):
        return []
    message = f"{len(others)} {others[0].form.name}s look like tasks, and are not counted, since the file has boxes"
    return [Problem(others[0].line, "not-counted", message, "Give a box to those that are.")]


def _finish_reading(document: Document, lines: list[str], page: MarkdownPage) -> None:
    """Add what can be known only once the tasks have their keys."""
    if _has_bullets_among_other_things(document):
        take_handles_of_the_list(document, lines)
    document.form = _commonest_form(document)
    described = [task for task, item in document.items.items() if item.form in (HEADING, ROW)]
    for task in described:
        for value in field_values(task.notes, "priority"):
            if task.priority is None:
                task.priority = priority_in_words(value)
    if linked := [task for task in described if task.links]:
        by_title = {phrase_of(task.title): task.key for task in document.tasks}
        for task in linked:
            _resolve_links(task, document, by_title)
    if any(item.form is ROW for item in document.items.values()):
        document.marks_start = False
        document.is_generated = any(table.is_generated for table in page.tables)


def _has_bullets_among_other_things(document: Document) -> bool:
    items = document.items.values()
    is_a_plain_list = not document.uncounted and all(item.form is BULLET and not item.parent for item in items)
    return any(item.form is BULLET for item in items) and not is_a_plain_list


def _commonest_form(document: Document) -> Form:
    forms = Counter(item.form for task, item in document.items.items() if task.parent is None)
    return max(forms, key=lambda form: (forms[form], form is not BULLET))


def _resolve_links(task: Task, document: Document, by_title: dict[str, str]) -> None:
    """Turn the titles that its links name into keys. Words that name no task are a remark, and block nothing."""
    written_as_refs = {key for note in task.notes for key in re.findall(_AFTER_A_HASH, note) if not key.isdigit()}

    def key_of(target: str) -> str | None:
        is_a_ref = target in document.by_key or target in written_as_refs or re.fullmatch(_REF, target)
        return target if is_a_ref else by_title.get(phrase_of(target))

    task.links = tuple((kind, key) for kind, target in task.links if (key := key_of(target)) and key != task.key)
