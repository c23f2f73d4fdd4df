"""Where branches parted from others, and what they have changed since. Git is asked about many at a time."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from workspace_todo.system.git.history import Commit, FileChange, GitCheckout, as_lines, in_batches, raw_records
from workspace_todo.system.git.run import call_git
from workspace_todo.system.text.raw import from_raw

_USUAL_DEFAULTS = ("main", "master", "trunk")
_REMOTES = ("origin", "upstream")


class Tip(NamedTuple):
    commit: str
    time: int


class Refs(NamedTuple):
    branches: dict[str, Tip]
    """The local ones by name, the one with the latest commit first."""
    default: str | None
    """The local branch that work is merged into: the one that `origin` says, or else one with a usual name."""
    pushed: list[str]
    """The commits of that branch on `origin` and `upstream`, as they were last fetched."""


def read_refs(checkout: GitCheckout) -> Refs:
    layout = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref)"
    # A remote's HEAD is known only in a clone, and not where the remote was added by hand.
    remote_defaults = [f"refs/remotes/{remote}/{name}" for remote in _REMOTES for name in ("HEAD", *_USUAL_DEFAULTS)]
    output = checkout.git("for-each-ref", layout, "--sort=-committerdate", "refs/heads", *remote_defaults)
    branches, on_remotes = {}, {}
    defaults = list(_USUAL_DEFAULTS)
    for line in from_raw(output).split("\n")[:-1]:
        ref, commit, time, target = line.split(" ")
        if ref == "refs/remotes/origin/HEAD":
            defaults.insert(0, target.removeprefix("refs/remotes/origin/"))
        if ref.startswith("refs/remotes/"):
            on_remotes[ref] = commit
        elif time and not target:
            branches[ref.removeprefix("refs/heads/")] = Tip(commit, int(time))
    default = next((name for name in defaults if name in branches), None)
    pushed = {commit for ref, commit in on_remotes.items() if ref.endswith(("/HEAD", f"/{default}"))}
    return Refs(branches, default, sorted(pushed))


def pushed_from_here(checkout: GitCheckout) -> set[str]:
    """The commits that a push has moved a remote's branch to, as far as git remembers."""
    output = checkout.git("log", "--walk-reflogs", "--grep-reflog=^update by push", "--format=%H", "--remotes")
    return set(output.decode().split())


def tip_at(checkout: GitCheckout, commit: str) -> Tip | None:
    """None if there is no such commit."""
    output = checkout.git("rev-list", "--ignore-missing", "--no-walk", "--timestamp", commit, "--")
    time, _, found = output.decode().strip().partition(" ")
    return Tip(found, int(time)) if found else None


def forks_of(checkout: GitCheckout, tips: Collection[str], targets: Sequence[str]) -> dict[str, str]:
    """For each tip, the latest of its commits that a target has too. That is the tip itself once it is merged.

    A tip that has nothing in common with them is left out.
    """
    roots: dict[str, set[str]] = {}  # for each unmerged commit, the merged ones that it rests on
    for commit, parents in _parents_of(checkout, tips, without=targets).items():
        roots[commit] = set().union(*(roots.get(parent, {parent}) for parent in parents))
    candidates = {tip: sorted(roots.get(tip, {tip})) for tip in tips}
    # A tip has several once a target was merged into it.
    rivals = {commit for some in candidates.values() if len(some) > 1 for commit in some}
    in_order = _parents_of(checkout, rivals, without=_common_base(checkout, rivals)) if rivals else {}
    place = {commit: number for number, commit in enumerate(in_order)}
    return {tip: max(some, key=lambda commit: place.get(commit, -1)) for tip, some in candidates.items() if some}


class TargetHistory:
    """The commits with which some targets changed some files, since the last commit that all of some forks have."""

    def __init__(
        self, checkout: GitCheckout, targets: Sequence[str], forks: Collection[str], pathspecs: Iterable[str]
    ) -> None:
        self.commits: list[Commit] = []
        """Each comes after its parents."""
        self._places: dict[str, int] = {}
        self._held: dict[str, int] = {}
        """For any commit, a bit for each of `commits` that it has."""
        if not forks:
            return
        base = _common_base(checkout, forks)
        first, *others = targets
        wanted = as_lines([*others, *(f"^{commit}" for commit in base), "--", *pathspecs])
        self.commits = checkout.commits(first, [], "--topo-order", "--reverse", "--stdin", stdin=wanted)
        self._places = {commit.sha: place for place, commit in enumerate(self.commits)}
        for commit, parents in _parents_of(checkout, forks, without=base).items():
            held = 1 << self._places[commit] if commit in self._places else 0
            for parent in parents:
                held |= self._held.get(parent, 0)
            self._held[commit] = held

    def is_after(self, fork: str, commit: Commit) -> bool:
        """Whether the fork lacks this one of `commits`."""
        return not self._held.get(fork, 0) >> self._places[commit.sha] & 1


def _parents_of(checkout: GitCheckout, tips: Iterable[str], *, without: Iterable[str]) -> dict[str, list[str]]:
    """For each commit of the tips that the others lack. It comes after its parents."""
    wanted = as_lines([*tips, *(f"^{commit}" for commit in without)])
    output = checkout.git("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", stdin=wanted)
    return {commit: parents for commit, *parents in map(str.split, output.decode().splitlines())}


def _common_base(checkout: GitCheckout, commits: Collection[str]) -> list[str]:
    """The latest commit that all of them have, or none."""
    base: list[str] = []
    for batch in in_batches(sorted(commits)):
        answer = call_git(checkout.path, "merge-base", "--octopus", *base, *batch, timeout=checkout.timeout)
        base = answer.output.decode().split()
        if not base:
            break
    return base


def files_changed(checkout: GitCheckout, forks: Mapping[str, str], folder: str) -> dict[str, list[FileChange]]:
    """For each tip, how the files below a folder differ from those at its fork. An empty folder is the top."""
    changed: dict[str, list[FileChange]] = {tip: [] for tip in forks}
    pairs = [f"{tip} {fork}" for tip, fork in forks.items() if tip != fork]
    if not pairs:
        return changed
    command = ("--literal-pathspecs", "diff-tree", "--stdin", "-r", "--raw", "-z", "--no-abbrev", "--no-renames")
    tip = ""
    for record in raw_records(checkout.git(*command, "--", folder or ".", stdin=as_lines(pairs))):
        if isinstance(record, str):
            tip = record.strip()
        else:
            changed[tip].append(record)
    return changed
