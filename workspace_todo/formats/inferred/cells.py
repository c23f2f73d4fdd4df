"""Telling the value in a table's cell from the remark after it, as in `High (the ACME renewal)`."""

import re

from workspace_todo.formats.core.dates import SPELLING
from workspace_todo.formats.core.fields import PRIORITY_WORDS, is_nothing, owner_span
from workspace_todo.formats.inferred import tables

PRIORITY_SIGNS = {"🔥": 0, "🔴": 1, "高": 1, "🟠": 1, "🟡": 2, "中": 2, "🟢": 3, "低": 3}
_PLACEHOLDERS = ("unassigned", "tbd", "?", "nobody")
_PRIORITY = rf"(?i:p?[0-9]|{'|'.join(PRIORITY_WORDS)})\b|[{''.join(PRIORITY_SIGNS)}]"
_VALUES = {tables.PRIORITY: _PRIORITY, tables.DUE: SPELLING}
# A script that has no spaces has a word in each character.
_WORD = r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]++"


def words_in(text: str) -> list[str]:
    """In lower case, without markup."""
    return re.findall(_WORD, text.replace("<br>", " ").lower())


def is_blank(cell: str) -> bool:
    """Whether it only says that there is no value."""
    bare = cell.strip("*` ")
    return is_nothing(bare) or bare.lower() in _PLACEHOLDERS


def value_in(kind: str, cell: str) -> str:
    """The start of the cell, as far as it gives a priority, a due date or an owner. Empty if it gives none."""
    if is_blank(cell):
        return cell
    if kind == tables.OWNER:
        return cell[: owner_span(cell)[1]]
    if kind == tables.PRIORITY and all(re.fullmatch(_PRIORITY, word) for word in words_in(cell)):
        return cell  # such as `P1 (high)`
    found = re.match(rf"\W*?(?:{_VALUES[kind]})(?:[ *_`]++(?:{_VALUES[kind]}))?[*_`\]]*+", cell[:200])
    return found[0] if found else ""


def with_value(cell: str, old: str, new: str) -> str:
    """The cell with `new` in place of `old`, which it starts with. With no old value, a phrase stays as a remark."""
    if old:
        return new + cell[len(old) :]
    return f"{new} ({cell})" if is_a_phrase(cell) else new


def is_a_phrase(cell: str) -> bool:
    """A single word is the cell's value, even if wtodo does not know it, as in `Q3` or `Triaged`."""
    return len(words_in(cell)) > 1 and not is_blank(cell)
