"""Finding a task whose title was changed by hand, which gave it another handle.

A *sighting* is what the task was, and between which neighbours, in an earlier version of its file. One comes from the
event of a link, one from the copy that wtodo last wrote, and one from git.
"""

from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.todofile.same_title import MOST_WORDS, NEARLY_ALL_WORDS, seems_reworded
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


def reworded_task(file: TaskFile, key: str, logged: str | None) -> Task | None:
    """None unless all the sightings that point to a task point to the same one."""
    if file.error or not file.total or file.source.parts[0] != file.path:
        return None
    parts = logged.split("\t") if logged else []
    earlier = [*_remembered_sightings(file, key), *([(TaskSighting(*parts), set())] if len(parts) == 4 else [])]
    now = sightings_in(file.tasks) if earlier else {}
    verdicts = [
        {new for new in now if new not in existing and _is_the_same(old, new, now[new])} for old, existing in earlier
    ]
    # A task that was there beside the old one is another, whatever the other sightings make of it.
    found = set().union(*verdicts).difference(*(existing for _, existing in earlier))
    task = file.by_key[found.pop()] if len(found) == 1 else None
    return task if task and task.key != task.id else None


def _remembered_sightings(file: TaskFile, key: str) -> list[tuple[TaskSighting, set[str]]]:
    """Each with the keys of the tasks that were there beside it, and still are."""
    cache, entry = file.source.workspace.cache, (f"sightings:{file.path}", (file.checksum, file.repo.encoding))
    known = cache.get(*entry) or {}
    if key not in known:
        versions = ([last_written(file.source.workspace, file.path) or b""], committed_versions(file.source))
        found = (next(filter(None, (_sighting_in(file, data, key) for data in some)), None) for some in versions)
        known[key] = [(tuple(sighting), keys) for sighting, keys in filter(None, found)]
        cache.put(*entry, known)
    return [(TaskSighting(*sighting), keys) for sighting, keys in known[key]]


def _sighting_in(file: TaskFile, data: bytes, key: str) -> tuple[TaskSighting, set[str]] | None:
    try:
        sightings = sightings_in(parse(file.source, data).tasks)
    except Refused:
        return None
    return (sightings[key], sightings.keys() & file.by_key.keys()) if key in sightings else None


def _is_the_same(old: TaskSighting, key: str, new: TaskSighting) -> bool:
    """In its place and between its neighbours, most of its words will do. Beside only one, it needs nearly all."""
    same_neighbours = (old.above == new.above) + (old.below == new.below)
    if old.place != new.place or not same_neighbours or key in (old.above, old.below):
        return False
    return seems_reworded(old.title, new.title, keeping=MOST_WORDS if same_neighbours == 2 else NEARLY_ALL_WORDS)
