"""The tasks that could lead for a caller, from the event log, the checkpoints and the marks in the files."""

import os
from datetime import datetime

from workspace_todo.model import Ref, State, Task
from workspace_todo.sessions.checkpoints import Checkpoint, own_checkpoint, recent_checkpoints
from workspace_todo.sessions.focus.lead import Basis, Candidate
from workspace_todo.sessions.focus.marks import is_recent, unclaimed_marks
from workspace_todo.tasks.claims import claim_on, claimed_tasks, held_by, is_the_same_task
from workspace_todo.tasks.ledger import LastWork
from workspace_todo.tasks.task_set import Board


def find_candidates(board: Board) -> tuple[Board, list[Candidate]]:
    """The likeliest first, with the board that they are on: work that was begun in a worktree goes on there."""
    there, own = _own_work(board)
    if own and own[0].is_active:
        return there, own
    offers = _offers(board)
    if own and not _yields(there, own[0], offers):
        return there, own
    if offers and (claim := board.ledger.claims.get(Ref(offers[0].ref))):
        board = in_worktree(board, offers[0].repo, claim.worktree)
    return board, offers


def in_worktree(board: Board, repo_name: str, worktree: str | None) -> Board:
    """The board with that repo read in the worktree, if that still exists and the caller is not in another."""
    workspace = board.workspace
    repo = workspace.find_repo(repo_name)
    path = os.path.realpath(os.path.join(workspace.root, worktree or "."))
    if not (worktree and repo and not repo.in_worktree and os.path.isdir(path) and workspace.member_at(path) is repo):
        return board
    return Board(board.context.in_worktree(repo, path))


def _own_work(board: Board) -> tuple[Board, list[Candidate]]:
    last = _last_work(board)
    claims = board.ledger.claims.items()
    starts = [LastWork(ref, c.since, c.worktree) for ref, c in claims if board.actor.owns(c.agent, c.session)]
    latest = starts[-1] if starts else last
    if latest is None:
        return board, []
    board = in_worktree(board, latest.ref.repo, latest.worktree)
    held = held_by(board)
    first = _own_task(board, held, last)
    if first is None:
        repo = board.workspace.find_repo(latest.ref.repo)
        name = repo.name if repo else latest.ref.repo
        return board, [Candidate(name, str(latest.ref), "", _seconds(latest.time), str(Basis.LAST_TASK), False)]

    def candidate(task: Task) -> Candidate:
        claim = claim_on(board, task)
        is_active = task in held or (task.unfinished and task.state == State.ACTIVE)
        since = claim.since if claim and task in held else (last or latest).time
        basis = Basis.TASK if is_active else Basis.LAST_TASK
        return Candidate(task.repo, str(task.ref), task.title, _seconds(since), str(basis), is_active)

    return board, [candidate(task) for task in dict.fromkeys([first, *held])]


def _last_work(board: Board) -> LastWork | None:
    """What the caller last started, stopped or finished, or named in a checkpoint."""
    logged = board.ledger.last_work_of(board.actor.agent, board.actor.session)
    if logged and (ref := board.renumbered(logged.ref, logged.title)) != logged.ref:
        return logged._replace(ref=ref)
    checkpoint = own_checkpoint(board.context)
    if not (checkpoint and checkpoint.tasks) or (logged and logged.ref == checkpoint.tasks[0]):
        return logged
    if logged and _seconds(logged.time) >= _seconds(checkpoint.time):
        return logged
    return LastWork(checkpoint.tasks[0], checkpoint.time, logged.worktree if logged else None)


