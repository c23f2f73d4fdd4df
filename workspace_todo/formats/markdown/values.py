"""Changing what a task says: its title, tags, priority, due date and owner. The words beside a value stay."""

import re
from datetime import date, timedelta

from workspace_todo.formats.core.badges import PRIORITY_EMOJI, Badge, split_badges
from workspace_todo.formats.core.dates import date_or_none
from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.field_lines import (
    change_fields,
    field_lines,
    remove_field,
    rewrite_field,
    span_of_value,
)
from workspace_todo.formats.core.fields import priority_span
from workspace_todo.formats.core.inline import STRIKE, escape, unescape
from workspace_todo.formats.core.item_reader import closing_strike, priority_of, tag_spans
from workspace_todo.formats.core.items import Item
from workspace_todo.formats.core.wrapping import goes_on
from workspace_todo.formats.markdown.taskline import TaskLine, TitleLines
from workspace_todo.model import Task
from workspace_todo.system.text.letters import folded

_EMOJI_OF_PRIORITY = {level: emoji for emoji, level in reversed(PRIORITY_EMOJI.items())}
_OBSIDIAN_SPELLINGS = {"due": ("📅", "due"), "defer": ("🛫", "start"), "repeat": ("🔁", "repeat")}
"""By the kind of badge, its sign, and its name as a field of Dataview."""
_OBSIDIAN_OPENINGS = "📅📆🗓⏳⌛🛫🔁["
_AN_ID = r"🆔|[\[(]id::"
_CREATED = r"(?i)[*_]*+created[*_]*+::?[*_]*+ *+([0-9]{4}-[0-9]{2}-[0-9]{2})"
_WORD_OF_PRIORITY = ("highest", "high", "medium", "low")


def set_title(draft: Draft, task: Task, title: str) -> None:
    """A wrapped title becomes one line."""
    item, lines = draft.document.items[task], TitleLines(draft, task)
    written = spell_title(title, draft.dialect, leads_item=not item.has_box)
    if struck_until := closing_strike(item):
        written = STRIKE + written
        if struck_until in lines.by_number:
            written += STRIKE
    # What the old title said in passing, such as a leading ✅ or a tag in mid-sentence, still holds.
    kept = []
    for line in lines.by_number.values():
        kept += [line.text[badge.start : badge.end] for badge in line.badges if badge.start < line.title_end]
    trailing = "".join(line.text[line.title_end :] for line in lines.by_number.values())
    line = lines.first
    line.text = " ".join([written, *(badge for badge in kept if badge not in written)]) + trailing
    line.block_id = "".join(each.block_id for each in lines.by_number.values())
    draft.remove(number for number, _ in item.wraps)
    line_break = "  " if _would_take_in_a_note(item, line) else ""  # Markdown's, which keeps the two apart
    draft.replace(task.line, str(line) + line_break)


def _would_take_in_a_note(item: Item, line: TaskLine) -> bool:
    """Whether the note straight under the new title would be read as the rest of it."""
    note = next(iter(item.body[len(item.wraps) :]), None)
    if note is None or note.kind != "wrap" or str(line).endswith("  "):
        return False
    return goes_on(line.text, note.text, len(str(line)) - len(line.text))


def change_tags(draft: Draft, task: Task, add: list[str], remove: list[str]) -> None:
    title = TitleLines(draft, task)
    unwanted = set(map(folded, remove))
    title.drop(lambda badge: badge.kind == "tag" and folded(badge.value) in unwanted)
    new = [tag for tag in add if tag not in task.tags or folded(tag) in unwanted]
    title.end.add_tags(new, backticks=draft.dialect.backtick_tags)
    title.save()
    for number, value in field_lines(draft, task, "tags"):
        kept = _without_tags(value, unwanted)
        if tag_spans(kept):
            rewrite_field(draft, number, kept)
        elif kept != value:
            remove_field(draft, number, kept)


def _without_tags(value: str, unwanted: set[str]) -> str:
    for start, end in reversed(tag_spans(value)):
        if folded(value[start:end]) in unwanted:
            before, after = value[:start].rstrip("`#"), value[end:].removeprefix("`")
            is_last = not tag_spans(after)
            value = before.rstrip(", ") + after if is_last else before + after.lstrip(", ")
    return value


