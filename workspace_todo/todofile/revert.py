"""Taking one change back out of a file that has changed again since."""

from difflib import SequenceMatcher

from workspace_todo.errors import Conflict, Refused
from workspace_todo.model import family_of
from workspace_todo.todofile.draft import Draft, DraftLine
from workspace_todo.todofile.encoding import decode, line_ending, split_lines
from workspace_todo.todofile.scan import Document, scan

Hunk = tuple[int, int, list[str]]
"""Lines `start` up to `end` of the old text, counted from 0, and what replaces them."""


def revert(before: bytes, after: bytes, current: bytes) -> bytes:
    """`current` without the change from `before` to `after`. Raises Conflict if later edits are in the way."""
    if current == after:
        return before
    old, base, now = (split_lines(decode(data)[0]) for data in (before, after, current))
    later = _hunks(base, now)
    draft = Draft(current)
    for start, end, lines in _hunks(base, old):
        if any(start < other_end and other_start < end for other_start, other_end, _ in later):
            raise Conflict(f"line {start + 1} has changed since")
        shift = sum(len(other) - (stop - begin) for begin, stop, other in later if stop <= start)
        restored = [(line.rstrip("\r\n"), line_ending(line)) for line in lines]
        if len(lines) == end - start:
            for number, (text, _) in enumerate(restored, start + shift + 1):
                draft.replace(number, text)
        else:
            draft.remove(range(start + shift + 1, end + shift + 1))
            draft.insert(
                end + shift, [DraftLine(draft.new_line(text).token, text, ending) for text, ending in restored]
            )
    try:
        result = draft.result()
    except Refused:
        result = None
    # Lines can look alike, so what counts is that the right tasks went back and no other did.
    if result is None or not _undoes_only_its_own(scan(old), scan(base), draft.original, draft.document):
        raise Conflict("its tasks have since been moved or built on, so other tasks would change too")
    return result


def _undoes_only_its_own(before: Document, after: Document, current: Document, result: Document) -> bool:
    was, became, is_now, would_be = map(_by_lineage, (before, after, current, result))
    for lineage in {*was, *became, *is_now, *would_be}:
        old, new, now, then = (tasks.get(lineage, []) for tasks in (was, became, is_now, would_be))
        if old == new:
            right = then == now
        elif now == new:
            right = then == old
        else:  # someone else has changed the same task, on another line
            right = len(now) == len(new) and len(then) == len(old) and then != now
        if not right:
            return False
    return True


def _by_lineage(document: Document) -> dict[tuple[str, ...], list[object]]:
    """What each task says, under the ids or titles that lead down to it."""
    lineages: dict[str | None, tuple[str, ...]] = {None: ()}
    tasks: dict[tuple[str, ...], list[object]] = {}
    for root in document.children.get(None, []):
        for task in family_of(root, document.children):
            lineages[task.key] = (*lineages[task.parent], task.id or task.title)
            facts = (task.title, task.state, task.archived, task.tags, task.due, task.priority, task.notes, task.links)
            tasks.setdefault(lineages[task.key], []).append(facts)
    return tasks


def _hunks(old: list[str], new: list[str]) -> list[Hunk]:
    # Endings are left out, since a last line gains one when a line is added after it.
    a, b = ([line.rstrip("\r\n") for line in lines] for lines in (old, new))
    shortest = min(len(a), len(b))
    head = next((n for n in range(shortest) if a[n] != b[n]), shortest)
    tail = next((n for n in range(shortest - head) if a[-1 - n] != b[-1 - n]), shortest - head)
    matcher = SequenceMatcher(None, a[head : len(a) - tail], b[head : len(b) - tail])
    return [
        (head + a_start, head + a_end, new[head + b_start : head + b_end])
        for action, a_start, a_end, b_start, b_end in matcher.get_opcodes()
        if action != "equal"
    ]
