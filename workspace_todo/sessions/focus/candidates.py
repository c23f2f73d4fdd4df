"""The tasks that could lead for a caller, from the event log, the checkpoints and the marks in the files."""

import os
from datetime import datetime

from workspace_todo.model import Ref, State, Task
from workspace_todo.sessions.checkpoints import Checkpoint, own_checkpoint, recent_checkpoints
from workspace_todo.sessions.focus.lead import Basis, Candidate
from workspace_todo.sessions.focus.marks import is_recent, unclaimed_marks
from workspace_todo.system.storage.versions import Version, version_of
from workspace_todo.tasks.claims import claim_on, claimed_tasks, held_by, is_the_same_task
from workspace_todo.tasks.ledger import LastWork
from workspace_todo.tasks.task_set import TaskSet, open_task_set
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.worktrees import worktree_of


def find_candidates(task_set: TaskSet) -> tuple[TaskSet, list[Candidate]]:
    """The likeliest first, with their task set: work that was begun in a worktree goes on there."""
    there, own = _own_work(task_set)
    if own and own[0].is_active:
        return there, own
    offers = [offer for offer in _offers(task_set) if not _is_in_another_worktree(task_set, offer)]
    if own and not _yields(there, own[0], offers):
        return there, own
    if offers and (claim := task_set.ledger.claims.get(Ref(offers[0].ref))):
        task_set = in_worktree(task_set, offers[0].repo, claim.worktree)
    return task_set, offers


def read_candidates(context: Context) -> tuple[list[Candidate], list[Version]]:
    """For a caller with no task set. They come with the versions of the files that they rest on."""
    # Checkpoints have a say too. Each is replaced whole, which changes their folder.
    checkpoints = version_of(context.workspace.state.checkpoints)
    task_set = open_task_set(context)
    there, candidates = find_candidates(task_set)
    return candidates, list(dict.fromkeys([checkpoints, *task_set.versions, *there.versions]))


def in_worktree(task_set: TaskSet, repo_name: str, worktree: str | None) -> TaskSet:
    """The task set with that repo read in the worktree, if that still exists and the caller is not in another."""
    workspace = task_set.workspace
    repo = workspace.find_repo(repo_name)
    path = os.path.realpath(os.path.join(workspace.root, worktree or "."))
    if not worktree or repo is None or repo.in_worktree:
        return task_set
    if not os.path.isdir(path) or workspace.member_at(path) is not repo:
        return task_set
    return TaskSet(task_set.context.in_worktree(repo, path))


def _is_in_another_worktree(task_set: TaskSet, offer: Candidate) -> bool:
    """Whether the caller stands in one worktree of the task's repo, and the task is under way in another."""
    repo, claim = task_set.workspace.repo(offer.repo), task_set.ledger.claims.get(Ref(offer.ref))
    return (
        repo.in_worktree and claim is not None and claim.worktree not in (None, worktree_of(task_set.workspace, repo))
    )


def _own_work(task_set: TaskSet) -> tuple[TaskSet, list[Candidate]]:
    last = _last_work(task_set)
    latest = last
    for ref, claim in task_set.ledger.claims.items():
        if task_set.actor.owns(claim.agent, claim.session):
            latest = LastWork(ref, claim.since, claim.worktree)
    if latest is None:
        return task_set, []
    task_set = in_worktree(task_set, latest.ref.repo, latest.worktree)
    held = held_by(task_set)
    first = _own_task(task_set, held, last)
    if first is None:
        repo = task_set.workspace.find_repo(latest.ref.repo)
        name = repo.name if repo else latest.ref.repo
        return task_set, [Candidate(name, str(latest.ref), "", _seconds(latest.time), str(Basis.LAST_TASK), False)]

    def candidate(task: Task) -> Candidate:
        claim = claim_on(task_set, task)
        is_active = task in held or (task.unfinished and task.state == State.ACTIVE)
        since = claim.since if claim and task in held else (last or latest).time
        basis = Basis.TASK if is_active else Basis.LAST_TASK
        found = Candidate(task.repo, str(task.ref), task.title, _seconds(since), str(basis), is_active)
        return found._replace(worktree=claim.worktree) if claim and claim.worktree else found

    return task_set, [candidate(task) for task in dict.fromkeys([first, *held])]


def _last_work(task_set: TaskSet) -> LastWork | None:
    """What the caller last started, stopped or finished, or named in a checkpoint."""
    logged = task_set.ledger.last_work_of(task_set.actor.agent, task_set.actor.session)
    if logged and (ref := task_set.renumbered(logged.ref, logged.title)) != logged.ref:
        return logged._replace(ref=ref)
    checkpoint = own_checkpoint(task_set.context)
    if not (checkpoint and checkpoint.tasks) or (logged and logged.ref == checkpoint.tasks[0]):
        return logged
    if logged and _seconds(logged.time) >= _seconds(checkpoint.time):
        return logged
    return LastWork(checkpoint.tasks[0], checkpoint.time, logged.worktree if logged else None)


