"""One list item read as a task: its state, title and fields."""

import re

from workspace_todo.model import CANCELLED, DELETED, IN_PROGRESS, PRIORITY_TAGS, Problem, State, Task
from workspace_todo.todofile import fields
from workspace_todo.todofile.blocks import ListItem
from workspace_todo.todofile.dates import parse_date
from workspace_todo.todofile.inline import CHECK, PRIORITY_EMOJI, STRIKE, Mark, split_marks, unescape, unstrike

DONE_MARKS = ("x", "X", "✓", "✔")

_STATE_OF_MARK = dict.fromkeys(DONE_MARKS, State.DONE) | {
    "/": State.ACTIVE,
    "-": State.CANCELLED,
    "✖": State.CANCELLED,
    "D": State.DELETED,
}
STATE_MARKS = {*_STATE_OF_MARK, "~"}
# todo.ai 2 says on the line why it archived unfinished work. That is state, and no part of the title.
_ARCHIVE_REASON = r" \((?:obsolete|wontfix|duplicate|(?:completed-by|duplicate-of):[\w., -]{1,80})\)"


def read_task(item: ListItem, repo: str, problems: list[Problem]) -> Task:
    """The task on the item's own line. Its key and parent are for the caller to fill in."""
    text = item.text
    heading = item.heading
    kind = heading.kind if heading else None
    if kind == "archive" and item.head["mark"] in ("~", "-", ">"):
        text = re.sub(_ARCHIVE_REASON, "", text)
    title_end, marks = split_marks(text)
    tags = tuple(dict.fromkeys(mark.value for mark in marks if mark.kind == "tag")) if marks else ()
    title = text[:title_end].replace("\t", " ")
    if title.startswith(CHECK):
        title = title[len(CHECK) :].lstrip("\ufe0f ") or title
    struck = STRIKE in text and closing_strike(item) is not None
    if struck:
        title = unstrike(title).strip() or title
    checked = CHECK in text and any(mark.kind == "check" or text[mark.start] == CHECK for mark in marks)

    inferred = item.head["box"] is None
    if inferred:
        state = State.DONE if struck or checked or kind in ("done", "archive") else State.OPEN
    else:
        state = _state_of_box(item.head["mark"], archived=kind == "archive")
    state = _refine(state, tags, kind, inferred)

    section = heading.title if heading else None
    task = Task(
        repo,
        "",
        item.head["id"],
        unescape(title),
        state,
        kind == "archive",
        inferred,
        item.line,
        item.end,
        section,
        None,
    )
    task.tags = tags
    task.priority = heading.priority if heading else None
    for mark in marks:
        _apply_mark(task, mark, problems)
    if checked and task.unfinished:
        problems.append(
            Problem(item.line, "checked", f"an open box is marked {CHECK}", "Tick the box, or drop the mark.")
        )
    return task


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
    task.note_lines = tuple(number for number, _, _ in notes)
    task.notes = tuple(text if kind == "code" else unescape(text) for _, text, kind in notes)
    links: list[tuple[str, str]] = []
    for number, text, kind in notes:
        field = fields.read_field(text.lstrip()) if kind != "code" and ":" in text else None
        if not field or fields.is_nothing(field[1]):
            continue
        name, value = field
        if name in fields.LINK_KINDS:
            links += [(name, target) for target in fields.link_targets(value)]
        elif name == "due":
            _set_due(task, value.strip("`*"), number, problems)
        elif name == "owner":
            task.owner = value.removeprefix("@")
        elif name == "priority" and (priority := fields.read_priority(value)) is not None:
            task.priority = priority
        elif name == "tags":
            task.tags = tuple(dict.fromkeys([*task.tags, *re.findall(r"\w[\w/-]*+", value)]))
        elif name == "id" and not task.id and re.fullmatch(r"\w[\w.-]{0,99}", value.strip("`")):
            task.id = value.strip("`")
    task.links = tuple(dict.fromkeys(links))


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
    if mark.kind == "tag":
        task.priority = PRIORITY_TAGS.get(mark.value, task.priority)
    elif mark.kind == "priority":
        task.priority = PRIORITY_EMOJI[mark.value]
    elif mark.kind == "due":
        _set_due(task, mark.value, task.line, problems)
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
