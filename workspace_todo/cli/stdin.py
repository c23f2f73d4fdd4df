"""What a command reads from standard input."""

import json
import sys

from workspace_todo.errors import Refused, UsageError
from workspace_todo.system.text.encoding import decode

_MOST_MEGABYTES = 2
_MOST_BYTES = _MOST_MEGABYTES * 1024 * 1024


def read_stdin(remedy_for_too_much: str = "Send it in parts.") -> str:
    """Standard input as text. It is what its BOM says, or else UTF-8."""
    data = sys.stdin.buffer.read(_MOST_BYTES + 1) if sys.stdin else b""
    if len(data) > _MOST_BYTES:
        raise Refused(f"standard input is over the limit of {_MOST_MEGABYTES} MB", remedy_for_too_much)
    try:
        decoded = decode(data)
    except Refused as error:
        raise error.at("standard input") from None
    if line := decoded.undecoded_line:
        raise Refused(f"line {line} of standard input is not {decoded.encoding.upper()}", "Send it as UTF-8.")
    return decoded.text


def read_json(remedy: str) -> object:
    """Standard input as JSON, which a model may well hand over in a code fence. `remedy` ends the error."""
    text = read_stdin().strip().removeprefix("```json").strip("`")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"standard input is not JSON: {error}", " ".join([*_likely_causes(text), remedy])) from None


def _likely_causes(text: str) -> list[str]:
    causes = []
    if "\xa0" in text:
        causes.append("It has non-breaking spaces.")
    if "“" in text:
        causes.append("It has curly quotes.")
    if not text:
        causes.append("It is empty.")
    return causes