def _own_task(task_set: TaskSet, held: list[Task], last_work: LastWork | None) -> Task | None:
    current = _current_step(task_set, held)
    last = task_set.follow(last_work.ref) if last_work else None
    if last and last_work and _has_taken_its_ref(task_set, last, last_work):
        return current
    # A goal that is held while its steps are done in other repos says less than the last of those steps.
    is_between_steps = current and last and task_set.dependencies.is_blocked(current) and task_set.top(last).unfinished
    if current and not is_between_steps:
        return current
    if last and last.state == State.ACTIVE:
        return last
    repo = task_set.workspace.find_repo(last_work.ref.repo) if last_work else None
    if repo is None or last_work is None:
        return last
    # Someone may have marked the next step by hand, or reworded the task, which gives it another handle.
    nearby = set(task_set.family(task_set.top(last)) if last else task_set.active_in(repo))
    marks = unclaimed_marks(task_set, [repo])
    return next((task for task, marked in marks.items() if task in nearby and is_recent(marked)), last)


def _has_taken_its_ref(task_set: TaskSet, task: Task, work: LastWork) -> bool:
    """Whether the task is another than the one that was worked on, and only has its ref now."""
    return task.ref == work.ref and not is_the_same_task(task_set, task, work.title, work.branch)


def _yields(task_set: TaskSet, ended: Candidate, offers: list[Candidate]) -> bool:
    """Whether work that is over gives way to what is on offer.

    A session's does so only to the same agent's later start outside any session, as its user or its MCP server makes.
    """
    task = task_set.at(Ref(ended.ref)) if ended.title else None
    if task and task_set.top(task).unfinished:
        return False
    if not task_set.actor.session:
        return any(offer.is_active and (offer.basis != Basis.MARK or is_recent(offer.since)) for offer in offers)
    latest = next((offer for offer in offers if offer.agent == task_set.actor.agent), None)
    return latest is not None and latest.basis == Basis.OUTSIDE_START and latest.since > ended.since


def _offers(task_set: TaskSet) -> list[Candidate]:
    """The same agent's starts, then anyone's outside a session, then the marks. Each kind has its latest first."""
    agent = task_set.actor.agent
    claims = {task: claim for task, claim in claimed_tasks(task_set) if claim.agent == agent or not claim.session}
    started = sorted(claims, key=lambda task: claims[task].agent != agent)
    marks = unclaimed_marks(task_set)
    # Of a parent and its step, the step says what is going on.
    marked = sorted(marks, key=lambda task: (any(step in marks for step in task_set.children(task)), -marks[task]))

    def offer(task: Task) -> Candidate:
        if task in marks:
            return Candidate(task.repo, str(task.ref), task.title, marks[task], str(Basis.MARK))
        claim = claims[task]
        basis = Basis.EARLIER_SESSION if claim.session else Basis.OUTSIDE_START
        return Candidate(
            task.repo, str(task.ref), task.title, _seconds(claim.seen), str(basis), True, claim.agent, claim.session
        )

    first = _current_step(task_set, started)
    noted, checkpoint = _latest_noted(task_set)
    if noted and checkpoint and first and noted in claims and claims[noted].agent == claims[first].agent:
        was_noted_later = _seconds(checkpoint.time) >= _seconds(claims[first].since)
        if was_noted_later:
            first = noted
    offers = [offer(task) for task in dict.fromkeys([first, *started, *marked]) if task]
    if noted and checkpoint and not started and noted not in marks and _is_between_steps(task_set, noted, checkpoint):
        since, basis = _seconds(checkpoint.time), str(Basis.EARLIER_SESSION)
        offers.append(
            Candidate(noted.repo, str(noted.ref), noted.title, since, basis, False, agent, checkpoint.session)
        )
    return offers


def _is_between_steps(task_set: TaskSet, task: Task, checkpoint: Checkpoint) -> bool:
    """The same agent noted this task, which nobody holds now, and its family is not finished."""
    then = checkpoint.repos.get(task.repo)
    is_on_that_branch = then is None or then.branch in (None, task_set.branch_of(task_set.repo_of(task)))
    is_open = not claim_on(task_set, task) and task_set.top(task).unfinished
    return checkpoint.agent == task_set.actor.agent and is_on_that_branch and is_open


def _latest_noted(task_set: TaskSet) -> tuple[Task | None, Checkpoint | None]:
    """The latest checkpoint of any session, and its task."""
    checkpoint = next(recent_checkpoints(task_set), None)
    if checkpoint is None or not checkpoint.tasks:
        return None, checkpoint
    return task_set.follow(checkpoint.tasks[0]), checkpoint


def _current_step(task_set: TaskSet, tasks: list[Task]) -> Task | None:
    """The first of them, or a step of it that is among them too."""
    if not tasks:
        return None
    steps = (task for task in tasks if tasks[0] in task_set.ancestors(task))
    return next(steps, tasks[0])


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()
