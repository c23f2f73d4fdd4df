"""Pairing the tasks that a repo's branches have changed with those of the caller's copy.

A task that this copy lacks gets a *guest*: a `Task` that can be listed, shown and linked to, and never changed.
"""

import os
from collections import Counter
from typing import NamedTuple

from workspace_todo.formats.core.handles import handle_of
from workspace_todo.model import Ref, State, Task
from workspace_todo.sources.branches.model import BranchTask, SideBranch, progress_of, stage_of
from workspace_todo.sources.registry import kind_named
from workspace_todo.sources.repo_sources import RepoSources
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile, unpacked
from workspace_todo.system.git.checkouts import branch_at
from workspace_todo.system.storage.files import modified_or_zero
from workspace_todo.tasks.branches.model import OnBranch
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.model import Repo


class _Identity(NamedTuple):
    """By this, an added task is known again after a merge has given it another id."""

    source: str
    parent: str | None
    title: str
    due: str | None

    @classmethod
    def of(cls, task: Task) -> "_Identity":
        return cls(task.source, task.parent, task.title, task.due)


class JoinedRepo:
    def __init__(self, tree: TaskTree, repo: Repo) -> None:
        self._tree = tree
        self._repo = repo
        self.by_key: dict[str, list[OnBranch]] = {}
        self.tasks: dict[str, Task] = {}
        """Those of `by_key`, be they guests or not."""
        self.guests: dict[str, Task] = {}
        self.in_main_checkout: dict[str, Task] = {}
        """By key, its tasks there. Empty unless the caller's copy is a worktree."""
        self._guest_files: dict[str, TaskFile] = {}
        self._alike: dict[str, dict[_Identity, Task]] = {}

        branches = tree.side_branches(repo)
        added = {(task.key, task.title) for branch in branches for task in branch.tasks if not task.key_at_fork}
        self._titles_with_key = Counter(key for key, _ in added)
        if repo.in_worktree:
            self._take_in_main_checkout(branches)
        for branch in branches:
            self._take_in(branch)

    def _take_in_main_checkout(self, branches: list[SideBranch]) -> None:
        """What it has gained since the caller's worktree branched off."""
        own = [task for branch in branches if branch.folder == self._repo.path for task in branch.tasks]
        decided_here = {task.key for task in own if not task.key_at_fork or task.stage == State.OPEN}
        unmerged = {task.key for branch in branches if branch.folder == self._repo.home for task in branch.tasks}
        name = branch_at(self._repo.home) or "the main checkout"
        for file in self._files_of_main_checkout():
            landed = OnBranch(name, None, "", True, modified_or_zero(file.path), has_landed=True)
            for there in file.tasks:
                if there.key in decided_here:
                    continue
                self.in_main_checkout[there.key] = there
                here = self._tree.at(there.ref)
                if here is None:
                    there.file = there.file or file.path
                    self._add_guest(there, file.source)
                elif _is_further(stage_of(there), here) and there.key not in unmerged:
                    self._note(here, landed._replace(stage=stage_of(there)))

    def _files_of_main_checkout(self) -> list[TaskFile]:
        workspace = self._tree.workspace.with_main_checkouts()
        found = RepoSources(workspace, workspace.repo(self._repo.name))
        files = found.read(source for source in found.sources if not source.is_copy)
        self._tree.rest_on(found.versions)
        return files

    def _take_in(self, branch: SideBranch) -> None:
        is_here = branch.folder == self._repo.path
        worktree = None if branch.folder == self._repo.home else branch.folder
        keys_here: dict[str, str] = {}  # of the tasks that it has added
        for changed in branch.tasks:
            if is_here:
                task = self._tree.at(Ref.of(self._repo.name, changed.key))
            elif changed.key_at_fork:
                task = self._forked_from(changed)
            else:
                task = self._added_as(changed, branch, keys_here)
            if task and self._is_news(changed, task, branch):
                state = OnBranch(branch.name, worktree, changed.stage, changed.committed, changed.time)
                self._note(task, state._replace(is_here=is_here, has_landed=branch.is_default))

    def _is_news(self, changed: BranchTask, task: Task, branch: SideBranch) -> bool:
        """Whether the main checkout lacks the change. It may have it uncommitted, as after `git merge --squash`."""
        if changed.stage == State.OPEN and changed.key_at_fork:
            return False  # it was only stopped or reopened there
        if branch.folder == self._repo.home:
            return True
        if at_home := self.in_main_checkout.get(task.key):
            return _is_further(changed.stage, at_home)
        if branch.folder == self._repo.path or self.guests.get(task.key) is task:
            return True
        return _is_further(changed.stage, task, by_a_claim=task in self._tree.file_of(task).started_unmarked)

    def _forked_from(self, changed: BranchTask) -> Task | None:
        """Since the fork, it may have got another ref here."""
        tree = self._tree
        ref = tree.renumbered(Ref.of(self._repo.name, str(changed.key_at_fork)), str(changed.title_at_fork))
        task = tree.at(ref) or self.guests.get(ref.key) or tree.follow(ref)
        if task is None and not tree.workspace.is_for_a_hook:
            task = tree.reworded(ref)
        return task if task and task.repo == self._repo.name else None

    def _added_as(self, changed: BranchTask, branch: SideBranch, keys_here: dict[str, str]) -> Task | None:
        """The same task here, or a guest. None for the next round of a repeating task, which has no ref of its own."""
        (task,) = unpacked(changed.whole)
        parent = keys_here.get(task.parent or "", task.parent)
        task.parent = parent if parent and self._at(parent) else None
        same = self._with_its_name(task)
        may_have_another_key = task.id is None or self._at(task.key) is not None
        if same is None and may_have_another_key:
            same = self._alike_in(changed.source).get(_Identity.of(task))
        if same is None and (self._at(task.key) or self._titles_with_key[task.key] > 1):
            task.key = f"{task.source}/{handle_of(task.title)}".removeprefix("/")
            same = self._with_its_name(task)
        if same is None:
            if self._at(task.key):
                return None
            below_the_repo = os.path.relpath(task.file or changed.path, self._repo.home)
            task.file = os.path.normpath(os.path.join(branch.folder or self._repo.home, below_the_repo))
            self._add_guest(task, kind_named(changed.kind)(self._tree.workspace, self._repo, changed.path, task.source))
            same = task
        keys_here[changed.key] = same.key
        return same

    def _with_its_name(self, task: Task) -> Task | None:
        """The task here that has its key, its title and its date."""
        other = self._at(task.key)
        return other if other and (other.title, other.due) == (task.title, task.due) else None

    def _at(self, key: str) -> Task | None:
        return self._tree.at(Ref.of(self._repo.name, key)) or self.guests.get(key)

    def _alike_in(self, source: str) -> dict[_Identity, Task]:
        if source not in self._alike:
            self._alike[source] = {_Identity.of(task): task for task in self._own_tasks(source) if not task.archived}
        return self._alike[source]

    def _own_tasks(self, source: str) -> list[Task]:
        own = self._tree.repo_sources(self._repo).by_name.get(source)
        return self._tree.read(own).tasks if own else []

    def _add_guest(self, task: Task, source: Source) -> None:
        """Its file holds only guests, but finds a parent among the source's own tasks too."""
        if source.name not in self._guest_files:
            file = self._guest_files[source.name] = TaskFile(source, None)
            file.repo = self._repo
            file.by_key = {own.key: own for own in self._own_tasks(source.name)}
        file = self._guest_files[source.name]
        file.tasks.append(task)
        file.by_key[task.key] = self.guests[task.key] = task
        self._tree.guests[task] = file

    def _note(self, task: Task, state: OnBranch) -> None:
        self.tasks[task.key] = task
        self.by_key.setdefault(task.key, []).append(state)


def _is_further(stage: str, task: Task, *, by_a_claim: bool = False) -> bool:
    """A task that is active only `by_a_claim` is still open in its file."""
    own = State.OPEN if by_a_claim and stage_of(task) == State.ACTIVE else stage_of(task)
    return progress_of(stage) > progress_of(own)
