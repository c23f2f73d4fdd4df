"""The committed versions of a checkout's files. Paths are relative to the checkout."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from workspace_todo.system.digests import digest
from workspace_todo.system.git.checkouts import checkout_above, common_folder_of, git_folder_of
from workspace_todo.system.git.run import GitLacksObject, call_git, run_git
from workspace_todo.system.storage.files import list_folder, read_if_there, relative_path
from workspace_todo.system.text.raw import from_raw, to_raw

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames")
_MOST_RENAMES = 8
_BATCH = 50

Item = TypeVar("Item")

# It starts no housekeeping, and leaves FETCH_HEAD alone, which a user's `git pull` may be about to read.
QUIET_FETCH = (
    *("-c", "gc.auto=0", "-c", "maintenance.auto=false"),
    *("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"),
)


class FileChange(NamedTuple):
    """Where there is no file, the blob is all zeros."""

    path: str
    before: str
    """Its blob in each parent, with spaces between them."""
    after: str

    @property
    def sides(self) -> tuple[str, str]:
        """Its blob in the first parent, and in the commit."""
        return self.before.partition(" ")[0], self.after


class Commit(NamedTuple):
    sha: str
    authored: int
    committed: int
    author: str
    parents: str
    """Separated by spaces."""
    changes: tuple[FileChange, ...]

    @property
    def latest_time(self) -> int:
        return max(self.authored, self.committed)

    def as_plain_data(self) -> tuple[Any, ...]:
        changes = [tuple(change) for change in self.changes]
        return self.sha, self.authored, self.committed, self.author, self.parents, changes

    @classmethod
    def from_plain_data(cls, data: tuple[Any, ...]) -> "Commit":
        sha, authored, committed, author, parents, changes = data
        return cls(sha, authored, committed, author, parents, tuple(FileChange(*change) for change in changes))


class GitCheckout(NamedTuple):
    path: str
    timeout: float
    promisor: str | None = None
    """The remote from which a partial clone may download what it lacks. Set only if the user asked for a fetch."""

    def git(self, *arguments: str, stdin: bytes | None = None) -> bytes:
        return run_git(self.path, *arguments, timeout=self.timeout, stdin=stdin, online=bool(self.promisor))

    def commits(self, tip: str, pathspecs: Sequence[str], *options: str, stdin: bytes | None = None) -> list[Commit]:
        """Newest first. A merge has only the files that differ from every parent, which may be none."""
        layout = ("--format=%H %at %ct %P%n%aN", *_RAW, "-c", "--root")
        found: list[tuple[str, list[FileChange]]] = []
        for record in raw_records(self.git("log", *layout, *options, tip, "--", *pathspecs, stdin=stdin)):
            if isinstance(record, str):
                found.append((record, []))
            else:
                found[-1][1].append(record)
        return [_commit(heading, changes) for heading, changes in found]

    def files_at(self, tip: str, pathspecs: Sequence[str] = ()) -> dict[str, str]:
        """The blob of each file in a commit. `ls-tree` takes no patterns, so it is compared with the empty tree."""
        nothing = object_id("tree", b"", like=tip)
        output = self.git("diff-tree", "-r", *_RAW, nothing, tip, "--", *pathspecs)
        return {record.path: record.after for record in raw_records(output) if isinstance(record, FileChange)}

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """By hash or as `commit:path`. One that does not exist, or that a partial clone lacks, is left out."""
        wanted = [name for name in dict.fromkeys(names) if not is_absent(name) and "\n" not in name]
        if self.promisor:
            self._download(self.promisor, wanted)
        try:
            return self._read_blobs(wanted)
        except GitLacksObject:  # an older git gives up at the first
            return self._read_blobs(self._present(wanted))

    def is_partial(self) -> bool:
        """Whether it is a partial clone, which may lack the older versions of files."""
        return any(name.endswith(".promisor") for name in list_folder(os.path.join(self._shared, "objects", "pack")))

    def with_downloads(self, timeout: float) -> "GitCheckout":
        """The same checkout, which may download what it lacks if it is a partial clone."""
        if not self.is_partial():
            return self
        settings = (name.removeprefix("remote.") for name in self._own_settings() if name.startswith("remote."))
        promisor = next((name.removesuffix(".promisor") for name in settings if name.endswith(".promisor")), None)
        return self._replace(promisor=promisor, timeout=timeout)

    def _download(self, remote: str, names: list[str]) -> None:
        """In one fetch, where git by itself would start one for each."""
        present = set(self._present(names))
        if lacking := [name for name in names if name not in present and ":" not in name]:
            options = ("--filter=blob:none", "--stdin", "--", remote)
            self.git("-c", "fetch.negotiationAlgorithm=noop", *QUIET_FETCH, *options, stdin=as_lines(lacking))

    def _present(self, names: list[str]) -> list[str]:
        hashes = {name: self._hash_of(name) for name in names}
        options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
        found = set(self.git("rev-list", *options, stdin=as_lines(filter(None, hashes.values()))).decode().split())
        return [name for name in names if hashes[name] in found]

    def _hash_of(self, name: str) -> str:
        if ":" not in name:
            return name
        answer = call_git(self.path, "rev-parse", "--verify", "--quiet", name, timeout=self.timeout)
        return answer.output.decode().strip()

    def _read_blobs(self, wanted: list[str]) -> dict[str, bytes]:
        output = self.git("cat-file", "--batch", stdin=as_lines(wanted)) if wanted else b""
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

    def fork_of(self, merge: Commit) -> str | None:
        """The commit at which the two sides of a merge parted. None if they have nothing in common."""
        bases = self.git("rev-parse", "...".join(merge.parents.split()[:2])).decode().split()
        return next((base[1:] for base in bases if base.startswith("^")), None)

    def unpushed(self, pathspecs: Sequence[str]) -> dict[str, int]:
        """The commits to these files that are on no remote, with their times. None are, if there is no remote."""
        path = os.path.join(self.path, ".git", "config")
        config = (read_if_there(path) or b"").lower() if os.path.isfile(path) else b""
        plainly_has_none = bool(config) and b"remote" not in config and b"include" not in config
        if plainly_has_none or not any(re.fullmatch(r"remote\..*\.url", name) for name in self._own_settings()):
            return {}
        output = self.git("log", "--format=%H %at", "HEAD", "--not", "--remotes", "--", *pathspecs)
        lines = (line.partition(" ") for line in output.decode().splitlines())
        return {sha: int(authored or 0) for sha, _, authored in lines}

    def time_of(self, commit: str) -> int:
        return int(self.git("log", "-1", "--format=%ct", commit, "--"))

    def shallow_ends(self) -> list[str]:
        """The commits whose parents a shallow clone left out."""
        return (read_if_there(os.path.join(self._shared, "shallow")) or b"").decode("ascii", "replace").split()

    @property
    def _shared(self) -> str:
        """The folder of the repository, which all its worktrees share."""
        own = git_folder_of(self.path)
        return common_folder_of(own) or own

    def _own_settings(self) -> list[str]:
        """Their names. The user's settings for every repo may mention a remote that this one does not have."""
        return from_raw(self.git("config", "--local", "--includes", "--list", "--name-only", "-z")).split("\0")


