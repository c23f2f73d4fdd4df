"""The last exchange, from the end of a Claude Code transcript. That format is internal, so this expects little."""

import json
import os
from typing import Any

_TAIL_BYTES = 1024 * 1024
_NOT_CONVERSATION = ("isSidechain", "isMeta", "isCompactSummary")
# Slash commands and their output are stored as if the user had typed them.
_MACHINE_TEXT = ("<command-", "<local-command-", "<system-reminder", "<task-notification", "[Request interrupted")


def last_exchange(path: str, *, before: str = "") -> tuple[str, str]:
    """The user's last prompt, and all that the agent has said since. Either is empty if it cannot be found.

    `before` is a new prompt, which the transcript may or may not end with yet.
    """
    prompt, words = "", []
    for line in reversed(_last_lines(path)):
        role, text = _said_in(line)
        if text and role == "assistant":
            words.append(text)
        elif text and role == "user" and (words or text != before.strip()):
            prompt = text
            break
    return prompt, "\n\n".join(reversed(words))


def _last_lines(path: str) -> list[bytes]:
    try:
        if not os.path.isfile(path):
            return []
        with open(path, "rb") as file:
            file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
            return file.read(_TAIL_BYTES).splitlines()
    except OSError:
        return []


def _said_in(line: bytes) -> tuple[str, str]:
    try:
        entry: Any = json.loads(line)
        if any(map(entry.get, _NOT_CONVERSATION)):
            return "", ""
        content = entry["message"]["content"]
        texts = [content] if isinstance(content, str) else [part["text"] for part in content if part["type"] == "text"]
        return entry["type"], "\n".join(text for text in texts if not text.lstrip().startswith(_MACHINE_TEXT)).strip()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return "", ""
