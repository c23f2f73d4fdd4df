"""One item read as a task: its state, title and fields."""

import re

from workspace_todo.formats.core import fields
from workspace_todo.formats.core.badges import CHECK, PRIORITY_EMOJI, Badge, split_badges
from workspace_todo.formats.core.boxes import Legend, state_of_sign, tag_of_sign
from workspace_todo.formats.core.dates import date_or_none, parse_date
from workspace_todo.formats.core.fences import fenced
from workspace_todo.formats.core.handle_title import handle_title_end
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.inline import STRIKE, unescape, unescape_code, unstrike
from workspace_todo.formats.core.items import BodyLine, Item, Stated
from workspace_todo.formats.core.wrapping import whole_text
from workspace_todo.model import (
    BLOCKED,
    CANCELLED,
    DELETED,
    IN_PROGRESS,
    IN_REVIEW,
    PRIORITY_TAGS,
    STATE_TAGS,
    UNFINISHED,
    Problem,
    State,
    Task,
)
from workspace_todo.system.text.letters import composed, marks_as_letters

_PLAIN_BOXES = {"": State.OPEN, "x": State.DONE}
# Printable ASCII, without the characters that a badge or an escape needs.
_PLAIN_WORDS = re.compile(
    r"""(?P<title>[A-Za-z0-9](?:[A-Za-z0-9!"$&'*+,./;=?@_-]++| (?![`#]))*+)(?P<tags>(?: `#[a-z]++`| #[a-z]++)*+)"""
)
_MEANINGFUL_TAGS = frozenset(STATE_TAGS)
# todo.ai 2 says on the line why it archived unfinished work. That is state, and no part of the title.
_SAYS_HELD = (
    r"^\W*+(?P<first>(?i:blocked|in review))\W{0,3}[:\]]|\b(?P<capitals>BLOCKED|IN REVIEW)\b"
    r"|[\[(]\W{0,3}(?P<aside>(?i:blocked|in review))(?:[\])]|:| on | by )"
)
_STATUS_NOTE = r"(?i)^[*_]*status[*_]*:[*_]*\W*(blocked|in review|review)"
_ARCHIVE_REASON = r" \((?:obsolete|wontfix|duplicate|(?:completed-by|duplicate-of):[\w., -]{1,80})\)"


def read_task(item: Item, repo: str, legend: Legend, problems: list[Problem]) -> tuple[Task, str]:
    """The task that the item's title makes, and the title that its handle comes from. It has no key or parent yet."""
    if not legend and (task := _plain_task(item, repo)):
        return task, task.title
    heading, stated = item.heading, item.stated
    text = _without_archive_reason(item, whole_text(item))
    title_end, badges = split_badges(text)
    tags = tuple(dict.fromkeys(badge.value for badge in badges if badge.kind == "tag"))
    is_struck = STRIKE in text and closing_strike(item) is not None
    is_checked = CHECK in text and any(badge.kind == "check" or text[badge.start] == CHECK for badge in badges)
    title = _plain_title(text[:title_end], is_struck)

    task = Task(
        repo,
        key="",
        id=item.head["id"],
        title=title,
        state=_state_of(item, tags, legend, is_struck=is_struck, is_checked=is_checked),
        archived=heading is not None and heading.kind == "archive",
        inferred=not _is_certain(item),
        line=item.line,
        end=item.end,
        section=None,
        parent=None,
        tags=tags,
        held=_held_by(title, _SAYS_HELD) or tag_of_sign(item.head["sign"] or " ", legend),
    )
    if heading:
        _apply_heading(task, heading)
    if stated:
        _apply_stated(task, stated)
    for badge in badges:
        _apply_badge(task, badge, problems)
    if is_checked and task.unfinished and not (stated and stated.state):
        message = f"an open box is marked {CHECK}"
        problems.append(Problem(item.line, "checked", message, "Tick the box, or drop the mark."))

    if not (item.wraps or stated):
        return task, _plain_title(text[: handle_title_end(text, title_end)], is_struck)
    if item.form.has_handle_of_first_line:
        return task, _first_line_for_handle(item, is_struck)
    return task, title


def _is_certain(item: Item) -> bool:
    return item.has_box or (item.stated is not None and item.stated.is_certain)


