"""Taking whole families of tasks out of a file, or to another place in it, with every line that is theirs."""

from typing import NamedTuple

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft, DraftLine
from workspace_todo.model import Task


class Spot(NamedTuple):
    """A place for tasks, and how they are to be written there."""

    after: int
    indent: str
    bullet: str
    reverse: bool = False
    """Of several tasks put here, the last goes on top."""
    spaced: bool = False
    before: tuple[str, ...] = ()
    """Lines that must come first, such as a new heading."""
    behind: tuple[str, ...] = ()


def put(draft: Draft, spot: Spot, families: list[list[DraftLine]]) -> None:
    lines: list[DraftLine | str] = [*spot.before]
    in_order = families[::-1] if spot.reverse else families
    for position, family in enumerate(in_order):
        if position and spot.spaced:
            lines.append("")
        lines += family
    draft.insert(spot.after, [*lines, *spot.behind])


def spot_next_to(draft: Draft, task: Task, *, before: bool) -> Spot:
    item = draft.document.items[task]
    is_spaced = item.form.stands_apart or (draft.dialect.spaced and task.parent is None)
    gap = ("",) if is_spaced else ()
    if before:
        return Spot(task.line - 1, item.head["indent"], item.bullet, spaced=is_spaced, behind=gap)
    return Spot(family_end(draft, task), item.head["indent"], item.bullet, spaced=is_spaced, before=gap)


def family_end(draft: Draft, task: Task) -> int:
    """The last line of a task and its descendants. Those by id need not be indented, and count if they follow on."""
    family, end = set(draft.document.family(task)), task.end
    following = draft.document.following(task)
    while following and (following.line <= end or (following in family and following.section == task.section)):
        end = max(end, following.end)
        following = draft.document.following(following)
    return end


def cut_families(draft: Draft, heads: list[Task], indent: str = "") -> list[list[DraftLine]]:
    """Remove each task with its notes and descendants. Returns their lines, shifted to start at `indent`."""
    document = draft.document
    # Ids can put a stranger inside a task's span, so each line goes to the innermost task that spans it.
    spans: dict[int, Task] = {}
    for task in document.tasks:
        spans.update(dict.fromkeys(range(task.line, task.end + 1), task))
    owned: dict[Task, list[int]] = {}
    for number, task in sorted(spans.items()):
        owned.setdefault(task, []).append(number)

    families, gone = [], set()
    for head in heads:
        numbers = sorted(number for task in document.family(head) for number in owned[task])
        # ai-todo 3 writes archived children above their parent, which then has to lead again.
        numbers = [n for n in numbers if n >= head.line] + [n for n in numbers if n < head.line]
        shifts = _shifts(document, head, indent)
        lines = ((draft.lines[number - 1], shifts[spans[number]]) for number in numbers)
        families.append([line._replace(text=_shift(line.text, *shift)) for line, shift in lines])
        gone.update(numbers)
    draft.remove(gone | _blanks_left_over(draft, gone))
    return families


def move_families(draft: Draft, heads: list[Task], spot: Spot) -> None:
    put(draft, spot, cut_families(draft, heads, spot.indent))


def number_in_order(draft: Draft, moved: Task) -> None:
    """In a numbered list, the numbers stay where they were and the tasks change places."""
    document = draft.document
    siblings = [task for task in document.children[moved.parent] if task.section == moved.section]
    bullets = [document.items[task].head["bullet"] or "" for task in siblings]
    is_numbered = all(bullet[:1].isdigit() for bullet in bullets) and len(set(map(len, bullets))) == 1
    if is_numbered and len(set(bullets)) == len(bullets):
        for task, old, new in zip(siblings, bullets, sorted(bullets), strict=True):
            draft.replace(task.line, draft.text(task.line).replace(old, new, 1))


def _shifts(document: Document, head: Task, indent: str) -> dict[Task, tuple[str, str]]:
    """Each member's old and new indent. A child that stood apart from its parent goes under it again."""
    shifts = {head: (document.items[head].head["indent"], indent)}
    for task in document.family(head)[1:]:
        parent = document.by_key[task.parent or ""]
        under = _shift(document.items[parent].head["indent"] + "-", *shifts[parent])[:-1]
        item = document.items[task]
        if item.has_box:  # with no box, an indented item would be a note
            under += "  "
        is_under_its_parent = parent.line < task.line <= parent.end
        shifts[task] = shifts[parent] if is_under_its_parent else (item.head["indent"], under)
    return shifts


def _shift(text: str, old: str, new: str) -> str:
    return new + text[len(old) :] if text.strip() and text.startswith(old) else text


def _blanks_left_over(draft: Draft, gone: set[int]) -> set[int]:
    """The blank line before each gap that would otherwise meet another blank line, or the end of the file."""
    blanks = set()
    for start in (number for number in gone if number - 1 not in gone):
        end = start
        while end in gone:
            end += 1
        if start > 1 and not draft.text(start - 1).strip() and not draft.text(end).strip():
            blanks.add(start - 1)
    return blanks