def _own_task(board: Board, held: list[Task], last_work: LastWork | None) -> Task | None:
    current = _current_step(board, held)
    last = board.follow(last_work.ref) if last_work else None
    if (
        last
        and last_work
        and last.ref == last_work.ref
        and not is_the_same_task(board, last, last_work.title, last_work.branch)
    ):
        return current
    # A goal that is held while its steps are done in other repos says less than the last of those steps.
    is_between_steps = current and last and board.dependencies.is_blocked(current) and board.top(last).unfinished
    if current and not is_between_steps:
        return current
    if last and last.state == State.ACTIVE:
        return last
    repo = board.workspace.find_repo(last_work.ref.repo) if last_work else None
    if repo is None or last_work is None:
        return last
    # Someone may have marked the next step by hand, or reworded the task, which gives it another handle.
    nearby = set(board.family(board.top(last)) if last else board.active_in(repo))
    marks = unclaimed_marks(board, [repo])
    return next((task for task, marked in marks.items() if task in nearby and is_recent(marked)), last)


def _yields(board: Board, ended: Candidate, offers: list[Candidate]) -> bool:
    """Whether work that is over gives way to what is on offer.

    A session's does so only to the same agent's later start outside any session, as its user or its MCP server makes.
    """
    task = board.at(Ref(ended.ref)) if ended.title else None
    if task and board.top(task).unfinished:
        return False
    if not board.actor.session:
        return any(offer.is_active and (offer.basis != Basis.MARK or is_recent(offer.since)) for offer in offers)
    latest = next((offer for offer in offers if offer.agent == board.actor.agent), None)
    return latest is not None and latest.basis == Basis.OUTSIDE_START and latest.since > ended.since


def _offers(board: Board) -> list[Candidate]:
    """The same agent's starts, then anyone's outside a session, then the marks. Each kind has its latest first."""
    agent = board.actor.agent
    claims = {task: claim for task, claim in claimed_tasks(board) if claim.agent == agent or not claim.session}
    started = sorted(claims, key=lambda task: claims[task].agent != agent)
    marks = unclaimed_marks(board)
    # Of a parent and its step, the step says what is going on.
    marked = sorted(marks, key=lambda task: (any(c in marks for c in board.children(task)), -marks[task]))

    def offer(task: Task) -> Candidate:
        if task in marks:
            return Candidate(task.repo, str(task.ref), task.title, marks[task], str(Basis.MARK))
        claim = claims[task]
        basis = Basis.EARLIER_SESSION if claim.session else Basis.OUTSIDE_START
        return Candidate(
            task.repo, str(task.ref), task.title, _seconds(claim.seen), str(basis), True, claim.agent, claim.session
        )

    first = _current_step(board, started)
    noted, checkpoint = _latest_noted(board)
    if noted and checkpoint and first and noted in claims and claims[noted].agent == claims[first].agent:
        first = noted if _seconds(checkpoint.time) >= _seconds(claims[first].since) else first
    offers = [offer(task) for task in dict.fromkeys([first, *started, *marked]) if task]
    if noted and checkpoint and not started and noted not in marks and _is_between_steps(board, noted, checkpoint):
        since, basis = _seconds(checkpoint.time), str(Basis.EARLIER_SESSION)
        offers.append(
            Candidate(noted.repo, str(noted.ref), noted.title, since, basis, False, agent, checkpoint.session)
        )
    return offers


def _is_between_steps(board: Board, task: Task, checkpoint: Checkpoint) -> bool:
    """The same agent noted this task, which nobody holds now, and its family is not finished."""
    then = checkpoint.repos.get(task.repo)
    is_on_that_branch = then is None or then.branch in (None, board.branch_of(board.repo_of(task)))
    is_open = not claim_on(board, task) and board.top(task).unfinished
    return checkpoint.agent == board.actor.agent and is_on_that_branch and is_open


def _latest_noted(board: Board) -> tuple[Task | None, Checkpoint | None]:
    """The latest checkpoint of any session, and its task."""
    checkpoint = next(recent_checkpoints(board), None)
    return board.follow(checkpoint.tasks[0]) if checkpoint and checkpoint.tasks else None, checkpoint


def _current_step(board: Board, tasks: list[Task]) -> Task | None:
    """The first of them, or a step of it that is among them too."""
    return next((task for task in tasks if tasks[0] in board.ancestors(task)), tasks[0]) if tasks else None


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()
