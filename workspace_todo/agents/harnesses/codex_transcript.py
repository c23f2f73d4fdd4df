"""What Codex's events leave out and its transcript holds: the agent's words, exit codes, and a fork's parent."""

import os
from glob import escape, iglob
from itertools import islice

from workspace_todo.agents.harnesses.event import Payload, table_at, text_at
from workspace_todo.agents.harnesses.transcripts import Said, first_entry, latest_entries, texts_in, time_of

# A command's entry is written just before its hook runs, with at most those of parallel calls after it.
_COMMAND_IS_WITHIN = 50


def said_in(entry: Payload) -> Said | None:
    """Read from what was shown to the user. What was sent to the model also has summaries and added context."""
    shown = _shown_in(entry)
    if shown.get("type") in ("user_message", "agent_message"):  # a thread that an older Codex began
        return Said(shown["type"] == "user_message", text_at(shown, "message"))
    item = table_at(shown, "item")
    if item.get("type") in ("UserMessage", "AgentMessage"):
        return Said(item["type"] == "UserMessage", "\n".join(texts_in(item.get("content"))))
    return None


def has_failed(path: str, call_id: str) -> bool:
    """Whether that shell command ended with an exit code other than 0."""
    for entry in islice(latest_entries(path), _COMMAND_IS_WITHIN):
        item = table_at(_shown_in(entry), "item")
        if item.get("id") == call_id:
            return bool(item.get("exit_code"))
    return False


def origin_of_fork(path: str) -> tuple[str, float]:
    """The parent's session, and the time of the last entry that the fork inherits."""
    opening = first_entry(path)
    about = table_at(opening, "payload")
    return text_at(about, "forked_from_id"), _end_of(table_at(about, "history_base"), path) or time_of(opening)


def _shown_in(entry: Payload) -> Payload:
    return table_at(entry, "payload") if entry.get("type") == "event_msg" else {}


def _end_of(inherited: Payload, path: str) -> float:
    """The time of the last entry that a fork inherits, or 0.

    A fork copies nothing. It names a thread and a place in its transcript, which is in sessions/YEAR/MONTH/DAY.
    """
    thread, end = text_at(inherited, "thread_id"), inherited.get("end_byte_offset")
    if not thread.replace("-", "").isalnum() or not isinstance(end, int):
        return 0
    sessions = os.path.normpath(os.path.join(os.path.dirname(path), "..", "..", ".."))
    transcript = next(iglob(os.path.join(escape(sessions), "*", "*", "*", f"rollout-*-{thread}.jsonl")), "")
    return time_of(next(latest_entries(transcript, end), {}))