def _state_of(item: Item, tags: tuple[str, ...], legend: Legend, *, is_struck: bool, is_checked: bool) -> State:
    """By its status, its box or its looks, and then by its heading and its tags."""
    heading_kind = item.heading.kind if item.heading else None
    stated_state = item.stated.state if item.stated else None
    if stated_state in UNFINISHED and is_struck and not _is_certain(item):
        state = State.DONE
    elif stated_state:
        state = stated_state
    elif item.has_box:
        state = _state_of_box(item.head["sign"], legend, archived=heading_kind == "archive")
    elif is_struck or is_checked or heading_kind in ("done", "archive"):
        state = State.DONE
    else:
        state = State.OPEN

    if heading_kind == "deleted" or (state == State.DONE and DELETED in tags and not item.has_box):
        return State.DELETED
    if state == State.DONE and CANCELLED in tags:
        return State.CANCELLED
    is_active_by_heading = heading_kind == "active" and not stated_state
    if state == State.OPEN and (is_active_by_heading or IN_PROGRESS in tags):
        return State.ACTIVE
    return state


def _apply_heading(task: Task, heading: Heading) -> None:
    task.section = heading.title
    task.outer_sections = heading.outer_titles
    task.priority = heading.priority
    task.priority_is_from_heading = heading.priority is not None
    task.held = task.held or heading.held


def _plain_task(item: Item, repo: str) -> Task | None:
    """A short cut for the commonest task: a box, and words that hold no badge, with perhaps some tags after them."""
    head, heading = item.head, item.heading
    sign, task_id = head.group("sign", "id")
    heading_sets_no_state = heading is None or heading.kind in (None, "open")
    is_ordinary = sign in _PLAIN_BOXES and heading_sets_no_state and not (item.stated or item.wraps)
    words = _PLAIN_WORDS.fullmatch(head.string, head.end()) if is_ordinary else None
    if words is None:
        return None
    title = words["title"].rstrip(" ")
    tags = tuple(dict.fromkeys(words["tags"].replace("`", "").replace("#", "").split())) if words["tags"] else ()
    if not _MEANINGFUL_TAGS.isdisjoint(tags):
        return None
    task = Task(repo, "", task_id, title, _PLAIN_BOXES[sign], False, False, item.line, item.end, None, None, tags)
    task.held = _held_by(title, _SAYS_HELD)
    if heading:
        _apply_heading(task, heading)
    return task


def _held_by(text: str, pattern: str) -> str | None:
    """BLOCKED or IN_REVIEW, if the text says so in the way that the pattern describes."""
    start = text[:300]
    lowered = start.lower()
    if "blocked" not in lowered and "review" not in lowered:
        return None
    found = re.search(pattern, start)
    if found is None:
        return None
    return BLOCKED if "blocked" in found[0].lower() else IN_REVIEW


def _first_line_for_handle(item: Item, struck: bool) -> str:
    """The format derives a bullet's handle from its first line alone, with any status on it."""
    text = _without_archive_reason(item, item.head.string[item.head.end() :])
    end = handle_title_end(text, split_badges(text).title_end)
    return _plain_title(text[:end], struck and text.startswith((STRIKE, CHECK)))


def _without_archive_reason(item: Item, text: str) -> str:
    was_put_away = item.heading is not None and item.heading.kind == "archive" and item.head["sign"] in ("~", "-", ">")
    return re.sub(_ARCHIVE_REASON, "", text) if was_put_away else text


def _apply_stated(task: Task, stated: Stated) -> None:
    task.id = task.id or stated.id
    task.tags = tuple(dict.fromkeys([*task.tags, *stated.tags]))
    if stated.priority is not None:
        _set_priority(task, stated.priority)
    task.due = stated.due
    task.defer = stated.defer
    task.every = stated.every
    task.owner = stated.owner
    task.closed = stated.closed
    task.links = stated.links
    task.archived = task.archived or stated.archived


def _plain_title(written: str, struck: bool) -> str:
    title = written.replace("\t", " ")
    if title.startswith(CHECK):
        title = title[len(CHECK) :].lstrip("\ufe0f ") or title
    if struck:
        title = unstrike(title).strip() or title
    return unescape(title)


def priority_of(badge: Badge) -> int | None:
    if badge.kind == "tag":
        return PRIORITY_TAGS.get(badge.value)
    if badge.kind == "priority":
        return PRIORITY_EMOJI[badge.value] if badge.value in PRIORITY_EMOJI else fields.read_priority(badge.value)
    return None


def _set_priority(task: Task, priority: int) -> None:
    task.priority = priority
    task.priority_is_from_heading = False


