"""Writing the session's record, with no help from the agent."""

from __future__ import annotations

import os
import time

from workspace_todo.focus.lead import edited_repo
from workspace_todo.git.checkouts import linked_worktree
from workspace_todo.harnesses.event import clipped
from workspace_todo.hooks.touched import ToolCall
from workspace_todo.sessions.activity import Prompt, SessionRecord, ShellCommand, Touch
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.own_words import is_question, is_small_talk
from workspace_todo.sessions.state import Session
from workspace_todo.storage.files import is_within, relative_path
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

_LONGEST_PROMPT = 4000
_LONGEST_COMMAND = 300
_LONGEST_ANSWER = 40
_LONGEST_QUESTION = 200
_MOST_MASKED = 20_000
_DISTIL_AT = 48_000
_ONLY_ASKS_TO_GO_ON = ("continue", "proceed", "go on", "go ahead", "keep going", "carry on", "anything else")


def record_prompt(session: Session, words: str) -> None:
    """`words` are the user's own. Call before the state forgets the reply that they follow."""
    record = SessionRecord(session)
    question = _question_in(session.read()["reply"]) if len(words) <= _LONGEST_ANSWER and not is_question(words) else ""
    if is_small_talk(words) and not question:
        return
    if len(words) > _LONGEST_PROMPT:
        from workspace_todo.sessions.requests import gist_of

        # A key may span sentences, so it goes before they are chosen.
        words = gist_of(masked(words), _LONGEST_PROMPT)
    repo = edited_repo(record.edits())
    if record.size_of("prompts") > _DISTIL_AT and (earlier := record.prompts()):
        from workspace_todo.sessions.requests import distilled

        record.replace("prompts", distilled(earlier, repo, _DISTIL_AT // 2))
    record.add("prompts", [Prompt(time.time(), repo, masked(words), question)])


def record_tool_call(context: Context, session: Session, call: ToolCall, *, failed: bool) -> None:
    record, state = SessionRecord(session), session.read()
    if state["agent"] != context.actor.agent:
        session.update(agent=context.actor.agent)  # its start was not seen

    def touch_of(path: str) -> Touch:
        return Touch(time.time(), *_place_of(context.workspace, path), state["prompted"], state["requested"])

    # Keeping the list of tasks is no work on the repo.
    listing = [path for path in call.edited if os.path.basename(path).lower() == "todo.md"]
    record.add("edits", [touch_of(path) for path in call.edited if path not in listing])
    record.add("reads", [touch for path in call.read + listing if (touch := touch_of(path)).repo])
    # The command that asks to forget a text holds that text.
    if call.command and "--forget" not in call.command:
        repo = _place_of(context.workspace, os.path.realpath(call.committed_in or call.folder))[0]
        text = clipped(" ".join(masked(call.command[:_MOST_MASKED]).split()), _LONGEST_COMMAND)
        commit = _latest_commit(context.workspace, call.committed_in) if call.committed_in and repo else ""
        record.add("commands", [ShellCommand(time.time(), repo, text, failed, commit)])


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


def _question_in(reply: str) -> str:
    last_line = reply.strip().rpartition("\n")[2]
    if not last_line.endswith(("?", "？")) or any(words in last_line.lower() for words in _ONLY_ASKS_TO_GO_ON):
        return ""
    start = max(last_line.rfind(end, 0, -1) + len(end) if end in last_line[:-1] else 0 for end in (". ", "! ", "。"))
    return last_line[start:][-_LONGEST_QUESTION:]


def _latest_commit(workspace: Workspace, folder: str) -> str:
    from workspace_todo.git.run import GitFailed, run_git

    try:
        line = run_git(folder, "log", "-1", "--no-show-signature", "--format=%h %s", timeout=workspace.git_timeout)
    except GitFailed:
        return ""
    return clipped(masked(line.decode("utf-8", "replace").strip()), 100)
