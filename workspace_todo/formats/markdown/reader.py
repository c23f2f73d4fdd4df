"""Reading a Markdown list: its boxes are its tasks."""

import re
from collections.abc import Callable, Iterator

from workspace_todo.formats.core.assembly import document_of, problems_of_any_text
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.handles import as_windows_1252
from workspace_todo.formats.core.items import Blocks, Item
from workspace_todo.formats.markdown.blocks import LIST, read_blocks, without_indented_code
from workspace_todo.model import Problem, Task
from workspace_todo.system.text.encoding import has_undecoded_bytes

Inference = Callable[[list[str], str, Blocks], Document]
"""Reads a file that is more than a list of boxes, given its lines, its repo's name and its blocks."""

_HEAD_LINES = 8
_STARTS_LIKE_A_TASK = r"\[[A-Z]|(?:[A-Z-]++|Task )[0-9]"  # [DONE], T-1 or Task 1
# A hand-written meta-TODO lists its repos this way.
_LINK_TO_A_TODO = (
    r"(?i)(?:\S{1,60}+(?<=[:*]) |\S{1,60}+ [-–—] )?\*{0,2}\[[^\]]{0,200}+\]\([^()]{1,300}/(?:TODO|TASKS)\.md>?\)"
)
_LEGEND = r"(?i)legend|\bkey\b|status|states|图例"
_GENERATED, _DO_NOT_EDIT = r"\bgenerated\b", r"(?:do not|don't) (?:edit|modify)"
_SAYS_GENERATED = "(?is)" + "|".join(
    (
        "@generated",
        r"<!--[^>]{0,80}auto(?:matically)?[- ]?generated",
        rf"{_GENERATED}.{{0,300}}(?:{_DO_NOT_EDIT}|will be (?:overwritten|lost))",
        rf"{_DO_NOT_EDIT}.{{0,300}}{_GENERATED}",
    )
)


def read_markdown(lines: list[str], repo: str, infer: Inference) -> Document:
    """Read a file as its author meant it."""
    blocks = read_blocks(lines)
    boxes = boxes_in(blocks)
    if boxes and not _has_more_than_boxes(lines, blocks):
        document = read_items(lines, repo, blocks, boxes)
    else:
        document = infer(lines, repo, blocks)
    if _says_it_is_generated(lines, document.tasks):
        document.is_generated = True
    return document


def scan(lines: list[str], repo: str = "", *, whole_titles: bool = False) -> Document:
    """Read any file as a list, by default with each task's first line for its title. Handles rest on this reading."""
    blocks, chosen = list_items(lines, read_blocks(lines))
    return read_items(lines, repo, blocks, chosen, whole_titles=whole_titles)


def read_items(
    lines: list[str], repo: str, blocks: Blocks, chosen: list[Item], *, whole_titles: bool = True
) -> Document:
    """The document of a Markdown file in which these items are the tasks."""
    document = document_of(LIST, blocks, chosen, repo, whole_titles=whole_titles)
    if blocks.has_obsidian_comment or has_undecoded_bytes("".join(lines)):
        take_handles_of_the_list(document, lines)
    document.problems += problems_of_any_text(lines, blocks)
    document.problems += _problems_of_markdown(document, lines)
    document.problems.sort()
    return document


def boxes_in(blocks: Blocks) -> list[Item]:
    return [item for item in blocks.items if item.has_title and item.has_box]


def list_items(lines: list[str], blocks: Blocks, *, obsidian_comments: bool = True) -> tuple[Blocks, list[Item]]:
    """The boxes, or in a file with none the top-level bullets, and the blocks that they belong to."""
    if chosen := boxes_in(blocks) or _top_level_bullets(blocks):
        return blocks, chosen
    # In plain text, people often indent a whole list.
    as_plain_text = without_indented_code(lines, blocks, obsidian_comments=obsidian_comments)
    if chosen := _top_level_bullets(as_plain_text):
        return as_plain_text, chosen
    return blocks, []