def tag_spans(value: str) -> list[tuple[int, int]]:
    """Where each tag stands in a `**Tags**:` field. A remark in brackets, a link and HTML hold none."""
    words = re.finditer(r"\[[^\[\]]*+\]\([^()]*+\)|\([^()]*+\)|<[^<>]*+>|(\w[\w/-]*+)", marks_as_letters(value))
    return [word.span() for word in words if word[1]]


def closing_strike(item: Item) -> int | None:
    """The line on which a struck-through item's `~~` closes, or None if the item is not struck through."""
    text = item.text
    if STRIKE not in text or not text.lstrip(f"{CHECK}\ufe0f ").startswith(STRIKE):
        return None
    if text.count(STRIKE) % 2 == 0:
        return item.line
    for line in reversed(item.body):
        if line.kind == "wrap" and STRIKE in line.text:
            return line.number
    return item.line if text.count(STRIKE) > 1 else None


def attach_notes(task: Task, notes: list[BodyLine], problems: list[Problem]) -> None:
    """Give the task its notes, and what the fields among them say. A blank line counts only between two others."""
    written = [position for position, note in enumerate(notes) if note.text]
    notes = notes[written[0] : written[-1] + 1] if written else []
    texts = [note.text for note in notes]
    snippets = fenced(texts)
    task.note_lines = tuple(note.number for note in notes)
    task.notes = tuple(_as_read(note, in_snippet=position in snippets) for position, note in enumerate(notes))
    links = list(task.links)
    for position, name, value in fields.fields_in(texts):
        number, _, kind = notes[position]
        if kind == "code" or fields.is_nothing(value):
            continue
        if name in fields.LINK_KINDS:
            links += [(name, target) for target in fields.link_targets(value)]
        elif name == "due":
            _set_due(task, value.strip("`*["), number, problems)
        elif name == "defer":
            _set_defer(task, value.strip("`*["), number, problems)
        elif name == "every":
            task.every = value
        elif name == "owner":
            task.owner = fields.read_owner(value)
        elif name == "priority" and (priority := fields.read_priority(value)) is not None:
            _set_priority(task, priority)
        elif name == "tags":
            listed = (composed(value[start:end]) for start, end in tag_spans(value))
            task.tags = tuple(dict.fromkeys([*task.tags, *listed]))
        elif name == "id" and not task.id and re.fullmatch(r"\w[\w.-]{0,99}", value.strip("`")):
            task.id = value.strip("`")
    task.links = tuple(dict.fromkeys(links))
    for text in texts:
        if held := _held_by(text, _STATUS_NOTE):
            task.held = held
            break


def _as_read(note: BodyLine, *, in_snippet: bool) -> str:
    if note.kind == "code":
        return note.text
    return unescape_code(note.text) if in_snippet else unescape(note.text)


def _state_of_box(sign: str, legend: Legend, *, archived: bool) -> State:
    if archived and sign in ("~", ">"):
        return State.CANCELLED
    return state_of_sign(sign, legend)


def _apply_badge(task: Task, badge: Badge, problems: list[Problem]) -> None:
    if (priority := priority_of(badge)) is not None:
        _set_priority(task, priority)
    elif badge.kind == "owner" and not fields.is_nothing(badge.value):
        task.owner = fields.read_owner(badge.value)
    elif badge.kind == "waits" and task.unfinished:
        message = f"Obsidian's dependency on {badge.value[:60]} is not followed, so the task does not count as blocked"
        problems.append(Problem(task.line, "obsidian-dependency", message, "Add it with `wtodo link`."))
    elif badge.kind == "due" and not fields.is_nothing(badge.value):
        _set_due(task, badge.value, task.line, problems)
    elif badge.kind == "defer" and not fields.is_nothing(badge.value):
        _set_defer(task, badge.value, task.line, problems)
    elif badge.kind == "repeat":
        task.every = badge.value
    elif badge.kind in ("closed", "ended", "deleted") and not task.unfinished:
        task.closed = date_or_none(badge.value)


def _set_due(task: Task, spelled: str, line: int, problems: list[Problem]) -> None:
    try:
        task.due = parse_date(spelled)
    except ValueError as error:
        if task.unfinished:
            problems.append(Problem(line, "date", f"{error}, so the task has no due date", "Write it as 2026-03-31."))


def _set_defer(task: Task, spelled: str, line: int, problems: list[Problem]) -> None:
    """Of a start date and a scheduled one, the later counts."""
    try:
        task.defer = max(parse_date(spelled), task.defer or "")
    except ValueError as error:
        if task.unfinished:
            problems.append(Problem(line, "date", f"{error}, so the task is not deferred", "Write it as 2026-03-31."))
