"""Which agent is at work in which repo. Nothing here holds a word of the user's."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.model import Task
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.focus.lead import edited_repo, read_repo
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.system import clock
from workspace_todo.tasks.claims import claimed_tasks, is_stale
from workspace_todo.tasks.ledger import Claim
from workspace_todo.tasks.task_set import TaskSet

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
            found += _by_claims([(task, claim) for task, claim in held if not is_stale(task_set, claim)])
    for folder, held in held_in.items():
        try:
            found += _in_session(task_set, sessions[folder], held)
        except (OSError, WtodoError):
            found += _by_claims(held)  # its record is not ours to read
    return sorted(found, key=lambda worker: worker.silent_for)


def _by_claims(held: Held) -> Iterator[Worker]:
    by_place: dict[tuple[str, str], Held] = {}
    for task, claim in held:
        by_place.setdefault((claim.agent, task.repo), []).append((task, claim))
    for (agent, repo), own in by_place.items():
        silence = min(clock.age(claim.seen) for _, claim in own)
        yield Worker(agent, repo, "task", [task for task, _ in own], False, silence)


def _in_session(task_set: TaskSet, session: Session, held: Held) -> list[Worker]:
    state, record, status = session.read(), SessionRecord(session), session.gate.stat(session.file)
    last_heard_from = max(status.st_mtime if status else 0.0, record.last_edited())
    silence = max(time.time() - last_heard_from, 0.0)
    found = [worker._replace(running=True, silent_for=min(silence, worker.silent_for)) for worker in _by_claims(held)]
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
        else:
            found.append(Worker(agent, last_work.ref.repo if last_work else None, None, [], True, silence))
    touches = sorted([*record.latest_edits(), *record.reads()], key=lambda touch: touch.time)
    files = {touch.repo: touch.path for touch in touches}
    return [worker._replace(harness=state["harness"] or None, file=files.get(worker.repo or "")) for worker in found]
