"""The rules that say what a caller is working on.

Everything that needs to know asks `choose_lead`: the brief, the guard, strict mode, routing, `next` and bare ids.
It works on plain values, so that a hook can ask without loading a task. In order:

1. The task that this session started, unless the work has since moved to another repo.
2. The repo that this session edits, or with no edits, the one that it reads.
3. What is on offer: the same agent's earlier work, a start outside any session, or a recent mark.
"""

import time
from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import groupby
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.sessions.activity import SessionRecord, Touch
from workspace_todo.sessions.edits import folder_of
from workspace_todo.sessions.state import Session, all_sessions, is_another_running
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX

RECENT_SECONDS = 14 * 86400
"""A mark that nobody claims, or an earlier session's editing, is nobody's work after this long."""

_EDITS_THAT_MOVE = 3
_READS_WEIGHED = 20


class Basis(StrEnum):
    """The kind of evidence for a lead. The values appear in `brief --json`."""

    TASK = auto()
    LAST_TASK = auto()
    """The session's task has ended, or is gone."""
    EDITS = auto()
    READS = auto()
    EARLIER_SESSION = auto()
    OUTSIDE_START = auto()
    MARK = auto()


OFFERS = (Basis.EARLIER_SESSION, Basis.OUTSIDE_START, Basis.MARK)


class Candidate(NamedTuple):
    """A task that could lead, in plain types that the cache can hold."""

    repo: str
    ref: str
    title: str
    since: float
    basis: str
    is_active: bool = True
    agent: str = ""
    session: str | None = None
    """With `agent`, who started it."""
    worktree: str = ""
    """Relative to the root, if the caller started it in a linked worktree."""


class Lead(NamedTuple):
    repo: str
    basis: Basis
    tasks: Sequence[Candidate] = ()
    """The one that leads, and then the others that were started by the same hand."""
    left_open: Sequence[Candidate] = ()
    """The session's active tasks, once its work has moved away from them."""
    touches: Sequence[Touch] = ()
    """The edits or reads behind it, oldest first. They may be an earlier session's."""

    @property
    def active_tasks(self) -> list[Candidate]:
        return [task for task in self.tasks if task.is_active]

    @property
    def repos(self) -> list[str]:
        """Where the work belongs. Empty where the evidence is too weak to call any repo wrong."""
        if repos := [task.repo for task in self.active_tasks if task.repo != INBOX]:
            return list(dict.fromkeys(repos))
        # A goal in the meta-TODO spans repos.
        has_goal = any(task.repo == INBOX for task in (*self.active_tasks, *self.left_open))
        return [self.repo] if self.basis is Basis.EDITS and not has_goal else []


def choose_lead(context: Context, candidates: Sequence[Candidate]) -> Lead | None:
    """What the caller is working on, or None if nothing leads. The likeliest of the `candidates` comes first."""
    own = [task for task in candidates if task.basis in (Basis.TASK, Basis.LAST_TASK)]
    offers = [task for task in candidates if task not in own]
    record = SessionRecord(Session.named(context.workspace, context.actor.key))
    edits = record.edits()
    if own:
        return _from_own_tasks(own, edits)
    if repo := edited_repo(edits):
        return Lead(repo, Basis.EDITS, _offered_tasks(context, offers, repo), touches=edits)
    reads = record.reads()
    if repo := read_repo(reads):
        return Lead(repo, Basis.READS, _offered_tasks(context, offers, repo), touches=reads)
    if edits:
        return None  # it works outside every repo
    return _from_offers(context, offers)


def edited_repo(edits: Sequence[Touch], own: Sequence[Candidate] = ()) -> str:
    """The repo that leads after these edits. It starts as that of the first of the session's active tasks, if any."""
    lead, lead_edited = "", 0.0
    if own:
        lead, lead_edited = own[0].repo, own[0].since
    task_repos = {task.repo for task in own}
    lead_is_settled = bool(own)
    counts: dict[str, int] = {}
    streak = 0
    for repo, group in groupby((edit for edit in edits if edit.repo), key=lambda edit: edit.repo):
        run = list(group)
        counts[repo] = counts.get(repo, 0) + len(run)
        if lead in task_repos and repo not in task_repos:
            after_a_new_prompt = [edit for edit in run if edit.prompted > own[0].since]
            moves = len(after_a_new_prompt) >= _EDITS_THAT_MOVE
        else:
            serves_a_new_request = run[-1].requested > lead_edited
            outweighs = not lead_is_settled and counts[repo] > counts.get(lead, 0)
            moves = len(run) >= _EDITS_THAT_MOVE or serves_a_new_request or outweighs
        if moves and repo != lead:
            lead, streak = repo, 0
        if repo == lead:
            streak, lead_edited = streak + len(run), run[-1].time
            lead_is_settled = streak >= _EDITS_THAT_MOVE or lead in task_repos
    return lead


