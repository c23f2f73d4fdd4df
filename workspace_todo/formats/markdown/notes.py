"""Writing new notes under an entry of a list."""

from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fences import fenced
from workspace_todo.formats.core.inline import escape, escape_code
from workspace_todo.formats.core.wrapping import goes_on
from workspace_todo.model import Task


def add_notes(draft: Draft, task: Task, notes: list[str]) -> None:
    item = draft.document.items[task]
    indent = item.head["indent"] + indent_under(item.bullet, draft.dialect)
    end, lines = notes_end(draft, task), [indent + note for note in spell_notes(notes, draft.dialect)]
    is_bare = bool(notes) and not draft.dialect.note_bullet
    if is_bare and end not in task.note_lines and goes_on(draft.text(end), notes[0]):
        lines.insert(0, "")  # or it would read as the rest of the title
    draft.insert(end, lines)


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
    if needed <= len(dialect.child_indent.expandtabs(4)) < needed + 4:
        return dialect.child_indent
    return " " * needed


def spell_notes(notes: list[str], dialect: Dialect) -> list[str]:
    """In the file's style. If one is blank, indented or code, which no bullet holds, all are quoted."""
    snippets = fenced(notes)
    if snippets or any(not note or note[0].isspace() for note in notes):
        return [quoted(note, in_snippet=position in snippets) for position, note in enumerate(notes)]
    return [spell_note(note, dialect) for note in notes]


def spell_note(note: str, dialect: Dialect) -> str:
    inert = escape(note, leads_item=False)
    fits_a_bullet = escape(note, leads_item=True) == inert and note == note.lstrip()
    if fits_a_bullet and dialect.note_bullet != "> ":
        return dialect.note_bullet + inert
    return quoted(note)


def quoted(note: str, *, in_snippet: bool = False) -> str:
    inert = escape_code(note) if in_snippet else escape(note, leads_item=False)
    # In a quote, only an HTML comment could reach beyond its own line.
    return f"> \\{inert}" if inert.startswith("<!--") else f"> {inert}".rstrip()
