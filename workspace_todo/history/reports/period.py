"""Which entries are a report's news: those of a span of time, or those that the previous report had not seen."""

import os

from workspace_todo.formats.core.differences import Difference, differences
from workspace_todo.history.comparing import tasks_as_written
from workspace_todo.history.model import (
    ENDINGS,
    OUTCOMES,
    HistoryEntry,
    Origin,
    TaskHistory,
    TaskName,
    list_name_in,
    source_with,
)
from workspace_todo.history.reading import HistoryReader
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.history.reports.bookmarks import Bookmark, Seen, SeenSource, rows_of, tasks_from
from workspace_todo.model import Action, Ref
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.tasks.task_set import TaskSet

LOOK_BACK = 30 * 86400
"""How far before the previous report to look for the author of news that has only now arrived."""


class Period:
    def __init__(self, task_set: TaskSet, since: float, previous: Bookmark | None) -> None:
        self.since = since
        self._task_set = task_set
        self._seen: dict[str, Seen] = {}
        bookmarked = previous.repos if previous else {}
        for name, seen in bookmarked.items():
            repo = task_set.workspace.find_repo(name)
            if repo and seen.sources is not None:
                seen = _with_new_copies(_by_present_names(seen, task_set.sources(repo)), task_set.sources(repo))
            self._seen[name] = seen
        self._states = {
            TaskName(Ref.of(name, key), title): state
            for name, seen in self._seen.items()
            for key, _, title, state, _ in seen.all_tasks
        }

    def read(self, reader: HistoryReader, starts: dict[RepoHistory, float], files: set[TaskFile]) -> list[TaskHistory]:
        """`starts` says from when on each repo is wanted in any case. `files` are those that the report covers."""
        starts = {repo: min(start, self.since) for repo, start in starts.items()}
        changes = [entry for repo in reader.repos for entry in self._changes_in(repo, files)]
        histories = reader.read(starts, changes)
        if not changes:
            return histories
        authorless = {entry.repo for history in histories for entry in history.entries if entry.origin is Origin.FILE}
        if arrived_late := [repo for repo in starts if repo.name in authorless and repo.listings]:
            starts |= {repo: min(starts[repo], self.since - LOOK_BACK) for repo in arrived_late}
            return reader.read(starts, changes)
        return histories

    def _changes_in(self, repo: RepoHistory, covered: set[TaskFile]) -> list[HistoryEntry]:
        """How its sources differ from what the previous report saw. Git usually knows who did it, and when."""
        if (seen := self._seen.get(repo.name)) is None:
            return []
        entries = []
        for name, file in repo.files.items():
            rows = seen.tasks_in(name)
            if rows is not None and file in covered and not (file.error or file.conflict) and rows != rows_of(file):
                found = differences(tasks_from(rows, repo.name), tasks_as_written(file))
                if file.source.is_copy:
                    found = [row for row in found if row.action is Action.EDIT]  # the forge dates the rest
                entries += repo.edits_of(file, list(filter(_is_told_by_a_bookmark, found)), Origin.FILE)
        for name, source in (seen.sources or {}).items():
            # One that is still there has only been left out of the workspace.
            path = os.path.normpath(os.path.join(repo.repo.path, source.path))
            was_a_copy = is_within(path, self._task_set.workspace.state.forge_copies)
            if name not in repo.files and not (was_a_copy or os.path.lexists(path)):
                found = differences(tasks_from(source.tasks or [], repo.name), [])
                entries += [repo.undated_entry(row, Origin.FILE, clock.now().timestamp()) for row in found]
        for entry in entries:
            entry.time = max(entry.time, self.since)
        if repo.branch and not repo.pushed_only and repo.branch.git.branch != seen.branch:
            return [entry for entry in entries if entry.action is not Action.REMOVE]  # they are on the other branch
        return entries

    def has(self, history: TaskHistory, entry: HistoryEntry) -> bool:
        seen = self._seen.get(entry.repo)
        if seen is None or seen.tasks_in(source_with(list_name_in(entry.ref), seen.sources or ())) is None:
            return entry.time >= self.since
        if entry.origin == Origin.WTODO and entry.time > self.since:
            return True
        told = next((self._states[name] for name in history.names if name in self._states), None)
        if told is not None:
            return entry.action == Action.REMOVE or (entry.action in ENDINGS and OUTCOMES[entry.action] != told)
        if history.task and not self._task_set.is_pruned(history.task):
            # It may have moved in from a repo that these reports do not cover.
            move = history.last(Action.MOVE)
            return move is None or entry.time >= min(move.time, self.since)
        added = history.last(Action.ADD)
        return added is not None and added.time >= self.since


def _is_told_by_a_bookmark(row: Difference) -> bool:
    """It keeps no notes, tags or sections, so it cannot tell whether those changed."""
    if row.action is Action.EDIT:
        return (row.key, row.title) != (row.old_key, row.old_title)
    return row.action not in (Action.NOTE, Action.ARCHIVE)


def _with_new_copies(seen: Seen, sources: list[Source]) -> Seen:
    """A first sync brings years of issues. Their own dates say which are news."""
    unseen = {source.name: SeenSource(source.path, None) for source in sources if source.is_copy}
    return seen._replace(sources=unseen | (seen.sources or {}))


def _by_present_names(seen: Seen, sources: list[Source]) -> Seen:
    """A source's name changes when another that wants the same one comes or goes."""
    by_path = {relative_path(source.path, source.repo.path): source for source in sources}
    renamed = {}
    for old, source in (seen.sources or {}).items():
        new = by_path[source.path].name if source.path in by_path else old
        if new and new != old and source.tasks:
            rows = [
                [new + key.removeprefix(old), id_, title, state, parent and new + parent.removeprefix(old)]
                for key, id_, title, state, parent in source.tasks
            ]
            renamed[new] = source._replace(tasks=rows)
        else:
            renamed.setdefault(old, source)
    return seen._replace(sources=renamed)
