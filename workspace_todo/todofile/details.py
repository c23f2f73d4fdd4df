"""Changing what a task says: its title, tags, fields and notes."""

import re

from workspace_todo.model import PRIORITY_TAGS, Task
from workspace_todo.todofile.dates import SPELLING
from workspace_todo.todofile.dialect import Dialect, bullet_of
from workspace_todo.todofile.draft import Draft
from workspace_todo.todofile.fields import read_field, read_priority
from workspace_todo.todofile.inline import PRIORITY_EMOJI, STRIKE, escape, split_marks, unescape
from workspace_todo.todofile.items import closing_strike
from workspace_todo.todofile.taskline import TaskLine

_EMOJI_OF_PRIORITY = {level: emoji for emoji, level in reversed(PRIORITY_EMOJI.items())}


def set_title(draft: Draft, task: Task, title: str) -> None:
    line = TaskLine(draft.text(task.line))
    written = spell_title(title, draft.dialect, leads_item=task.inferred)
    if struck_until := closing_strike(draft.document.items[task]):
        written = STRIKE + written + (STRIKE if struck_until == task.line else "")
    # What the old title said in passing, such as a leading ✅ or a tag in mid-sentence, still holds.
    end = line.title_end
    kept = [line.text[mark.start : mark.end] for mark in line.marks if mark.start < end]
    line.text = " ".join([written, *(mark for mark in kept if mark not in written)]) + line.text[end:]
    draft.replace(task.line, str(line))


def change_tags(draft: Draft, task: Task, add: list[str], remove: list[str]) -> None:
    line = TaskLine(draft.text(task.line))
    unwanted = {tag.casefold() for tag in remove}
    line.drop(lambda mark: mark.kind == "tag" and mark.value.casefold() in unwanted)
    new = [tag for tag in add if tag not in task.tags or tag.casefold() in unwanted]
    line.add_tags(new, backticks=draft.dialect.backtick_tags)
    draft.replace(task.line, str(line))
    if unwanted:
        for number, value in field_lines(task, "tags"):
            kept = [tag.strip() for tag in value.split(",") if tag.strip(" `#").casefold() not in unwanted]
            rewrite_field(draft, number, value, ", ".join(kept))


def set_priority(draft: Draft, task: Task, priority: int | None) -> None:
    line = TaskLine(draft.text(task.line))
    uses_emoji = line.has("priority")
    line.drop(lambda mark: mark.kind == "priority" or (mark.kind == "tag" and mark.value in PRIORITY_TAGS))
    if _lines_with_value(task, "priority"):
        set_field(draft, task, "priority", None if priority is None else f"P{priority}")
    elif priority is not None and uses_emoji:
        line.text += f" {_EMOJI_OF_PRIORITY[priority]}"
    elif priority is not None:
        line.add_tag(f"p{priority}", backticks=draft.dialect.backtick_tags)
    draft.replace(task.line, str(line))


def set_due(draft: Draft, task: Task, due: str | None) -> None:
    line = TaskLine(draft.text(task.line))
    inline = [mark for mark in line.marks if mark.kind == "due"]
    if inline and due:
        mark = inline[-1]
        written = re.sub(SPELLING, due, line.text[mark.start : mark.end])
        line.text = line.text[: mark.start] + written + line.text[mark.end :]
    else:
        line.drop(lambda mark: mark.kind == "due")
    draft.replace(task.line, str(line))
    if not inline or _lines_with_value(task, "due"):
        set_field(draft, task, "due", due)


def set_field(draft: Draft, task: Task, name: str, value: str | None) -> None:
    """Rewrite the line that gives the field its value, which is the last. None removes the field."""
    present = _lines_with_value(task, name)
    to_rewrite = present[-1:] if value else present  # the last one counts, so clearing must take them all
    for number, old in to_rewrite:
        rewrite_field(draft, number, old, escape(value or "", leads_item=False))
    if value and not present:
        add_notes(draft, task, [f"{name}: {value}"])


def _lines_with_value(task: Task, name: str) -> list[tuple[int, str]]:
    """`Due: after the audit` is someone's sentence, and not ours to overwrite."""
    lines = field_lines(task, name)
    if name == "due":
        return [(number, value) for number, value in lines if re.match(SPELLING, value.strip("`*"))]
    return [(number, value) for number, value in lines if name != "priority" or read_priority(value) is not None]


def field_lines(task: Task, name: str) -> list[tuple[int, str]]:
    fields = ((number, read_field(note.lstrip())) for number, note in zip(task.note_lines, task.notes, strict=True))
    return [(number, field[1]) for number, field in fields if field and field[0] == name]


def rewrite_field(draft: Draft, number: int, old: str, new: str) -> None:
    """Replace the value and keep the way the name is written. An empty value takes the line away."""
    if not new:
        draft.remove([number])
    elif new != old:
        name = re.match(r"[^:]*+:(?:\*\*|__)?", draft.text(number))
        assert name  # it was read as a field
        draft.replace(number, f"{name[0]} {new}")


def add_notes(draft: Draft, task: Task, notes: list[str]) -> None:
    item = draft.document.items[task]
    indent = item.head["indent"] + indent_under(bullet_of(item), draft.dialect)
    draft.insert(notes_end(draft, task), [indent + spell_note(note, draft.dialect) for note in notes])


def notes_end(draft: Draft, task: Task) -> int:
    """The last line of the task's own text that comes before any task under it."""
    following = draft.document.following(task)
    first_nested = following.line if following and following.line <= task.end else task.end + 1
    return max([task.line, *(number for number in task.note_lines if number < first_nested)])


def indent_under(bullet: str, dialect: Dialect) -> str:
    """One level deeper: the file's usual step, if that reaches the bullet's content."""
    needed = max(len(bullet.expandtabs(4)), 2)
    usual = dialect.child_indent or ""
    return usual if needed <= len(usual.expandtabs(4)) < needed + 4 else " " * needed


def spell_title(title: str, dialect: Dialect, *, leads_item: bool) -> str:
    written = f"\\{title}" if unescape(title[:12]) != title[:12] and title[0] == "\\" else title
    if dialect.managed:
        # ai-todo would lift a tag out of the middle of the sentence.
        end = split_marks(written)[0]
        written = re.sub(r"`(?=#[A-Za-z0-9_-]++`)", r"`\\", written[:end]) + written[end:]
    return escape(written, leads_item=leads_item)


def spell_note(note: str, dialect: Dialect) -> str:
    inert = escape(note, leads_item=False)
    if dialect.note_bullet != "> " and escape(note, leads_item=True) == inert and note == note.lstrip():
        return dialect.note_bullet + inert
    # In a quote, only an HTML comment could reach beyond its own line.
    return f"> \\{inert}" if inert.startswith("<!--") else f"> {inert}"
