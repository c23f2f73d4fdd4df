"""A table's rows as tasks."""

import re

from workspace_todo.formats.core.boxes import NO_LEGEND, Legend
from workspace_todo.formats.core.dates import date_or_none
from workspace_todo.formats.core.fields import is_nothing, read_owner, read_priority
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.items import BodyLine, Item, Stated, StatusSpan, item_at
from workspace_todo.formats.core.status import in_a_field
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred import tables
from workspace_todo.formats.inferred.cells import PRIORITY_SIGNS, is_blank
from workspace_todo.formats.inferred.forms import ROW
from workspace_todo.formats.inferred.tables import MarkdownTable, TableRow
from workspace_todo.formats.inferred.title_status import stated_beside
from workspace_todo.system.text.letters import is_letter_or_digit

TARGET = r"[\w.+@/#-]++"
_TEXT_OF_A_LINK = r"^\[([^\]]*+)\]\(.*"
_LINK_WITHIN_THE_FILE = r"\[([^\[\]]++)\]\(#[^()]*+\)"


def row_items(
    table: MarkdownTable, lines: list[str], heading: Heading | None, legend: Legend = NO_LEGEND
) -> list[Item]:
    items = []
    for row in table.rows:
        title = row.cell(table.columns[tables.TITLE])
        others = [cell for cell in row.cells if cell and cell is not title]
        is_a_subheading = not others and title.startswith("**") and len(row.cells) > 2
        if any(map(is_letter_or_digit, title)) and not is_a_subheading and phrase_of(title) not in ("total", "none"):
            line = lines[row.line - 1]
            item = item_at(line, row.line, ROW, _stated(table, row, line, legend), heading)
            item.body = [BodyLine(row.line, note, "code") for note in _notes(table, row)]
            items.append(item)
    return items


def _stated(table: MarkdownTable, row: TableRow, line: str, legend: Legend) -> Stated:
    def cell(kind: str) -> str:
        return row.cell(table.columns.get(kind))

    spans = {kind: row.spans[column] for kind, column in table.columns.items() if column < len(row.spans)}
    stated = stated_beside(line, row.line, *spans[tables.TITLE])
    stated.cells = spans
    stated.words = re.sub(_LINK_WITHIN_THE_FILE, r"\1", line[slice(*stated.span)]).replace("\\|", "|")
    if tables.STATUS in spans and stated.status is None:
        start, end = spans[tables.STATUS]
        if said := in_a_field(cell(tables.STATUS), legend):
            stated.state, stated.tags = said.state, said.tags
            start, end = start + said.start, start + said.end
        stated.status = StatusSpan(row.line, start, end)
    stated.id = id_of(table, row)
    stated.priority = priority_in_words(cell(tables.PRIORITY))
    owner = cell(tables.OWNER).strip("*` ")
    stated.owner = None if is_blank(owner) else read_owner(owner)
    targets = (word.lstrip("#") for word in re.findall(TARGET, cell(tables.NEEDS)))
    stated.links = tuple(("depends-on", target) for target in targets if target)
    stated.due = date_or_none(cell(tables.DUE).strip("*` "))
    return stated


def id_of(table: MarkdownTable, row: TableRow) -> str | None:
    """The row's id. A bare number under `#` is none: it only counts the rows, and changes when one is put between."""
    column = table.columns.get(tables.ID)
    written = re.sub(_TEXT_OF_A_LINK, r"\1", row.cell(column)).strip("*`~# ")
    counts_rows = written.isdigit() and phrase_of(table.header.cell(column)) in ("", "no")
    return written if re.fullmatch(r"\w[\w.-]{0,99}", written) and not counts_rows else None


def priority_in_words(text: str) -> int | None:
    """The priority that words, a number or an emoji give. P4 and below all count as our lowest."""
    if re.match(r"\W*[pP][4-9]\b", text):
        return 3
    level = read_priority(text)
    if level is not None:
        return level
    return next((level for sign, level in PRIORITY_SIGNS.items() if sign in text), None)


def _notes(table: MarkdownTable, row: TableRow) -> list[str]:
    """The cells that no field of ours takes, each under its column's name."""
    taken = {column for kind, column in table.columns.items() if kind != tables.NOTES}
    notes = []
    for column, cell in enumerate(row.cells):
        if column not in taken and not is_nothing(cell):
            name = "" if column == table.columns.get(tables.NOTES) else table.header.cell(column).strip("* ")
            notes += [f"{name}: {cell}"] if name else cell.split("<br>")
    return [note.replace("\\|", "|").strip() for note in notes]
