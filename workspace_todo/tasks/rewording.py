"""Finding a task whose title was changed by hand, which gave it another handle.

A *sighting* is what the task was, and between which neighbours, in an earlier version of its file. One comes from the
event of a link, one from the copy that wtodo last wrote, and one from git.
"""

from collections.abc import Iterable
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.same_title import MOST_WORDS, NEARLY_ALL_WORDS, seems_reworded
from workspace_todo.model import MAX_TITLE, Task
from workspace_todo.sources.earlier import committed_versions, last_written
from workspace_todo.sources.taskfile import TaskFile, parse


class TaskSighting(NamedTuple):
    above: str
    below: str
    """The keys of its neighbours among its siblings, and empty at either end."""
    place: str
    """Its parent's key, or else its section."""
    title: str

    def __str__(self) -> str:
        return "\t".join(part.replace("\t", " ") for part in self)


def sightings_in(tasks: list[Task]) -> dict[str, TaskSighting]:
    """By key."""
    groups: dict[str, list[Task]] = {}
    for task in tasks:
        groups.setdefault(task.parent or task.section or "", []).append(task)
    sightings = {}
    for place, siblings in groups.items():
        keys = ["", *(task.key for task in siblings), ""]
        for position, task in enumerate(siblings):
            sightings[task.key] = TaskSighting(keys[position], keys[position + 2], place, task.title[:MAX_TITLE])
    return sightings


class _Memory(NamedTuple):
    """One earlier version's evidence."""

    sighting: TaskSighting
    others: set[str]
    """The keys of the tasks that were there beside it, and still are."""


def reworded_task(file: TaskFile, key: str, logged: str | None) -> Task | None:
    """The task that had this key, if all the sightings that point to a task point to the same one."""
    if file.error or not file.total or file.source.parts[0] != file.path:
        return None
    memories = _remembered(file, key)
    parts = logged.split("\t") if logged else []
    if len(parts) == len(TaskSighting._fields):
        memories.append(_Memory(TaskSighting(*parts), set()))
    if not memories:
        return None

    # A task that was there beside the old one is another, whatever the other sightings make of it.
    others = {other for memory in memories for other in memory.others}
    found = [
        file.by_key[new_key]
        for new_key, now in sightings_in(file.tasks).items()
        if new_key not in others and any(_is_the_same(memory.sighting, new_key, now) for memory in memories)
    ]
    if len(found) != 1 or found[0].key == found[0].id:
        return None
    return found[0]


def _remembered(file: TaskFile, key: str) -> list[_Memory]:
    """From the copy that wtodo last wrote, and from the latest commit that has the key."""
    workspace = file.source.workspace
    cache_name, cache_key = f"sightings:{file.path}", (file.checksum, file.repo.encoding)
    known = workspace.cache.get(cache_name, cache_key) or {}
    if key not in known:
        written = _first_memory_in(file, key, [last_written(workspace, file.path) or b""])
        committed = _first_memory_in(file, key, committed_versions(file.source))
        known[key] = [(tuple(memory.sighting), memory.others) for memory in (written, committed) if memory]
        workspace.cache.put(cache_name, cache_key, known)
    return [_Memory(TaskSighting(*sighting), others) for sighting, others in known[key]]


def _first_memory_in(file: TaskFile, key: str, versions: Iterable[bytes]) -> _Memory | None:
    for data in versions:
        try:
            sightings = sightings_in(parse(file.source, data).tasks)
        except Refused:
            continue
        if key in sightings:
            return _Memory(sightings[key], sightings.keys() & file.by_key.keys())
    return None


def _is_the_same(old: TaskSighting, key: str, new: TaskSighting) -> bool:
    """Whether the task that now has `key` is the old one, reworded.

    It must be in the same place. Between both its old neighbours, most of its words will do. Beside only one, it needs
    nearly all.
    """
    if old.place != new.place or key in (old.above, old.below):
        return False
    same_above, same_below = old.above == new.above, old.below == new.below
    if same_above and same_below:
        return seems_reworded(old.title, new.title, keeping=MOST_WORDS)
    if same_above or same_below:
        return seems_reworded(old.title, new.title, keeping=NEARLY_ALL_WORDS)
    return False
