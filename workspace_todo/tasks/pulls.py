"""What a copy knows of pull requests beyond their tasks: their branches, and which await the user's review."""

from typing import NamedTuple

from workspace_todo.model import State, Task
from workspace_todo.sources.forges.issue import PULLS
from workspace_todo.sources.forges.stored import StoredCopy, issues_in
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.branches.branches import Branches
from workspace_todo.tasks.branches.model import OnBranch
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.model import Repo

_HOW_IT_ENDED = {State.DONE: " is merged on the forge", State.CANCELLED: " was closed unmerged"}


class Pull(NamedTuple):
    task: Task
    branch: str
    is_ours: bool
    """Its branch is in the project itself, or the user opened it. In a stranger's fork, a name means nothing."""
    review_asked: int
    """Since when it awaits the user's review, or 0."""
    ended: int

    @property
    def in_words(self) -> str:
        return self.task.ref + _HOW_IT_ENDED.get(self.task.state, "")


class Pulls:
    def __init__(self, tree: TaskTree, branches: Branches) -> None:
        self._tree = tree
        self._branches = branches
        self._by_repo: dict[str, list[Pull]] = {}
        self._by_branch: dict[str, dict[str, list[Pull]]] = {}

    def in_repo(self, repo: Repo) -> list[Pull]:
        """Those that some sync saw open, the oldest first."""
        if repo.name not in self._by_repo:
            self._by_repo[repo.name] = self._read(repo) if repo.issues else []
        return self._by_repo[repo.name]

    def behind(self, task: Task) -> Pull | None:
        """For a task that is a pull request."""
        return next((pull for pull in self.in_repo(self._tree.repo_of(task)) if pull.task is task), None)

    def finishing(self, task: Task) -> list[Pull]:
        """Those of the branches on which the task is finished."""
        return [pull for one in self._branches.of(task) if (pull := self.for_branch(task, one))]

    def finished_by(self, pull: Pull) -> list[Task]:
        changed = self._branches.changed_in(self._beside(self._tree.repo_of(pull.task)))
        return [task for task in changed if pull in self.finishing(task)]

    def for_branch(self, task: Task, on_branch: OnBranch) -> Pull | None:
        """The one that would land the task's end. A name comes round again, so one that ended before does not."""
        if not on_branch.is_finished or on_branch.has_landed:
            return None
        namesakes = self._ours_by_branch(self._tree.repo_of(task)).get(on_branch.branch, [])
        still_open = [pull for pull in namesakes if pull.task.unfinished]
        ended_since = [pull for pull in namesakes if pull.ended >= on_branch.time]
        return next(reversed(still_open or ended_since), None)

    def _ours_by_branch(self, repo: Repo) -> dict[str, list[Pull]]:
        if repo.name not in self._by_branch:
            by_branch = self._by_branch[repo.name] = {}
            for pull in (pull for member in self._beside(repo) for pull in self.in_repo(member) if pull.is_ours):
                by_branch.setdefault(pull.branch, []).append(pull)
        return self._by_branch[repo.name]

    def _beside(self, repo: Repo) -> list[Repo]:
        """It and the others in its checkout, of which one has the copy."""
        repos = self._tree.workspace.repos
        if not any(other.issues for other in repos):
            return []
        return [other for other in repos if self._branches.share_a_checkout(repo, other)]

    def _read(self, repo: Repo) -> list[Pull]:
        file = next((file for file in self._tree.files_of(repo) if file.source.kind == PULLS and file.total), None)
        if file is None:
            return []
        cache, entry = self._tree.workspace.cache, (f"pulls:{file.path}", (file.source.name, file.checksum))
        if (rows := cache.get(*entry)) is None:
            rows = _rows_of(file)
            cache.put(*entry, rows)
        return [Pull(file.by_key[key], *facts) for key, *facts in rows if key in file.by_key]


def _rows_of(file: TaskFile) -> list[tuple[object, ...]]:
    """Plain data for the cache: each task's key, and the rest of its `Pull`."""
    record = StoredCopy(file.source.workspace.state, file.repo.name).record()
    rows: list[tuple[object, ...]] = []
    for pull in issues_in(file.data):
        is_ours = not pull.is_from_a_fork or (record is not None and pull.author == record.user)
        if pull.branch:
            rows.append((f"{file.source.name}/{pull.number}", pull.branch, is_ours, pull.review_asked, pull.ended))
    return rows
