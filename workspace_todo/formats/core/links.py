"""Writing links between tasks: relationship rows where ai-todo manages the file, otherwise field notes."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.field_lines import field_lines, note_instead_of, remove_field, rewrite_field
from workspace_todo.formats.core.fields import (
    RELATIONSHIP_ROW,
    RELATIONSHIPS_START,
    leading_refs,
    link_pieces,
    link_targets,
)
from workspace_todo.model import Task

_FOOTERS = ("**ai-todo**", "**todo-ai")


class NewLink(NamedTuple):
    task: Task
    kind: str
    target: str
    """As `Ref.written_in` gives it: the bare key for a task of the same file."""


def fits_a_row(draft: Draft, link: NewLink) -> bool:
    """Whether ai-todo manages the file, and can read this link from a relationship row."""
    task_id = draft.document.items[link.task].head["id"] or ""
    is_known_by_its_number = task_id == link.task.key and task_id[0].isdigit()
    return draft.dialect.managed and is_known_by_its_number and " " not in link.target


def add_rows(draft: Draft, links: list[NewLink]) -> None:
    """Write links that fit a row."""
    rows: dict[tuple[str, str], list[str]] = {}
    for link in links:
        rows.setdefault((link.task.key, link.kind), []).append(link.target)
    blocks = draft.document.blocks
    # ai-todo keeps one row for each id and kind.
    for number, row in blocks.relationship_rows.items():
        if targets := rows.pop((row[1], row[2]), None):
            draft.replace(number, " ".join([draft.text(number).rstrip(), *targets]))
    new_rows = [f"{task_id}:{kind}:{' '.join(targets)}" for (task_id, kind), targets in rows.items()]
    if new_rows and blocks.relationships_end:
        draft.insert(blocks.relationships_end - 1, new_rows)
    elif new_rows:
        draft.insert(_before_footer(draft), ["", RELATIONSHIPS_START, *new_rows, "-->"])


def replace_links(draft: Draft, task: Task, kind: str, changes: dict[str, str | None]) -> None:
    """Point links elsewhere, wherever they are written. A target mapped to None is removed."""
    for number, value in field_lines(draft, task, kind):
        if changes.keys() & set(link_targets(value)):
            _revise_field(draft, number, value, changes)
    if not _has_the_rows(draft, task):
        return
    for number in draft.document.row_numbers.get((task.id, kind), []):
        if current := RELATIONSHIP_ROW.fullmatch(draft.text(number).strip()):
            if remaining := _changed(link_targets(",".join(current[3].split())), changes):
                draft.replace(number, f"{task.id}:{kind}:{' '.join(remaining)}")
            else:
                draft.remove([number])


def remove_rows(draft: Draft, tasks: list[Task]) -> None:
    ids = {task.id for task in tasks if task.links and _has_the_rows(draft, task)}
    draft.remove(number for number, row in draft.document.blocks.relationship_rows.items() if row[1] in ids)


def _has_the_rows(draft: Draft, task: Task) -> bool:
    """Of several tasks with one id, its rows belong to the first."""
    if task.id in (None, task.key):
        return task.id is not None
    return next(other for other in draft.document.tasks if other.id == task.id) is task


def _changed(targets: list[str], changes: dict[str, str | None]) -> list[str]:
    return [new for target in targets if (new := changes.get(target, target))]


def _revise_field(draft: Draft, number: int, value: str, changes: dict[str, str | None]) -> None:
    """Change the links on one line. The remark on a removed link becomes a note, lest it be taken for another's."""
    removed = {target for target, new in changes.items() if new is None}
    kept, remarks = [], []
    for piece in link_pieces(value):
        if not removed.issuperset(link_targets(piece)):
            kept.append(_repointed(_without(piece, removed), changes))
        elif refs := leading_refs(piece):
            remarks.append(_split_remark(piece, refs)[1].strip())
    remark = "; ".join(filter(None, remarks))
    if not kept:
        remove_field(draft, number, remark)
        return
    if note := note_instead_of(draft, number, remark):
        draft.insert(number - 1, [note])
    rewrite_field(draft, number, ",".join(kept).strip())


def _split_remark(piece: str, refs: list[str]) -> tuple[str, str]:
    """The part that has the refs, and the words after them."""
    end = 0
    for ref in refs:
        end = piece.index(ref, end) + len(ref.rstrip(",;:"))
    return piece[:end], piece[end:]


def _without(piece: str, removed: set[str]) -> str:
    refs = leading_refs(piece)
    staying = [ref.rstrip(",;:") for ref in refs if removed.isdisjoint(link_targets(ref))]
    if len(staying) == len(refs):
        return piece
    _, remark = _split_remark(piece, refs)
    return f" {' '.join(staying)}{remark}"


def _repointed(piece: str, changes: dict[str, str | None]) -> str:
    """Targets are swapped in place, which keeps a remark such as `#4 (the schema)`."""
    moved = [target for target in link_targets(piece) if changes.get(target) not in (None, target)]
    if not moved:
        return piece
    pattern = rf"(?<![\w#.-])#?({'|'.join(map(re.escape, moved))})(?![\w#-]|\.\w)"
    return re.sub(pattern, lambda match: spell_target(changes[match[1]] or ""), piece, count=len(moved))


def spell_target(target: str) -> str:
    return target if "#" in target or " " in target else f"#{target}"


def _before_footer(draft: Draft) -> int:
    rules = draft.document.blocks.rules
    has_a_footer = bool(rules) and draft.text(rules[-1] + 1).startswith(_FOOTERS)
    end = rules[-1] - 1 if has_a_footer else len(draft.lines)
    return draft.last_text_line(end)
