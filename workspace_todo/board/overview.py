"""The state of every repo at a glance."""

from collections import Counter
from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.git.status import GitState
from workspace_todo.model import State, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.model import Repo


class Counts(NamedTuple):
    open: int
    active: int
    blocked: int
    """Part of both `open` and `active`."""
    done: int


class RepoStatus(NamedTuple):
    file: TaskFile
    """The main one."""
    counts: Counts
    """Of all the repo's sources."""
    git: GitState | None

    @property
    def is_idle(self) -> bool:
        """Nothing to do, nothing to commit, push or pull, and nothing wrong."""
        git_news = self.git is not None and bool(self.git.dirty_files or self.git.ahead or self.git.behind)
        unread = any(problem.kind == "no-tasks" for problem in self.file.problems)
        return not (self.counts.open or self.counts.active or git_news or unread or self.file.error)


class Goal(NamedTuple):
    """A task of the meta-TODO that depends on work in the repos."""

    task: Task
    done: int
    total: int
    repos: list[str]


def survey(board: Board, repos: list[Repo], *, git: bool = True) -> list[RepoStatus]:
    asking = GitSurvey(board.context, repos if git else [])
    counts: dict[str, Counter[str]] = {repo.name: Counter() for repo in repos}
    for file in board.files(repos):
        counts[file.repo.name].update(file.counts)
    blocked = Counter(task.repo for task in board.dependencies.blocked_tasks)
    states = asking.states()

    def status_of(repo: Repo) -> RepoStatus:
        own = counts[repo.name]
        numbers = Counts(own[State.OPEN], own[State.ACTIVE], blocked[repo.name], own[State.DONE])
        return RepoStatus(board.main_file(repo), numbers, states.get(repo.name))

    return [status_of(repo) for repo in repos]


def goals(board: Board) -> list[Goal]:
    """Progress counts the leaves under everything that the goal and its subtasks depend on."""
    found = []
    for root in board.main_file(board.workspace.inbox).children.get(None, []):
        targets = [target for task in board.family(root) for target in board.dependencies.of(task)]
        if not root.unfinished or not targets:
            continue
        members = {member for target in targets if target.task for member in board.family(target.task)}
        leaves = [
            task for task in members if task.state not in (State.CANCELLED, State.DELETED) and not board.children(task)
        ]
        lost = [target for target in targets if target.task is None]
        done = sum(not all(up.unfinished for up in [*board.ancestors(leaf), leaf]) for leaf in leaves)
        done += sum(not target.blocks for target in lost)
        repos = sorted({target.ref.repo for target in targets if target.ref.key}, key=str.casefold)
        found.append(Goal(root, done, len(leaves) + len(lost), repos))
    return found
