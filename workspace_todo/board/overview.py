"""The state of every repo at a glance."""

from collections import Counter
from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.git.run import GitState, GitSurvey
from workspace_todo.model import State, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.workspace.model import Repo


class Counts(NamedTuple):
    open: int
    active: int
    blocked: int
    """Part of both `open` and `active`."""
    done: int


class RepoStatus(NamedTuple):
    file: TaskFile
    counts: Counts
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
    asking = GitSurvey(board.workspace, repos if git else [])
    files = board.files(repos)
    blocked = Counter(task.repo for task in board.dependencies.blocked_tasks)
    states = asking.states()
    return [
        RepoStatus(
            file,
            Counts(
                file.counts[State.OPEN], file.counts[State.ACTIVE], blocked[file.repo.name], file.counts[State.DONE]
            ),
            states.get(file.repo.name),
        )
        for file in files
    ]


def repo_detail(board: Board, repo: Repo, *, everything: bool = False) -> tuple[RepoStatus, list[Task]]:
    """One repo, with its tasks but for the archived and deleted ones."""
    if error := board.file(repo).error:
        raise error.at(f"{repo.name} cannot be read")
    (status,) = survey(board, [repo])
    return status, [
        task for task in status.file.tasks if everything or not (task.archived or task.state == State.DELETED)
    ]


def goals(board: Board) -> list[Goal]:
    """Progress counts the leaves under everything that the goal and its subtasks depend on."""
    found = []
    for root in board.file(board.workspace.inbox).children.get(None, []):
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
