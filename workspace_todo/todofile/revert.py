"""Taking one change back out of a file that has changed again since."""

from difflib import SequenceMatcher

from workspace_todo.errors import Conflict, Refused
from workspace_todo.todofile.draft import Draft, Line
from workspace_todo.todofile.encoding import decode, line_ending, split_lines

Hunk = tuple[int, int, list[str]]
"""Lines `start` up to `end` of the old text, counted from 0, and what replaces them."""


def revert(before: bytes, after: bytes, current: bytes) -> bytes:
    """`current` without the change from `before` to `after`. Raises Conflict if later edits touch the same lines."""
    if current == after:
        return before
    old, base, now = (split_lines(decode(data)[0]) for data in (before, after, current))
    later = hunks(base, now)
    draft = Draft(current)
    for start, end, lines in hunks(base, old):
        if any(start < other_end and other_start < end for other_start, other_end, _ in later):
            raise Conflict(f"line {start + 1} has changed since")
        shift = sum(
            len(other) - (other_end - other_start) for other_start, other_end, other in later if other_end <= start
        )
        restored = [(line.rstrip("\r\n"), line_ending(line)) for line in lines]
        if len(lines) == end - start:
            for number, (text, _) in enumerate(restored, start + shift + 1):
                draft.replace(number, text)
        else:
            draft.remove(range(start + shift + 1, end + shift + 1))
            draft.insert(end + shift, [Line(draft.new_line(text).token, text, ending) for text, ending in restored])
    try:
        return draft.result()
    except Refused:
        raise Conflict("a subtask or a note has been added to it since") from None


def hunks(old: list[str], new: list[str]) -> list[Hunk]:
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
