"""Small versioned JSON files. A damaged one is a warning, never the end of a brief."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from workspace_todo.errors import WtodoError, explain
from workspace_todo.system.storage.format_version import DAMAGE, TooNew, check_format_version
from workspace_todo.system.storage.gate import Gate
from workspace_todo.system.storage.state import gate_to
from workspace_todo.system.text.encoding import decode
from workspace_todo.workspace.context import Context

FORMAT = 1
T = TypeVar("T")


def read_record(context: Context, path: str, build: Callable[[dict[str, Any]], T]) -> T | None:
    """What `build` makes of the file's object. None if it is missing, and with a warning, if it cannot be used.

    `build` raises where the object's shape is wrong.
    """
    try:
        data = context.workspace.state.gate.read(path)
        if data is not None:
            return _built(path, data, build)
    except TooNew as error:
        context.warn(None, f"{error.cause} and is ignored. {error.remedy}")
    except OSError as error:
        context.warn(None, f"{explain(error)}, so it is ignored.")
    except (*DAMAGE, WtodoError):
        context.warn(None, f"{path} is damaged and is ignored. Mend or delete it.")
    return None


def write_record(
    path: str, record: dict[str, Any], build: Callable[[dict[str, Any]], object], *, mode: int | None = None
) -> None:
    """Replace the file. A damaged one is set aside first, and one from a newer wtodo is refused."""
    gate = gate_to(path)
    if gate.stat(path):
        try:
            _built(path, gate.read(path) or b"", build)
        except TooNew as error:
            raise TooNew(f"{error.cause}, so it was not replaced", error.remedy) from None
        except (*DAMAGE, WtodoError):
            gate.rename(path, f"{path}.damaged")
    text = json.dumps({"version": FORMAT, **record}, indent=1, ensure_ascii=False) + "\n"
    gate.write(path, text.encode("utf-8", "replace"), mode=mode, durable=True)


def _built(path: str, data: bytes, build: Callable[[dict[str, Any]], T]) -> T:
    record = json.loads(decode(data).text)
    check_format_version(record["version"], FORMAT, path)
    return build(record)


def newest_first(gate: Gate, paths: list[str]) -> list[str]:
    """The paths by the time of their files. One that another process has just pruned is left out."""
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
