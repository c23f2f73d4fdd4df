"""How each task stands on the branches that have not landed, which is to say reached the main checkout."""

from collections.abc import Iterable

from workspace_todo.model import IN_REVIEW, Ref, State, Task
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.tasks.branches.joining import JoinedRepo
from workspace_todo.tasks.branches.model import OnBranch
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.model import Repo


class Branches:
    """Each repo's are read when they are first asked for."""

    def __init__(self, tree: TaskTree) -> None:
        self._tree = tree
        self._joined: dict[str, JoinedRepo] = {}

    def of(self, task: Task) -> list[OnBranch]:
        """Each branch on which it was added, started, put in review or finished. The caller's own is among them."""
        return self._in(task.repo).by_key.get(task.key, [])

    def elsewhere(self, task: Task) -> list[OnBranch]:
        return [one for one in self.of(task) if not one.is_here]

    def worth_saying(self, task: Task) -> list[OnBranch]:
        """Of the caller's own branch, the task shows all but that its end is not merged."""
        return [one for one in self.of(task) if one.is_finished or not one.is_here]

    def is_finished_elsewhere(self, task: Task) -> bool:
        return any(one.is_finished for one in self.elsewhere(task))

    def is_started_elsewhere(self, task: Task) -> bool:
        """Whether the furthest that it has come on another branch is to be started."""
        stages = {one.stage for one in self.elsewhere(task)} - {State.OPEN.value}
        return stages == {State.ACTIVE}

    def is_out_of_reach(self, task: Task) -> bool:
        """Whether no work on it is left to do here: it is only on another branch, or is finished or in review there."""
        is_past_work = any(one.is_finished or one.stage == IN_REVIEW for one in self.elsewhere(task))
        return is_past_work or task in self._tree.guests

    def changed_in(self, repos: Iterable[Repo]) -> list[Task]:
        """Every task of these repos that `of` has something to say about."""
        repos = list(repos)
        self._tree.survey_branches(repos)
        return [task for repo in repos for task in self._in(repo.name).tasks.values()]

    def added_in(self, repos: Iterable[Repo]) -> list[Task]:
        """The guests: those of them that the caller's copy lacks."""
        return [task for task in self.changed_in(repos) if task in self._tree.guests]

    def guest_at(self, ref: Ref) -> Task | None:
        """The task with this ref on another branch or in the main checkout, if the caller's copy has none."""
        repo = self._tree.workspace.find_repo(ref.repo)
        return self._in(repo.name).guests.get(ref.key) if repo else None

    def has_landed_finished(self, task: Task) -> bool:
        """Whether it is finished in the main checkout."""
        if self._tree.repo_of(task).in_worktree:
            at_home = self._in(task.repo).in_main_checkout.get(task.key)
            if at_home:
                return not at_home.unfinished
        elif task not in self._tree.guests:
            return not task.unfinished
        return not task.unfinished and all(one.has_landed for one in self.of(task))

    def is_finished_for(self, waiter: Task, task: Task) -> bool:
        """Whether the waiter may build on it: it has landed finished, or is finished on the waiter's own branch."""
        if self.has_landed_finished(task):
            return True
        is_finished_here = not task.unfinished and task not in self._tree.guests
        return is_finished_here and self.share_a_checkout(self._tree.repo_of(waiter), self._tree.repo_of(task))

    def share_a_checkout(self, one: Repo, other: Repo) -> bool:
        return one.name == other.name or (checkout_above(one.path) or one.path) == checkout_above(other.path)

    def _in(self, repo: str) -> JoinedRepo:
        if repo not in self._joined:
            self._joined[repo] = JoinedRepo(self._tree, self._tree.workspace.repo(repo))
        return self._joined[repo]
