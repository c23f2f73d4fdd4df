"""Recording what the agent edits, reads and runs, with no help from the agent."""

import os
import time

from workspace_todo.agents.harnesses.event import HookEvent, clipped
from workspace_todo.agents.hooks.touched import ToolCall
from workspace_todo.sessions.activity import SessionRecord, ShellCommand, Touch
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.state import Session
from workspace_todo.system.git.checkouts import linked_worktree
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.system.text.quoting import end_of
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

_LONGEST_COMMAND = 300
_LONGEST_COMMIT = 100
_LONGEST_ERROR = 500
_MOST_MASKED = 20_000


def record_tool_call(context: Context, session: Session, call: ToolCall, event: HookEvent) -> None:
    record, state = SessionRecord(session), session.read()
    if state["agent"] != context.actor.agent:
        session.update(agent=context.actor.agent)  # its start was not seen

    def touch_of(path: str) -> Touch:
        repo, file, worktree = _place_of(context.workspace, path)
        return Touch(time.time(), repo, masked(file), worktree, state["prompted"], state["requested"])

    # Keeping the list of tasks is no work on the repo.
    listing = [path for path in call.edited if os.path.basename(path).lower() == "todo.md"]
    record.add("edits", [touch_of(path) for path in call.edited if path not in listing])
    record.add("reads", [touch for path in call.read + listing if (touch := touch_of(path)).repo])
    # The command that asks to forget a text holds that text.
    if call.command and "--forget" not in call.command:
        record.add("commands", [_as_kept(context.workspace, call, event)])


def _as_kept(workspace: Workspace, call: ToolCall, event: HookEvent) -> ShellCommand:
    repo = _place_of(workspace, os.path.realpath(call.committed_in or call.folder))[0]
    text = clipped(" ".join(masked(call.command[:_MOST_MASKED]).split()), _LONGEST_COMMAND)
    commit = _latest_commit(workspace, call.committed_in) if call.committed_in and repo else ""
    error = end_of(masked(event.error[-_MOST_MASKED:]).strip(), _LONGEST_ERROR) if event.failed else ""
    return ShellCommand(time.time(), repo, text, event.failed, _cut_at_a_word(masked(commit)), error)


def _cut_at_a_word(commit: str) -> str:
    shown = clipped(commit, _LONGEST_COMMIT)
    whole_words = shown.rpartition(" ")[0]
    # A subject with no space, as in Chinese, would leave only the hash.
    return f"{whole_words}…" if len(commit) > _LONGEST_COMMIT and " " in whole_words else shown


def _place_of(workspace: Workspace, path: str) -> tuple[str, str, str]:
    """The repo, the path within its checkout, and the worktree if it is in one."""
    repo = workspace.member_at(path)
    if repo is None:
        return "", relative_path(path, workspace.root), ""
    worktree = linked_worktree(path)
    if not worktree or not is_within(repo.home, worktree[1]):
        return repo.name, relative_path(path, repo.home), ""
    top, main = worktree
    checkout = top + repo.home[len(main) :]
    return repo.name, relative_path(path, checkout), relative_path(checkout, workspace.root)


def _latest_commit(workspace: Workspace, folder: str) -> str:
    from workspace_todo.system.git.run import GitFailed, run_git

    try:
        line = run_git(folder, "log", "-1", "--no-show-signature", "--format=%h %s", timeout=workspace.git_timeout)
    except GitFailed:
        return ""
    return line.decode("utf-8", "replace").strip()
