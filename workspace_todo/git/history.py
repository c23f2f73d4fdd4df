"""The committed versions of one file."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from workspace_todo.git.checkouts import checkout_above
from workspace_todo.git.run import run_git
from workspace_todo.storage.files import read_if_there, relative_path

# Each of these overrides a setting that would otherwise change what `git log` prints.
_LOG = (
    *("-c", "log.follow=false", "--literal-pathspecs", "log"),
    *("--no-show-signature", "--no-color", "--encoding=UTF-8", "--date-order"),
)
_MOST_RENAMES = 8


class Commit(NamedTuple):
    sha: str
    authored: int
    committed: int
    author: str
    parents: str
    """Separated by spaces, like `before`."""
    before: str
    """The file's blob in each parent. One that has no such file gives zeros."""
    after: str
    path: str


class TrackedFile(NamedTuple):
    checkout: str
    path: str
    """Relative to the checkout."""
    timeout: float

    def git(self, *arguments: str, stdin: bytes | None = None) -> bytes:
        return run_git(self.checkout, *arguments, timeout=self.timeout, stdin=stdin)

    def commits(self, tip: str, *limits: str) -> list[Commit]:
        """Those that changed the file, under this name or an earlier one. Each comes before its parents."""
        found = self._log(self.path, tip, *limits)
        for _ in range(_MOST_RENAMES):
            first = found[-1] if found else None
            if not (first and first.parents and is_absent(first.before) and (source := self._renamed_from(first))):
                break
            found[-1] = first._replace(before=source[1])
            found += self._log(source[0], first.parents, *limits)
        return found

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """By hash or as `commit:path`. One that does not exist is left out."""
        wanted = [name for name in dict.fromkeys(names) if not is_absent(name)]
        output = self.git("cat-file", "--batch", stdin=os.fsencode("\n".join([*wanted, ""]))) if wanted else b""
        found = {}
        position = 0
        for name in wanted:
            start = output.index(b"\n", position) + 1
            size = output[position : start - 1].rpartition(b" ")[2]
            position = start
            if size.isdigit():
                found[name] = output[start : start + int(size)]
                position += int(size) + 1
        return found

    def blob_at_fork(self, merge: Commit) -> bytes | None:
        """The file as it was when the two sides of a merge parted. None if they have nothing in common."""
        bases = self.git("rev-parse", "...".join(merge.parents.split()[:2])).decode().split()
        names = [f"{base[1:]}:{merge.path}" for base in bases if base.startswith("^")][:1]
        return self.blobs(names).get(names[0]) if names else None

    def unpushed(self) -> set[str]:
        """The commits that changed the file and are on no remote. None are, in a repo that has no remote."""
        if not self.git("remote").strip():
            return set()
        return set(self.git(*_LOG, "--format=%H", "HEAD", "--not", "--remotes", "--", self.path).decode().split())

    def time_of(self, commit: str) -> int:
        return int(self.git(*_LOG, "-1", "--format=%ct", commit, "--"))

    def shallow_ends(self) -> list[str]:
        """The commits whose parents a shallow clone left out."""
        folder = os.path.join(self.checkout, ".git")
        if os.path.isfile(folder):
            folder = os.path.join(self.checkout, os.fsdecode(self.git("rev-parse", "--git-common-dir").rstrip(b"\n")))
        return (read_if_there(os.path.join(folder, "shallow")) or b"").decode("ascii", "replace").split()

    def _log(self, path: str, *revisions: str) -> list[Commit]:
        layout = ("--format=%x00%H %at %ct %P%n%aN", "--raw", "-c", "--root", "--no-abbrev", "--no-renames")
        found = []
        for entry in self.git(*_LOG, *layout, *revisions, "--", path).decode("utf-8", "replace").split("\0")[1:]:
            head, author, *rest = entry.split("\n")
            if change := next((line for line in rest if line.startswith(":")), None):
                sha, authored, committed, parents = head.split(" ", 3)
                # A mode and then a hash for each parent and for the commit, and last a letter for the kind of change.
                fields = change.partition("\t")[0].split()
                *before, after = fields[len(fields) // 2 : -1]
                times = int(authored or 0), int(committed or 0)
                found.append(Commit(sha, *times, author, parents, " ".join(before), after, path))
        return found

    def _renamed_from(self, commit: Commit) -> tuple[str, str] | None:
        """The earlier path and blob of a file that this commit seems to create."""
        output = self.git("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--no-commit-id", commit.sha)
        fields = os.fsdecode(output).split("\0")
        renames = zip(fields[::3], fields[1::3], fields[2::3], strict=False)
        return next(((old, change.split()[2]) for change, old, new in renames if new == commit.path), None)


def tracked_file(path: str, timeout: float) -> TrackedFile | None:
    """None for a file that lies in no checkout. A link stands for the file that it leads to."""
    real = os.path.realpath(path)
    checkout = checkout_above(os.path.dirname(real))
    return TrackedFile(checkout, relative_path(real, checkout), timeout) if checkout else None


def is_absent(blob: str) -> bool:
    return not blob.strip("0")