class TrackedFile(NamedTuple):
    checkout: GitCheckout
    path: str

    def git(self, *arguments: str) -> bytes:
        return self.checkout.git(*arguments)

    def shallow_ends(self) -> list[str]:
        return self.checkout.shallow_ends()

    def commits(self, tip: str, *limits: str) -> list[Commit]:
        """Those that changed the file, under this name or an earlier one. Each comes before its parents."""
        found = self._commits_to(self.path, tip, limits)
        for _ in range(_MOST_RENAMES):
            renamed_from = self._renamed_from(found[-1]) if found else None
            if renamed_from is None:
                break
            first = found[-1]
            old_path, old_blob = renamed_from
            found[-1] = first._replace(changes=(first.changes[0]._replace(before=old_blob),))
            found += self._commits_to(old_path, first.parents, limits)
        return found

    def _commits_to(self, path: str, tip: str, limits: Sequence[str]) -> list[Commit]:
        commits = self.checkout.commits(tip, [exactly(path)], "--date-order", *limits)
        return [commit for commit in commits if commit.changes]

    def _renamed_from(self, commit: Commit) -> tuple[str, str] | None:
        """The earlier path and blob of the file, if this commit only seems to create it."""
        path, before, _ = commit.changes[0]
        if not (commit.parents and is_absent(before)):
            return None
        renames_only = ("diff-tree", "-r", "-z", "--diff-filter=R", "--no-commit-id")
        try:
            output = self.git(*renames_only, "-M", commit.sha)
        except GitLacksObject:
            output = self.git(*renames_only, "-M100%", commit.sha)  # this compares no contents
        fields = from_raw(output).split("\0")
        renames = zip(fields[::3], fields[1::3], fields[2::3], strict=False)
        return next(((old, change.split()[2]) for change, old, new in renames if new == path), None)


def tracked_file(path: str, timeout: float) -> TrackedFile | None:
    """None for a file that lies in no checkout. A link stands for the file that it leads to."""
    real = os.path.realpath(path)
    top = checkout_above(os.path.dirname(real))
    return TrackedFile(GitCheckout(top, timeout), relative_path(real, top)) if top else None


def is_absent(blob: str) -> bool:
    return not blob.strip("0")


def object_id(kind: str, data: bytes, *, like: str) -> str:
    """The hash that git would give it, in a repo that has the hash `like`."""
    algorithm = "sha256" if len(like) == 64 else "sha1"
    return digest(algorithm, b"%b %d\0%b" % (kind.encode(), len(data), data)).hex()


def exactly(path: str) -> str:
    """The pathspec of a file, or of everything in a folder."""
    return f":(literal){path}"


def anywhere_below(folder: str, name: str) -> str:
    """The pathspec of the files with this name. `folder` is empty, or ends in a slash."""
    # On Windows git turns a backslash into a slash, so brackets do the escaping.
    folder, name = (re.sub(r"[*?\[]", r"[\g<0>]", text).replace("\\", "\\\\") for text in (folder, name))
    return f":(glob){folder}**/{name}"


def in_batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Enough at a time to spare most processes, and few enough for a command line, or for their files in memory."""
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def as_lines(names: Iterable[str]) -> bytes:
    return to_raw("".join(f"{name}\n" for name in names))


def raw_records(output: bytes) -> Iterator[str | FileChange]:
    """The commits' headings and the files' changes, as `--raw -z` prints them."""
    fields = iter(output.split(b"\0"))
    for field in fields:
        text = field.decode("utf-8", "replace").lstrip("\n")
        if text.startswith(":"):
            # A mode and then a hash for each parent and for the commit, and last a letter for the kind of change.
            columns = text.split()
            *before, after = columns[len(columns) // 2 : -1]
            yield FileChange(from_raw(next(fields)), " ".join(before), after)
        elif text:
            yield text


def _commit(heading: str, changes: list[FileChange]) -> Commit:
    first_line, _, author = heading.partition("\n")
    sha, authored, committed, parents = first_line.split(" ", 3)
    return Commit(sha, int(authored or 0), int(committed or 0), author, parents, tuple(changes))