def take_handles_of_the_list(document: Document, lines: list[str]) -> None:
    """Give each task the handle that its line has in the plainest reading of the file, unless two would share one.

    Links store handles, so that reading never changes: a list, all in Windows-1252 if need be, with `%%` as text.
    """
    if has_undecoded_bytes("".join(lines)):
        lines = [as_windows_1252(line) for line in lines]
    blocks, chosen = list_items(lines, read_blocks(lines, obsidian_comments=False), obsidian_comments=False)
    as_a_list = document_of(LIST, blocks, chosen, "")
    by_line = {task.line: task.key for task in as_a_list.tasks if task.key != task.id}
    keys = {task.key: by_line.get(task.line, task.key) for task in document.tasks if task.key != task.id}
    if len(set(keys.values())) < len(keys):
        return
    for task in document.tasks:
        task.key = keys.get(task.key, task.key)
        if task.parent:
            task.parent = keys.get(task.parent, task.parent)


def keys_as_a_list(lines: list[str], tasks: list[Task]) -> dict[str, Task]:
    """Each key that the file has when it is read as a list, with the task that holds its line. Old refs use those."""
    holders = {number: task for task in tasks for number in (*range(task.line, task.end + 1), *task.note_lines)}
    return {old.key: holders[old.line] for old in scan(lines).tasks if old.line in holders}


def _top_level_bullets(blocks: Blocks) -> list[Item]:
    """Empty if one of them has a box."""
    top = [item for item in blocks.items if item.parent is None and item.has_title]
    bullets = [item for item in top if not ("](" in item.text and re.match(_LINK_TO_A_TODO, item.text))]
    return [] if any(item.has_box for item in bullets) else bullets


def _has_more_than_boxes(lines: list[str], blocks: Blocks) -> bool:
    """Whether a table, headings or bullets stand beside the boxes, which might be meant as tasks too, or a legend.

    This spares a plain list the loading of `inferred`, which costs each write about 20 ms.
    """
    piped = (lines[number - 1] for number in blocks.prose if "|" in lines[number - 1])
    has_a_table = any("--" in line or ":-" in line or "-:" in line for line in piped)

    over_boxes = {item.heading.line for item in blocks.items if item.heading and item.has_box}
    boxless = [heading for heading in blocks.headings if heading.line not in over_boxes and heading.level > 1]
    like_tasks = [heading for heading in boxless if not heading.kind or re.match(_STARTS_LIKE_A_TASK, heading.title)]

    bullets = (item for item in blocks.items if not item.parent and not item.has_box)
    has_a_bullet_with_an_emoji = any(not item.text[:1].isascii() for item in bullets)
    return has_a_table or len(like_tasks) > 1 or has_a_bullet_with_an_emoji or _may_have_a_legend(lines, blocks)


def _may_have_a_legend(lines: list[str], blocks: Blocks) -> bool:
    if any(item.head["sign"] not in (None, "", "x", "X", "D") for item in blocks.items):
        return True
    texts = [*(heading.title for heading in blocks.headings), *(lines[number - 1] for number in blocks.prose)]
    defines_a_box = any(item.text.startswith(("=", ":", "- ")) for item in blocks.items)
    return defines_a_box or any(re.search(_LEGEND, text) for text in texts)


def _says_it_is_generated(lines: list[str], tasks: list[Task]) -> bool:
    above_the_tasks = lines[: tasks[0].line - 1] if tasks else lines
    head = "".join(f"{line[:500]}\n" for line in above_the_tasks[:_HEAD_LINES])
    return "generated" in head.lower() and re.search(_SAYS_GENERATED, head) is not None


def _problems_of_markdown(document: Document, lines: list[str]) -> Iterator[Problem]:
    blocks = document.blocks
    if blocks.unclosed:
        message = "a code fence or comment is never closed, and hides the rest of the file"
        yield Problem(blocks.unclosed, "unclosed", message, "Close it.")
    for number in blocks.quoted_boxes:
        message = "an open box in a callout or a quote is not counted as a task"
        yield Problem(number, "quoted-box", message, "If it is one, move it out of the quote.")
    if not document.tasks and any(line.strip() for line in lines) and not _is_empty_list(blocks, lines):
        yield Problem(1, "no-tasks", "no task was recognised", "Write tasks as `- [ ] title`.")


def _is_empty_list(blocks: Blocks, lines: list[str]) -> bool:
    """Whether the file has a Tasks heading with nothing under it, as ai-todo and `wtodo init` leave one."""
    heading = next((heading for heading in blocks.headings if heading.title == "Tasks"), None)
    if heading is None:
        return False
    following = next((line for line in lines[heading.last_line :] if line.strip()), "---")
    next_section = "#" * heading.level + " "
    return following.startswith(("---", "<!--", next_section))
