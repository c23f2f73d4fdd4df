"""Reading a Markdown file as its author meant it. Its boxes are its tasks. If it has none, see `boxless`."""

import re
from functools import partial

from workspace_todo.formats.core.document import Document, scan
from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.inferred.finish import finish_reading
from workspace_todo.formats.inferred.reader import choose_without_boxes
from workspace_todo.formats.inferred.uncounted import remarks_beside_boxes
from workspace_todo.formats.markdown.blocks import Blocks, ListItem
from workspace_todo.model import Problem, Task

_HEAD_LINES = 8
_STARTS_LIKE_A_TASK = r"\[[A-Z]|(?:[A-Z-]++|Task )[0-9]"  # [DONE], T-1 or Task 1
_GENERATED, _DO_NOT_EDIT = r"\bgenerated\b", r"(?:do not|don't) (?:edit|modify)"
_SAYS_GENERATED = "(?is)" + "|".join(
    (
        "@generated",
        r"<!--[^>]{0,80}auto(?:matically)?[- ]?generated",
        rf"{_GENERATED}.{{0,300}}(?:{_DO_NOT_EDIT}|will be (?:overwritten|lost))",
        rf"{_DO_NOT_EDIT}.{{0,300}}{_GENERATED}",
    )
)


def read_markdown(lines: list[str], repo: str, trust: Trust) -> Document:
    remarks: list[Problem] = []
    document = scan(lines, repo, partial(choose_tasks, trust=trust, remarks=remarks), whole_titles=True)
    if document.is_boxless:
        finish_reading(document, lines)
    document.is_generated = document.is_generated or _says_it_is_generated(lines, document.tasks)
    if remarks:
        document.problems = sorted([*(one for one in document.problems if one.kind != "no-tasks"), *remarks])
    return document


def choose_tasks(
    lines: list[str], blocks: Blocks, trust: Trust, remarks: list[Problem]
) -> tuple[Blocks, list[ListItem]]:
    """What looks like tasks and is left out is added to `remarks`."""
    boxes = [item for item in blocks.items if item.has_title and item.head["box"] is not None]
    if _has_only_its_title(blocks):
        return blocks, []  # as an empty inbox has, which spares each `add` the loading of the other readers
    if not boxes:
        return choose_without_boxes(lines, blocks, trust, remarks)

    if _may_have_other_forms(lines, blocks):
        remarks += remarks_beside_boxes(lines, blocks, boxes)
    return blocks, boxes


def _has_only_its_title(blocks: Blocks) -> bool:
    has_text = bool(blocks.items or blocks.prose or blocks.fences)
    return not has_text and blocks.index is not None and all(one.title in ("TODO", "Tasks") for one in blocks.headings)


def _may_have_other_forms(lines: list[str], blocks: Blocks) -> bool:
    """A quick look, which spares a plain list of boxes the loading of the other readers."""
    piped = (lines[number - 1] for number in blocks.prose if "|" in lines[number - 1])
    has_a_table = any("--" in line or ":-" in line or "-:" in line for line in piped)
    boxless = {item for item in blocks.items if item.head["box"] is None}
    over_boxes = {item.heading.line for item in blocks.items if item.heading and item not in boxless}
    bare = (heading for heading in blocks.headings if heading.line not in over_boxes and heading.level > 1)
    bare_headings = sum(not heading.kind or bool(re.match(_STARTS_LIKE_A_TASK, heading.title)) for heading in bare)
    marked_bullets = any(not (item.parent or item.text[:1].isascii()) for item in boxless)
    return has_a_table or bare_headings > 1 or marked_bullets


def _says_it_is_generated(lines: list[str], tasks: list[Task]) -> bool:
    above_the_tasks = lines[: tasks[0].line - 1] if tasks else lines
    head = "".join(f"{line[:500]}\n" for line in above_the_tasks[:_HEAD_LINES])
    return "generated" in head.lower() and re.search(_SAYS_GENERATED, head) is not None
