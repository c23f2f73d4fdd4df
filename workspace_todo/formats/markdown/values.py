"""Changing what a task says: its title, tags, priority, due date and owner. The words beside a value stay."""

import re
from datetime import date, timedelta

from workspace_todo.formats.core.badges import PRIORITY_EMOJI, Mark, split_marks
from workspace_todo.formats.core.dates import SPELLING, parse_date
from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import is_nothing, owner_span, priority_span
from workspace_todo.formats.core.inline import STRIKE, escape, unescape
from workspace_todo.formats.core.item_reader import closing_strike, priority_of, tag_spans
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.wrapping import goes_on
from workspace_todo.formats.markdown.blocks import ListItem
from workspace_todo.formats.markdown.notes import add_notes, field_lines, remove_field, rewrite_field
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.formats.markdown.title_lines import TitleLines
from workspace_todo.model import Task
from workspace_todo.system.text.letters import folded

_EMOJI_OF_PRIORITY = {level: emoji for emoji, level in reversed(PRIORITY_EMOJI.items())}
_WORD_OF_PRIORITY = ("highest", "high", "medium", "low")


def set_title(draft: Draft, task: Task, title: str) -> None:
    """A wrapped title becomes one line."""
    item, lines = draft.document.items[task], TitleLines(draft, task)
    written = spell_title(title, draft.dialect, leads_item=not item.has_box)
    if struck_until := closing_strike(item):
        written = STRIKE + written + (STRIKE if struck_until in lines.by_number else "")
    # What the old title said in passing, such as a leading ✅ or a tag in mid-sentence, still holds.
    kept = [
        line.text[mark.start : mark.end] for line, mark in lines.marks(lambda _: True) if mark.start < line.title_end
    ]
    trailing = "".join(line.text[line.title_end :] for line in lines.by_number.values())
    line = lines.first
    line.text = " ".join([written, *(mark for mark in kept if mark not in written)]) + trailing
    line.block_id = "".join(each.block_id for each in lines.by_number.values())
    draft.remove(number for number, _ in item.wraps)
    draft.replace(task.line, str(line) + "  " * _would_take_in_a_note(item, line))


def _would_take_in_a_note(item: ListItem, line: TaskLine) -> bool:
    """Then two spaces, Markdown's line break, keep the two apart."""
    note = next(iter(item.body[len(item.wraps) :]), None)
    if note is None or note[2] != "wrap" or str(line).endswith("  "):
        return False
    return goes_on(line.text, note[1], len(str(line)) - len(line.text))


def change_tags(draft: Draft, task: Task, add: list[str], remove: list[str]) -> None:
    title = TitleLines(draft, task)
    unwanted = set(map(folded, remove))
    title.drop(lambda mark: mark.kind == "tag" and folded(mark.value) in unwanted)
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
    inline = title.marks(lambda mark: priority_of(mark) is not None)
    in_notes = _change_fields(draft, task, "priority", None if priority is None else f"P{priority}")
    if priority is not None and inline:
        line, last = inline.pop()
        line.set_value(last, _respelled_priority(last, priority))
    elif priority is not None and not in_notes:
        title.end.add_tag(f"p{priority}", backticks=draft.dialect.backtick_tags)
    for line, mark in reversed(inline):
        line.drop_mark(mark)
    title.save()


def _respelled_priority(mark: Mark, priority: int) -> str:
    if mark.value in PRIORITY_EMOJI:
        return _EMOJI_OF_PRIORITY[priority]
    start, end = priority_span(mark.value) or (0, len(mark.value))
    old = mark.value[start:end]
    new = _WORD_OF_PRIORITY[priority] if old.isalpha() else f"{old[:-1]}{priority}"
    return mark.value[:start] + new + mark.value[end:]


def set_due(draft: Draft, task: Task, due: str | None) -> None:
    _set_value(draft, task, "due", due)


