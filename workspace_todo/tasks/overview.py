"""The state of every repo at a glance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from workspace_todo.model import State, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.status import GitState
from workspace_todo.tasks.not_counted import NotCounted, not_counted_in
from workspace_todo.tasks.query import files_in_scope, in_sources
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tasks.uncommitted import uncommitted_work
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.model import Repo

FINISHED, DORMANT = "finished", "dormant"


class Counts(NamedTuple):
    open: int
    active: int
    blocked: int
    """Part of both `open` and `active`."""
    done: int


class SourceStatus(NamedTuple):
    file: TaskFile
    counts: Counts
    folded: str | None
    """Why a summary leaves it out: `finished`, or `dormant` for a plan that nobody has touched for long."""


class RepoStatus(NamedTuple):
    file: TaskFile
    """The main one."""
    counts: Counts
    """Of all the repo's sources, but for its dormant plans."""
    git: GitState | None
    sources: list[SourceStatus]
    not_counted: list[NotCounted]
    on_branches: list[Task]
    """Those that a branch has added, started or finished."""

    @property
    def active(self) -> list[Task]:
        return [task for source in self.sources if not source.folded for task in source.file.active]

    @property
    def dormant(self) -> int:
        """How many unfinished tasks its dormant plans have."""
        return sum(source.file.unfinished for source in self.sources if source.folded == DORMANT)

    @property
    def is_idle(self) -> bool:
        """Nothing to do, nothing to commit, push or pull, nothing left uncounted, and nothing wrong."""
        git_news = self.git is not None and bool(self.git.dirty_files or self.git.ahead or self.git.behind)
        is_broken = self.file.error or any(source.file.error for source in self.sources)
        has_work = self.counts.open or self.counts.active or self.on_branches
        return not (has_work or git_news or self.not_counted or is_broken)


class Goal(NamedTuple):
    """A task of the meta-TODO that depends on work in the repos."""

    task: Task
    done: int
    total: int
    repos: list[str]
    unmerged: int = 0
    """How many more are finished on a branch that has not landed."""


def survey(task_set: TaskSet, repos: list[Repo], *, git: bool = True, sources: Sequence[str] = ()) -> list[RepoStatus]:
    """With `sources`, only those are counted, and none of them is folded."""
    asking = GitSurvey(task_set.context, repos if git else [])
    task_set.survey_branches(repos)
    blocked = Counter(map(task_set.file_of, filterfalse(task_set.is_hidden, task_set.dependencies.blocked_tasks)))
    by_repo: dict[str, list[SourceStatus]] = {repo.name: [] for repo in repos}
    for file in files_in_scope(task_set, repos, sources):
        counts = Counts(file.counts[State.OPEN], file.counts[State.ACTIVE], blocked[file], file.counts[State.DONE])
        if file.error or not file.source.name or file.counts.total() or file.source.is_put_away:
            by_repo[file.repo.name].append(SourceStatus(file, counts, None if sources else _why_folded(task_set, file)))
    states = asking.states()
    return [
        RepoStatus(
            task_set.main_file(repo),
            total_of(source.counts for source in by_repo[repo.name] if source.folded != DORMANT),
            states.get(repo.name),
            by_repo[repo.name],
            [] if sources else not_counted_in(task_set, repo),
            _on_branches(task_set, repo, sources),
        )
        for repo in repos
    ]


def _on_branches(task_set: TaskSet, repo: Repo, sources: Sequence[str]) -> list[Task]:
    return [task for task in task_set.branches.changed_in([repo]) if in_sources(task_set.file_of(task).source, sources)]


def total_of(counts: Iterable[Counts]) -> Counts:
    each = list(counts)
    return Counts(
        open=sum(one.open for one in each),
        active=sum(one.active for one in each),
        blocked=sum(one.blocked for one in each),
        done=sum(one.done for one in each),
    )


def _why_folded(task_set: TaskSet, file: TaskFile) -> str | None:
    if not file.source.name or file.error:
        return None
    if not file.unfinished:
        return FINISHED
    return DORMANT if task_set.is_dormant(file) else None


def only_tasks_changed(task_set: TaskSet, status: RepoStatus) -> bool:
    """Whether something is uncommitted, and all of it only keeps track of tasks."""
    if not (status.git and status.git.dirty_files):
        return False
    return not uncommitted_work(task_set, status.file.repo, status.git.dirty_files)


def with_marks_as_open(status: RepoStatus, marks: Counter[TaskFile]) -> RepoStatus:
    """`marks` says how many active tasks of each file are to count as open."""

    def moved(counts: Counts, number: int) -> Counts:
        return counts._replace(open=counts.open + number, active=counts.active - number)

    sources = [source._replace(counts=moved(source.counts, marks[source.file])) for source in status.sources]
    return status._replace(counts=moved(status.counts, sum(marks[one.file] for one in sources)), sources=sources)


def goals(task_set: TaskSet) -> list[Goal]:
    """Progress counts the leaves under everything that the goal and its subtasks depend on."""
    found = []
    for root in task_set.main_file(task_set.workspace.inbox).children.get(None, []):
        targets = [target for task in task_set.family(root) for target in task_set.dependencies.of(task)]
        if not root.unfinished or not targets or task_set.is_hidden(root):
            continue
        members = {member for target in targets if target.task for member in task_set.family(target.task)}
        leaves = [
            task
            for task in members
            if task.state not in (State.CANCELLED, State.DELETED) and not task_set.children(task)
        ]
        lost = [target for target in targets if target.task is None]
        lines = [[*task_set.ancestors(leaf), leaf] for leaf in leaves]
        to_land = [line for line in lines if not any(map(task_set.branches.has_landed_finished, line))]
        done = len(lines) - len(to_land) + sum(not target.blocks for target in lost)
        unmerged = sum(any(one.is_finished for task in line for one in task_set.branches.of(task)) for line in to_land)
        repos = sorted({target.ref.repo for target in targets if target.ref.key}, key=str.casefold)
        found.append(Goal(root, done, len(leaves) + len(lost), repos, unmerged))
    return found
