"""Open boxes that are no work, in a file that was written for readers."""

import re
from collections import defaultdict

from workspace_todo.formats.core.items import Item
from workspace_todo.formats.core.vocabulary import names_a_list, names_criteria
from workspace_todo.model import State, Task

_STARTS_A_LINE_OF_TEXT = r"\*\*|[^\s*+\[0-9-]"
_ENDS_WITH_A_TICK = r"(?i)\w.*(?:[✅✔☑✓]|\[x\])\W*+(?:done|completed?)?\W*+$"
_END_OF_A_TITLE = 60


def idle_among(items: dict[Task, Item], lines: list[str]) -> list[Task]:
    """Criteria, and the boxes under a ticked heading, unless someone has begun to tick them."""
    titles = {title for task in items for title in (*task.outer_sections, task.section) if title}
    of_criteria = set(filter(names_criteria, titles))
    ticked = set(filter(_is_ticked, titles))
    lines_of_criteria = _lines_labelled_as_criteria(lines)

    under_a_heading, under_a_label = [], []
    by_ticked_heading = defaultdict(list)
    for task, item in items.items():
        headings = (*task.outer_sections, task.section)
        if not of_criteria.isdisjoint(headings):
            under_a_heading.append(task)
        elif item.has_box and task.line in lines_of_criteria:
            under_a_label.append(task)
        elif item.has_box and not ticked.isdisjoint(headings):
            by_ticked_heading[frozenset(ticked.intersection(headings))].append(task)
    groups = (under_a_heading, under_a_label, *by_ticked_heading.values())
    return [task for group in groups if all(one.state == State.OPEN for one in group) for task in group]


def _is_ticked(title: str) -> bool:
    """A tick is mostly an ornament in front of a heading, and beside one such as `To do`."""
    return re.search(_ENDS_WITH_A_TICK, title[-_END_OF_A_TITLE:]) is not None and not names_a_list(title)


def _lines_labelled_as_criteria(lines: list[str]) -> set[int]:
    """Those of each list that follows a line such as `**Acceptance criteria:**`."""
    numbers, is_labelled = set(), False
    for number, line in enumerate(lines, 1):
        if re.match(_STARTS_A_LINE_OF_TEXT, line):
            is_labelled = names_criteria(line)
        elif is_labelled:
            numbers.add(number)
    return numbers