def set_defer(draft: Draft, task: Task, day: str | None) -> None:
    """Of a start date and a scheduled one the later counts, so one that is later than the new day moves too."""
    title = TitleLines(draft, task)
    for line, mark in title.marks(lambda mark: mark.kind == "defer")[-2::-1]:
        if day and _date_in(mark) > day:
            line.set_value(mark, day)
    title.save()
    _set_value(draft, task, "defer", day)


def set_every(draft: Draft, task: Task, rule: Recurrence | None) -> None:
    _set_value(draft, task, "every", rule.in_words() if rule else None, kind="repeat")


def shift_dates(draft: Draft, task: Task, by: timedelta, today: date) -> None:
    """Move its due date and each of its defer dates on. The day on which it was made becomes today."""
    title = TitleLines(draft, task)
    for line, mark in reversed(title.marks(lambda mark: mark.kind in ("due", "defer", "stamp"))):
        if day := _date_in(mark):
            line.set_value(mark, str(today if mark.kind == "stamp" else date.fromisoformat(day) + by))
    title.save()
    for name, was in (("due", task.due), ("defer", task.defer)):
        if was:
            _change_fields(draft, task, name, str(date.fromisoformat(was) + by))


def _date_in(mark: Mark) -> str:
    try:
        return parse_date(mark.value)
    except ValueError:
        return ""


def set_owner(draft: Draft, task: Task, owner: str | None) -> None:
    _set_value(draft, task, "owner", owner)


def _set_value(draft: Draft, task: Task, name: str, value: str | None, kind: str = "") -> None:
    """On the task's line and in its notes, wherever it has one. With none so far, it gets a note."""
    title = TitleLines(draft, task)
    inline = title.marks(lambda mark: mark.kind == (kind or name))
    if inline and value:
        line, last = inline[-1]
        start, end = span_of_value(name, last.value) or (0, len(last.value))
        line.set_value(last, last.value[:start] + value + last.value[end:])
    else:
        title.drop(lambda mark: mark.kind == (kind or name))
    title.save()
    value = value and value.removeprefix(f"{name} ") if kind else value  # `every: week`
    in_notes = _change_fields(draft, task, name, value)
    if value and not (inline or in_notes):
        add_notes(draft, task, [f"{name}: {value}"])


def _change_fields(draft: Draft, task: Task, name: str, value: str | None) -> bool:
    """Put a value in the place of the one in the notes, or with None take that out. Says whether there was one."""
    found = [
        (number, old, span) for number, old in field_lines(draft, task, name) if (span := span_of_value(name, old))
    ]
    # The last one counts, so clearing must take them all.
    to_rewrite = found[-1:] if value else found
    for number, old, (start, end) in to_rewrite:
        before, after = old[:start], old[end:]
        if value is None:
            remove_field(draft, number, _without_value(before, after))
        else:
            new = escape(value.removeprefix("@") if before == "@" else value, leads_item=False)
            rewrite_field(draft, number, before + new + ("" if after and new.endswith(after) else after))
    return bool(found)


def span_of_value(name: str, text: str) -> tuple[int, int] | None:
    """`Due: after the audit` has no value. It is someone's sentence, and not ours to overwrite."""
    if name == "priority":
        return priority_span(text)
    if name == "every":
        return 0, len(text)
    if name == "owner":
        return (0, len(text)) if is_nothing(text) else owner_span(text)
    date = re.match(rf"[`*\[]*+({SPELLING})", text)
    return date.span(1) if date else None


def _without_value(before: str, after: str) -> str:
    """The words around a value, less the marks that only dressed it, as in `**high**` or `@sam`."""
    return before.rstrip("`*_[@") + after.lstrip("`*_]")


def spell_title(title: str, dialect: Dialect, *, leads_item: bool) -> str:
    written = f"\\{title}" if unescape(title[:12]) != title[:12] and title[0] == "\\" else title
    if dialect.managed:
        # ai-todo would lift a tag out of the middle of the sentence.
        end = split_marks(written)[0]
        written = re.sub(r"`(?=#[A-Za-z0-9_-]++`)", r"`\\", written[:end]) + written[end:]
    return escape(written, leads_item=leads_item)
