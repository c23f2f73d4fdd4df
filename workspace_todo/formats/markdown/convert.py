"""Giving a plain list boxes and ids, and reading a list that someone hands us."""

from collections.abc import Callable
from textwrap import dedent

from workspace_todo.formats.core.document import highest_number, scan
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.outline import Outline
from workspace_todo.formats.markdown.blocks import read_blocks
from workspace_todo.formats.markdown.lift import outline_of
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.model import IN_PROGRESS, UNFINISHED, State, Task
from workspace_todo.system.text.encoding import split_lines


def with_box(text: str, state: State) -> str:
    """An inferred task's line as a checkbox. Its tags already say whether it is active or cancelled."""
    line = TaskLine(text)
    if line.box is None:
        line.box = " " if state in UNFINISHED else "D" if state == State.DELETED else "x"
    return str(line)


def add_boxes(draft: Draft) -> None:
    for task in draft.document.tasks:
        line, stated = draft.text(task.line), draft.document.items[task].stated
        # The box takes the place of a mark such as ⬜. A ✅ stays, since the handle does not rest on it.
        if stated and stated.mark and task.unfinished:
            line = line[: stated.mark[1]] + line[stated.mark[2] :]
            line += f" #{IN_PROGRESS}" if task.state == State.ACTIVE and IN_PROGRESS not in task.tags else ""
        draft.replace(task.line, with_box(line, task.state))
    draft.settle()


def add_ids(draft: Draft, issued: Callable[[str], int]) -> None:
    document = draft.document

    def number(siblings: list[Task], parent_id: str, had_id: bool) -> None:
        last = max(issued(parent_id), highest_number(document, parent_id)) if had_id else 0
        for task in siblings:
            task_id = document.items[task].head["id"]
            if task.id is None:
                last += 1
                task_id = f"{parent_id}.{last}".lstrip(".")
                line = TaskLine(draft.text(task.line))
                line.set_id(task_id)
                draft.replace(task.line, str(line))
            if task_id and task.key in document.children:
                number(document.children[task.key], task_id, had_id=task.id is not None)

    number(document.children.get(None, []), "", had_id=True)
    draft.settle()


def read_list(text: str) -> tuple[list[Outline], list[int]]:
    """The tasks in an indented Markdown list, and the numbers of the lines that are part of none.

    Every bullet is a task, unless the list has boxes: then, as in a file, a plain bullet under one is a note.
    Text with no bullet at all has a task on each line.
    """
    lines = split_lines(dedent(text.replace("\r\n", "\n")))
    if not read_blocks(lines).items:
        lines = [line.replace(line.lstrip(), f"- {line.lstrip()}", 1) if line.strip() else line for line in lines]
    items = read_blocks(lines).items
    has_boxes = any(item.head["box"] is not None for item in items)
    for item in items:
        if item.has_title and (item.parent is None or not (has_boxes or read_field(item.text))):
            lines[item.line - 1] = with_box(lines[item.line - 1].rstrip("\r\n"), State.OPEN)
    document = scan(lines, whole_titles=True)
    covered = {number for task in document.tasks for number in range(task.line, task.end + 1)}
    skipped = [number for number, line in enumerate(lines, 1) if line.strip() and number not in covered]
    return [outline_of(document, lines, task) for task in document.children.get(None, [])], skipped
