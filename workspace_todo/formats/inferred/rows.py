"""A table's rows as tasks."""

import re
from contextlib import suppress

from workspace_todo.formats.core.dates import parse_date
from workspace_todo.formats.core.fields import is_nothing, read_owner, read_priority
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred import tables
from workspace_todo.formats.inferred.cells import PRIORITY_SIGNS, is_blank
from workspace_todo.formats.inferred.status import NO_LEGEND, Legend, in_a_field
from workspace_todo.formats.inferred.tables import MarkdownTable, TableRow
from workspace_todo.formats.inferred.title_status import stated_beside
from workspace_todo.formats.markdown.blocks import Form, ListItem, Stated, item_at
from workspace_todo.system.text.letters import is_letter_or_digit

TARGET = r"[\w.+@/#-]++"
_TEXT_OF_A_LINK = r"^\[([^\]]*+)\]\(.*"
_LINK_WITHIN_THE_FILE = r"\[([^\[\]]++)\]\(#[^()]*+\)"


def row_items(
    table: MarkdownTable, lines: list[str], heading: Heading | None, legend: Legend = NO_LEGEND
) -> list[ListItem]:
    items = []
    for row in table.rows:
        title = row.cell(table.columns[tables.TITLE])
        others = [cell for cell in row.cells if cell and cell is not title]
        is_a_subheading = not others and title.startswith("**") and len(row.cells) > 2
        if any(map(is_letter_or_digit, title)) and not is_a_subheading and phrase_of(title) not in ("total", "none"):
            line = lines[row.line - 1]
            item = item_at(line, row.line, Form.ROW, _stated(table, row, line, legend), heading)
            item.body = [(row.line, note, "code") for note in _notes(table, row)]
            items.append(item)
    return items


def _stated(table: MarkdownTable, row: TableRow, line: str, legend: Legend) -> Stated:
    def cell(kind: str) -> str:
        return row.cell(table.columns.get(kind))

    spans = {kind: row.spans[column] for kind, column in table.columns.items() if column < len(row.spans)}
    stated = stated_beside(line, row.line, *spans[tables.TITLE])
    stated.cells = spans
    stated.words = re.sub(_LINK_WITHIN_THE_FILE, r"\1", line[slice(*stated.span)]).replace("\\|", "|")
    if tables.STATUS in spans and stated.mark is None:
        start, end = spans[tables.STATUS]
        progress = in_a_field(cell(tables.STATUS), legend)
        stated.mark = (row.line, start + progress.start, start + progress.end) if progress else (row.line, start, end)
        if progress:
            stated.state, stated.tags = progress.state, progress.tags
    stated.id = id_of(table, row)
    stated.priority = priority_in_words(cell(tables.PRIORITY))
    owner = cell(tables.OWNER).strip("*` ")
    stated.owner = None if is_blank(owner) else read_owner(owner)
    targets = (word.lstrip("#") for word in re.findall(TARGET, cell(tables.NEEDS)))
    stated.links = tuple(("depends-on", target) for target in targets if target)
    with suppress(ValueError):
        stated.due = parse_date(cell(tables.DUE).strip("*` "))
    return stated


def id_of(table: MarkdownTable, row: TableRow) -> str | None:
    """A bare number under `#` only counts the rows, and changes when one is put in between."""
    column = table.columns.get(tables.ID)
    written = re.sub(_TEXT_OF_A_LINK, r"\1", row.cell(column)).strip("*`~# ")
    counts_rows = written.isdigit() and phrase_of(table.header.cell(column)) in ("", "no")
    return written if re.fullmatch(r"\w[\w.-]{0,99}", written) and not counts_rows else None


def priority_in_words(text: str) -> int | None:
    """P4 and below are all as low as ours go."""
    if re.match(r"\W*[pP][4-9]\b", text):
        return 3
    level = read_priority(text)
    return next((level for sign, level in PRIORITY_SIGNS.items() if sign in text), None) if level is None else level


def _notes(table: MarkdownTable, row: TableRow) -> list[str]:
    """The cells that no field of ours takes, each under its column's name."""
    taken = {column for kind, column in table.columns.items() if kind != tables.NOTES}
    notes = []
    for column, cell in enumerate(row.cells):
        if column not in taken and not is_nothing(cell):
            name = "" if column == table.columns.get(tables.NOTES) else table.header.cell(column).strip("* ")
            notes += [f"{name}: {cell}"] if name else cell.split("<br>")
    return [note.replace("\\|", "|").strip() for note in notes]
