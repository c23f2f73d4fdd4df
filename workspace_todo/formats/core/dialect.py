"""The habits of one file, so that what we add looks like what is there."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

from workspace_todo.formats.core.boxes import NO_LEGEND, Legend
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.inline import DONE_SIGNS
from workspace_todo.formats.core.items import Item
from workspace_todo.model import TASKS_HEADING, Task, last_number

_PAIRS_COMPARED = 500
_NOTE_BULLETS = ("> ", "- ", "* ", "+ ")


class Dialect(NamedTuple):
    """The defaults are those of ai-todo's layout."""

    layout: bool
    """ai-todo's layout: ids under a Tasks heading, dates on finished tasks, sections for archive and trash."""
    managed: bool
    """ai-todo writes the file too, and keeps only what it understands."""
    boxes: bool
    newest_first: bool
    newest_child_first: bool
    spaced: bool
    """A blank line stands between root tasks."""
    ids: bool = True
    open_box: str = " "
    done_box: str = "x"
    backtick_tags: bool = True
    bullet: str = "- "
    """With the gap after it; empty where boxes stand bare."""
    child_indent: str = ""
    """Empty if the file has no habit."""
    note_bullet: str = "> "
    """Empty in plain text, where the indent alone makes a note."""
    legend: Legend = NO_LEGEND
    is_plain_text: bool = False


def dialect_of(document: Document, lines: list[str], managed: bool) -> Dialect:
    tasks, items = document.tasks, document.items
    numbered = sum(item.head["id"] is not None for item in items.values())
    layout = _has_the_layout(document, is_numbered=numbered > 0 or managed)
    roots = [task for task in tasks if task.parent is None and not task.put_away]
    listed = [task for task in roots if items[task].form.is_listed]
    gaps = [later.line > earlier.end + 1 for earlier, later in pairwise(listed) if earlier.section == later.section]
    subtasks = (task for task in tasks if task.parent)
    siblings = ((earlier, later) for earlier, later in pairwise(subtasks) if earlier.parent == later.parent)
    dialect = Dialect(
        layout=layout,
        managed=managed,
        boxes=not document.is_boxless,
        newest_first=_mostly(_descents(pairwise(roots)), default=layout),
        newest_child_first=_mostly(_descents(siblings), default=layout),
        spaced=_mostly(gaps, default=layout),
        legend=document.blocks.legend,
        is_plain_text=document.blocks.is_plain_text,
    )
    if layout:
        return dialect

    heads = [item.head for item in items.values() if item.has_box]
    tag_styles = (f"`#{task.tags[0]}`" in lines[task.line - 1] for task in tasks if task.tags)
    note_starts = (lines[number - 1].lstrip()[:2] for task in tasks for number in task.note_lines)
    plainest_note = "" if dialect.is_plain_text else "> "
    return dialect._replace(
        ids=numbered > 0 and 2 * numbered >= len(items),
        open_box=_commonest((head["box"] for head in heads if head["box"] and not head["sign"]), " "),
        done_box=_commonest((head["box"] for head in heads if head["sign"] in DONE_SIGNS), "x"),
        backtick_tags=_mostly(tag_styles, default=numbered > 0),
        bullet=_commonest((items[task].bullet for task in listed), "- "),
        child_indent=_commonest(_indent_steps(document.blocks.items), ""),
        note_bullet=_commonest((start for start in note_starts if start in _NOTE_BULLETS), plainest_note),
    )


def tasks_heading(document: Document) -> Heading | None:
    for heading in document.blocks.headings:
        if heading.title == TASKS_HEADING and heading.level <= 2:
            return heading
    return None


def _has_the_layout(document: Document, *, is_numbered: bool) -> bool:
    """A Markdown file that has no task yet gets ai-todo's layout too."""
    if not document.form.is_markdown or document.form.has_a_layout_of_its_own or document.blocks.is_plain_text:
        return False
    if not document.tasks:
        return True
    return is_numbered and not document.is_boxless and tasks_heading(document) is not None


def _descents(pairs: Iterable[tuple[Task, Task]]) -> Iterable[bool]:
    for earlier, later in islice(pairs, _PAIRS_COMPARED):
        first, second = last_number(earlier.id), last_number(later.id)
        if first is not None and second is not None:
            yield first > second


def _indent_steps(items: list[Item]) -> Iterable[str]:
    for item in items:
        if item.parent and item.parent.form.is_listed:
            own, parents = item.head["indent"], item.parent.head["indent"]
            if own.startswith(parents):
                yield own.removeprefix(parents)


def _commonest(choices: Iterable[str], default: str) -> str:
    return next((choice for choice, _ in Counter(choices).most_common(1)), default)


def _mostly(votes: Iterable[bool], default: bool) -> bool:
    tally = Counter(votes)
    if tally[True] == tally[False]:
        return default
    return tally[True] > tally[False]
