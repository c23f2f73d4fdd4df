"""Asking git about a repo's branches and worktrees. What the commits hold is cached by commit."""

import os
from typing import Any, NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.sources.branches.committed import Forked, compare_with_forks
from workspace_todo.sources.branches.landing import Landings
from workspace_todo.sources.branches.model import (
    FINISHED_STAGES,
    MOST_BRANCHES,
    MOST_WORKTREES,
    RECENT_DAYS,
    BranchTask,
    SideBranch,
)
from workspace_todo.sources.branches.on_disk import CheckoutFiles
from workspace_todo.sources.branches.versions import VersionReader, files_from
from workspace_todo.sources.listed import RepoFolder
from workspace_todo.system import clock
from workspace_todo.system.git.branch_files import Repository
from workspace_todo.system.git.checkouts import branch_at, branch_being_rebased, is_a_hash
from workspace_todo.system.git.forks import Refs, Tip, forks_of, pushed_from_here, read_refs, tip_at
from workspace_todo.system.git.history import GitCheckout, exactly, object_id
from workspace_todo.system.git.ignoring import is_ignored
from workspace_todo.system.storage.versions import Version, confirmed
from workspace_todo.system.text.quoting import counted
from workspace_todo.workspace.model import Repo, Workspace

_NO_BLOB = "0"
_SHORT_HASH = 7


class _Head(NamedTuple):
    """A branch, or a worktree that is on none."""

    name: str
    tip: Tip
    top: str | None = None
    """Of the checkout that is on it."""


