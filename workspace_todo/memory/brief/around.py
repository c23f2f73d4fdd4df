"""The second half of the brief: what has changed, what else is going on, and how to carry on."""

import os
from collections.abc import Iterator

from workspace_todo import clock
from workspace_todo.board.claims import claim_on, is_stale
from workspace_todo.memory.brief import drift
from workspace_todo.memory.brief.budget import Fact, Quote
from workspace_todo.memory.brief.common import Parts, listed, named
from workspace_todo.memory.brief.situation import READY_SHOWN, Situation
from workspace_todo.model import State
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.storage.files import relative_path

_DONE_SHOWN = 3


def facts(now: Situation) -> Iterator[Fact]:
    for section in (_changes, _held_elsewhere, _ready_and_done, _repos, _pointers):
        yield from section(now)


def _changes(now: Situation) -> Iterator[Fact]:
    board, checkpoint = now.board, now.focus.checkpoint
    marks = {name: mark for name, mark in checkpoint.repos.items() if name in now.git} if checkpoint else {}
    if checkpoint:
        yield from listed("Since the checkpoint", list(drift.closed_tasks(board, checkpoint)), 0.5, step=1)
    changes = [change for name, mark in marks.items() for change in drift.git_changes(board, name, mark, now.git[name])]
    yield from listed("Since the checkpoint", changes, 1.8, step=0.5)
    dirty: list[Parts] = []
    for repo in (repo for repo in board.workspace.members if repo.name in now.git and repo.name not in marks):
        # Ticking a task dirties its file, which says nothing about where the work is.
        todo = relative_path(board.main_file(repo).path, repo.path)
        if paths := [path for path in now.git[repo.name].dirty_files if path != todo]:
            dirty.append((f"{repo.name}: ", *drift.file_names(paths)))
    yield from listed("Uncommitted", dirty, 3.5 if now.task else 1, step=0.5, rest="wtodo status")


def _held_elsewhere(now: Situation) -> Iterator[Fact]:
    line = [*now.board.ancestors(now.task), now.task] if now.task else []
    mine: list[Parts] = []
    others: list[Parts] = []
    for task in (task for task in now.focus.active if task not in line):
        claim = claim_on(now.board, task)
        if claim and not (claim.agent == now.actor.agent and now.actor.owns(claim.agent, claim.session)):
            others.append((*named(task), " by ", Quote(claim.agent), " (stale)" * is_stale(now.board, claim)))
        else:
            mine.append(named(task))
    yield from listed("Also active", mine, 4, step=0.3, rest="wtodo list --state active")
    yield from listed("Held by others", others, 4, step=0.3, rest="wtodo status")


def _ready_and_done(now: Situation) -> Iterator[Fact]:
    board = now.board
    family = set(board.family(board.top(now.task))) if now.task else set()
    ready = [task for task in now.ready if task is not now.following and task not in family]
    yield from listed("Ready", [named(task) for task in ready[:READY_SHOWN]], 6)
    done = filter(None, (board.follow(event.ref) for event in reversed(board.ledger.recently_done)))
    yield from listed("Recently done", [named(task) for task in done if task.state == State.DONE][:_DONE_SHOWN], 7)


def _repos(now: Situation) -> Iterator[Fact]:
    workspace = now.board.workspace
    files = [now.board.main_file(repo) for repo in workspace.repos if not (now.task and repo.name == now.task.repo)]
    files = [file for file in files if file.repo is not workspace.inbox or file.counts.total() or file.error]
    files.sort(key=lambda file: (not file.error, not file.counts[State.ACTIVE], not file.counts[State.OPEN]))
    return listed(
        "Other repos" if now.task else "Repos", [(_summary(file),) for file in files], 10, rest="wtodo status"
    )


def _summary(file: TaskFile) -> str:
    active = f", {file.counts['active']} active" if file.counts[State.ACTIVE] else ""
    return (
        f"{file.repo.name}: cannot be read" if file.error else f"{file.repo.name}: {file.counts['open']} open{active}"
    )


def _pointers(now: Situation) -> Iterator[Fact]:
    diary = os.path.join(os.path.dirname(now.board.workspace.working_file), f"{clock.today()}.md")
    if os.path.isfile(diary):
        yield Fact("Today's notes", (diary,), 2)
    claim = claim_on(now.board, now.task) if now.task else None
    if now.task and now.task.unfinished and (claim is None or claim.agent == now.actor.agent):
        ref = now.task.ref
        commands = f'wtodo show {ref} | wtodo note {ref} "…" --context | wtodo done {ref} | wtodo next --start'
    else:
        commands = 'wtodo next --start | wtodo start REF | wtodo add "…" --repo REPO | wtodo status'
    yield Fact("Commands", (commands, ' | wtodo checkpoint --progress "…" --decision "…" --next "…"'), 1.4)
