"""Everything that waits for the user, as one list. A new kind is a `NeedKind`, and a finder in `_FINDERS`."""

from collections.abc import Iterable, Iterator, Sequence

from workspace_todo.model import IN_REVIEW
from workspace_todo.sessions.focus.marks import last_changed
from workspace_todo.sessions.focus.workers import Worker
from workspace_todo.sessions.needs.abandoned import abandoned_edits
from workspace_todo.sessions.needs.model import Need, NeedKind, NeedSearch
from workspace_todo.sessions.waiting import Awaited
from workspace_todo.sources.holds import is_in_review
from workspace_todo.system.storage.files import modified_or_zero
from workspace_todo.tasks.branches.model import furthest, in_words
from workspace_todo.tasks.overview import RepoStatus
from workspace_todo.tasks.query import in_sources
from workspace_todo.tasks.task_set import TaskSet

WAIT_IN_WORDS = {
    Awaited.PROMPT: "has ended its turn",
    Awaited.PERMISSION: "asks for a permission",
    Awaited.ANSWER: "asks a question",
}


def needs_you(
    task_set: TaskSet,
    statuses: Iterable[RepoStatus],
    workers: list[Worker],
    *,
    sources: Sequence[str] = (),
    git: bool = True,
) -> list[Need]:
    """What waits in these repos, by kind, and the longest wait first. With `sources`, only for their tasks."""
    by_repo = {status.file.repo: status.git for status in statuses}
    known = {repo.path: state for repo, state in by_repo.items() if state}
    search = NeedSearch(task_set, list(by_repo), workers, known if git else None)
    names: set[str | None] = {repo.name for repo in by_repo}
    if len(names) == len(task_set.workspace.repos):
        names.add(None)
    needs = [need for find in _FINDERS for need in find(search) if need.repo in names]
    if sources:
        needs = [need for need in needs if need.task and in_sources(task_set.file_of(need.task).source, sources)]
    return sorted(needs, key=lambda need: (list(NeedKind).index(need.kind), need.since))


def _waiting_agents(search: NeedSearch) -> Iterator[Need]:
    """One for each session, though it may work in several repos. The caller's own is plainly not waiting."""
    task_set = search.task_set
    told = {task_set.actor.session}
    for worker in sorted(search.workers, key=lambda worker: worker.repo not in [repo.name for repo in search.repos]):
        if worker.wait is None or worker.session in told:
            continue
        told.add(worker.session)
        repo = task_set.workspace.find_repo(worker.repo or "")
        yield Need(
            NeedKind.WAITING,
            worker.repo,
            worker.tasks[0] if worker.tasks else None,
            worker.wait.since,
            WAIT_IN_WORDS[worker.wait.awaited],
            agent=worker.agent,
            harness=worker.harness,
            session=worker.session,
            branch=worker.branch,
            worktree=worker.folder if repo and worker.folder != repo.home else None,
        )


def _tasks_on_branches(search: NeedSearch) -> Iterator[Need]:
    """Those that are finished or in review there. A parent speaks for its steps."""
    task_set, branches = search.task_set, search.task_set.branches
    for task in branches.changed_in(search.repos):
        best = furthest([one for one in branches.of(task) if not one.has_landed])
        if not best:
            continue
        first = best[0]
        above = [one for parent in task_set.ancestors(task) for one in branches.of(parent) if one.is_finished]
        if first.is_finished and all(one.branch != first.branch for one in above):
            kind = NeedKind.UNMERGED
        elif first.stage == IN_REVIEW and not first.is_here:
            kind = NeedKind.REVIEW
        else:
            continue
        reason = in_words(best)
        if pull := task_set.pulls.for_branch(task, first):
            reason += f" ({pull.in_words})"
        yield Need(kind, task.repo, task, first.time, reason, branch=first.branch, worktree=first.worktree)


def _tasks_in_review(search: NeedSearch) -> Iterator[Need]:
    task_set = search.task_set
    files = [file for repo in search.repos for file in task_set.files_of(repo) if file.has_review]
    marked = {
        file: [task for task in file.tasks if is_in_review(task) and not task_set.readiness.deferred_until(task)]
        for file in files
        if not (task_set.is_dormant(file) or file.source.is_put_away or file.source.is_copy)
    }
    if search.git is None:
        times = {task: modified_or_zero(task_set.path_of(task)) for tasks in marked.values() for task in tasks}
    else:
        times = last_changed(task_set, marked)
    for task, since in times.items():
        if not task_set.branches.is_finished_elsewhere(task):
            yield Need(NeedKind.REVIEW, task.repo, task, since, "in review")


def _pulls_to_review(search: NeedSearch) -> Iterator[Need]:
    for repo in search.repos:
        for pull in search.task_set.pulls.in_repo(repo):
            if pull.review_asked and not search.task_set.is_hidden(pull.task):
                yield Need(NeedKind.REVIEW, repo.name, pull.task, pull.review_asked, "awaits your review")


_FINDERS = (_waiting_agents, _tasks_on_branches, _tasks_in_review, _pulls_to_review, abandoned_edits)