def _from_own_tasks(own: list[Candidate], edits: list[Touch]) -> Lead:
    first = own[0]
    active = [task for task in own if task.is_active]
    # A start that is dated in the future was made by a wrong clock.
    since = first.since if first.since <= time.time() else 0.0
    later = [edit for edit in edits if edit.time > since]
    if first.is_active and first.repo != INBOX:
        repo = edited_repo(later, [first._replace(since=since), *active[1:]])
    else:
        repo = edited_repo(later) or first.repo
    if task := next((task for task in own if task.repo == repo), None):
        is_editing_on = not task.is_active and any(edit.repo == repo for edit in later)
        tasks = [task, *(other for other in active if other is not task)]
        return Lead(repo, Basis.EDITS if is_editing_on else Basis(task.basis), tasks, touches=edits)
    return Lead(repo, Basis.EDITS, left_open=active, touches=edits)


def read_repo(reads: list[Touch]) -> str:
    """The repo that was read most. Once the latest request has led to more than a glance, only its reads count."""
    reads = [read for read in reads if read.repo][-_READS_WEIGHED:]
    for_latest_request = [read for read in reads if read.requested == reads[-1].requested]
    weighed = for_latest_request if len(for_latest_request) >= _EDITS_THAT_MOVE else reads
    repos = [read.repo for read in weighed]
    return max(repos, key=repos.count, default="")


def is_available(context: Context, task: Candidate) -> bool:
    """Whether an offer still stands. That changes with no file changing, so it is not part of what is cached."""
    if task.basis == Basis.MARK:
        return time.time() - task.since < RECENT_SECONDS
    return not is_another_running(context, task.session)


def _offered_tasks(context: Context, offers: list[Candidate], repo: str | None = None) -> list[Candidate]:
    """The first offer that stands, in `repo` if one is given, and then the others that the same hand started."""
    fitting = (task for task in offers if repo is None or task.repo == repo)
    first = next((task for task in fitting if is_available(context, task)), None)
    if first is None:
        return []
    same_hand = [task for task in offers if task.agent == first.agent and task.session == first.session]
    return [first, *(task for task in same_hand if task is not first and is_available(context, task))]


def _from_offers(context: Context, offers: list[Candidate]) -> Lead | None:
    """The offered task or the repo that an earlier session edited, whichever is the more recent.

    A session that stands in a repo is offered that repo's task first. In a worktree, it is offered no other work.
    """
    here = context.here() if context.actor.session else None
    if here and (here.in_worktree or _offered_tasks(context, offers, here.name)):
        offers = [task for task in offers if task.repo == here.name]
        edits = [edit for edit in _edits_of_earlier_session(context) if folder_of(context.workspace, edit) == here.path]
    else:
        edits = _edits_of_earlier_session(context)
    tasks = _offered_tasks(context, offers)
    repo = edited_repo(edits)
    if repo and (not tasks or edits[-1].time > tasks[0].since):
        return Lead(repo, Basis.EARLIER_SESSION, _offered_tasks(context, offers, repo), touches=edits)
    if not tasks:
        return None
    first = tasks[0]
    return Lead(first.repo, Basis(first.basis), tasks, touches=edits if repo == first.repo else ())


def _edits_of_earlier_session(context: Context) -> list[Touch]:
    """The edits of the same agent's latest session that edited a repo, and that is no longer running."""
    edited = {session: SessionRecord(session).last_edited() for session in all_sessions(context.workspace)}
    recent = [session for session in edited if time.time() - edited[session] < RECENT_SECONDS]
    for session in sorted(recent, key=lambda session: -edited[session]):
        try:
            is_same_agent = session.read()["agent"] == context.actor.agent
        except (OSError, WtodoError):
            continue
        # A caller with no session may be the shell of the one that is running.
        if is_same_agent and not (context.actor.session and session.is_running()):
            edits = SessionRecord(session).edits()
            if edited_repo(edits):
                return edits
    return []
