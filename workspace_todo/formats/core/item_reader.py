"""One list item read as a task: its state, title and fields."""

import re

from workspace_todo.formats.core import fields
from workspace_todo.formats.core.badges import CHECK, PRIORITY_EMOJI, Mark, split_marks
from workspace_todo.formats.core.dates import parse_date
from workspace_todo.formats.core.handle_title import handle_title_end
from workspace_todo.formats.core.inline import STRIKE, unescape, unescape_code, unstrike
from workspace_todo.formats.core.wrapping import whole_text
from workspace_todo.formats.markdown.blocks import Form, ListItem, Stated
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

DONE_MARKS = ("x", "X", "✓", "✔")

_STATE_OF_MARK = dict.fromkeys(DONE_MARKS, State.DONE) | {
    "/": State.ACTIVE,
    "-": State.CANCELLED,
    "✖": State.CANCELLED,
    "D": State.DELETED,
}
STATE_MARKS = {*_STATE_OF_MARK, "~"}
_PLAIN_BOXES = {"": State.OPEN, "x": State.DONE}
# Printable ASCII, without the characters that a mark or an escape needs.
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


def read_task(item: ListItem, repo: str, problems: list[Problem]) -> tuple[Task, str]:
    """The task that the item's title makes, and the title that its handle comes from. It has no key or parent yet."""
    if task := _plain_task(item, repo):
        return task, task.title
    heading, stated = item.heading, item.stated
    kind = heading.kind if heading else None
    text = _without_archive_reason(item, title_text(item))
    title_end, marks = split_marks(text)
    tags = tuple(dict.fromkeys(mark.value for mark in marks if mark.kind == "tag")) if marks else ()
    struck = STRIKE in text and closing_strike(item) is not None
    title = _plain_title(text[:title_end], struck)
    checked = CHECK in text and any(mark.kind == "check" or text[mark.start] == CHECK for mark in marks)

    if stated and stated.state:
        state, checked = stated.state, False
        if struck and state in UNFINISHED and not (item.has_box or stated.is_certain):
            state = State.DONE
    elif item.has_box:
        state = _state_of_box(item.head["mark"], archived=kind == "archive")
    else:
        state = State.DONE if struck or checked or kind in ("done", "archive") else State.OPEN
    state = _refine(state, tags, None if stated and stated.state and kind == "active" else kind, not item.has_box)

    section = heading.title if heading else None
    inferred = not (item.has_box or (stated and stated.is_certain))
    task = Task(
        repo, "", item.head["id"], title, state, kind == "archive", inferred, item.line, item.end, section, None
    )
    task.tags = tags
    if heading:
        task.priority, task.outer_sections = heading.priority, heading.outer_titles
    task.held = _held_by(title, _SAYS_HELD) or (heading.held if heading else None)
    if stated:
        _apply_stated(task, stated)
    for mark in marks:
        _apply_mark(task, mark, problems)
    if checked and task.unfinished:
        problems.append(
            Problem(item.line, "checked", f"an open box is marked {CHECK}", "Tick the box, or drop the mark.")
        )
    if item.wraps or stated:
        return task, _first_line_for_handle(item, struck) if item.form is Form.BULLET else title
    handle_end = handle_title_end(text, title_end)
    return task, title if handle_end == title_end else _plain_title(text[:handle_end], struck)


def _plain_task(item: ListItem, repo: str) -> Task | None:
    """A short cut for the commonest task: a box, and words that hold no mark, with perhaps some tags after them."""
    head, heading = item.head, item.heading
    mark, task_id = head.group("mark", "id")
    heading_sets_no_state = heading is None or heading.kind in (None, "open")
    is_ordinary = mark in _PLAIN_BOXES and heading_sets_no_state and not (item.stated or item.wraps)
    words = _PLAIN_WORDS.fullmatch(head.string, head.end()) if is_ordinary else None
    if words is None:
        return None
    title = words["title"].rstrip(" ")
    tags = tuple(dict.fromkeys(words["tags"].replace("`", "").replace("#", "").split())) if words["tags"] else ()
    if not _MEANINGFUL_TAGS.isdisjoint(tags):
        return None
    task = Task(repo, "", task_id, title, _PLAIN_BOXES[mark], False, False, item.line, item.end, None, None, tags)
    task.held = _held_by(title, _SAYS_HELD)
    if heading:
        task.section, task.outer_sections = heading.title, heading.outer_titles
        task.priority, task.held = heading.priority, task.held or heading.held
    return task


def _held_by(text: str, pattern: str) -> str | None:
    lowered = text[:300].lower()
    found = re.search(pattern, text[:300]) if "blocked" in lowered or "review" in lowered else None
    return None if found is None else BLOCKED if "blocked" in found[0].lower() else IN_REVIEW


def title_text(item: ListItem) -> str:
    """Its title with all its marks, as one line."""
    if not item.wraps:
        return item.text
    return whole_text(item)


def _first_line_for_handle(item: ListItem, struck: bool) -> str:
    """The format derives a bullet's handle from its first line alone, with any status mark on it."""
    text = _without_archive_reason(item, item.head.string[item.head.end() :])
    return _plain_title(
        text[: handle_title_end(text, split_marks(text)[0])], struck and text.startswith((STRIKE, CHECK))
    )


def _without_archive_reason(item: ListItem, text: str) -> str:
    was_put_away = item.heading is not None and item.heading.kind == "archive" and item.head["mark"] in ("~", "-", ">")
    return re.sub(_ARCHIVE_REASON, "", text) if was_put_away else text


