"""Reading a harness's transcript, a file with a JSON object on each line.

These formats are internal, so a missing file or a line of another shape is passed over. Only a file's end is read.
"""

import json
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from workspace_todo.agents.harnesses.event import Payload, text_at

_MOST_BYTES = 4 * 1024 * 1024
_BLOCK_BYTES = 256 * 1024


class Said(NamedTuple):
    by_user: bool
    text: str


def last_exchange_in(path: str, said_in: Callable[[Payload], Said | None], *, before: str = "") -> tuple[str, str]:
    """The user's latest prompt, and all that the agent has said since. Either is empty if it is not found.

    `said_in` reads one entry. `before` is a new prompt, which the transcript may or may not end with yet.
    A text that the transcript repeats is given once.
    """
    prompt = ""
    words: list[str] = []
    for said in filter(None, map(said_in, latest_entries(path))):
        text = said.text.strip()
        if not text:
            continue
        is_the_new_prompt = not words and text == before.strip()
        if not said.by_user:
            words.append(text)
        elif not is_the_new_prompt:
            prompt = text
            break
    return prompt, "\n\n".join(dict.fromkeys(reversed(words)))


def latest_entries(path: str, end: int | None = None) -> Iterator[Payload]:
    """The entries at the end of the file, or before the byte `end`. The latest comes first."""
    try:
        if os.path.isfile(path):
            size = os.path.getsize(path)
            end = size if end is None else min(end, size)
            yield from filter(None, map(_parsed, _lines_before(path, end)))
    except OSError:
        return


def first_entry(path: str) -> Payload:
    try:
        if not os.path.isfile(path):
            return {}
        with open(path, "rb") as file:
            return _parsed(file.readline(_MOST_BYTES))
    except OSError:
        return {}


def texts_in(content: object) -> list[str]:
    """A message's content is one text or a list of parts. Thoughts, tool calls and their results are left out."""
    if isinstance(content, str):
        return [content]
    if not isinstance(content, list):
        return []
    return [part["text"] for part in content if isinstance(part, dict) and _is_spoken(part)]


def time_of(entry: Payload) -> float:
    """In seconds since the epoch, or 0 if it does not say."""
    from datetime import datetime  # only a fork needs it, and every hook loads this module

    try:
        return datetime.fromisoformat(text_at(entry, "timestamp")).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0


def _is_spoken(part: Payload) -> bool:
    return bool(text_at(part, "text")) and not part.get("thought")


def _lines_before(path: str, end: int) -> Iterator[bytes]:
    """Backwards and a block at a time, since most callers need only the last few."""
    start, unfinished = max(end - _MOST_BYTES, 0), b""
    with open(path, "rb") as file:
        while end > start:
            size = min(_BLOCK_BYTES, end - start)
            end = file.seek(end - size)
            unfinished, *lines = (file.read(size) + unfinished).split(b"\n")
            yield from reversed(lines)
    yield unfinished


def _parsed(line: bytes) -> Payload:
    try:
        entry = json.loads(line.decode("utf-8", "replace")) if line.strip() else None
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}
