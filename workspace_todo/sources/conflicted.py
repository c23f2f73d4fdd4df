"""Reading a source that has conflict markers. Each side is read as a file of its own, so no marker can break a form."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.conflicts import OURS, THEIRS, conflict_at, lines_of_side, markers_in
from workspace_todo.formats.core.handles import handle_of
from workspace_todo.model import Problem, State, Task
from workspace_todo.sources.source import Contents, Source

_Markers = dict[str, dict[int, str]]
"""Those of each file that has any, by its path."""


class _Appearance(NamedTuple):
    """A task that both sides see like this is one task."""

    file: str
    line: int
    title: str
    state: State


def read_both_sides(source: Source, parts: dict[str, bytes]) -> Contents:
    """Every task of either side, on the line where it stands. The base of a diff3 conflict is no side."""
    # Markers are ASCII, and Latin-1 takes any byte.
    markers: _Markers = {}
    for path, data in parts.items():
        if found := markers_in(line.decode("latin-1") for line in data.splitlines()):
            markers[path] = found
    if not markers:
        return source.read_parts(parts)
    try:
        both = _joined(_read_side(source, parts, markers, OURS), _read_side(source, parts, markers, THEIRS))
    except Refused:
        return source.read_parts(parts)
    with suppress(Refused):
        # If the markers do no harm, the reader's word stands: it knows an example in a code fence from a conflict.
        whole = source.read_parts(parts)
        is_troubled = any(problem.kind == "unreadable" for problem in whole.problems)
        if not is_troubled and set(map(_appearance_of, whole.tasks)) == set(map(_appearance_of, both.tasks)):
            return whole
    for path, found in markers.items():
        both.problems.append(conflict_at(min(found))._replace(file="" if path == source.path else path))
    return both


def _read_side(source: Source, parts: dict[str, bytes], markers: _Markers, side: str) -> Contents:
    resolved, kept = dict(parts), {}
    for path, found in markers.items():
        lines = parts[path].splitlines(keepends=True)
        kept[path] = lines_of_side(side, found, len(lines))
        resolved[path] = b"".join(lines[number - 1] for number in kept[path])

    def in_the_file(file: str, number: int) -> int:
        numbers: Sequence[int] = kept.get(file or source.path, ())
        return numbers[number - 1] if 0 < number <= len(numbers) else number

    contents = source.read_parts(resolved)
    for task in contents.tasks:
        task.line, task.end = in_the_file(task.file, task.line), in_the_file(task.file, task.end)
        task.note_lines = tuple(in_the_file(task.file, number) for number in task.note_lines)
    problems = [problem._replace(line=in_the_file(problem.file, problem.line)) for problem in contents.problems]
    return contents._replace(problems=problems)


def _joined(ours: Contents, theirs: Contents) -> Contents:
    """Where both sides have their own version of a task, theirs gets a handle."""
    shared = {_appearance_of(task): task for task in ours.tasks}
    taken = {task.key for task in ours.tasks}
    keys: dict[str | None, str] = {}
    added = []
    for task in theirs.tasks:
        if same := shared.get(_appearance_of(task)):
            keys[task.key] = same.key
            continue
        key = task.key
        while key in taken:
            key = handle_of(f"{key}\ntheirs")
        keys[task.key], task.key = key, key
        taken.add(key)
        added.append(task)
    for task in added:
        task.parent = keys.get(task.parent)
    tasks = sorted([*ours.tasks, *added], key=lambda task: (task.file, task.line))
    problems: set[Problem] = {one for one in (*ours.problems, *theirs.problems) if one.kind != "no-tasks"}
    return (ours if ours.tasks else theirs)._replace(tasks=tasks, problems=sorted(problems))


def _appearance_of(task: Task) -> _Appearance:
    return _Appearance(task.file, task.line, task.title, task.state)
