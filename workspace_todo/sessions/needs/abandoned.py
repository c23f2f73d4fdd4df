"""Sessions that have ended or died, and whose edits are still uncommitted."""

import os
import shlex
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.model import Task
from workspace_todo.sessions.activity import SessionRecord, Touch
from workspace_todo.sessions.edits import folder_of, not_yet_committed
from workspace_todo.sessions.needs.model import Need, NeedKind, NeedSearch
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.status import GitState, git_state
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tasks.uncommitted import uncommitted_work
from workspace_todo.workspace.parallel import in_parallel


class _LastEdit(NamedTuple):
    session: Session
    touch: Touch


class _Leftovers(NamedTuple):
    """The files that one session left in one repo of one checkout."""

    session: Session
    repo: str
    worktree: str


def abandoned_edits(search: NeedSearch) -> Iterator[Need]:
    """A file counts for the session that edited it last, so one that another has taken over is not abandoned."""
    if search.git is None:
        return
    task_set = search.task_set
    by_checkout = _left_by_ended_sessions(search)
    states = _states_of(list(by_checkout), search.git, task_set.workspace.git_timeout)
    for top, state in states.items():
        edits = by_checkout[top]
        dirty = {path: edit.touch for path, edit in edits.items() if _is_dirty(path, state)}
        left: dict[_Leftovers, list[str]] = {}
        for path in not_yet_committed(top, dirty, task_set.workspace.git_timeout):
            session, touch = edits[path]
            left.setdefault(_Leftovers(session, touch.repo, touch.worktree), []).append(path)
        for leftovers, paths in left.items():
            repo = task_set.workspace.repo(leftovers.repo)
            in_the_usual_place = checkout_above(repo.path) or repo.path
            if work := uncommitted_work(task_set, repo, paths, in_the_usual_place):
                yield _need(task_set, leftovers.session, edits[work[0]].touch, len(work), state)


def _left_by_ended_sessions(search: NeedSearch) -> dict[str, dict[str, _LastEdit]]:
    """By the top of each checkout, and then by the path from there."""
    workspace = search.task_set.workspace
    names = {repo.name for repo in search.repos}
    edits = [_LastEdit(one, touch) for one in all_sessions(workspace) for touch in SessionRecord(one).edits()]
    edits.sort(key=lambda edit: edit.touch.time)
    latest = {(edit.touch.repo, edit.touch.worktree, edit.touch.path): edit for edit in edits}
    ended = {session for session in {edit.session for edit in latest.values()} if not session.is_running()}
    by_folder: dict[str | None, list[_LastEdit]] = {}
    for edit in latest.values():
        if edit.session in ended and edit.touch.repo in names:
            by_folder.setdefault(folder_of(workspace, edit.touch), []).append(edit)

    by_checkout: dict[str, dict[str, _LastEdit]] = {}
    for folder, its_edits in by_folder.items():
        if folder and os.path.isdir(folder) and (top := checkout_above(folder)):
            for edit in its_edits:
                path = relative_path(os.path.join(folder, edit.touch.path), top)
                by_checkout.setdefault(top, {})[path] = edit
    return by_checkout


def _states_of(tops: list[str], known: Mapping[str, GitState], timeout: float) -> dict[str, GitState]:
    """A checkout that git cannot describe is left out."""

    def ask(top: str) -> GitState | None:
        try:
            return git_state(top, timeout)
        except WtodoError:
            return None

    unknown = [top for top in tops if top not in known]
    asked = dict(zip(unknown, in_parallel(ask, unknown), strict=True)) if unknown else {}
    return {top: state for top in tops if (state := known.get(top) or asked[top])}


def _is_dirty(path: str, state: GitState) -> bool:
    """Git names an untracked folder, and not the files in it."""
    return any(path == name or (name.endswith("/") and path.startswith(name)) for name in state.dirty_files)


def _need(task_set: TaskSet, session: Session, touch: Touch, files: int, git: GitState) -> Need:
    state, status = session.read(), session.gate.stat(session.file)
    name = state["session"] or None
    return Need(
        NeedKind.ABANDONED,
        touch.repo,
        _task_of(task_set, state["agent"], name, touch.repo),
        max(status.st_mtime if status else 0.0, touch.time),
        f"left {counted(files, 'file')} uncommitted",
        agent=state["agent"] or None,
        harness=state["harness"] or None,
        session=name,
        branch=git.branch,
        worktree=folder_of(task_set.workspace, touch) if touch.worktree else None,
        command=shlex.join(["wtodo", "brief", "--session", name]) if name else None,
    )


def _task_of(task_set: TaskSet, agent: str, session: str | None, repo: str) -> Task | None:
    """The task in this repo that the session still holds, or else the last that it worked on."""
    if session is None:
        return None
    refs = [ref for ref, claim in reversed(task_set.ledger.claims.items()) if claim.session == session]
    if last := task_set.ledger.last_work_of(agent, session):
        refs.append(last.ref)
    return next((task for ref in refs if ref.repo == repo and (task := task_set.follow(ref))), None)
