"""Reading a file that has no box. Rows claim its lines first, then headings, then bullets, and failing all, lines."""

import re
from collections import Counter

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fields import field_values
from workspace_todo.formats.core.form import Form, Trust
from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.items import Blocks, Item
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred.bullets import BulletJudge
from workspace_todo.formats.inferred.forms import BULLET, HEADING, ROW
from workspace_todo.formats.inferred.headed.evidence import Evidence
from workspace_todo.formats.inferred.headed.items import heading_items
from workspace_todo.formats.inferred.headed.vote import task_headings
from workspace_todo.formats.inferred.lines import line_items
from workspace_todo.formats.inferred.manuals import is_a_manual
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.rows import priority_in_words
from workspace_todo.formats.inferred.tables import tables_in
from workspace_todo.formats.inferred.task_tables import attach_details, task_rows
from workspace_todo.formats.inferred.title_status import read_status
from workspace_todo.formats.inferred.uncounted import remarks_beside_boxes, remarks_on_boards
from workspace_todo.formats.markdown.blocks import without_indented_code
from workspace_todo.formats.markdown.reader import boxes_in, list_items, read_items, take_handles_of_the_list
from workspace_todo.model import Problem, Task

_REF = r"[\w.+@/-]++#[\w./-]++"
_AFTER_A_HASH = r"#([\w./-]*\w)"


def read_inferred(lines: list[str], repo: str, blocks: Blocks, trust: Trust) -> Document:
    """In a file that does have boxes, they alone are the tasks, and what else looks like one gets a remark."""
    if boxes := boxes_in(blocks):
        remarks = remarks_beside_boxes(lines, blocks, boxes)
        document = read_items(lines, repo, blocks, boxes)
    else:
        remarks = []
        blocks, chosen = _choose_tasks(lines, blocks, trust, remarks)
        document = read_items(lines, repo, blocks, chosen)
        if document.tasks:
            _finish_reading(document, lines)
    if remarks:
        others = [problem for problem in document.problems if problem.kind != "no-tasks"]
        document.problems = sorted([*others, *remarks])
    return document


def _choose_tasks(lines: list[str], blocks: Blocks, trust: Trust, remarks: list[Problem]) -> tuple[Blocks, list[Item]]:
    """The blocks, which now hold every form as items, and those items that are tasks. Adds to `remarks`."""
    blocks, bullets = list_items(lines, blocks)
    page = MarkdownPage(lines, blocks)
    for item in blocks.items:
        item.form = BULLET
        read_status(item, page.legend)
    if is_a_manual(page):
        if trust is Trust.LINES:
            message = "it reads as a manual, so its headings and bullets are not counted"
            remarks.append(Problem(1, "no-tasks", message, "Write tasks as `- [ ] title`."))
        return blocks, []
    remarks += remarks_on_boards(page)

    rows = task_rows(page, trust)
    details = attach_details(page, rows)
    over_rows = {section for row in rows for section in page.tree.around(row.line)}
    least = Evidence.STRONG if rows or trust is Trust.EXPLICIT else Evidence.SOME
    chosen = task_headings(page.weighed, least, over_rows | details)
    headings = heading_items(chosen, page.lines)

    if trust is Trust.LINES and not (page.tables or headings or bullets):
        blocks = without_indented_code(lines, blocks)
        blocks.items = line_items(page.lines, blocks, page.legend)
        return blocks, blocks.items

    descriptions = details | {below for one in chosen for below in one.section.walk()}

    def outside_descriptions(items: list[Item]) -> list[Item]:
        return [item for item in items if page.tree.at(item.line) not in descriptions]

    judge = BulletJudge(page, trust, beside_rows=bool(rows), beside_headings=bool(headings))
    listed = judge.tasks_among(outside_descriptions(bullets))
    blocks.items = _in_order(*rows, *headings, *outside_descriptions(blocks.items))
    return blocks, _in_order(*rows, *headings, *listed)


def _in_order(*items: Item) -> list[Item]:
    return sorted(items, key=lambda item: item.line)


def _finish_reading(document: Document, lines: list[str]) -> None:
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
        tables = tables_in([normalise(line) for line in lines], document.blocks.prose)
        document.is_generated = any(table.is_generated for table in tables)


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
