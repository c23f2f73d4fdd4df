"""Looking for a repo's files. Paths are relative to the repo, with forward slashes.

The finder notes each folder that an answer rests on, so that what was found can be cached until one of them changes.
"""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from workspace_todo.errors import WtodoError
from workspace_todo.sources.elsewhere import holds_no_tasks_of_ours, is_worth_a_walk
from workspace_todo.system.git.checkouts import checkout_above, git_folder_of
from workspace_todo.system.git.index import tracked_paths
from workspace_todo.system.git.patterns import Patterns
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.storage.versions import Version, names_checksum, version_of
from workspace_todo.workspace.main_file import DOC_FOLDERS
from workspace_todo.workspace.model import Repo, Workspace

MAX_FOLDERS = 5_000
"""How many folders one walk lists."""
_TEXT_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".txt", ".text", ".org", ".rst", ".todo")


class SourceFinder:
    def __init__(self, repo: Repo, workspace: Workspace | None) -> None:
        """With no workspace, it asks git nothing and looks into no file."""
        self.repo = repo
        self.workspace = workspace
        self.patterns = Patterns(repo.sources)
        self.checkout = checkout_above(repo.path)
        self.versions: dict[str, Version] = {}
        self.top_checksum: int | None = None
        """Of the names in the repo's own folder, where files are saved most often."""
        self.cut_short: list[str] = []
        """The folders whose walk passed the limit."""
        self.shortfalls: list[str] = []
        """The other limits that the search has passed."""
        self.git_failure: WtodoError | None = None
        self._taken: set[str] = set()
        self._listings: dict[str, dict[str, bool]] = {}

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.repo.path, path))

    @cached_property
    def main(self) -> str:
        """The main file, which need not exist."""
        if not self.repo.todo:
            for folder in self._top_folders:
                self.entries(folder)
        return relative_path(self.repo.main_path(), self.repo.path)

    @cached_property
    def tracked(self) -> set[str]:
        """The files below the repo that git tracks."""
        return set(self._index)

    @cached_property
    def left_out(self) -> set[str]:
        """The files below the repo that a sparse checkout keeps off the disk."""
        skipped = (path for path, is_expected in self._index.items() if not is_expected)
        return {path for path in skipped if not os.path.lexists(self.absolute(path))}

    @cached_property
    def selected(self) -> set[str]:
        """The files that the repo's `sources` patterns add."""
        adding = (pattern for pattern in self.repo.sources or () if not pattern.startswith("!"))
        return {path for pattern in adding for path in self._may_match(pattern) if self.patterns.selects(path)}

    def take(self, paths: Iterable[str]) -> None:
        """Note that these files and folders belong to a source."""
        self._taken.update(paths)

    def is_taken(self, path: str) -> bool:
        """Whether an earlier kind has taken it, or a folder above it."""
        while path and path not in self._taken:
            path = path.rpartition("/")[0]
        return bool(path)

    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, in order, and whether each is a folder itself. A link to a folder counts as none."""
        if folder not in self._listings:
            path = self.absolute(folder)
            self.watch(path)
            try:
                with os.scandir(path) as found:
                    self._listings[folder] = dict(sorted((e.name, e.is_dir(follow_symlinks=False)) for e in found))
            except OSError:
                self._listings[folder] = {}
        return self._listings[folder]

    def is_file(self, path: str) -> bool:
        """Whether the file is there. Only a missing one has its folder watched: reading notices one that goes away."""
        if os.path.isfile(self.absolute(path)):
            return True
        self.watch(self.absolute(posixpath.dirname(path)))
        return False

    def named(self, names: Collection[str]) -> list[str]:
        """The files with these lower-case names, in any case: at the top, in `doc/` or `docs/`, or tracked by git."""
        on_disk = (posixpath.join(folder, name) for folder in self._top_folders for name in self.entries(folder))
        paths = {path for path in on_disk if posixpath.basename(path).lower() in names}
        paths.update(path for name in names for path in self._tracked_by_name.get(name, []))
        return [path for path in sorted(paths) if not holds_no_tasks_of_ours(path) and self.is_file(path)]

    def folders(self, name: str) -> list[str]:
        """A tool's folders, by their one name: at the top, and wherever git tracks a file below one."""
        found = {name} if self.entries("").get(name) else set()
        for folder in self._tracked_folders:
            above, is_below_one, _ = folder.partition(f"/{name}/")
            if is_below_one:
                found.add(f"{above}/{name}")
        return [folder for folder in sorted(found) if is_worth_a_walk(posixpath.dirname(folder))]

    def subfolders(self, folder: str) -> list[str]:
        return [posixpath.join(folder, name) for name, is_folder in self.entries(folder).items() if is_folder]

    def files_below(self, top: str) -> Iterator[str]:
        """At any depth, whether or not git tracks them, but not in folders such as `node_modules`."""
        queue = [top]
        for folder in queue:
            entries = self.entries(folder)
            if folder != top and ".git" in entries:
                continue
            yield from (posixpath.join(folder, name) for name, is_folder in entries.items() if not is_folder)
            below = (path for path in self.subfolders(folder) if is_worth_a_walk(path[len(top) :]))
            queue += below
            if len(queue) > MAX_FOLDERS:
                self.cut_short.append(top)
                return

    def note_git_failure(self, error: WtodoError) -> None:
        """The answer is then incomplete, so the next command asks again."""
        self.git_failure = error
        self.versions[self._index_file] = (self._index_file, None, None)  # which is never confirmed

    def _may_match(self, pattern: str) -> Iterator[str]:
        literal = re.split(r"[*?\[\\]", pattern.lstrip("/"))[0]
        if literal == pattern.lstrip("/") and "/" in pattern and self.is_file(literal):
            yield literal
            return
        for path in self.files_below(posixpath.dirname(literal)):
            if posixpath.splitext(path)[1].lower() in _TEXT_SUFFIXES and not posixpath.basename(path).startswith("."):
                yield path

    @property
    def _index_file(self) -> str:
        return os.path.join(git_folder_of(self.checkout or self.repo.path), "index")

    @cached_property
    def _index(self) -> Mapping[str, bool]:
        """The tracked files below the repo, and whether git expects each on disk."""
        if self.checkout is None or self.workspace is None:
            return {}
        self.watch(self._index_file)
        try:
            paths = tracked_paths(self.checkout, self.workspace.cache, self.workspace.git_timeout)
        except WtodoError as error:
            self.note_git_failure(error)
            return {}
        if self.checkout == self.repo.path:
            return paths
        prefix = f"{relative_path(self.repo.path, self.checkout)}/"
        return {path[len(prefix) :]: is_expected for path, is_expected in paths.items() if path.startswith(prefix)}

    @cached_property
    def _top_folders(self) -> list[str]:
        return ["", *(folder for folder in self.subfolders("") if folder.lower() in DOC_FOLDERS)]

    @cached_property
    def _tracked_by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.tracked:
            by_name.setdefault(path.rpartition("/")[2].lower(), []).append(path)
        return by_name

    @cached_property
    def _tracked_folders(self) -> set[str]:
        """Each with a slash at its end."""
        return {path[: path.rfind("/") + 1] for path in self.tracked}

    def watch(self, path: str) -> None:
        """Have the search made again when this file or folder changes. The path is whole."""
        if path not in self.versions:
            self.versions[path] = version_of(path)
            if path == self.repo.path:
                self.top_checksum = names_checksum(path)


class ListFinder(SourceFinder):
    """Looks among the given paths, whose files need not be on disk."""

    def __init__(self, repo: Repo, paths: set[str]) -> None:
        super().__init__(repo, None)
        self.tracked = paths
        self._tree: dict[str, dict[str, bool]] = {}
        for path in sorted(paths):
            # Enter the file in its folder, and each folder in the one above, up to one that is known already.
            folder, name = posixpath.split(path)
            is_folder = False
            while name and name not in self._tree.setdefault(folder, {}):
                self._tree[folder][name] = is_folder
                folder, name = posixpath.split(folder)
                is_folder = True

    def entries(self, folder: str) -> dict[str, bool]:
        return self._tree.get(folder, {})

    def is_file(self, path: str) -> bool:
        return path in self.tracked
