"""What a folder of a checkout is about: the subjects of its latest commits, and the names of its files.

The work is bounded, however many commits and files there are.
"""

from collections.abc import Sequence
from typing import NamedTuple

from workspace_todo.system.git.history import exactly
from workspace_todo.system.git.run import git_output, run_git
from workspace_todo.system.text.raw import from_raw

MOST_SUBJECTS = 500
MOST_SEARCHED = 5_000
"""For a folder that is part of a checkout: how many commits are searched for those that touch it."""
MOST_LISTED_BYTES = 2 * 1024 * 1024
"""About 40,000 paths."""

_LONGEST_SUBJECT = 200
_MOST_FOLDERS_NAMED = 200

Subjects = dict[str, str]
"""By hash, the newest first. A commit that did not touch the folder has an empty one."""


class TrackedFolder(NamedTuple):
    path: str
    is_whole_checkout: bool
    left_out: Sequence[str]
    """Folders below it that count for another repo."""
    timeout: float

    def subjects(self, known: Subjects) -> Subjects:
        """Only the commits that `known` lacks are read. So a rebase or another branch needs no care of its own."""
        is_filtered = bool(self.left_out) or not self.is_whole_checkout
        most = MOST_SEARCHED if is_filtered else MOST_SUBJECTS
        # On a branch with no commit yet, HEAD is missing.
        hashes = self._git("rev-list", "--no-merges", f"--max-count={most}", "--ignore-missing", "HEAD", "--").split()
        if new := [commit for commit in hashes if commit not in known]:
            pathspecs = [".", *(f":(exclude,literal){folder}" for folder in self.left_out)] if is_filtered else []
            layout = f"--format=%H %<({_LONGEST_SUBJECT},trunc)%s"
            options = ("--no-walk=unsorted", "--stdin", "--no-patch", layout)
            output = self._git("log", *options, "--", *pathspecs, stdin="\n".join([*new, ""]).encode())
            lines = (line.partition(" ") for line in output.split("\n"))
            known = known | {commit: subject.strip() for commit, _, subject in lines}
        return {commit: known.get(commit, "") for commit in hashes}

    def paths(self) -> list[str]:
        """Of the files at HEAD. Of too many, the first ones and the top two levels."""
        paths, is_cut = self._listing("-r", "HEAD")
        if is_cut:
            top, _ = self._listing("HEAD")
            folders, _ = self._listing("-d", "HEAD")
            below = [exactly(f"{folder}/") for folder in folders[:_MOST_FOLDERS_NAMED]]
            paths += top + self._listing("HEAD", "--", *below)[0]
        others = tuple(f"{folder}/" for folder in self.left_out)
        return [path for path in paths if not f"{path}/".startswith(others)]

    def _listing(self, *arguments: str) -> tuple[list[str], bool]:
        """The paths, and whether there are more."""
        command = ("ls-tree", "--name-only", "-z", *arguments)
        with git_output(self.path, *command, timeout=self.timeout) as output:
            listing = output.read(MOST_LISTED_BYTES)
            if is_cut := len(listing) == MOST_LISTED_BYTES:
                output.close()
        return from_raw(listing).split("\0")[:-1], is_cut

    def _git(self, *arguments: str, stdin: bytes | None = None) -> str:
        output = run_git(self.path, *arguments, timeout=self.timeout, stdin=stdin)
        return output.decode("utf-8", "replace")
