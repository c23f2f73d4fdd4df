"""Taking one change back out of a file that has changed again since."""

from bisect import bisect_right
from itertools import accumulate

from workspace_todo.errors import Conflict, Refused
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft, Reader
from workspace_todo.model import family_of
from workspace_todo.system.text.encoding import UTF8, decode, line_ending
from workspace_todo.system.text.hunks import Hunk, hunks_between

_LONGEST_NAME = 100


def revert(before: bytes, after: bytes, current: bytes, reader: Reader, encoding: str = UTF8) -> bytes:
    """`current` without the change from `before` to `after`. Raises Conflict if later edits are in the way."""
    if current == after:
        return before
    versions = [decode(data, encoding) for data in (before, after, current)]
    old, base, now = (version.lines for version in versions)
    draft = Draft(current, reader=reader, encoding=encoding)
    was, became = reader(old), reader(base)
    common = _comparable(base, became)
    later = _with_their_blank_lines(hunks_between(common, _comparable(now, draft.original)), base, now)
    later_ends = [hunk.end for hunk in later]
    shifts = [0, *accumulate((hunk.new_end - hunk.new_start) - (hunk.end - hunk.start) for hunk in later)]
    for start, end, old_start, old_end in hunks_between(common, _comparable(old, was)):
        above = bisect_right(later_ends, start)
        if above < len(later) and later[above].start < end:
            raise Conflict(f"line {start + 1} has changed since")
        shift, lines = shifts[above], old[old_start:old_end]
        first = start + shift + 1
        if len(lines) == end - start:
            for number, line in enumerate(lines, first):
                draft.replace(number, line.rstrip("\r\n"))
        else:
            draft.remove(range(first, end + shift + 1))
            restored = [draft.new_line(line.rstrip("\r\n"))._replace(ending=line_ending(line)) for line in lines]
            draft.insert(end + shift, restored)
    try:
        result = draft.result(earlier=versions[0])
    except Refused:
        result = None
    # Lines can look alike, so what counts is that the right tasks went back and no other did.
    if result is None or not _undoes_only_its_own(was, became, draft.original, draft.document):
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


def _with_their_blank_lines(hunks: list[Hunk], old: list[str], new: list[str]) -> list[Hunk]:
    """Lines added between two blank lines are taken to have brought the first, and so to follow the text above."""
    moved: list[Hunk] = []
    for hunk in hunks:
        is_free_addition = hunk.start == hunk.end > (moved[-1].end if moved else 0)
        if is_free_addition and not old[hunk.start - 1].strip() and not new[hunk.new_end - 1].strip():
            moved.append(Hunk(*(number - 1 for number in hunk)))
        else:
            moved.append(hunk)
    return moved


def _comparable(lines: list[str], document: Document) -> list[str]:
    # Endings are left out, since a last line gains one when a line is added after it.
    texts = [line.rstrip("\r\n") for line in lines]
    # A line must not be matched with one that only looks the same: another task's note, or its own self in the archive.
    for task in document.tasks:
        for number in (task.line, *task.note_lines):
            texts[number - 1] += f"\n{task.put_away} {(task.id or task.title)[:_LONGEST_NAME]}"
    return texts
