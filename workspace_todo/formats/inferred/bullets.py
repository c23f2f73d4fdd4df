"""Which bullets could be tasks, by the words over them."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.core.headings import kind_of, phrases_in, priority_in
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Item, Stated
from workspace_todo.formats.core.vocabulary import (
    FILING,
    REMARKS,
    is_a_placeholder,
    names_a_legend,
    names_a_list,
    phrase_of,
    says_no_work,
    starts_with_a_verb,
)
from workspace_todo.formats.inferred.forms import BULLET
from workspace_todo.formats.inferred.headed.title import names_a_period
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.section_tree import top_of
from workspace_todo.formats.inferred.title_status import (
    has_status_in_front,
    has_unfinished_status,
    is_ticked,
    read_status,
    written_status,
)
from workspace_todo.model import State

_ONLY_A_LINK_WITHIN_THE_FILE = r"\[[^\]]*+\]\(#[^()]*+\)\W*+$"
_LONGEST_LABEL = 80


def read_bullets(page: MarkdownPage) -> None:
    """Give each its status. To Markdown one space makes no child, but its writer meant one."""
    top = None
    for item in page.blocks.items:
        item.form = BULLET
        read_status(item, page.blocks.legend)
        if item.parent is None and top and item.line == top.end + 1 and item.indent == top.indent + 1:
            item.parent = top
        if item.parent is None:
            top = item
        elif top:
            top.end = max(top.end, item.end)


class _BulletList(NamedTuple):
    label: str
    """The short line that leads in to it, if there is one."""
    bullets: list[Item]


def possible_bullets(page: MarkdownPage, top_level: list[Item], trust: Trust) -> list[Item]:
    """Those of the top-level bullets that nothing speaks against. A tick beside a list's label finishes its bullets."""
    lists = _lists_among(page, [item for item in top_level if item.parent is None])
    for label, bullets in lists:
        titles = [section.heading.title for section in page.tree.around(bullets[0].line)[:1] if section.parent]
        if any(map(is_ticked, [label, *titles])):
            for bullet in (bullet for bullet in bullets if bullet.stated is None):
                bullet.stated = Stated((bullet.head.end(), len(bullet.head.string.rstrip())), state=State.DONE)
    lists = [one for one in lists if not _holds_no_work(page, one.label, one.bullets, trust)]
    if trust is not Trust.EXPLICIT:
        return list(filter(_says_something, _planned_among(page, lists, trust)))
    possible = (bullet for one in lists for bullet in one.bullets if _says_something(bullet))
    are_tracked = ticks_mean_done(page.blocks.items, page.lines)
    return [bullet for bullet in possible if are_tracked and written_status(bullet.stated, page.lines)]


def steps_under(page: MarkdownPage, tasks: list[Item]) -> list[Item]:
    """Under a task, a bullet with a status in front is a subtask, if it is not a list of what was achieved."""
    steps = [item for item in page.blocks.items if item.parent and has_status_in_front(item)]
    all_parents_have_one = all(has_status_in_front(step.parent) for step in steps if step.parent)
    chosen = set(tasks) if all_parents_have_one or ticks_mean_done(steps, page.lines) else set()
    return [step for step in steps if top_of(step) in chosen]


def ticks_mean_done(items: list[Item], lines: list[str]) -> bool:
    """With no open status beside it, a tick is mostly a boast. But a boast is never struck out, or in brackets."""

    def is_tracked(item: Item) -> bool:
        status = written_status(item.stated, lines)
        is_open = has_unfinished_status(item) and "❌" not in status  # which also marks a drawback
        return is_open or status.startswith("[") or item.text.startswith(STRIKE)

    return any(map(is_tracked, filter(has_status_in_front, items)))


def _lists_among(page: MarkdownPage, bullets: list[Item]) -> list[_BulletList]:
    prose = set(page.blocks.prose)
    lists: list[_BulletList] = []
    for bullet in bullets:
        above = next((number for number in range(bullet.line - 1, 0, -1) if page.lines[number - 1].strip()), 0)
        if lists and above <= lists[-1].bullets[-1].end:
            lists[-1].bullets.append(bullet)
        else:
            is_a_label = above in prose and len(page.lines[above - 1]) <= _LONGEST_LABEL
            lists.append(_BulletList(page.lines[above - 1].strip() if is_a_label else "", [bullet]))
    return lists


def _planned_among(page: MarkdownPage, lists: list[_BulletList], trust: Trust) -> list[Item]:
    """Their bullets. In an essay, or in a roadmap that is sorted into versions, a list must say that it is work."""
    every = [bullet for one in lists for bullet in one.bullets]
    planned, in_periods = [], 0
    for label, bullets in lists:
        headings = (section.heading for section in page.tree.around(bullets[0].line))
        titles = [label, *(heading.title for heading in headings if not heading.is_a_title)]
        is_in_a_period = any(names_a_period(title) and re.search("[0-9]", title) for title in titles)
        are_jobs = 2 * sum(bool(one.stated) or starts_with_a_verb(one.text) for one in bullets) > len(bullets)
        if is_in_a_period or are_jobs or any(files_tasks(title) or names_a_list(title) for title in titles):
            planned += bullets
        in_periods += len(bullets) if is_in_a_period else 0
    is_titled_as_a_list = all(names_a_list(section.heading.title) for section in page.tree.sections[:1])
    is_all_work = (is_titled_as_a_list or 2 * len(planned) > len(every)) and 2 * in_periods <= len(every)
    return every if (is_all_work or trust is Trust.LINES) and not page.is_an_essay else planned


def files_tasks(title: str) -> bool:
    """Such as Done, Bugs or `Ideas / later`."""
    parts = [*phrases_in(title), *map(phrase_of, title.split("/"))]
    return kind_of(title) is not None or priority_in(title) is not None or not FILING.isdisjoint(parts)


def _holds_no_work(page: MarkdownPage, label: str, bullets: list[Item], trust: Trust) -> bool:
    around = page.tree.around(bullets[0].line)
    if any(says_no_work(title) or names_a_legend(title) for title in (label, *(one.heading.title for one in around))):
        return True
    if any(map(has_status_in_front, bullets)) and page.without_work.isdisjoint(around):
        return False
    # In a TODO file, a title such as Links or Design may be a topic like any other.
    if trust is Trust.LINES and any(starts_with_a_verb(bullet.text) for bullet in bullets):
        return False
    titles = [label, *(section.heading.title for section in around[:1])]
    return not (page.without_work.isdisjoint(around) and REMARKS.isdisjoint(map(phrase_of, titles)))


def _says_something(bullet: Item) -> bool:
    return not (is_a_placeholder(bullet.text) or re.match(_ONLY_A_LINK_WITHIN_THE_FILE, bullet.text))