def set_priority(draft: Draft, task: Task, priority: int | None) -> None:
    title = TitleLines(draft, task)
    inline = title.badges(lambda badge: priority_of(badge) is not None)
    in_notes = change_fields(draft, task, "priority", None if priority is None else f"P{priority}")
    if priority is not None and inline:
        line, last = inline.pop()
        line.set_value(last, _respelled_priority(last, priority))
    elif priority is not None and not in_notes:
        title.end.add_tag(f"p{priority}", backticks=draft.dialect.backtick_tags)
    for line, badge in reversed(inline):
        line.drop_badge(badge)
    title.save()


def _respelled_priority(badge: Badge, priority: int) -> str:
    if badge.value in PRIORITY_EMOJI:
        return _EMOJI_OF_PRIORITY[priority]
    start, end = priority_span(badge.value) or (0, len(badge.value))
    old = badge.value[start:end]
    new = _WORD_OF_PRIORITY[priority] if old.isalpha() else f"{old[:-1]}{priority}"
    return badge.value[:start] + new + badge.value[end:]


def set_badge(draft: Draft, task: Task, kind: str, value: str | None) -> bool:
    """Give the last badge of this kind a value, or with None take them all out. Says whether there was one."""
    title = TitleLines(draft, task)
    found = title.badges(lambda badge: badge.kind == kind)
    if found and value:
        line, last = found[-1]
        span = None if kind == "repeat" else span_of_value(kind, last.value)
        start, end = span or (0, len(last.value))
        line.set_value(last, last.value[:start] + value + last.value[end:])
    else:
        title.drop(lambda badge: badge.kind == kind)
    title.save()
    return bool(found)


def add_obsidian_badge(draft: Draft, task: Task, kind: str, value: str) -> bool:
    """Write it where Obsidian's Tasks plugin looks, if the task has a date or a rule there. Says whether it has."""
    title = TitleLines(draft, task)
    others = title.badges(lambda badge: badge.kind in _OBSIDIAN_SPELLINGS)
    openings = {line.text[badge.start] for line, badge in others}
    if kind not in _OBSIDIAN_SPELLINGS or openings.isdisjoint(_OBSIDIAN_OPENINGS):
        return False
    sign, name = _OBSIDIAN_SPELLINGS[kind]
    title.end.text += f" [{name}:: {value}]" if "[" in openings else f" {sign} {value}"
    title.save()
    return True


def defer_no_later_than(draft: Draft, task: Task, day: str) -> None:
    """Bring forward each defer badge before the last. Of a start date and a scheduled one, the later would count."""
    title = TitleLines(draft, task)
    before_the_last = title.badges(lambda badge: badge.kind == "defer")[:-1]
    for line, badge in reversed(before_the_last):
        if (date_or_none(badge.value) or "") > day:
            line.set_value(badge, day)
    title.save()


def shift_dates(draft: Draft, task: Task, by: timedelta, today: date) -> None:
    """Move its due date and each of its defer dates on. The day on which it was made becomes today."""
    title = TitleLines(draft, task)
    for line, badge in reversed(title.badges(lambda badge: badge.kind in ("due", "defer", "stamp"))):
        if day := date_or_none(badge.value):
            line.set_value(badge, str(today if badge.kind == "stamp" else date.fromisoformat(day) + by))
    title.save()
    for name, was in (("due", task.due), ("defer", task.defer)):
        if was:
            change_fields(draft, task, name, str(date.fromisoformat(was) + by))


def drop_marks_of_one_round(draft: Draft, task: Task) -> None:
    """Take out its 🆔 and its block id, which only one task may have, the ids that it waits for, and its ✅ date."""
    title = TitleLines(draft, task)
    for line in title.by_number.values():
        ids = [badge for badge in line.badges if re.match(_AN_ID, line.text[badge.start :])]
        line.drop(ids.__contains__)
        line.drop(lambda badge: badge.kind in ("waits", "ended"))
        line.block_id = ""
    title.save()


def renew_creation_note(draft: Draft, task: Task, today: date) -> None:
    """Make a note such as `created: 2026-03-01` say today."""
    for number, note in zip(task.note_lines, task.notes, strict=True):
        if found := re.match(_CREATED, note):
            draft.replace(number, draft.text(number).replace(found[1], str(today), 1))


def spell_title(title: str, dialect: Dialect, *, leads_item: bool) -> str:
    starts_like_an_escape = title.startswith("\\") and unescape(title[:12]) != title[:12]
    written = f"\\{title}" if starts_like_an_escape else title
    if dialect.managed:
        # ai-todo would lift a tag out of the middle of the sentence.
        end = split_badges(written).title_end
        written = re.sub(r"`(?=#[A-Za-z0-9_-]++`)", r"`\\", written[:end]) + written[end:]
    return escape(written, leads_item=leads_item)
