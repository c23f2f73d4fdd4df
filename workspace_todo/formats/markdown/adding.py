"""Writing new tasks into a list, in its dialect."""

import re
from datetime import date

from workspace_todo.errors import Refused
from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.draft import Draft, DraftLine
from workspace_todo.formats.core.fences import fenced
from workspace_todo.formats.core.fields import field_values, read_field
from workspace_todo.formats.core.outline import Issued, Outline, walk_all
from workspace_todo.formats.core.relocate import Spot, put
from workspace_todo.formats.markdown import placement
from workspace_todo.formats.markdown.notes import indent_under, quoted, spell_notes
from workspace_todo.formats.markdown.states import strike_through, write_state
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.formats.markdown.values import spell_title
from workspace_todo.model import UNFINISHED, State, Task


def write_outlines(
    draft: Draft, outlines: list[Outline], parent: Task | None, issued: Issued, today: date, section: str | None = None
) -> None:
    """Add tasks under `parent`, in a section, or else at the top level where they suit best."""
    if not draft.dialect.boxes and (parent or any(outline.children for outline in outlines)):
        raise Refused("it is a plain list, which cannot hold subtasks", f"Run `wtodo convert {draft.repo}` first.")
    for node in walk_all(outlines):
        _spell_out_emoji(node, draft)
    if parent:
        spot = placement.spot_for_child(draft, parent)
    elif section:
        spot = placement.spot_for_section(draft, section)
    else:
        spot = placement.spot_for_root(draft, outlines[0].priority)
    series = _series_under(draft, parent)
    first = 0 if series is None else _first_free_number(draft, series, issued)
    put(draft, spot, _spell_siblings(draft, outlines, spot, series, first, today))


def _series_under(draft: Draft, parent: Task | None) -> str | None:
    """What the ids of new tasks start with: the parent's id, or nothing at the top level. None if they get no ids."""
    if parent:
        parent_id: str | None = draft.document.items[parent].head["id"]
        return parent_id
    return "" if draft.dialect.ids else None


def _first_free_number(draft: Draft, series: str, issued: Issued) -> int:
    # The original counts too: its highest task may have left the file earlier in this same change.
    in_use = (document.highest_number(series) for document in (draft.original, draft.document))
    return max(issued(series), *in_use, _highest_for_ai_todo(draft, series)) + 1


def _spell_out_emoji(outline: Outline, draft: Draft) -> None:
    """Where the file's encoding has no emoji, a due date becomes a note and a priority a tag."""
    original = outline.original
    unfit = {kind for kind, written in outline.badges if kind in ("due", "priority") and not draft.can_hold(written)}
    if not (unfit and original):
        return
    outline.badges = [(kind, written) for kind, written in outline.badges if kind not in unfit]
    if "due" in unfit and original.due and not field_values(tuple(outline.notes), "due"):
        outline.notes.append(f"due: {original.due}")
    if "priority" in unfit and outline.tagged_priority is None:
        outline.tags.append(f"p{original.priority}")


def _highest_for_ai_todo(draft: Draft, parent_id: str) -> int:
    """The highest number that ai-todo sees, which is in code fences too. Of two tasks with one id, it drops one."""
    if not draft.dialect.managed:
        return 0
    prefix = re.escape(f"{parent_id}." if parent_id else "")
    text = "\n".join(line.text for line in draft.lines)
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
        under = Spot(0, indent, placement.bullet_under(bullet))
        children = _spell_siblings(draft, outline.children, under, task_id, 1, today)
        if task_id and dialect.newest_child_first:
            children.reverse()
        for child in children:
            lines += child
        families.append(lines)
    return families


def _spell_line(outline: Outline, lead: str, task_id: str | None, dialect: Dialect, today: date) -> str:
    box = f"[{dialect.open_box}] " if dialect.boxes else ""
    line = TaskLine(f"{lead}{box}title")
    line.text = spell_title(outline.title, dialect, leads_item=not dialect.boxes and task_id is None)
    if task_id:
        line.set_id(task_id)
    line = TaskLine(f"{line}{outline.block_id}")  # read again, since a new title may itself end in a block id
    line.add_tags(sorted(outline.tags) if dialect.layout else outline.tags, backticks=dialect.backtick_tags)
    # In ai-todo's layout, the date in brackets comes with the state.
    said_otherwise = ["closed", "deleted"] if dialect.layout and outline.state not in UNFINISHED else []
    if outline.tagged_priority is not None:
        said_otherwise.append("priority")
    line.text = " ".join([line.text, *(written for kind, written in outline.badges if kind not in said_otherwise)])
    if outline.state != State.OPEN:
        day = date.fromisoformat(outline.closed) if outline.closed else today
        write_state(line, outline.state, dialect, day)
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
