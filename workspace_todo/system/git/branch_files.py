"""A repository's linked worktrees and its branches, as far as git's files tell. No git is started here."""

import os
from typing import NamedTuple

from workspace_todo.system.git.checkouts import common_folder_of, git_file_text, git_folder_of
from workspace_todo.system.storage.files import list_folder, modified_or_zero

_MAX_BYTES = 256 * 1024 * 1024
_HEADS = "refs/heads/"


class Repository(NamedTuple):
    top: str
    """Of the checkout from which it is seen."""
    own: str
    """That checkout's git folder."""
    common: str
    """The git folder that all its checkouts share."""

    @classmethod
    def at(cls, top: str) -> "Repository":
        own = git_folder_of(top)
        return cls(top, own, common_folder_of(own) or own)

    def other_worktrees(self) -> list[str]:
        """The top of each, the one that was used last first. One that has vanished or is broken is left out."""
        entries = sorted(self._worktree_entries(), key=lambda entry: -modified_or_zero(f"{entry}/index"))
        tops = []
        for entry in entries:
            top = os.path.realpath(os.path.dirname(_pointer_of(entry)))
            points_back = os.path.realpath(git_folder_of(top)) == os.path.realpath(entry)
            if points_back and top != self.top:
                tops.append(top)
        return tops

    def branch_names(self) -> set[str] | None:
        """None if they are kept in a reftable, which only git reads."""
        if os.path.isdir(f"{self.common}/reftable"):
            return None
        heads = os.path.join(self.common, "refs", "heads")
        loose = (os.path.join(folder, name) for folder, _, names in os.walk(heads) for name in names)
        packed_refs = git_file_text(f"{self.common}/packed-refs", _MAX_BYTES)
        packed = (line.partition(" ")[2] for line in packed_refs.split("\n"))
        return {
            *(os.path.relpath(path, heads).replace(os.sep, "/") for path in loose),
            *(ref.removeprefix(_HEADS) for ref in packed if ref.startswith(_HEADS)),
        }

    def paths_to_watch(self) -> list[str]:
        """One of these changes whenever a branch or a worktree comes, goes or moves."""
        paths = [f"{self.own}/HEAD", *(f"{self.common}/{name}" for name in ("packed-refs", "worktrees"))]
        if os.path.isdir(f"{self.common}/reftable"):
            folders = (self.common, *self._worktree_entries())
            paths += [f"{folder}/reftable/tables.list" for folder in folders]
        # Git moves a branch by renaming a file into its folder.
        paths += [folder for folder, _, _ in os.walk(f"{self.common}/refs/heads")]
        for entry in self._worktree_entries():
            paths += [f"{entry}/HEAD", _pointer_of(entry)]
        return paths

    def _worktree_entries(self) -> list[str]:
        folder = os.path.join(self.common, "worktrees")
        return [os.path.join(folder, name) for name in list_folder(folder)]


def _pointer_of(entry: str) -> str:
    """The `.git` file of the worktree that this entry stands for."""
    return os.path.join(entry, git_file_text(f"{entry}/gitdir").partition("\n")[0].rstrip("\r"))
