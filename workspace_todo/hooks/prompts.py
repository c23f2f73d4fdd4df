"""Recording what the user asked for."""

from __future__ import annotations

import time

from workspace_todo.focus.lead import edited_repo
from workspace_todo.sessions.activity import Prompt, SessionRecord
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.own_words import is_question, is_small_talk
from workspace_todo.sessions.state import Session

_LONGEST_PROMPT = 4000
_LONGEST_ANSWER = 40
_LONGEST_QUESTION = 200
_DISTIL_AT = 32_000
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
    repo = edited_repo(record.latest_edits())
    if record.size_of("prompts") > _DISTIL_AT and (earlier := record.prompts()):
        from workspace_todo.sessions.requests import distilled

        record.replace("prompts", distilled(earlier, repo, _DISTIL_AT // 2))
    record.add("prompts", [Prompt(time.time(), repo, masked(words), question)])


def _question_in(reply: str) -> str:
    last_line = reply.strip().rpartition("\n")[2]
    if not last_line.endswith(("?", "？")) or any(words in last_line.lower() for words in _ONLY_ASKS_TO_GO_ON):
        return ""
    start = max(last_line.rfind(end, 0, -1) + len(end) if end in last_line[:-1] else 0 for end in (". ", "! ", "。"))
    return last_line[start:][-_LONGEST_QUESTION:]
