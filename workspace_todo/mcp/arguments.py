"""A tool's arguments as models really send them."""

import json
from ast import literal_eval
from typing import Any

_NOTHING = ("", "null", "undefined")


def as_meant(arguments: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """A model fills an argument that it means to leave out with null or empty text, and sends lists as JSON text."""
    meant = {}
    for name, value in arguments.items():
        kind = schema["properties"].get(name, {}).get("type")
        is_required = name in schema.get("required", ())
        if kind == "array":
            value = _as_list(value)
        elif kind == "string" and type(value) in (int, float):
            value = str(value)
        if is_required or not _is_nothing(value):
            meant[name] = value
    return meant


def _as_list(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _parsed_list(value)
    if isinstance(value, dict):
        return [value]
    if isinstance(value, str):
        return value if _is_nothing(value) else [value]
    if isinstance(value, list):
        return [str(item) if type(item) in (int, float) else item for item in value if item is not None]
    return value


def _parsed_list(text: str) -> object:
    """Some models write a list as Python does. Text that merely starts with a bracket stays text."""
    for parse in (json.loads, literal_eval):
        try:
            if isinstance(parsed := parse(text.strip()), list):
                return parsed
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return text


def _is_nothing(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and value.strip() in _NOTHING)
