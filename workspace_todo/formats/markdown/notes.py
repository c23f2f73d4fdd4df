"""Writing the lines under a task: new notes, and the fields among them."""

import re

from workspace_todo.formats.core.dialect import Dialect, bullet_of
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import fenced, fields_in, read_field
from workspace_todo.formats.core.inline import escape, escape_code
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.model import Task

_FIELD_LINE = r"(?P<lead>[^A-Za-z]*?)(?:\*\*|__)?[A-Za-z][^:]*+::?(?:\*\*|__)?(?P<gap>\s*+)(?P<value>.*)"


def field_lines(draft: Draft, task: Task, name: str) -> list[tuple[int, str]]:
    """The number of each line that has this field, and its value as it is now written there."""
    numbers = (task.note_lines[position] for position, its_name, _ in fields_in(task.notes) if its_name == name)
    return [(number, _parts(draft.text(number))["value"].rstrip()) for number in numbers]


def set_field(draft: Draft, task: Task, name: str, value: str | None) -> None:
    """For a field whose value is all its words. The last line counts, and None removes the field."""
    numbers = [number for number, _ in field_lines(draft, task, name)]
    if not value:
        draft.remove(numbers)
    elif numbers:
        rewrite_field(draft, numbers[-1], escape(value, leads_item=False))
    else:
        add_notes(draft, task, [f"{name}: {value}"])


def rewrite_field(draft: Draft, number: int, value: str) -> None:
    """Replace all that follows the field's name, and keep the way that the name is written."""
    line = draft.text(number)
    parts = _parts(line)
    old = parts["value"].rstrip()
    gap = "" if old or parts["gap"] else " "
    draft.replace(number, line[: parts.start("value")] + gap + value + parts["value"][len(old) :])


def remove_field(draft: Draft, number: int, words: str) -> None:
    """`words` stood beside the value. If they say anything, they stay as an ordinary note."""
    if note := note_in_place_of(draft, number, words):
        draft.replace(number, note)
    else:
        draft.remove([number])


def note_in_place_of(draft: Draft, number: int, words: str) -> str | None:
    """A line like that field's, but with only these words. None if there is no word among them."""
    words = words.lstrip(" ,;:.-–—").rstrip()
    if not any(character.isalnum() for character in words):
        return None
    return _parts(draft.text(number))["lead"] + (f"({words})" if read_field(words) else escape(words, leads_item=True))


def _parts(line: str) -> re.Match[str]:
    parts = re.match(_FIELD_LINE, line)
    assert parts  # it was read as a field
    return parts


def add_notes(draft: Draft, task: Task, notes: list[str]) -> None:
    item = draft.document.items[task]
    end = notes_end(draft, task)
    if item.form is Form.HEADING:
        # In a quote, no note can turn into a heading, a task or a row.
        gap = [] if draft.text(end).startswith(">") else [""]
        after = [""] if draft.text(end + 1).strip() else []
        draft.insert(end, [*gap, *spell_notes(notes, draft.dialect._replace(note_bullet="> ")), *after])
        return
    indent = item.head["indent"] + indent_under(bullet_of(item), draft.dialect)
    draft.insert(end, [indent + note for note in spell_notes(notes, draft.dialect)])


def notes_end(draft: Draft, task: Task) -> int:
    """The last line of the task's own text that comes before any task under it."""
    following = draft.document.following(task)
    first_nested = following.line if following and following.line <= task.end else task.end + 1
    item = draft.document.items[task]
    title_end = item.wraps[-1][0] if item.wraps else task.line
    return max([title_end, *(number for number in task.note_lines if number < first_nested)])


def indent_under(bullet: str, dialect: Dialect) -> str:
    """One level deeper: the file's usual step, if that reaches the bullet's content."""
    needed = max(len(bullet.expandtabs(4)), 2)
    usual = dialect.child_indent or ""
    return usual if needed <= len(usual.expandtabs(4)) < needed + 4 else " " * needed


def spell_notes(notes: list[str], dialect: Dialect) -> list[str]:
    """Bullets cannot hold a blank line, an indent or a snippet, so notes with any of those all go in a quote."""
    snippets = fenced(notes)
    if snippets or any(not note or note[0].isspace() for note in notes):
        return [quoted(note, in_snippet=position in snippets) for position, note in enumerate(notes)]
    return [spell_note(note, dialect) for note in notes]


def spell_note(note: str, dialect: Dialect) -> str:
    inert = escape(note, leads_item=False)
    fits_a_bullet = escape(note, leads_item=True) == inert and note == note.lstrip()
    return dialect.note_bullet + inert if dialect.note_bullet != "> " and fits_a_bullet else quoted(note)


def quoted(note: str, *, in_snippet: bool = False) -> str:
    inert = escape_code(note) if in_snippet else escape(note, leads_item=False)
    # In a quote, only an HTML comment could reach beyond its own line.
    return f"> \\{inert}" if inert.startswith("<!--") else f"> {inert}".rstrip()
