"""What Copilot CLI's events leave out and its transcript holds: the agent's words, and a fork's parent."""

import re
import time

from workspace_todo.agents.harnesses.event import Payload, table_at, text_at
from workspace_todo.agents.harnesses.transcripts import Said, latest_entries, time_of

_MESSAGES = ("user.message", "assistant.message")
_PAUSE_SECONDS = 0.025
_MOST_PAUSES = 20


def said_in(entry: Payload) -> Said | None:
    if entry.get("agentId") or entry.get("type") not in _MESSAGES:
        return None
    # What Copilot says in the user's place has an empty content.
    return Said(entry["type"] == "user.message", text_at(table_at(entry, "data"), "content"))


def wait_for_end_of_turn(path: str) -> None:
    """Wait until the transcript shows the start of this very hook. Copilot writes it about 0.1 s late."""
    for _ in range(_MOST_PAUSES):
        hooks = (table_at(entry, "data") for entry in latest_entries(path) if entry.get("type") == "hook.start")
        latest = next(hooks, None)
        if latest is None or latest.get("hookType") == "agentStop":
            return
        time.sleep(_PAUSE_SECONDS)


def origin_of_fork(path: str, session: str) -> tuple[str, float]:
    """The parent's session, and the time of the last entry that the fork inherits.

    Empty unless the session is a fork that has had no prompt. Only a notice for the user names the parent.
    """
    entries = latest_entries(path)
    for entry in entries:
        if entry.get("type") in _MESSAGES:
            break
        notice = table_at(entry, "data")
        if notice.get("infoType") == "fork":
            ids = re.findall(r"\(([0-9a-f-]{36})\)", text_at(notice, "message"))
            if len(ids) > 1 and ids[-1] == session:
                return ids[-2], time_of(next(entries, {}))
    return "", 0
