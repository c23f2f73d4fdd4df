"""Tasks that belong to no file yet, and how they are written in a file's dialect."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from workspace_todo.errors import Refused
from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.document import highest_number
from workspace_todo.formats.core.draft import Draft, DraftLine
from workspace_todo.formats.core.fields import fenced, field_values, read_field
from workspace_todo.formats.markdown import placement
from workspace_todo.formats.markdown.notes import indent_under, quoted, spell_notes
from workspace_todo.formats.markdown.placement import Spot
from workspace_todo.formats.markdown.states import mark_state, strike_through
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.formats.markdown.values import spell_title
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, UNFINISHED, State, Task


@dataclass(eq=False)
class Outline:
    title: str
    state: State = State.OPEN
    tags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    children: list["Outline"] = field(default_factory=list)
    closed: str | None = None
    body: list[str] = field(default_factory=list)
    """Lines to carry as they are, where notes would lose their shape."""
    marks: list[tuple[str, str]] = field(default_factory=list)
    """What trailed its title apart from tags, such as dates and comments: the kind, and the mark as it was written."""
    block_id: str = ""
    source: Task | None = None

    token: int = 0
    """Its line in the draft that it was written to."""

    def walk(self) -> list["Outline"]:
        return [self, *(node for child in self.children for node in child.walk())]


def outline_from(task: Task, children: Sequence[Outline] = ()) -> Outline:
    """By what a task says rather than by how it is written, for one whose form is not that of a list."""
    tags = [
        tag
        for tag in task.tags
        if tag not in STATE_TAGS and tag not in PRIORITY_TAGS and re.fullmatch(r"\w[\w/-]*", tag)
    ]
    tags += [] if task.priority is None else [f"p{task.priority}"]
    fields = [
        f"{name}: {value}"
        for name, value in (("due", task.due), ("owner", task.owner))
        if value and not field_values(task.notes, name)
    ]
    return Outline(task.title, task.state, tags, [*fields, *task.notes], list(children), task.closed, source=task)


def write_outlines(
    draft: Draft,
    outlines: list[Outline],
    parent: Task | None,
    issued: Callable[[str], int],
    today: date,
    section: str | None = None,
) -> None:
    """Add tasks at the top level or under `parent`. `issued` gives the highest number ever used under an id."""
    if not draft.dialect.boxes and (parent or any(outline.children for outline in outlines)):
        raise Refused("it is a plain list, which cannot hold subtasks", f"Run `wtodo convert {draft.repo}` first.")
    for node in (node for outline in outlines for node in outline.walk()):
        _spell_out_emoji(node, draft)
    as_written = outlines[0].source.priority if outlines[0].source else None
    priority = next((PRIORITY_TAGS[tag] for tag in outlines[0].tags if tag in PRIORITY_TAGS), as_written)
    if parent:
        spot = placement.spot_for_child(draft, parent)
    else:
        spot = placement.spot_for_section(draft, section) if section else placement.spot_for_root(draft, priority)
    parent_id = draft.document.items[parent].head["id"] if parent else "" if draft.dialect.ids else None
    first = 0
    if parent_id is not None:
        # The original counts too: its highest task may have left the file earlier in this same change.
        in_use = (highest_number(document, parent_id) for document in (draft.original, draft.document))
        first = max(issued(parent_id), *in_use, _highest_for_ai_todo(draft, parent_id)) + 1
    placement.put(draft, spot, _spell_siblings(draft, outlines, spot, parent_id, first, today))
    draft.settle()


def _spell_out_emoji(outline: Outline, draft: Draft) -> None:
    """Where the file's encoding has no emoji, a due date becomes a note and a priority a tag."""
    unfit = {kind for kind, written in outline.marks if kind in ("due", "priority") and not draft.can_hold(written)}
    if not (unfit and outline.source):
        return
    outline.marks = [(kind, written) for kind, written in outline.marks if kind not in unfit]
    if "due" in unfit and outline.source.due and not field_values(tuple(outline.notes), "due"):
        outline.notes.append(f"due: {outline.source.due}")
    if "priority" in unfit and PRIORITY_TAGS.keys().isdisjoint(outline.tags):
        outline.tags.append(f"p{outline.source.priority}")


def _highest_for_ai_todo(draft: Draft, parent_id: str) -> int:
    """ai-todo takes a task line in a code fence for a real one, and of two with one id it keeps the last."""
    prefix = re.escape(f"{parent_id}." if parent_id else "")
    text = "\n".join(line.text for line in draft.lines) if draft.dialect.managed else ""
    return max(map(int, re.findall(rf"\] ?\*\*#{prefix}([0-9]{{1,18}})[.*]", text)), default=0)


def _spell_siblings(
    draft: Draft, outlines: list[Outline], spot: Spot, parent_id: str | None, first: int, today: date
) -> list[list[DraftLine]]:
    dialect = draft.dialect
    families = []
    for position, outline in enumerate(outlines):
        task_id = None if parent_id is None else f"{parent_id}.{first + position}".lstrip(".")
        bullet = placement.counted_on(spot.bullet, position)
        line = _spell_line(outline, spot.indent + bullet, task_id, dialect, today)
        indent = spot.indent + indent_under(bullet, dialect)
        under_it = (indent + text if text else "" for text in _spell_notes(outline, dialect))
        lines = [draft.new_line(text) for text in [line, *under_it]]
        outline.token = lines[0].token
        under = Spot(0, indent, "- " if bullet[:1].isdigit() else bullet)
        children = _spell_siblings(draft, outline.children, under, task_id, 1, today)
        if task_id and dialect.newest_child_first:
            children.reverse()
        for child in children:
            lines += child
        families.append(lines)
    return families


def _spell_line(outline: Outline, lead: str, task_id: str | None, dialect: Dialect, today: date) -> str:
    line = TaskLine(f"{lead}{f'[{dialect.open_box}] ' if dialect.boxes else ''}title")
    line.text = spell_title(outline.title, dialect, leads_item=not dialect.boxes and task_id is None)
    if task_id:
        line.set_id(task_id)
    line = TaskLine(f"{line}{outline.block_id}")  # read again, since a new title may itself end in a block id
    line.add_tags(sorted(outline.tags) if dialect.layout else outline.tags, backticks=dialect.backtick_tags)
    # In ai-todo's layout, the date in brackets comes with the state.
    said_otherwise = ["closed", "deleted"] if dialect.layout and outline.state not in UNFINISHED else []
    if not PRIORITY_TAGS.keys().isdisjoint(outline.tags):
        said_otherwise.append("priority")
    line.text = " ".join([line.text, *(written for kind, written in outline.marks if kind not in said_otherwise)])
    if outline.state != State.OPEN:
        mark_state(line, outline.state, dialect, date.fromisoformat(outline.closed) if outline.closed else today)
    if not dialect.boxes and outline.state not in UNFINISHED:
        strike_through(line)
    return str(line)


def _spell_notes(outline: Outline, dialect: Dialect) -> list[str]:
    notes = spell_notes(outline.notes, dialect)
    if not dialect.layout:
        return [*outline.body, *notes]
    # ai-todo keeps only `>` lines. A field must lose its bullet to stay a field.
    unquoted = ["" if line == ">" else line.removeprefix("> ") for line in outline.body]
    code = fenced(unquoted)
    body = []
    for position, line in enumerate(outline.body):
        text = line.lstrip(" >-*+")
        if position in code:
            body.append(quoted(unquoted[position], in_snippet=True))
        elif line:
            body.append(quoted(text if read_field(text) else unquoted[position]))
    return [*body, *notes]
