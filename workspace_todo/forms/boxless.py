"""Which rows, headings, bullets or lines are the tasks of a Markdown file that has no box."""

import re
from collections import Counter
from functools import cached_property

from workspace_todo.forms.headed import Evidence, WeighedHeading, as_notes, heading_items, task_headings
from workspace_todo.forms.marked import is_marked_in_front, read_mark
from workspace_todo.forms.plain import line_items
from workspace_todo.forms.rows import priority_in_words, row_items
from workspace_todo.forms.sections import Section, SectionTree
from workspace_todo.forms.tables import MarkdownTable, tables_in
from workspace_todo.forms.trust import Trust
from workspace_todo.forms.vocabulary import FILING, OF_A_MANUAL, STOCK, is_about_the_file, phrase_of
from workspace_todo.model import UNFINISHED, Problem, Task
from workspace_todo.todofile.blocks import Blocks, Form, ListItem, read_blocks
from workspace_todo.todofile.fields import field_values
from workspace_todo.todofile.headings import kind_of
from workspace_todo.todofile.inline import normalise
from workspace_todo.todofile.scan import Document, list_items

_TITLE_OF_A_MANUAL = r"(?i)\b(?:commands?|guide|manual|reference|format|tutorial|tool|api|usage|example|app)\W*$"
_ONLY_A_LINK = r"\[[^\]]*+\]\([^()]*+\)\W*+$"


