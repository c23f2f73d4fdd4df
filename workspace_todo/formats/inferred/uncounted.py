"""Remarks on what looks like tasks and is not counted."""

from workspace_todo.formats.core.items import Blocks, Item
from workspace_todo.formats.inferred.headed.evidence import Evidence
from workspace_todo.formats.inferred.headed.items import heading_items
from workspace_todo.formats.inferred.headed.vote import task_headings
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.rows import row_items
from workspace_todo.formats.inferred.title_status import has_status_in_front, read_status
from workspace_todo.model import UNFINISHED, Problem


def remarks_on_boards(page: MarkdownPage) -> list[Problem]:
    message = "this table has a column for each state, and the tasks in its cells are not counted"
    remedy = "Write them as rows, or as `- [ ] title` under a heading for each state."
    boards = (table for table in page.tables if table.is_a_board and table.rows)
    return [Problem(table.header.line, "not-counted", message, remedy) for table in boards]


def remarks_beside_boxes(lines: list[str], blocks: Blocks, boxes: list[Item]) -> list[Problem]:
    """On what would be tasks if the file had no box."""
    page = MarkdownPage(lines, blocks)
    found = {"table rows": _rows(page), "headings": _headings(page, boxes), "bullets": _bullets_with_a_status(page)}
    remarks = remarks_on_boards(page)
    for name, items in found.items():
        is_a_legend = all(page.is_about_the_file(item.line) for item in items)
        if len(items) > 1 and any(map(_is_unfinished, items)) and not is_a_legend:
            message = f"{len(items)} {name} look like tasks, and are not counted, since the file has boxes"
            remarks.append(Problem(items[0].line, "not-counted", message, "Give a box to those that are."))
    return remarks


def _rows(page: MarkdownPage) -> list[Item]:
    tables = (table for table in page.tables if table.holds_tasks(by_title_alone=False))
    return [row for table in tables for row in row_items(table, page.lines, None)]


def _headings(page: MarkdownPage, boxes: list[Item]) -> list[Item]:
    over_boxes = {section for box in boxes for section in page.tree.around(box.line)}
    headings = task_headings(page.weighed, Evidence.STRONG, over_boxes)
    return heading_items([one for one in headings if one.evidence is Evidence.STRONG], page.lines)


def _bullets_with_a_status(page: MarkdownPage) -> list[Item]:
    plain = (item for item in page.blocks.items if not (item.has_box or item.parent))
    return [item for item in plain if read_status(item) and has_status_in_front(item)]


def _is_unfinished(item: Item) -> bool:
    if item.stated and item.stated.state:
        return item.stated.state in UNFINISHED
    return item.heading is None or item.heading.kind not in ("done", "archive")
