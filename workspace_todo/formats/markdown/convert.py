"""Giving a plain list boxes and ids, and reading a list that someone hands us."""

from textwrap import dedent

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.outline import Issued, Outline
from workspace_todo.formats.markdown.blocks import read_blocks
from workspace_todo.formats.markdown.lift import outline_of
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.formats.markdown.taskline import TaskLine, TitleLines
from workspace_todo.model import IN_PROGRESS, State, Task
from workspace_todo.system.text.encoding import split_lines

_BOX_FOR = {State.OPEN: " ", State.ACTIVE: " ", State.DONE: "x", State.CANCELLED: "x", State.DELETED: "D"}


def with_box(text: str, state: State) -> str:
    """An inferred task's line as a checkbox. Its tags already say whether it is active or cancelled."""
    line = TaskLine(text)
    if line.box is None:
        line.box = _BOX_FOR[state]
    return str(line)


def add_boxes(draft: Draft) -> None:
    for task in draft.document.tasks:
        line, stated = draft.text(task.line), draft.document.items[task].stated
        # The box takes the place of a status such as ⬜. A ✅ stays, since the handle does not rest on it.
        if stated and stated.status and task.unfinished:
            line = line[: stated.status.start] + line[stated.status.end :]
            if task.state == State.ACTIVE and IN_PROGRESS not in task.tags:
                line += f" #{IN_PROGRESS}"
        draft.replace(task.line, with_box(line, task.state))


def add_ids(draft: Draft, issued: Issued) -> None:
    document = draft.document

    def number(siblings: list[Task], parent_id: str, had_id: bool) -> None:
        last = max(issued(parent_id), document.highest_number(parent_id)) if had_id else 0
        for task in siblings:
            task_id = document.items[task].head["id"]
            if task.id is None:
                last += 1
                task_id = f"{parent_id}.{last}".lstrip(".")
                line = TitleLines(draft, task).first
                line.set_id(task_id)
                draft.replace(task.line, str(line))
            if task_id and task.key in document.children:
                number(document.children[task.key], task_id, had_id=task.id is not None)

    number(document.children.get(None, []), "", had_id=True)


def read_list(text: str) -> tuple[list[Outline], list[int]]:
    """The tasks in an indented Markdown list, and the numbers of the lines that are part of none.

    Every bullet is a task, unless the list has boxes: then, as in a file, a plain bullet under one is a note.
    Text with no bullet at all has a task on each line.
    """
    lines = split_lines(dedent(text.replace("\r\n", "\n")))
    if not read_blocks(lines).items:
        lines = [line.replace(line.lstrip(), f"- {line.lstrip()}", 1) if line.strip() else line for line in lines]
    items = read_blocks(lines).items
    has_boxes = any(item.has_box for item in items)
    for item in items:
        is_a_note = item.parent is not None and (has_boxes or read_field(item.text) is not None)
        if item.has_title and not is_a_note:
            lines[item.line - 1] = with_box(lines[item.line - 1].rstrip("\r\n"), State.OPEN)
    document = scan(lines, whole_titles=True)
    covered = {number for task in document.tasks for number in range(task.line, task.end + 1)}
    skipped = [number for number, line in enumerate(lines, 1) if line.strip() and number not in covered]
    return [outline_of(document, lines, task) for task in document.children.get(None, [])], skipped