class BoxlessReader:
    def __init__(self, lines: list[str], blocks: Blocks, trust: Trust) -> None:
        self._written = lines
        self._lines = [normalise(line) for line in lines]
        self._blocks = blocks
        self._trust = trust

    def choose(self, remarks: list[Problem]) -> tuple[Blocks, list[ListItem]]:
        self._blocks, bullets = list_items(self._written, self._blocks)
        for item in self._blocks.items:
            read_mark(item)
        if self._is_a_manual():
            if self._trust is Trust.LINES:
                message = "it reads as a manual, so its headings and bullets are not counted"
                remarks.append(Problem(1, "no-tasks", message, "Write tasks as `- [ ] title`."))
            return self._blocks, []
        remarks += self._boards()
        rows = self._rows()
        details = self._details_of(rows)
        holders = {section for row in rows for section in self._tree.around(row.line)}
        described = {below for section in details for below in section.walk()}
        headings = heading_items(self._headings(holders | described, beside_rows=bool(rows)), self._lines)
        covered = described | {below for item in headings for below in self._section_of(item).walk()}
        loose = [bullet for bullet in bullets if covered.isdisjoint(self._tree.around(bullet.line)[:1])]
        listed = self._with_marked_steps(
            [bullet for bullet in loose if self._counts(bullet, bool(rows), bool(headings))]
        )
        if not (rows or headings or bullets) and self._trust is Trust.LINES and not self._tables:
            self._blocks = read_blocks(self._written, indented_code=False)
            self._blocks.items = line_items(self._lines, self._blocks)
            return self._blocks, self._blocks.items
        outside = (item for item in self._blocks.items if covered.isdisjoint(self._tree.around(item.line)[:1]))
        self._blocks.items = sorted([*rows, *headings, *outside], key=lambda item: item.line)
        return self._blocks, sorted([*rows, *headings, *listed], key=lambda item: item.line)

    def beside_the_boxes(self, boxes: list[ListItem]) -> list[Problem]:
        """What would be tasks if the file had no box."""
        over_boxes = {section for box in boxes for section in self._tree.around(box.line)}
        tables = (table for table in self._tables if table.holds_tasks(by_title_alone=False))
        rows = [row for table in tables for row in row_items(table, self._lines, None)]
        headings = task_headings(self._tree, self._lines, Evidence.STRONG, over_boxes)
        plain = [item for item in self._blocks.items if not (item.has_box or item.parent)]
        found = {
            "table rows": rows,
            "headings": heading_items([one for one in headings if one.evidence is Evidence.STRONG], self._lines),
            "bullets": [item for item in plain if read_mark(item) and is_marked_in_front(item)],
        }
        remarks = self._boards()
        for name, items in found.items():
            unfinished = [item for item in items if _is_unfinished(item)]
            is_a_legend = all(self._is_about_the_file(self._tree.around(item.line)) for item in items)
            if len(items) > 1 and unfinished and not is_a_legend:
                message = f"{len(items)} {name} look like tasks, and are not counted, since the file has boxes"
                remarks.append(Problem(items[0].line, "not-counted", message, "Give a box to those that are."))
        return remarks

    @cached_property
    def _tree(self) -> SectionTree:
        return SectionTree(self._lines, self._blocks)

    @cached_property
    def _tables(self) -> list[MarkdownTable]:
        return tables_in(self._lines, self._blocks.prose)

    def _section_of(self, item: ListItem) -> Section:
        return self._tree.around(item.line + 1)[0]

    def _is_a_manual(self) -> bool:
        """It explains a command or a format, with the usual chapters and with examples."""
        sections = self._tree.sections
        has_states = any(kind_of(section.heading.title) in ("done", "active") for section in sections)
        if self._blocks.fences < 2 or not sections or has_states:
            return False
        chapters = {phrase for section in sections if (phrase := phrase_of(section.heading.title)) in OF_A_MANUAL}
        is_titled_so = re.search(_TITLE_OF_A_MANUAL, sections[0].heading.title) is not None
        is_marked = any(item.stated and item.stated.state in UNFINISHED for item in self._blocks.items)
        return not is_marked and len(chapters) >= (2 if is_titled_so or self._blocks.fences > len(sections) / 2 else 4)

    def _boards(self) -> list[Problem]:
        message = "this table has a column for each state, and the tasks in its cells are not counted"
        remedy = "Write them as rows, or as `- [ ] title` under a heading for each state."
        return [
            Problem(table.header.line, "not-counted", message, remedy)
            for table in self._tables
            if table.is_a_board and table.rows
        ]

    def _rows(self) -> list[ListItem]:
        """A table under a heading that has an id or the fields of a task is part of that task's description."""
        rows = []
        for table in self._tables:
            around = self._tree.around(table.header.line)
            if table.is_a_board or not table.holds_tasks(by_title_alone=self._trust >= Trust.LISTS):
                continue
            if not self._is_about_the_file(around) and not any(self._is_a_task(section) for section in around):
                rows += row_items(table, self._lines, around[0].heading if around else None)
        return rows

    def _is_a_task(self, section: Section) -> bool:
        weighed = WeighedHeading(section, self._lines)
        return section.parent is not None and weighed.has_a_form and not weighed.is_a_period

    def _details_of(self, rows: list[ListItem]) -> set[Section]:
        """The sections that repeat a row. Each becomes that row's notes."""
        by_name = {name: row for row in rows for name in (phrase_of(row.text), row.stated and row.stated.id) if name}
        details: set[Section] = set()
        for section in self._tree.sections:
            if not by_name or not details.isdisjoint(section.ancestors):
                continue
            weighed = WeighedHeading(section, self._lines)
            first_word = weighed.title.partition(" ")[0].strip("[]:.*")
            row = by_name.get(weighed.stated.id or phrase_of(weighed.title)) or (
                by_name.get(first_word) if first_word[-1:].isdigit() else None
            )
            if row and not section.heading.line < row.line <= section.end:
                details.add(section)
                numbers = list(range(section.heading.last_line + 1, section.end + 1))
                row.body += [(number, text, "code") for number, text, _ in as_notes(self._lines, numbers)]
        return details

    def _headings(self, passed_over: set[Section], *, beside_rows: bool) -> list[WeighedHeading]:
        least = Evidence.STRONG if beside_rows or self._trust is Trust.MARKS else Evidence.SOME
        return task_headings(self._tree, self._lines, least, passed_over)

    def _counts(self, bullet: ListItem, beside_rows: bool, beside_headings: bool) -> bool:
        """For a bullet at the top level that is in no task's description."""
        around = self._tree.around(bullet.line)
        if self._trust is Trust.LINES and not (beside_rows or beside_headings):
            return True
        if self._is_about_the_file(around) or (re.match(_ONLY_A_LINK, bullet.text) and "](#" in bullet.text):
            return False
        phrase = phrase_of(around[0].heading.title) if around else ""
        is_filed = (
            bool(around)
            and around[0].parent is not None
            and (kind_of(around[0].heading.title) is not None or phrase in FILING)
        )
        if self._trust is Trust.MARKS:
            return bullet.stated is not None and self._has_open_marks
        if beside_rows:
            return is_filed or (is_marked_in_front(bullet) and self._has_open_marks)
        is_preamble = beside_headings and (not around or (around[0].parent is None and bool(around[0].children)))
        return bullet.stated is not None or not (is_preamble or phrase in STOCK - {"goals", "plan", "objectives"})

    @cached_property
    def _has_open_marks(self) -> bool:
        """With no open mark beside it, a tick is mostly a boast. Under a heading such as Tasks it is none."""
        marked = [item for item in self._blocks.items if is_marked_in_front(item)]
        is_filed_as_open = any(
            item.heading and kind_of(item.heading.title) == "open" and item.heading.level > 1 for item in marked
        )
        is_open = (item.stated and item.stated.state in UNFINISHED and "❌" not in item.head.string for item in marked)
        return is_filed_as_open or any(is_open) or any(self._written_mark(item)[:1] == "[" for item in marked)

    def _written_mark(self, item: ListItem) -> str:
        mark = item.stated and item.stated.mark
        return self._lines[mark[0] - 1][mark[1] : mark[2]] if mark else ""

    def _with_marked_steps(self, bullets: list[ListItem]) -> list[ListItem]:
        """Under a task, a bullet with a mark in front is a subtask, if it is not a list of what was achieved."""
        chosen = set(bullets)
        steps = [item for item in self._blocks.items if item.parent and is_marked_in_front(item)]
        if not any(item.stated and item.stated.state in UNFINISHED for item in steps) and not all(
            is_marked_in_front(step.parent) for step in steps if step.parent
        ):
            steps = []
        for step in steps:
            top = step
            while top.parent:
                top = top.parent
            if top in chosen:
                chosen.add(step)
        return list(chosen)

    def _is_about_the_file(self, around: list[Section]) -> bool:
        return any(is_about_the_file(section.heading.title) for section in around)


