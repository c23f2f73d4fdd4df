"""Comparing two versions of a repo's task files. Paths are relative to the checkout."""

import os
import posixpath
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache

from workspace_todo.errors import Refused
from workspace_todo.formats.core.differences import earlier_selves
from workspace_todo.model import Task
from workspace_todo.sources.branches.model import BranchTask, stage_of
from workspace_todo.sources.listed import RepoFolder, is_folder, source_from, sources_among
from workspace_todo.sources.repo_sources import RepoSources
from workspace_todo.sources.source import Contents, Source
from workspace_todo.sources.taskfile import packed, parse_parts
from workspace_todo.system.git.history import is_absent
from workspace_todo.system.storage.files import is_within, read_if_there
from workspace_todo.workspace.model import Workspace

_VERSIONS_KEPT = 4

Files = Mapping[str, bytes | None]
"""None is a file that this version does not have."""


class VersionReader:
    """Reads any version of a file as the source that it is, or would be, in the main checkout."""

    def __init__(self, workspace: Workspace, folder: RepoFolder) -> None:
        self._workspace = workspace
        self.folder = folder
        self._found = RepoSources(workspace, folder.repo)
        self._found.save()
        in_git = (source for source in self._found.sources if not source.is_copy)
        self.sources = [source for source in in_git if is_within(source.real_path, folder.checkout.path)]
        self._new_sources: dict[str, Source] = {}
        self._parse_or_recall = lru_cache(_VERSIONS_KEPT)(self._parse)  # many branches share one fork

    def sources_of(self, paths: Collection[str]) -> dict[Source, list[str]]:
        """The sources that these files belong to, each with its share of them. Most files belong to none."""
        found: dict[Source, list[str]] = {}
        others = set()
        for path in sorted(paths):
            if source := self._by_path.get(path) or self._by_place.get(_place_of(path)):
                found.setdefault(source, []).append(path)
            else:
                others.add(path)
        if others:
            for source, own in self._found_among(others):
                found.setdefault(source, []).extend(own)
        return found

    def source_by_path(self, paths: Collection[str]) -> dict[str, Source]:
        """For those of these files that belong to one."""
        return {path: source for source, own in self.sources_of(paths).items() for path in own}

    def _found_among(self, paths: set[str]) -> Iterator[tuple[Source, list[str]]]:
        """What the kinds would find by the files' names: a new source, or a new subfolder of a tracker."""
        folders = {source.path: source for source in self.sources if is_folder(source)}
        for listed in sources_among(self._workspace, self.folder, [*paths, *self._by_path]):
            own = [path for path in listed.files if path in paths]
            place = self.folder.on_disk(listed.path)
            if own and place in folders:
                yield folders[place], own
            # A file that the main checkout has, and that is no source there, was left out for a reason.
            elif own and not os.path.isfile(place) and (name := listed.free_name(self._found.by_name)):
                source = source_from(self._workspace, self.folder.repo, listed.row(self.folder, name))
                yield self._new_sources.setdefault(place, source), own

    def tasks_in(self, source: Source, files: Files) -> list[Task] | None:
        """Of a folder, only those in these files. None if they cannot be read."""
        try:
            return self._parse_or_recall(source, tuple(files.items())).tasks
        except (Refused, OSError):
            return None

    def has_a_conflict(self, files: Files) -> bool:
        """Whether one has git's conflict markers, and so shows its tasks twice."""
        for source, paths in self.sources_of(files).items():
            with suppress(Refused, OSError):
                contents = self._parse_or_recall(source, tuple((path, files[path]) for path in paths))
                if any(problem.kind == "conflict" for problem in contents.problems):
                    return True
        return False

    def changed_tasks(self, before: Files, after: Files) -> list[BranchTask]:
        """A file that is missing from either version could not be had, so nothing is said of it."""
        changed: list[tuple[Source, Task, Task | None]] = []
        gone: dict[str, deque[Task]] = {}
        for source, paths in self.sources_of(before.keys() & after.keys()).items():
            old = self.tasks_in(source, {path: before[path] for path in paths})
            new = self.tasks_in(source, {path: after[path] for path in paths})
            if old is None or new is None:
                continue
            selves = earlier_selves(old, new)
            if source.is_put_away:  # it counts only for what has come from a live file
                changed += [(source, task, None) for task in new if task not in selves]
                continue
            changed += [(source, task, selves.get(task)) for task in new]
            kept = set(selves.values())
            for task in old:
                if task not in kept:
                    gone.setdefault(task.title, deque()).append(task)
        tasks = []
        for source, task, earlier in changed:
            if earlier is None and gone.get(task.title):
                earlier = gone[task.title].popleft()  # it has moved to another file
            if earlier and stage_of(earlier) != stage_of(task):
                tasks.append(branch_task(source, task, earlier))
            elif earlier is None and not (task.unlisted or source.is_put_away):
                tasks.append(branch_task(source, task, None))
        return tasks

    def _parse(self, source: Source, files: tuple[tuple[str, bytes | None], ...]) -> Contents:
        present = {path: data for path, data in files if data is not None}
        if not present:
            return Contents([], [])
        parts = self._settings_of(source)
        for path, data in present.items():
            parts[self.folder.on_disk(path) if is_folder(source) else source.path] = data
        return parse_parts(source, parts)

    def _settings_of(self, source: Source) -> dict[str, bytes]:
        """Those of a tracker's files that hold no task, and say how the others are read."""
        if source not in self.sources or tuple(source.parts) == (source.path,):
            return {}
        with_tasks = {source.path, *(task.file for task in self._found.read([source])[0].tasks)}
        return {part: read_if_there(part) or b"" for part in source.parts if part not in with_tasks}

    @cached_property
    def _by_path(self) -> dict[str, Source]:
        return {path: source for source in self.sources for path in self.folder.paths_of(source)}

    @cached_property
    def _by_place(self) -> dict[tuple[str, str], Source]:
        """A new file beside those of a tracker or a folder of tickets, and of their type, is one of them."""
        return {
            _place_of(path): source
            for path, source in self._by_path.items()
            if is_folder(source) and is_within(self.folder.on_disk(path), source.path)
        }


def _place_of(path: str) -> tuple[str, str]:
    """Its folder and its suffix."""
    return posixpath.dirname(path), posixpath.splitext(path)[1]


def branch_task(source: Source, task: Task, at_fork: Task | None) -> BranchTask:
    added = BranchTask(
        source.name, source.kind, source.path, task.key, task.title, task.due, stage_of(task), None, None
    )
    if at_fork is None:
        return added._replace(whole=packed([task]))
    return added._replace(key_at_fork=at_fork.key, title_at_fork=at_fork.title)


def files_from(blobs: Mapping[str, str], contents: Mapping[str, bytes]) -> Files:
    """The bytes of each path's blob. One that a partial clone lacks is left out."""
    return {path: contents.get(blob) for path, blob in blobs.items() if blob in contents or is_absent(blob)}


def lasting_name(task: BranchTask) -> str:
    """By which it is known once it has landed. A merge may give an added task another id."""
    return f"{task.due} #{task.key}" if task.key_at_fork else f"{task.due} {task.title}"


def stages_by_name(tasks: Iterable[Task]) -> set[tuple[str, str]]:
    """Each task's stage, after each of the names that `lasting_name` may give it."""
    return {(f"{task.due} {name}", stage_of(task)) for task in tasks for name in (f"#{task.key}", task.title)}