class BranchSurvey:
    """Of one repo, as it is in its main checkout."""

    def __init__(self, workspace: Workspace, repo: Repo, repository: Repository) -> None:
        self._workspace = workspace
        self._repository = repository
        self._checkout = GitCheckout(repository.top, workspace.git_timeout)
        self._reader = VersionReader(workspace, RepoFolder.of(repo, self._checkout))
        layout = [(source.kind, source.path, source.name) for source in self._reader.sources]
        self._cache_entry = (f"forks:{repo.name}:{repo.home}", (layout, repo.sources, repo.encoding))
        self._last: dict[str, Any] = {}
        self._kept: dict[str, Any] = {}
        self.versions: list[Version] = []
        """Of the task files that were read in checkouts."""
        self.warnings: list[str] = []

    def branches(self) -> list[SideBranch]:
        """Those that have changed a task. Raises WtodoError if git fails for the whole repo."""
        self._last = self._workspace.cache.get(*self._cache_entry) or {}
        refs = read_refs(self._checkout)
        home = self._head_at(self._repository.top, refs)
        if home is None:
            return []  # it has no commit yet
        sides = [head for head in self._other_heads(refs) if head.name != home.name or head.top]
        if refs.default in (None, home.name):
            found = self._compare("sides", sides, [home.tip.commit], refs)
        else:
            found = self._compare_beside_default(home, sides, refs)
        self._workspace.cache.put(*self._cache_entry, self._kept)
        return [branch for branch in found if branch.tasks]

    def finished_in_worktrees(self, surveyed: list[Version]) -> list[SideBranch]:
        """What can be told with no git: the tasks that are finished in a worktree, and not in the main checkout.

        That also fits one that was reopened here. So a worktree is left out if its files are as they were `surveyed`.
        """
        earlier = {path: (path, stamp, checksum) for path, stamp, checksum in surveyed}
        home = CheckoutFiles(self._reader, self._repository.top, [])
        found = []
        for top in self._repository.other_worktrees()[:MOST_WORKTREES]:
            there = CheckoutFiles(self._reader, top, [])
            self.versions += there.versions
            if all(path in earlier and confirmed(earlier[path]) for path, _, _ in there.versions):
                continue
            differing = {path: data for path, data in there.files.items() if data != home.files.get(path)}
            changed = self._reader.changed_tasks(home.files, differing)
            tasks = [task for task in changed if task.key_at_fork and task.stage in FINISHED_STAGES]
            found.append(SideBranch(_shown(branch_at(top) or ""), self._folder_in(top), False, tasks))
        return found

    def _compare_beside_default(self, home: _Head, sides: list[_Head], refs: Refs) -> list[SideBranch]:
        """The main checkout is on a branch of its own. The others have landed once it or the default has them."""
        default = _Head(str(refs.default), refs.branches[str(refs.default)])
        others = [head for head in sides if head.name != default.name]
        default = next((head for head in sides if head.name == default.name), default)
        found = self._compare("sides", others, [home.tip.commit, default.tip.commit], refs)
        if home.name in refs.branches:
            found += self._compare("home", [home], [default.tip.commit], refs)
        ahead = self._compare("default", [default], [home.tip.commit], refs._replace(pushed=[]))
        return [*found, *(branch._replace(is_default=True) for branch in ahead)]

    def _other_heads(self, refs: Refs) -> list[_Head]:
        tops = self._repository.other_worktrees()
        heads = [head for top in tops[:MOST_WORKTREES] if (head := self._head_at(top, refs))]
        checked_out = {head.name for head in heads}
        oldest = clock.now().timestamp() - RECENT_DAYS * 86400
        recent = [name for name, tip in refs.branches.items() if tip.time >= oldest and name != refs.default]
        recent = [name for name in recent if name not in checked_out]
        if left_out := len(tops[MOST_WORKTREES:]):
            cause = f"it has over {MOST_WORKTREES} worktrees"
            self.warnings.append(
                f"{cause}, so what is uncommitted is left out of {counted(left_out, 'worktree')}, the least used."
            )
        if left_out := len(recent[MOST_BRANCHES:]):
            cause = f"it has over {MOST_BRANCHES:,} recent branches"
            self.warnings.append(f"{cause}, so the tasks on the oldest {left_out:,} are left out.")
        return [*heads, *(_Head(name, refs.branches[name]) for name in recent[:MOST_BRANCHES])]

    def _head_at(self, top: str, refs: Refs) -> _Head | None:
        """None if it has no commit, or names one that is gone."""
        name = branch_at(top) or ""
        tip = tip_at(self._checkout, name) if is_a_hash(name) else refs.branches.get(name)
        return _Head(_shown(name), tip, top) if tip else None

    def _compare(self, role: str, heads: list[_Head], targets: list[str], refs: Refs) -> list[SideBranch]:
        if not heads:
            return []
        last_tips, last_landings = self._last.get(role, ({}, None))
        known = {tip: Forked.from_plain_data(data) for tip, data in last_tips.items()}
        tips = compare_with_forks(self._reader, self._forks_of(heads, targets, refs.pushed), known)
        landings = Landings(self._reader, targets, tips, last_landings)
        found = []
        for head in heads:
            if forked := tips.get(head.tip.commit):
                tasks = self._tasks_on(head, forked)
                tasks = [task for task in tasks if not (task.committed and landings.has_landed(task, head.tip.commit))]
                found.append(SideBranch(head.name, self._folder_in(head.top) if head.top else None, False, tasks))
        self._kept[role] = ({tip: forked.as_plain_data() for tip, forked in tips.items()}, landings.as_plain_data())
        return found

    def _forks_of(self, heads: list[_Head], targets: list[str], pushed: list[str]) -> dict[str, str]:
        """By tip. A branch may have been made from one of `pushed`, whose commits are then not its own."""
        tips = {head.tip.commit for head in heads}
        forks = forks_of(self._checkout, tips, targets)
        if set(pushed) <= set(targets):
            return forks
        # One that lies wholly in them was merged on the forge, and has yet to land here. Or it was only just made.
        just_made = tips.intersection(pushed)
        if just_made:
            just_made -= pushed_from_here(self._checkout)
        later = forks_of(self._checkout, tips, [*targets, *pushed])
        return forks | {tip: fork for tip, fork in later.items() if fork != tip or tip in just_made}

    def _tasks_on(self, head: _Head, forked: Forked) -> list[BranchTask]:
        committed = [task._replace(time=head.tip.time) for task in forked.tasks]
        if head.top is None or branch_being_rebased(head.top):
            return committed
        disk = CheckoutFiles(self._reader, head.top, list(forked.blobs_at_fork))
        self.versions += disk.versions
        state = (forked.fork, head.tip.commit, disk.checksums)
        last_state, last_tasks = self._last.get(head.top, (None, []))
        if state == last_state:
            tasks = [BranchTask(*task) for task in last_tasks]
        else:
            try:
                tasks = self._with_uncommitted(head, forked._replace(tasks=committed), disk)
            except WtodoError as error:
                self.warnings.append(f"what is uncommitted in {head.top} is left out: {error}")
                return committed
        self._kept[head.top] = (state, [tuple(task) for task in tasks])
        return tasks

    def _with_uncommitted(self, head: _Head, forked: Forked, disk: CheckoutFiles) -> list[BranchTask]:
        commit, folder = head.tip.commit, self._reader.folder
        places = [folder.in_checkout(source.real_path) for source in self._reader.sources_of(disk.files)]
        at_tip = self._checkout.files_at(commit, [exactly(place) for place in places]) if places else {}
        edited = {
            path: data
            for path, data in disk.files.items()
            if object_id("blob", data, like=commit) != at_tip.get(path)
            and (path in at_tip or not self._is_ignored(disk.top, path))
        }
        if not edited or self._reader.has_a_conflict(edited):
            return forked.tasks
        at_fork = {path: at_tip.get(path, _NO_BLOB) for path in edited} | forked.blobs_at_fork
        before = files_from(at_fork, self._checkout.blobs(at_fork.values()))
        after = {path: disk.files.get(path) for path in before}
        committed = {(task.key, task.title, task.stage): task for task in forked.tasks}
        time = max(map(disk.modified, edited))
        return [
            committed.get((task.key, task.title, task.stage)) or task._replace(committed=False, time=time)
            for task in self._reader.changed_tasks(before, after)
        ]

    def _is_ignored(self, top: str, path: str) -> bool:
        """No merge brings such a file along, so its tasks never land."""
        workspace = self._workspace
        return is_ignored(top, os.path.join(top, path), workspace.cache, workspace.git_timeout) is not False

    def _folder_in(self, top: str) -> str:
        return os.path.normpath(os.path.join(top, self._reader.folder.prefix))


def _shown(branch_or_commit: str) -> str:
    return branch_or_commit[:_SHORT_HASH] if is_a_hash(branch_or_commit) else branch_or_commit
