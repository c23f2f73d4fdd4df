"""The habits of one file, so that what we add looks like what is there."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.item_reader import DONE_MARKS
from workspace_todo.formats.markdown.blocks import Form, ListItem
from workspace_todo.model import State, Task, last_number

_PAIRS_COMPARED = 500


class Dialect(NamedTuple):
    layout: bool
    """ai-todo's layout: ids under a Tasks heading, dates on finished tasks, sections for archive and trash."""
    managed: bool
    ids: bool
    boxes: bool
    open_box: str
    done_box: str
    backtick_tags: bool
    bullet: str
    """With the gap after it; empty where boxes stand bare."""
    child_indent: str | None
    note_bullet: str
    newest_first: bool
    newest_child_first: bool
    spaced: bool
    """A blank line stands between root tasks."""


def dialect_of(document: Document, lines: list[str], managed: bool) -> Dialect:
    tasks, items = document.tasks, list(document.items.values())
    numbered = sum(item.head["id"] is not None for item in items)
    has_section = tasks_heading(document) is not None
    is_markdown = document.form not in (Form.TODO_TXT, Form.ORG)
    layout = is_markdown and (not tasks or (has_section and (numbered > 0 or managed) and not document.is_boxless))
    boxes = [(item.head["box"], item.head["mark"]) for item in items if item.head["box"] is not None]
    roots = [task for task in tasks if task.parent is None and not task.archived and task.state != State.DELETED]
    listed = [task for task in roots if document.items[task].form in (Form.BULLET, Form.LINE)]
    gaps = [later.line > earlier.end + 1 for earlier, later in pairwise(listed) if earlier.section == later.section]
    siblings = [pair for pair in pairwise(task for task in tasks if task.parent) if pair[0].parent == pair[1].parent]
    tag_styles = (f"`#{task.tags[0]}`" in lines[task.line - 1] for task in tasks if task.tags)
    note_bullets = (lines[number - 1].lstrip()[:2] for task in tasks for number in task.note_lines)
    return Dialect(
        layout=layout,
        managed=managed,
        ids=layout or (numbered > 0 and 2 * numbered >= len(items)),
        boxes=not document.is_boxless,
        open_box=" " if layout else _commonest((box for box, mark in boxes if box and not mark), " "),
        done_box="x" if layout else _commonest((box for box, mark in boxes if mark in DONE_MARKS), "x"),
        backtick_tags=layout or _mostly(tag_styles, numbered > 0),
        bullet="- " if layout else _commonest((bullet_of(document.items[task]) for task in listed), "- "),
        child_indent=None if layout else _commonest(_indent_steps(document.blocks.items), "") or None,
        note_bullet="> " if layout else _commonest((b for b in note_bullets if b in ("> ", "- ", "* ", "+ ")), "> "),
        newest_first=_mostly(_descents(pairwise(roots)), layout),
        newest_child_first=_mostly(_descents(siblings), layout),
        spaced=_mostly(gaps, layout),
    )


def tasks_heading(document: Document) -> Heading | None:
    return next(
        (heading for heading in document.blocks.headings if heading.title == "Tasks" and heading.level <= 2), None
    )


def bullet_of(item: ListItem) -> str:
    return f"{item.head['bullet']}{item.head['gap']}" if item.head["bullet"] else ""


def _descents(pairs: Iterable[tuple[Task, Task]]) -> Iterable[bool]:
    for earlier, later in islice(pairs, _PAIRS_COMPARED):
        first, second = last_number(earlier.id), last_number(later.id)
        if first is not None and second is not None:
            yield first > second


def _indent_steps(items: list[ListItem]) -> Iterable[str]:
    for item in items:
        if (
            item.parent
            and item.parent.form is Form.BULLET
            and item.head["indent"].startswith(item.parent.head["indent"])
        ):
            yield item.head["indent"][len(item.parent.head["indent"]) :]


def _commonest(choices: Iterable[str], default: str) -> str:
    return next((choice for choice, _ in Counter(choices).most_common(1)), default)


def _mostly(votes: Iterable[bool], default: bool) -> bool:
    tally = Counter(votes)
    return default if tally[True] == tally[False] else tally[True] > tally[False]
