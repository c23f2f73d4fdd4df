"""Keeping each repo's vocabulary up to date. Only the origins that have changed are counted again."""

from collections.abc import Callable, Iterable
from typing import Any

from workspace_todo.operations.routing import texts
from workspace_todo.operations.routing.committed import HistoryText, read_histories
from workspace_todo.operations.routing.counts import TermCounts, count
from workspace_todo.operations.routing.vocabulary import (
    COMMITS,
    FILE_NAMES,
    MOVED,
    ORIGINS,
    OTHER_TASKS,
    README,
    SETTINGS,
    TASKS,
    Vocabulary,
    WordOrigin,
    distinct_terms,
)
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.head import head_stamp
from workspace_todo.system.storage.versions import version_of
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.progress import ProgressMeter


class StoredVocabulary:
    """One repo's entry in the cache. Each origin's counts are kept with a key for what they were counted from."""

    def __init__(self, workspace: Workspace, repo: Repo) -> None:
        self._cache = workspace.cache
        self._entry = (f"vocabulary:{repo.name}:{repo.path}", (repo.name, repo.path, repo.encoding))
        self._has_news = False
        self._distinct: int
        self._stored: dict[str, tuple[object, Any]]
        self._distinct, self._stored = self._cache.get(*self._entry) or (0, {})

    def has(self, origin: WordOrigin, key: object) -> bool:
        return origin.label in self._stored and self._stored[origin.label][0] == key

    def keep(self, origin: WordOrigin, key: object, counts: TermCounts) -> None:
        self._stored[origin.label] = (key, tuple(counts))
        self._has_news = True

    def refresh(self, origin: WordOrigin, key: object, lines: Callable[[], Iterable[str]]) -> None:
        if not self.has(origin, key):
            self.keep(origin, key, count((line, 1) for line in lines()))

    def empty(self, origin: WordOrigin) -> None:
        self.refresh(origin, None, lambda: [])

    def save(self) -> None:
        if self._has_news:
            self._distinct = distinct_terms(self._counts().values())
            self._cache.put(*self._entry, (self._distinct, self._stored))
            self._has_news = False

    def vocabulary(self) -> Vocabulary:
        self.save()
        return Vocabulary(self._counts(), self._distinct)

    def _counts(self) -> dict[WordOrigin, TermCounts]:
        # In a fixed order, so that the sums do not depend on which origin was counted first.
        return {
            origin: TermCounts(*self._stored[label][1]) for label, origin in ORIGINS.items() if label in self._stored
        }


def learn_vocabularies(task_set: TaskSet) -> dict[str, Vocabulary]:
    """By the name of each member."""
    workspace = task_set.workspace
    stored = {repo: StoredVocabulary(workspace, repo) for repo in workspace.members}
    _learn_from_git(task_set, stored)
    moved: dict[str, list[str]] = {}
    for title, name in task_set.ledger.moved.items():
        moved.setdefault(name, []).append(title)
    vocabularies = {}
    with ProgressMeter(task_set.context, "Reading tasks for routing", len(stored)) as progress:
        for repo, entry in stored.items():
            _learn_from_files(task_set, repo, entry, moved.get(repo.name, []))
            vocabularies[repo.name] = entry.vocabulary()
            progress.advance()
    return vocabularies


def _learn_from_files(task_set: TaskSet, repo: Repo, stored: StoredVocabulary, moved: list[str]) -> None:
    main, *others = task_set.files_of(repo)
    for file in (main, *others):
        if file.error:
            task_set.context.warn(repo.name, str(file.error))
    settings = [repo.name, *repo.aliases, *repo.keywords]
    stored.refresh(TASKS, main.checksum, lambda: texts.main_file_lines(main))
    stored.refresh(OTHER_TASKS, [file.checksum for file in others], lambda: texts.other_titles(others))
    stored.refresh(SETTINGS, settings, lambda: settings)
    stored.refresh(MOVED, moved, lambda: moved)

    path = texts.readme_path(repo)
    if path is None or path == main.path:
        stored.empty(README)
    elif not stored.has(README, version := version_of(path)):
        lines = texts.readme_lines(task_set.context, repo, path)
        # One that cannot be used is tried again next time, so that its warning is given again.
        stored.refresh(README, None if lines is None else version, lambda: lines or [])


def _learn_from_git(task_set: TaskSet, stored: dict[Repo, StoredVocabulary]) -> None:
    checkouts = {repo: top for repo in stored if (top := checkout_above(repo.path))}
    folders: dict[str, list[str]] = {}
    for repo, top in checkouts.items():
        folders.setdefault(top, []).append(repo.path)
    # A member gets what no other member of its checkout has, so it matters which those are.
    keys = {top: (top, head_stamp(top), texts.checksum_of(paths)) for top, paths in folders.items()}
    outdated = {}
    for repo, entry in stored.items():
        if repo not in checkouts:
            entry.empty(COMMITS)
            entry.empty(FILE_NAMES)
        elif not entry.has(COMMITS, key := keys[checkouts[repo]]):
            outdated[repo] = key
    if not outdated:
        return

    def keep(repo: Repo, text: HistoryText) -> None:
        entry, key = stored[repo], outdated[repo]
        entry.keep(COMMITS, key, count(text.subjects))
        entry.refresh(FILE_NAMES, texts.checksum_of(text.names), lambda: text.names)
        entry.save()  # at once, so that a first run which is interrupted is not lost

    read_histories(task_set.context, list(outdated), checkouts, keep)
