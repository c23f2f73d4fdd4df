"""The order in which the forms claim a file's lines: rows, then headings, then bullets, and failing all, lines."""

from workspace_todo.formats.core.document import list_items
from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.inferred.bullets import BulletJudge
from workspace_todo.formats.inferred.headed.evidence import Evidence
from workspace_todo.formats.inferred.headed.items import heading_items
from workspace_todo.formats.inferred.headed.vote import task_headings
from workspace_todo.formats.inferred.lines import line_items
from workspace_todo.formats.inferred.manuals import is_a_manual
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.task_tables import attach_details, task_rows
from workspace_todo.formats.inferred.title_status import read_mark
from workspace_todo.formats.inferred.uncounted import remarks_on_boards
from workspace_todo.formats.markdown.blocks import Blocks, ListItem, read_blocks
from workspace_todo.model import Problem


def choose_without_boxes(
    lines: list[str], blocks: Blocks, trust: Trust, remarks: list[Problem]
) -> tuple[Blocks, list[ListItem]]:
    """The blocks, which now hold every form as items, and those items that are tasks."""
    blocks, bullets = list_items(lines, blocks)
    page = MarkdownPage(lines, blocks)
    for item in blocks.items:
        read_mark(item, page.legend)
    if is_a_manual(page):
        if trust is Trust.LINES:
            message = "it reads as a manual, so its headings and bullets are not counted"
            remarks.append(Problem(1, "no-tasks", message, "Write tasks as `- [ ] title`."))
        return blocks, []
    remarks += remarks_on_boards(page)

    rows = task_rows(page, trust)
    details = attach_details(page, rows)
    over_rows = {section for row in rows for section in page.tree.around(row.line)}
    least = Evidence.STRONG if rows or trust is Trust.MARKS else Evidence.SOME
    chosen = task_headings(page.weighed, least, over_rows | details)
    headings = heading_items(chosen, page.lines)

    if trust is Trust.LINES and not (page.tables or headings or bullets):
        blocks = read_blocks(lines, indented_code=False)
        blocks.items = line_items(page.lines, blocks, page.legend)
        return blocks, blocks.items

    descriptions = details | {below for one in chosen for below in one.section.walk()}

    def outside_descriptions(items: list[ListItem]) -> list[ListItem]:
        return [item for item in items if page.tree.at(item.line) not in descriptions]

    judge = BulletJudge(page, trust, beside_rows=bool(rows), beside_headings=bool(headings))
    listed = judge.tasks_among(outside_descriptions(bullets))
    blocks.items = _in_order(*rows, *headings, *outside_descriptions(blocks.items))
    return blocks, _in_order(*rows, *headings, *listed)


def _in_order(*items: ListItem) -> list[ListItem]:
    return sorted(items, key=lambda item: item.line)
