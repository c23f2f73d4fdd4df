"""The commits of all the sources beside a repo's main file, from one `git log` however many there are."""

import os
import posixpath
from collections.abc import Iterator
from functools import partial

from workspace_todo.history.former_paths import Handover, former_sources
from workspace_todo.history.listing import Branch, CommitListing
from workspace_todo.history.model import ALWAYS, NEVER
from workspace_todo.sources.listed import RepoFolder, SourceRow, is_folder, source_from
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.history import Commit, anywhere_below, exactly, is_absent
from workspace_todo.workspace.main_file import DOC_FOLDERS

_MOST_PATHSPECS = 64
"""Past this git is asked about every file, which is no slower and fits any command line."""
_MARGIN = 7 * 86400
"""Listed beyond what is asked for, since a reader often comes back for a little more."""


class OtherListing(CommitListing):
    label = "others"

    def __init__(self, branch: Branch, files: list[TaskFile], main: CommitListing | None) -> None:
        self._folder = RepoFolder.of(files[0].repo, branch.checkout)
        self._paths = {file.source.name: self._folder.paths_of(file.source) for file in files}
        pathspecs = sorted({pathspec for file in files for pathspec in self._pathspecs_of(file)})
        super().__init__(branch, files, pathspecs if len(pathspecs) <= _MOST_PATHSPECS else ["."])
        self._main = main
        self._present = {path: file.source for file in files for path in self._paths[file.source.name]}
        self._listed_since = NEVER
        self._listed_count = 0
        self._key: object = None
        self.sources = self._present

    def open(self) -> None:
        if not (tip := self.branch.tip):
            return
        self.shallow_ends = self.branch.checkout.shallow_ends()
        layout = [(path, source.kind, source.name) for path, source in self._present.items()]
        self._key = (tip, self.shallow_ends, self.pathspecs, layout, self.files[0].source.workspace.layout)
        if stored := self.cache.get(self.cache_name("commits"), self._key):
            self._listed_since, self._listed_count, self.too_slow_before, self.blobs_at_tip, rows, former = stored
            self._take(
                [Commit.from_plain_data(row) for row in rows], {path: SourceRow(*row) for path, row in former.items()}
            )
        else:
            self.blobs_at_tip = self.branch.checkout.files_at(tip, self.pathspecs)

    def reach(self, since: float, at_most: int | None = None) -> None:
        has_enough = self._listed_since <= since or (at_most is not None and self._listed_count >= at_most)
        if has_enough or not self.branch.tip:
            return
        # To put parents strictly last, git would first walk the whole history.
        order = f"--max-count={at_most}" if at_most else "--date-order"
        commits = self._ask_git(
            partial(self.branch.checkout.commits, self.branch.tip, self.pathspecs, order), since - _MARGIN
        )
        self._listed_count = len(commits)
        if len(commits) == at_most:
            self._listed_since = commits[-1].committed + 1
        else:
            self._listed_since = ALWAYS if self.too_slow_before else since - _MARGIN
        handovers = list(self._handovers(commits))
        missing = {path for gone, _ in handovers for path in gone if self._is_missing(path)}
        former = former_sources(self._folder, self._present, missing, handovers)
        self._take(commits, former)
        rows = [commit.as_plain_data() for commit in self.commits]
        former_rows = {path: tuple(row) for path, row in former.items()}
        stored = (self._listed_since, self._listed_count, self.too_slow_before, self.blobs_at_tip, rows, former_rows)
        self.cache.put(self.cache_name("commits"), self._key, stored)

    def paths_of(self, source: Source) -> list[str]:
        return self._paths.get(source.name, [])

    def on_disk(self, path: str) -> str:
        return self._folder.on_disk(path)

    def is_traced(self, file: TaskFile) -> bool:
        paths = self.paths_of(file.source)
        if not self.blobs_at_tip.keys().isdisjoint(paths):
            return True
        is_repo_in_git = self.repo.is_checkout or self.blobs_at_tip or (self._main and self._main.commits)
        return bool(is_repo_in_git) and any(map(self.branch.is_dirty, paths))

    def _take(self, commits: list[Commit], former: dict[str, SourceRow]) -> None:
        """The pathspecs match more than the sources, so the rest is dropped."""
        workspace = self.files[0].source.workspace
        folders = {file.source.name: file.source for file in self.files if is_folder(file.source)}
        self.sources = self._present | {
            path: folders.get(row.name) or source_from(workspace, self.repo, row) for path, row in former.items()
        }
        self.commits = []
        for commit in commits:
            if changes := tuple(change for change in commit.changes if change.path in self.sources):
                self.commits.append(commit._replace(changes=changes))

    def _is_missing(self, path: str) -> bool:
        """A file that is there and is no source was left out for a reason. The main file has its own listing."""
        if path in self._present or (self._main and path in self._main.sources):
            return False
        return path not in self.blobs_at_tip if self.branch.pushed_tip else not os.path.lexists(self.on_disk(path))

    def _handovers(self, commits: list[Commit]) -> Iterator[Handover]:
        """Newest first, beginning with what is not committed."""
        at_tip, present = self.blobs_at_tip.keys(), self._present.keys()
        yield Handover(sorted(at_tip - present), sorted(present - at_tip))
        for commit in commits:
            gone = [change.path for change in commit.changes if is_absent(change.after)]
            new = [change.path for change in commit.changes if is_absent(change.before)]
            yield Handover(gone, new)

    def _pathspecs_of(self, file: TaskFile) -> list[str]:
        """Wide enough to show where a file was before it moved, and narrow enough to spare git most of the tree."""
        source, home = file.source, self._folder.prefix
        paths = self._paths[source.name]
        if is_folder(source):
            folder = self._folder.in_checkout(source.path)
            return [exactly(folder), *(exactly(path) for path in paths if not path.startswith(f"{folder}/"))]
        if not paths[0].startswith(home):
            return [exactly(paths[0])]
        folder, name = posixpath.split(paths[0].removeprefix(home))
        if not folder or folder in DOC_FOLDERS:
            return [exactly(home + posixpath.join(place, name)) for place in ("", *DOC_FOLDERS)]
        if source.is_plan or file.is_empty:
            return [anywhere_below(f"{home}{folder.partition('/')[0]}/", name)]
        return [anywhere_below(home, name)]
