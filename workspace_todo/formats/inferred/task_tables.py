"""Which of a page's tables hold its tasks, and which of its sections only say more about a row."""

from workspace_todo.formats.core.badges import split_badges
from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.core.items import Item
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred.headed.evidence import Evidence, WeighedHeading
from workspace_todo.formats.inferred.headed.items import as_notes
from workspace_todo.formats.inferred.headed.title import names_a_period
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.rows import row_items
from workspace_todo.formats.inferred.section_tree import Section


def task_rows(page: MarkdownPage, trust: Trust) -> list[Item]:
    rows = []
    for table in page.tables:
        if not table.holds_tasks(by_title_alone=trust >= Trust.LISTS):
            continue
        around = page.tree.around(table.header.line)
        describes_a_task = any(_is_surely_a_task(page.weighed[section]) for section in around)
        if not (describes_a_task or page.tree.at(table.header.line) in page.without_work):
            rows += row_items(table, page.lines, around[0].heading if around else None, page.blocks.legend)
    return rows


def _is_surely_a_task(heading: WeighedHeading) -> bool:
    return bool(heading.section.parent) and heading.evidence is Evidence.SURE and not names_a_period(heading.title)


def attach_details(page: MarkdownPage, rows: list[Item]) -> set[Section]:
    """A section that repeats a row becomes that row's notes. Returns those sections, with their subsections."""
    by_name = {name: row for row in rows for name in _names_of(row) if name}
    details: set[Section] = set()
    for section, heading in page.weighed.items():
        row = by_name.get(heading.stated.id or phrase_of(heading.title)) if section not in details else None
        if row and not section.heading.line < row.line <= section.end:
            details.update(section.walk())
            notes = as_notes(page.lines, range(section.heading.last_line + 1, section.end + 1))
            row.body += [note._replace(kind="code") for note in notes]
    return details


def _names_of(row: Item) -> list[str | None]:
    """A row that gains a tag or a date still has its section."""
    title_end, _ = split_badges(row.text)
    return [phrase_of(row.text), phrase_of(row.text[:title_end]), row.stated.id if row.stated else None]
