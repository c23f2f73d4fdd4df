"""Which agent is at work in which repo. Nothing here holds a word of the user's."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.model import Task
from workspace_todo.sessions.activity import SessionRecord, Touch
from workspace_todo.sessions.edits import folder_of
from workspace_todo.sessions.focus.lead import edited_repo, read_repo
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.sessions.waiting import Wait, wait_of
from workspace_todo.system import clock
from workspace_todo.system.git.checkouts import branch_at, linked_worktree
from workspace_todo.tasks.claims import claimed_tasks, is_stale
from workspace_todo.tasks.ledger import Claim
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Workspace
from workspace_todo.workspace.worktrees import counterpart

Held = list[tuple[Task, Claim]]


class Worker(NamedTuple):
    agent: str
    repo: str | None
    """None for a session that has not touched any yet."""
    basis: str | None
    """`task`, `edits` or `reads`."""
    tasks: list[Task]
    """Those that it holds in that repo."""
    running: bool
    """The hooks see its session running. Otherwise only its claim speaks for it."""
    silent_for: float
    """Seconds since it was last heard from."""
    harness: str | None = None
    file: str | None = None
    """The one that its session touched last, relative to its repo."""
    session: str | None = None
    folder: str | None = None
    """That of its repo, in the checkout where it works."""
    branch: str | None = None
    wait: Wait | None = None
    """Set while it waits for its user."""


def workers(task_set: TaskSet) -> list[Worker]:
    """One for each agent's session and repo, the latest heard from first."""
    workspace = task_set.workspace
    by_holder: dict[tuple[str, str | None], Held] = {}
    for task, claim in claimed_tasks(task_set):
        by_holder.setdefault((claim.agent, claim.session), []).append((task, claim))
    sessions = {session.folder: session for session in all_sessions(workspace)}
    held_in: dict[str, Held] = {folder: [] for folder, session in sessions.items() if session.is_running()}
    found: list[Worker] = []
    for (_, name), held in by_holder.items():
        folder = Session.named(workspace, name).folder if name else ""
        if folder in held_in:
            held_in[folder] += held
        elif not (folder in sessions and sessions[folder].exists()):  # one that the hooks saw has ended
            found += _by_claims(workspace, [(task, claim) for task, claim in held if not is_stale(task_set, claim)])
    for folder, held in held_in.items():
        try:
            found += _in_session(task_set, sessions[folder], held)
        except (OSError, WtodoError):
            found += _by_claims(workspace, held)  # its record is not ours to read
    found = [worker._replace(branch=branch_at(worker.folder)) if worker.folder else worker for worker in found]
    return sorted(found, key=lambda worker: worker.silent_for)


def _by_claims(workspace: Workspace, held: Held) -> Iterator[Worker]:
    by_place: dict[tuple[str, str], Held] = {}
    for task, claim in held:
        by_place.setdefault((claim.agent, task.repo), []).append((task, claim))
    for (agent, repo), own in by_place.items():
        silence = min(clock.age(claim.seen) for _, claim in own)
        _, latest = own[0]
        folder = folder_of(workspace, Touch(repo=repo, worktree=latest.worktree or ""))
        tasks = [task for task, _ in own]
        yield Worker(agent, repo, "task", tasks, False, silence, session=latest.session, folder=folder)


def _in_session(task_set: TaskSet, session: Session, held: Held) -> list[Worker]:
    state, record, status = session.read(), SessionRecord(session), session.gate.stat(session.file)
    last_heard_from = max(status.st_mtime if status else 0.0, record.last_edited())
    silence = max(time.time() - last_heard_from, 0.0)
    holders = _by_claims(task_set.workspace, held)
    found = [worker._replace(running=True, silent_for=min(silence, worker.silent_for)) for worker in holders]
    # Edits from before its latest start say nothing about where it is now.
    started = max((time.time() - clock.age(claim.since) for _, claim in held), default=0.0)
    edited = edited_repo([edit for edit in record.edits() if edit.time > started])
    agent = state["agent"] or state["harness"] or "an agent"
    if edited and all(worker.repo != edited for worker in found):
        found.append(Worker(agent, edited, "edits", [], True, silence))
    if not found:
        last_work = task_set.ledger.last_work_of(agent, state["session"]) if state["session"] else None
        if read := read_repo(record.reads()):
            found.append(Worker(agent, read, "reads", [], True, silence))
        elif last_work:
            found.append(Worker(agent, last_work.ref.repo, None, [], True, silence))
        else:
            started_in = task_set.workspace.member_at(state["folder"]) if state["folder"] else None
            found.append(Worker(agent, started_in.name if started_in else None, None, [], True, silence))
    touches = sorted([*record.latest_edits(), *record.reads()], key=lambda touch: touch.time)
    latest = {touch.repo: touch for touch in touches}
    wait = wait_of(session)
    found = [
        one._replace(harness=state["harness"] or None, session=state["session"] or None, wait=wait) for one in found
    ]
    return [_placed(task_set.workspace, worker, latest.get(worker.repo or ""), state["folder"]) for worker in found]


def _placed(workspace: Workspace, worker: Worker, latest: Touch | None, started_in: str) -> Worker:
    """With its file and its folder. A claim says best where it works, then its latest touch, then where it started."""
    if latest and worker.repo:
        return worker._replace(file=latest.path, folder=worker.folder or folder_of(workspace, latest))
    repo = workspace.find_repo(worker.repo or "")
    if worker.folder or repo is None:
        return worker
    worktree = linked_worktree(started_in) if started_in else None
    there = counterpart(repo, *worktree) if worktree else None
    return worker._replace(folder=there.path if there else repo.home)