def _apply_stated(task: Task, stated: Stated) -> None:
    task.id = task.id or stated.id
    task.tags = tuple(dict.fromkeys([*task.tags, *stated.tags]))
    task.priority = task.priority if stated.priority is None else stated.priority
    task.due, task.owner, task.closed, task.links = stated.due, stated.owner, stated.closed, stated.links
    task.defer, task.every, task.archived = stated.defer, stated.every, task.archived or stated.archived


def _plain_title(written: str, struck: bool) -> str:
    title = written.replace("\t", " ")
    if title.startswith(CHECK):
        title = title[len(CHECK) :].lstrip("\ufe0f ") or title
    if struck:
        title = unstrike(title).strip() or title
    return unescape(title)


def priority_of(mark: Mark) -> int | None:
    if mark.kind == "tag":
        return PRIORITY_TAGS.get(mark.value)
    if mark.kind == "priority":
        return PRIORITY_EMOJI[mark.value] if mark.value in PRIORITY_EMOJI else fields.read_priority(mark.value)
    return None


def stated_priority(task: Task, item: ListItem) -> int | None:
    """The priority that its own line or its notes give it, whatever its heading says."""
    on_its_line = map(priority_of, split_marks(title_text(item))[1])
    in_its_notes = map(fields.read_priority, fields.field_values(task.notes, "priority"))
    return next((level for level in reversed([*on_its_line, *in_its_notes]) if level is not None), None)


def tag_spans(value: str) -> list[tuple[int, int]]:
    """Where each tag stands in a `**Tags**:` field. A remark in brackets, a link and HTML hold none."""
    words = re.finditer(r"\[[^\[\]]*+\]\([^()]*+\)|\([^()]*+\)|<[^<>]*+>|(\w[\w/-]*+)", marks_as_letters(value))
    return [word.span() for word in words if word[1]]


def closing_strike(item: ListItem) -> int | None:
    """The line on which a struck-through item's `~~` closes, or None if the item is not struck through."""
    text = item.text
    if STRIKE not in text or not text.lstrip(f"{CHECK}\ufe0f ").startswith(STRIKE):
        return None
    if text.count(STRIKE) % 2 == 0:
        return item.line
    wrapped = (number for number, line, kind in reversed(item.body) if kind == "wrap" and STRIKE in line)
    return next(wrapped, item.line if text.count(STRIKE) > 1 else None)


def attach_notes(task: Task, notes: list[tuple[int, str, str]], problems: list[Problem]) -> None:
    written = [position for position, (_, text, _) in enumerate(notes) if text]
    notes = notes[written[0] : written[-1] + 1] if written else []  # a blank line counts only between two others
    task.note_lines = tuple(number for number, _, _ in notes)
    texts = [text for _, text, _ in notes]
    snippets = fields.fenced(texts)
    task.notes = tuple(
        _as_read(text, kind, in_snippet=position in snippets) for position, (_, text, kind) in enumerate(notes)
    )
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
            task.priority = priority
        elif name == "tags":
            listed = (composed(value[start:end]) for start, end in tag_spans(value))
            task.tags = tuple(dict.fromkeys([*task.tags, *listed]))
        elif name == "id" and not task.id and re.fullmatch(r"\w[\w.-]{0,99}", value.strip("`")):
            task.id = value.strip("`")
    task.links = tuple(dict.fromkeys(links))
    task.held = next(filter(None, (_held_by(text, _STATUS_NOTE) for text in texts)), task.held)


def _as_read(note: str, kind: str, *, in_snippet: bool) -> str:
    if kind == "code":
        return note
    return unescape_code(note) if in_snippet else unescape(note)


def _state_of_box(mark: str, archived: bool) -> State:
    if mark in ("~", ">"):
        return State.CANCELLED if archived else State.ACTIVE if mark == "~" else State.OPEN
    return _STATE_OF_MARK.get(mark, State.OPEN)


def _refine(state: State, tags: tuple[str, ...], kind: str | None, inferred: bool) -> State:
    if kind == "deleted" or (inferred and state == State.DONE and DELETED in tags):
        return State.DELETED
    if state == State.DONE and CANCELLED in tags:
        return State.CANCELLED
    if state == State.OPEN and (kind == "active" or IN_PROGRESS in tags):
        return State.ACTIVE
    return state


def _apply_mark(task: Task, mark: Mark, problems: list[Problem]) -> None:
    if (priority := priority_of(mark)) is not None:
        task.priority = priority
    elif mark.kind == "owner" and not fields.is_nothing(mark.value):
        task.owner = fields.read_owner(mark.value)
    elif mark.kind == "waits" and task.unfinished:
        message = f"Obsidian's dependency on {mark.value[:60]} is not followed, so the task does not count as blocked"
        problems.append(Problem(task.line, "obsidian-dependency", message, "Add it with `wtodo link`."))
    elif mark.kind == "due" and not fields.is_nothing(mark.value):
        _set_due(task, mark.value, task.line, problems)
    elif mark.kind == "defer" and not fields.is_nothing(mark.value):
        _set_defer(task, mark.value, task.line, problems)
    elif mark.kind == "repeat":
        task.every = mark.value
    elif mark.kind in ("closed", "ended", "deleted") and not task.unfinished:
        try:
            task.closed = parse_date(mark.value)
        except ValueError:
            task.closed = None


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
