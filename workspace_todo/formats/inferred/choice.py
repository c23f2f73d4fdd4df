"""Choosing one form for a file with no box: the one that covers most of it.

Rows claim their lines first, then headings, then bullets, and plain lines get the rest. Of a form that loses, only what
the file itself marks as a task is kept: by a status or an id, or by a heading such as Done or Later.
"""

from collections.abc import Iterable

from workspace_todo.formats.core.form import Form, Trust
from workspace_todo.formats.core.items import Item
from workspace_todo.formats.inferred.bullets import files_tasks, possible_bullets, steps_under, ticks_mean_done
from workspace_todo.formats.inferred.forms import BULLET, HEADING, LINE, ROW
from workspace_todo.formats.inferred.headed.evidence import Evidence
from workspace_todo.formats.inferred.headed.items import heading_items
from workspace_todo.formats.inferred.headed.vote import task_headings
from workspace_todo.formats.inferred.lines import read_as_lines
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.section_tree import Section, top_of
from workspace_todo.formats.inferred.task_tables import attach_details, task_rows
from workspace_todo.formats.inferred.title_status import has_status_in_front
from workspace_todo.model import Problem

_CLOSE = 0.8
"""A form that covers this share of what the best one does is as good a guess."""
_FEWEST_RIVALS = 3
"""Fewer items are only a remark beside the others."""
_MOST_LINES = 4
"""No item covers more, so that one long text outvotes no list. A row or a heading always covers as many."""


class FormChoice:
    def __init__(self, page: MarkdownPage, top_level: list[Item], trust: Trust, taken: Iterable[Section] = ()) -> None:
        """The headings of the `taken` sections are known to be no tasks."""
        self._page = page
        self.blocks = page.blocks
        """They hold every form as items."""
        self.remarks: list[Problem] = []
        self._rows = task_rows(page, trust)
        self._details = attach_details(page, self._rows)
        over_rows = {section for row in self._rows for section in page.tree.around(row.line)}
        least = Evidence.STRONG if self._rows or trust is Trust.EXPLICIT else Evidence.SOME
        weighed = task_headings(page.weighed, least, over_rows.union(self._details, page.without_work, taken))
        self._headings = heading_items(weighed, page.lines)
        marked = (one for one in weighed if one.evidence >= Evidence.STRONG or one.section.is_filed_by_state)
        self._marked_headings = {one.section.heading.line for one in marked}
        self._bullets = possible_bullets(page, top_level, trust)
        self._ticks_mean_done = ticks_mean_done(page.blocks.items, page.lines)
        self.tasks = (trust is Trust.LINES and self._as_plain_text()) or self._as_markdown()

    def _as_plain_text(self) -> list[Item]:
        """Empty unless the lines win. A file with tables or `##` is by someone who would have made a list."""
        rivals = len(self._headings) + len(self._undescribed(self._bullets, self._headings))
        has_a_list = bool(rivals or self.blocks.items)
        if self._page.tables or (has_a_list and any(line.startswith("## ") for line in self._page.lines)):
            return []
        blocks, entries = read_as_lines(self._page, self._bullets)
        # A line over bullets may as well be their label, so it speaks for neither form.
        lines = (item for item in self._undescribed(entries, self._headings) if item.form is LINE)
        bare = [item for item in lines if all(below.kind != "text" for below in item.body)]
        if not has_a_list or (len(bare) >= _FEWEST_RIVALS and _CLOSE * len(bare) > rivals):
            self.blocks = blocks
            return entries
        if len(bare) >= max(_FEWEST_RIVALS, rivals):
            self._remark_on(bare, "plain lines are not counted, since a list stands beside them")
        return []

    def _as_markdown(self) -> list[Item]:
        winner = self._winner()

        def kept(items: list[Item]) -> list[Item]:
            return [item for item in items if item.form is winner or self._is_marked(top_of(item))]

        rows, headings = kept(self._rows), kept(self._headings)
        bullets = kept(self._undescribed(self._bullets, headings))
        tasks = [*rows, *headings, *bullets, *steps_under(self._page, bullets)]
        items = [*rows, *headings, *self._undescribed(self.blocks.items, headings)]
        self.blocks.items = sorted(items, key=lambda item: item.line)
        return sorted(tasks, key=lambda item: item.line)

    def _winner(self) -> Form | None:
        """None if the choice is close."""
        by_form = {ROW: self._rows, HEADING: self._headings, BULLET: self._undescribed(self._bullets, self._headings)}
        cover = {form: sum(map(_cover_of, items)) for form, items in by_form.items()}
        best, second, _ = sorted(by_form, key=lambda form: -cover[form])
        guesses = [[item for item in by_form[form] if not self._is_marked(item)] for form in (best, second)]
        if cover[second] < _CLOSE * cover[best] or min(map(len, guesses)) < _FEWEST_RIVALS:
            return best
        self._remark_on(guesses[0], f"{best.name}s are not counted, since the {second.name}s may as well be the tasks")
        return None

    def _is_marked(self, item: Item) -> bool:
        if item.form is HEADING:
            return item.line in self._marked_headings
        section = self._page.tree.at(item.line)
        is_filed = section and section.parent and files_tasks(section.heading.title)
        if section and is_filed and not self._page.weighed[section].is_described:
            return True
        if item.form is ROW:
            return item.stated is not None and bool(item.stated.status or item.stated.id)
        return self._ticks_mean_done and has_status_in_front(item)

    def _undescribed(self, items: list[Item], headings: list[Item]) -> list[Item]:
        """Without those that are part of the description of a row, or of one of these headings."""
        described = {number for heading in headings for number in range(heading.line, heading.end + 1)}
        return [one for one in items if one.line not in described and self._page.tree.at(one.line) not in self._details]

    def _remark_on(self, items: list[Item], text: str) -> None:
        remedy = "Write those that are tasks as `- [ ] title`."
        self.remarks.append(Problem(items[0].line, "not-counted", f"{len(items)} {text}", remedy))


def _cover_of(item: Item) -> int:
    return min(item.end - item.line + 1, _MOST_LINES) if item.form is BULLET else _MOST_LINES
