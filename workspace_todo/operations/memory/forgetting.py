"""Dropping a text from all that the hooks have kept."""

import os
import re

from workspace_todo.errors import UsageError
from workspace_todo.operations.memory import checklist
from workspace_todo.sessions import snapshots
from workspace_todo.sessions.activity import Prompt, SessionRecord
from workspace_todo.sessions.paths import copied_tasks_file, private_file_of
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.workspace.context import Context

_AFTER_A_SENTENCE = r"(?<=[.!?…] )|(?<=[。！？\n])"


class Unwanted:
    """A text that is to go, in any letter case and however it is spaced."""

    def __init__(self, text: str) -> None:
        self._plain = _plain(text)

    def is_in(self, text: str) -> bool:
        return self._plain in _plain(text)

    def count_in(self, text: str) -> int:
        """How many sentences hold it. Where it spans several, that counts as one."""
        if not self.is_in(text):
            return 0
        return max(sum(map(self.is_in, re.split(_AFTER_A_SENTENCE, text))), 1)

    def removed_from(self, text: str) -> str:
        """Without each sentence that holds it. Where it spans several, nothing is left."""
        if not self.is_in(text):
            return text
        rest = "".join(sentence for sentence in re.split(_AFTER_A_SENTENCE, text) if not self.is_in(sentence))
        return "" if self.is_in(rest) else rest.strip()


def forget(context: Context, text: str) -> int:
    """Drop each sentence, command, file name and checklist item that holds the text, and say how many that was.

    A caller with no session is the user, and reaches every session. Checklists pass from one session to the next,
    so every caller reaches them all.
    """
    if not text.strip():
        raise UsageError("--forget needs some text", "Give a few words of what should go.")
    unwanted, workspace = Unwanted(text), context.workspace
    every_session = all_sessions(workspace)
    own = context.actor.session
    dropped = checklist.drop_items(context, unwanted.is_in)
    snapshots.drop_lines(workspace, unwanted.is_in)
    for session in every_session:
        _forget_copied_tasks(session, unwanted)
        if not own or session.folder == Session.named(workspace, own).folder:
            dropped += _forget_words(session, unwanted) + _forget_doings(session, unwanted)
    return dropped


def _forget_words(session: Session, unwanted: Unwanted) -> int:
    record = SessionRecord(session)
    prompts = record.prompts()
    dropped = sum(unwanted.count_in(prompt.with_pastes or prompt.words) for prompt in prompts)
    cleaned = [_without(unwanted, prompt) for prompt in prompts]
    if cleaned != prompts:
        record.replace("prompts", [prompt for prompt in cleaned if prompt.words])
    # The agent may repeat it in other words, and its transcript still holds it. So this turn's words go altogether.
    session.update(reply="", forgot=True)
    session.gate.remove(private_file_of(session))
    return dropped


def _without(unwanted: Unwanted, prompt: Prompt) -> Prompt:
    return prompt._replace(
        words=unwanted.removed_from(prompt.words),
        with_pastes=unwanted.removed_from(prompt.with_pastes),
        said_before=unwanted.removed_from(prompt.said_before),
    )


def _forget_doings(session: Session, unwanted: Unwanted) -> int:
    record = SessionRecord(session)
    dropped = 0
    for kind, entries in (("commands", record.commands()), ("edits", record.edits()), ("reads", record.reads())):
        kept = [entry for entry in entries if not unwanted.is_in(entry.as_text())]
        if len(kept) < len(entries):
            record.replace(kind, kept)
            dropped += len(entries) - len(kept)
    return dropped


def _forget_copied_tasks(session: Session, unwanted: Unwanted) -> None:
    """Drop it from the copy of the checklist that is kept by the harness's ids."""
    path = copied_tasks_file(session)
    if not os.path.exists(path):
        return
    tasks = session.load(path).get("tasks", {})
    kept = {key: task for key, task in tasks.items() if not unwanted.is_in("\n".join(task.values()))}
    if kept != tasks:
        session.store(path, {"tasks": kept})


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
