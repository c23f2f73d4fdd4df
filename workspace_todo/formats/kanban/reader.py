"""Reading a board: each heading is a lane, and each box a card."""

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading
from workspace_todo.formats.core.items import Blocks
from workspace_todo.formats.kanban.dates import DateStyle, style_of
from workspace_todo.formats.markdown.blocks import LIST, read_blocks
from workspace_todo.formats.markdown.reader import boxes_in, read_items
from workspace_todo.model import Problem, Task

CARD = LIST._replace(name="card", writer="kanban.writer:KanbanWriter", has_a_layout_of_its_own=True)
_ARCHIVE_TITLES = ("Archive", "Archiv", "Archivio", "アーカイブ", "보관됨", "Arquivado", "Архивировать", "归档")
"""The plugin writes it in its user's language."""


def read_board(lines: list[str], repo: str) -> Document:
    blocks = read_blocks(lines)
    _leave_out_markers(blocks)
    if archive := archive_of(lines, blocks):
        archive.kind = "archive"
    document = read_items(lines, repo, blocks, boxes_in(blocks))
    document.form = CARD
    document.problems = [problem for problem in document.problems if problem.kind != "no-tasks"]
    style = style_of(lines, blocks)
    for task, item in document.items.items():
        item.form = CARD
        _take_date(task, style, document.problems)
    return document


def archive_of(lines: list[str], blocks: Blocks) -> Heading | None:
    """To the plugin, a heading of that name is the archive only if a rule stands straight before it."""
    after_a_rule = {_next_text(lines, number) for number in blocks.rules}
    return next((one for one in blocks.headings if one.title in _ARCHIVE_TITLES and one.line in after_a_rule), None)


def _next_text(lines: list[str], after: int) -> int | None:
    return next((number for number in range(after + 1, len(lines) + 1) if lines[number - 1].strip()), None)


def _leave_out_markers(blocks: Blocks) -> None:
    """`**Complete**` says that a lane ticks its cards. Elsewhere such a line serves as a heading."""
    blocks.headings = [heading for heading in blocks.headings if heading.level < LABEL_LEVEL]
    for item in blocks.items:
        if item.heading and item.heading.level == LABEL_LEVEL:
            item.heading = item.heading.outer


def _take_date(task: Task, style: DateStyle, problems: list[Problem]) -> None:
    texts = (task.title, *task.notes)
    found = next(filter(None, map(style.find, texts)), None)
    if found is None:
        return
    try:
        task.due = style.read(found["date"])
    except ValueError as error:
        if task.unfinished:
            remedy = "Set the date format in the board's own settings."
            problems.append(Problem(task.line, "date", f"{error}, so the card has no due date", remedy))
        return
    task.title = task.title.replace(found[0], "", 1).strip() or task.title
