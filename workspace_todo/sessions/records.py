"""Small versioned JSON files. A damaged one is a warning, never the end of a brief."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from workspace_todo.errors import Refused, WtodoError, explain
from workspace_todo.system.storage.gate import Gate
from workspace_todo.system.storage.state import gate_to
from workspace_todo.system.text.encoding import decode
from workspace_todo.workspace.context import Context

FORMAT = 1
T = TypeVar("T")

_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, WtodoError)


def read_record(context: Context, path: str, build: Callable[[dict[str, Any]], T]) -> T | None:
    """`build` turns the parsed object into a value, and raises where its shape is wrong."""
    try:
        if (data := context.workspace.state.gate.read(path)) is None:
            return None
        record = json.loads(decode(data).text)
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
    gate = gate_to(path)
    if gate.stat(path):
        try:
            earlier = json.loads(decode(gate.read(path) or b"").text)
            if not (too_new := earlier["version"] > FORMAT):
                build(earlier)
        except _DAMAGE:
            gate.rename(path, f"{path}.damaged")
        else:
            if too_new:
                raise Refused(f"{path} was written by a newer wtodo, so it was not replaced", "Upgrade wtodo.")
    text = json.dumps({"version": FORMAT, **record}, indent=1, ensure_ascii=False) + "\n"
    gate.write(path, text.encode("utf-8", "replace"), mode=mode, durable=True)


def newest_first(gate: Gate, paths: list[str]) -> list[str]:
    """Without those that another process has pruned just now."""
    times = {path: status.st_mtime_ns for path in paths if (status := gate.stat(path))}
    return sorted(times, key=lambda path: (times[path], path), reverse=True)


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def texts(value: object) -> list[str]:
    if not isinstance(value, list):
        raise TypeError
    return [text(item) for item in value]