def finish_reading(document: Document, lines: list[str]) -> None:
    """What can be known only once the tasks have their keys."""
    items = document.items
    roots = [task for task in document.tasks if task.parent is None]
    forms = Counter(items[task].form for task in roots)
    document.form = max(forms, key=lambda form: (forms[form], form is not Form.BULLET))
    by_title = (
        {phrase_of(task.title): task for task in document.tasks} if any(task.links for task in document.tasks) else {}
    )
    for task, item in items.items():
        if item.form in (Form.HEADING, Form.ROW):
            task.links = tuple(
                (kind, key) for kind, target in task.links if (key := _linked_key(document, by_title, task, target))
            )
            for value in field_values(task.notes, "priority"):
                task.priority = priority_in_words(value) if task.priority is None else task.priority
    if any(item.form is Form.ROW for item in items.values()):
        document.marks_start = False
        tables = tables_in([normalise(line) for line in lines], document.blocks.prose)
        document.is_generated = any(table.is_generated for table in tables)


def _linked_key(document: Document, by_title: dict[str, Task], task: Task, target: str) -> str | None:
    """Here people name what a task depends on in words. Those that name no task are a remark, and block nothing."""
    if target in document.by_key:
        return target if target != task.key else None
    is_a_ref = re.fullmatch(r"[\w.+@/-]++#[\w./-]++", target) or (
        not target.isdigit() and any(f"#{target}" in note for note in task.notes)
    )
    if is_a_ref:
        return target
    named = by_title.get(phrase_of(target))
    return named.key if named and named is not task else None


def _is_unfinished(item: ListItem) -> bool:
    stated_state = item.stated and item.stated.state
    return (
        stated_state in UNFINISHED if stated_state else not (item.heading and item.heading.kind in ("done", "archive"))
    )
