"""What Claude Code's events leave out and its transcript holds: the agent's words, and a fork's parent."""

import os
import time

from workspace_todo.agents.harnesses.event import Payload, table_at, text_at
from workspace_todo.agents.harnesses.transcripts import Said, latest_entries, texts_in, time_of

_NOT_CONVERSATION = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")
# Slash commands and their output are stored as if the user had typed them.
_MACHINE_TEXT = ("<command-", "<local-command-", "<system-reminder", "<task-notification", "[Request interrupted")
# How long after Claude Code has read its clock this hook may get to run.
_LATEST_SECONDS = 5
_MOST_COMPARED = 20
_TOKEN_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")


def said_in(entry: Payload) -> Said | None:
    attachment = table_at(entry, "attachment")
    if any(map(entry.get, _NOT_CONVERSATION)):
        return None
    if attachment.get("type") == "queued_command":  # a prompt that came in mid-turn
        content = attachment.get("prompt")
    elif entry.get("type") in ("user", "assistant"):
        content = table_at(entry, "message").get("content")
    else:
        return None
    texts = [text for text in texts_in(content) if not text.lstrip().startswith(_MACHINE_TEXT)]
    return Said(entry.get("type") != "assistant", "\n".join(texts))


def parent_of_fork(payload: Payload) -> str:
    """The session that a fork was made from. Empty if that cannot be told for sure."""
    path = text_at(payload, "transcript_path")
    # `/branch` has copied the parent's entries by now, and marked each. `--fork-session` has written nothing yet.
    for entry in latest_entries(path):
        if parent := text_at(table_at(entry, "forkedFrom"), "sessionId"):
            return parent
    return _session_that_responded(os.path.dirname(path), payload)


def _session_that_responded(folder: str, payload: Payload) -> str:
    """The one session whose last response has the age and the size that the event gives, or else empty."""
    age = payload.get("seconds_since_last_response")
    if not isinstance(age, int | float):
        return ""
    then = time.time() - age
    earliest, latest = then - _LATEST_SECONDS, then + 1
    responses = {name: _last_response(os.path.join(folder, name)) for name in _written_since(folder, earliest)}
    names = [name for name, response in responses.items() if earliest <= time_of(response) <= latest]
    if len(names) > 1:
        names = [name for name in names if _tokens_of(responses[name]) == payload.get("context_tokens")]
    return names[0].removesuffix(".jsonl") if len(names) == 1 else ""


def _written_since(folder: str, moment: float) -> list[str]:
    """The names of the transcripts that were last written soonest after that moment."""
    try:
        with os.scandir(folder) as files:
            written = sorted((file.stat().st_mtime, file.name) for file in files if file.name.endswith(".jsonl"))
    except (OSError, ValueError):
        return []
    return [name for when, name in written if when >= moment][:_MOST_COMPARED]


def _last_response(path: str) -> Payload:
    responses = (entry for entry in latest_entries(path) if entry.get("type") == "assistant")
    return next((response for response in responses if not response.get("isSidechain")), {})


def _tokens_of(response: Payload) -> int:
    usage = table_at(table_at(response, "message"), "usage")
    return sum(count for count in map(usage.get, _TOKEN_COUNTS) if isinstance(count, int))
