"""Recording what the agent edits, reads and runs, with no help from the agent."""

import os
import time
from typing import NamedTuple

from workspace_todo.agents.harnesses.event import HookEvent
from workspace_todo.agents.hooks.touched import ToolCall
from workspace_todo.sessions.activity import SessionRecord, ShellCommand, Touch
from workspace_todo.sessions.edits import PARENT
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.state import Session
from workspace_todo.system.git.checkouts import checkout_above, linked_worktree
from workspace_todo.system.git.head import head_commit
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.system.storage.spelling import real_path
from workspace_todo.system.text.quoting import end_of, shortened
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.edited import MARKDOWN_SUFFIXES, note_edit
from workspace_todo.workspace.model import INBOX, Workspace

_LONGEST_COMMAND = 300
_LONGEST_COMMIT = 100
_LONGEST_ERROR = 500
_MOST_MASKED = 20_000


class _FilePlace(NamedTuple):
    """Where a file is, in the terms of a `Touch`."""

    repo: str
    path: str
    worktree: str = ""


def record_tool_call(context: Context, session: Session, call: ToolCall, event: HookEvent) -> None:
    record, state = SessionRecord(session), session.read()
    if state["agent"] != context.actor.agent or state["session"] != event.session:
        session.update(agent=context.actor.agent, session=event.session)  # its start was not seen

    def touch_of(path: str) -> Touch:
        place = _locate(context.workspace, path)
        return Touch(time.time(), place.repo, masked(place.path), place.worktree, state["prompted"], state["requested"])

    # Keeping the list of tasks is no work on the repo, so it counts as reading.
    task_files = [path for path in call.edited if os.path.basename(path).lower() == "todo.md"]
    edited = [path for path in call.edited if path not in task_files]
    record.add("edits", [touch_of(path)._replace(head=_head_before(call, path)) for path in edited])
    for place in (_locate(context.workspace, path) for path in call.edited if path.lower().endswith(MARKDOWN_SUFFIXES)):
        note_edit(context.workspace, place.repo or INBOX, place.path)
    reads = [touch_of(path) for path in call.read + task_files]
    record.add("reads", [read for read in reads if read.repo])
    # The command that asks to forget a text holds that text.
    if call.command and "--forget" not in call.command:
        record.add("commands", [_as_kept(context.workspace, call, event)])


def _head_before(call: ToolCall, path: str) -> str:
    """The commit on which the file was edited. The same command may have gone on to commit."""
    top = checkout_above(os.path.dirname(path))
    head = head_commit(top) if top else ""
    return f"{head}{PARENT}" if head and call.committed_in else head


def _as_kept(workspace: Workspace, call: ToolCall, event: HookEvent) -> ShellCommand:
    repo = _locate(workspace, real_path(call.committed_in or call.folder)).repo
    line = " ".join(masked(call.command[:_MOST_MASKED]).split())
    commit = error = ""
    if call.committed_in and repo:
        commit = shortened(masked(_latest_commit(workspace, call.committed_in)), _LONGEST_COMMIT)
    if event.failed:
        error = end_of(masked(event.error[-_MOST_MASKED:]).strip(), _LONGEST_ERROR)
    return ShellCommand(time.time(), repo, shortened(line, _LONGEST_COMMAND), event.failed, commit, error)


def _locate(workspace: Workspace, path: str) -> _FilePlace:
    repo = workspace.member_at(path)
    if repo is None:
        return _FilePlace("", relative_path(path, workspace.root))
    if worktree := linked_worktree(path):
        top, main = worktree
        if is_within(repo.home, main):
            checkout = top + repo.home[len(main) :]
            return _FilePlace(repo.name, relative_path(path, checkout), relative_path(checkout, workspace.root))
    return _FilePlace(repo.name, relative_path(path, repo.home))


def _latest_commit(workspace: Workspace, folder: str) -> str:
    """Its short hash and its subject. Empty if git cannot tell."""
    from workspace_todo.system.git.run import GitFailed, run_git

    try:
        line = run_git(folder, "log", "-1", "--no-show-signature", "--format=%h %s", timeout=workspace.git_timeout)
    except GitFailed:
        return ""
    return line.decode("utf-8", "replace").strip()
