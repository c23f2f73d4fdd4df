"""Where branches parted from others, and what they have changed since. Each question takes one git for all of them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from workspace_todo.system.git.history import FileChange, GitCheckout, as_lines, raw_records
from workspace_todo.system.text.raw import from_raw

_USUAL_DEFAULTS = ("main", "master", "trunk")
_ORIGINS_DEFAULT = "refs/remotes/origin/HEAD"


class Tip(NamedTuple):
    commit: str
    time: int


class Refs(NamedTuple):
    branches: dict[str, Tip]
    """The local ones by name, the one with the latest commit first."""
    default: str | None
    """The local branch that work is merged into: the one that `origin` says, or else one with a usual name."""
    pushed_default: str | None
    """The commit of origin's default branch, as it was last fetched."""


def read_refs(checkout: GitCheckout) -> Refs:
    layout = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref)"
    output = checkout.git("for-each-ref", layout, "--sort=-committerdate", "refs/heads", _ORIGINS_DEFAULT)
    branches = {}
    defaults, pushed = list(_USUAL_DEFAULTS), None
    for line in from_raw(output).split("\n")[:-1]:
        ref, commit, time, target = line.split(" ")
        if ref == _ORIGINS_DEFAULT:
            defaults.insert(0, target.removeprefix("refs/remotes/origin/"))
            pushed = commit
        elif time and not target:
            branches[ref.removeprefix("refs/heads/")] = Tip(commit, int(time))
    return Refs(branches, next((name for name in defaults if name in branches), None), pushed)


def tip_at(checkout: GitCheckout, commit: str) -> Tip | None:
    """None if there is no such commit."""
    output = checkout.git("rev-list", "--ignore-missing", "--no-walk", "--timestamp", commit, "--")
    time, _, found = output.decode().strip().partition(" ")
    return Tip(found, int(time)) if found else None


def forks_of(checkout: GitCheckout, tips: Collection[str], targets: Sequence[str]) -> dict[str, str]:
    """For each tip, the latest of its commits that a target has too. That is the tip itself once it is merged.

    A tip that has nothing in common with them is left out.
    """
    wanted = as_lines([*tips, *(f"^{target}" for target in targets)])
    output = checkout.git("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", stdin=wanted)
    roots: dict[str, set[str]] = {}  # for each unmerged commit, the merged ones that it rests on
    for line in output.decode().splitlines():
        commit, *parents = line.split()
        roots[commit] = set().union(*(roots.get(parent, {parent}) for parent in parents))
    forks = {}
    for tip in tips:
        candidates = roots.get(tip, {tip})
        if len(candidates) == 1:
            (forks[tip],) = candidates
        elif candidates:  # a target was merged into it
            forks[tip] = checkout.git("merge-base", tip, *targets).decode().strip()
    return forks


def has_all_of(checkout: GitCheckout, later: Sequence[str], earlier: Sequence[str]) -> bool:
    """Whether the `later` commits descend from each of the `earlier` ones, as they do unless history was rewritten."""
    lacking = checkout.git("rev-list", "--max-count=1", *earlier, "--not", *later, "--")
    return not lacking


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
