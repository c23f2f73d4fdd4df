"""Taking whole families of tasks out of a file, or to another place in it, with every line that is theirs."""

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft, DraftLine
from workspace_todo.formats.markdown import placement
from workspace_todo.formats.markdown.placement import Spot
from workspace_todo.model import Task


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
        # v3 writes archived children above their parent, which then has to lead again.
        numbers = [n for n in numbers if n >= head.line] + [n for n in numbers if n < head.line]
        shifts = _shifts(document, head, indent)
        lines = ((draft.lines[number - 1], shifts[spans[number]]) for number in numbers)
        families.append([line._replace(text=_shift(line.text, *shift)) for line, shift in lines])
        gone.update(numbers)
    draft.remove(gone | _blanks_left_over(draft, gone))
    return families


def move_families(draft: Draft, heads: list[Task], spot: Spot) -> None:
    placement.put(draft, spot, cut_families(draft, heads, spot.indent))
    draft.settle()


def number_in_order(draft: Draft, moved: Task) -> None:
    """In a numbered list, the numbers stay where they were and the tasks change places."""
    document = draft.document
    siblings = [task for task in document.children[moved.parent] if task.section == moved.section]
    bullets = [document.items[task].head["bullet"] or "" for task in siblings]
    is_numbered = all(bullet[:1].isdigit() for bullet in bullets) and len(set(map(len, bullets))) == 1
    if is_numbered and len(set(bullets)) == len(bullets):
        for task, old, new in zip(siblings, bullets, sorted(bullets), strict=True):
            draft.replace(task.line, draft.text(task.line).replace(old, new, 1))
        draft.settle()


def _shifts(document: Document, head: Task, indent: str) -> dict[Task, tuple[str, str]]:
    """Each member's old and new indent. A child that stood apart from its parent goes under it again."""
    shifts = {head: (document.items[head].head["indent"], indent)}
    for task in document.family(head)[1:]:
        parent = document.by_key[task.parent or ""]
        under = _shift(document.items[parent].head["indent"] + "-", *shifts[parent])[:-1]
        under += "  " if document.items[task].has_box else ""  # with no box, an indented item would be a note
        shifts[task] = (
            shifts[parent] if parent.line < task.line <= parent.end else (document.items[task].head["indent"], under)
        )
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
