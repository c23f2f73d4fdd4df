"""Small versioned JSON files. A damaged one is a warning, never the end of a brief."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar

from workspace_todo.errors import Refused, WtodoError, explain
from workspace_todo.storage.files import read_if_there, read_regular, write_atomically
from workspace_todo.todofile.encoding import decode
from workspace_todo.workspace.context import Context

FORMAT = 1
T = TypeVar("T")

_MAX_BYTES = 8 * 1024 * 1024
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, WtodoError)


def read_record(context: Context, path: str, build: Callable[[dict[str, Any]], T]) -> T | None:
    """`build` turns the parsed object into a value, and raises where its shape is wrong."""
    try:
        if (data := read_regular(path, _MAX_BYTES)) is None:
            return None
        record = json.loads(decode(data)[0])
        if record["version"] <= FORMAT:
            return build(record)
        context.warn(None, f"{path} was written by a newer wtodo and is ignored. Upgrade wtodo.")
    except OSError as error:
        context.warn(None, f"{explain(error)}, so it is ignored.")
    except _DAMAGE:
        context.warn(None, f"{path} is damaged and is ignored. Mend or delete it.")
    return None


def write_record(
    path: str, record: dict[str, Any], build: Callable[[dict[str, Any]], object], *, mode: int | None = None
) -> None:
    """A damaged predecessor is set aside rather than lost, and one from a newer wtodo is left alone."""
    if (old := read_if_there(path)) is not None:
        try:
            earlier = json.loads(decode(old)[0])
            if not (too_new := earlier["version"] > FORMAT):
                build(earlier)
        except _DAMAGE:
            os.replace(path, f"{path}.damaged")
        else:
            if too_new:
                raise Refused(f"{path} was written by a newer wtodo, so it was not replaced", "Upgrade wtodo.")
    text = json.dumps({"version": FORMAT, **record}, indent=1, ensure_ascii=False) + "\n"
    write_atomically(path, text.encode("utf-8", "replace"), mode=mode)


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def texts(value: object) -> list[str]:
    if not isinstance(value, list):
        raise TypeError
    return [text(item) for item in value]
