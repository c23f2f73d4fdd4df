"""Which of the bullets that describe no other task are tasks themselves."""

import re
from functools import cached_property

from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.core.headings import kind_of
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Item
from workspace_todo.formats.core.vocabulary import FILING, STOCK, is_a_placeholder, phrase_of, starts_with_a_verb
from workspace_todo.formats.inferred.legend import is_a_definition
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.section_tree import Section, top_of
from workspace_todo.formats.inferred.title_status import has_status_in_front, has_unfinished_status, written_status

_ONLY_A_LINK_WITHIN_THE_FILE = r"\[[^\]]*+\]\(#[^()]*+\)\W*+$"
_HEADS_REMARKS = STOCK - {"goals", "plan", "objectives"}


class BulletJudge:
    def __init__(self, page: MarkdownPage, trust: Trust, *, beside_rows: bool, beside_headings: bool) -> None:
        self._page = page
        self._trust = trust
        self._beside_rows = beside_rows
        self._beside_headings = beside_headings

    def tasks_among(self, bullets: list[Item]) -> list[Item]:
        """Those of these top-level bullets that are tasks, and their subtasks."""
        chosen = {bullet for bullet in bullets if self._is_a_task(bullet)}
        return [*chosen, *(step for step in self._steps_with_a_status() if top_of(step) in chosen)]

    def _is_a_task(self, bullet: Item) -> bool:
        is_of_a_legend = self._page.is_in_a_legend(bullet.line) or is_a_definition(bullet.head.string)
        if is_of_a_legend or is_a_placeholder(bullet.text):
            return False
        is_a_plain_todo_list = self._trust is Trust.LINES and not (self._beside_rows or self._beside_headings)
        if is_a_plain_todo_list:
            return True
        if self._page.is_about_the_file(bullet.line) or re.match(_ONLY_A_LINK_WITHIN_THE_FILE, bullet.text):
            return False
        if self._trust is Trust.EXPLICIT:
            return bullet.stated is not None and self._ticks_mean_done
        section = self._page.tree.at(bullet.line)
        if self._beside_rows:
            return _files_tasks(section) or (has_status_in_front(bullet) and self._ticks_mean_done)
        return bullet.stated is not None or not self._holds_remarks(section)

    def _holds_remarks(self, section: Section | None) -> bool:
        is_preamble = section is None or (section.parent is None and bool(section.children))
        is_stock = section is not None and phrase_of(section.heading.title) in _HEADS_REMARKS
        return is_stock or (is_preamble and self._beside_headings)

    @cached_property
    def _ticks_mean_done(self) -> bool:
        """With no open status beside it, a tick is mostly a boast. Under a heading such as Tasks it is none."""
        with_a_status = [item for item in self._page.blocks.items if has_status_in_front(item)]
        return any(map(self._is_tracked, with_a_status)) or _were_things_to_do(with_a_status)

    def _is_tracked(self, item: Item) -> bool:
        status = written_status(item.stated, self._page.lines)
        is_filed_as_open = item.heading is not None and item.heading.level > 1 and kind_of(item.heading.title) == "open"
        is_open = has_unfinished_status(item) and "❌" not in status  # which also statuses a drawback
        return is_filed_as_open or is_open or status.startswith("[")

    def _steps_with_a_status(self) -> list[Item]:
        """Under a task, a bullet with a status in front is a subtask, if it is not a list of what was achieved."""
        steps = [item for item in self._page.blocks.items if item.parent and has_status_in_front(item)]
        all_parents_have_one = all(has_status_in_front(step.parent) for step in steps if step.parent)
        return (
            steps if all_parents_have_one or any(map(has_unfinished_status, steps)) or _were_things_to_do(steps) else []
        )


def _were_things_to_do(items: list[Item]) -> bool:
    """This still holds when the last of them is ticked. A boast does not begin with a verb, and is not struck out."""
    is_one_struck = any(item.text.startswith(STRIKE) for item in items)
    return is_one_struck or 2 * sum(starts_with_a_verb(item.text) for item in items) > len(items)


def _files_tasks(section: Section | None) -> bool:
    """Such as Done, Bugs or Later."""
    if section is None or section.parent is None:
        return False
    return kind_of(section.heading.title) is not None or phrase_of(section.heading.title) in FILING
