"""A tool's arguments as models really send them."""

import json
from ast import literal_eval
from typing import Any

_NOTHING = ("", "null", "undefined")


def as_meant(arguments: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """The arguments that the model meant to send.

    A model fills an argument that it means to leave out with null or empty text, and sends lists as JSON text.
    """
    meant = {}
    for name, value in arguments.items():
        kind = schema["properties"].get(name, {}).get("type")
        is_required = name in schema.get("required", ())
        if kind == "array":
            value = _as_list(value)
        elif kind == "string" and _is_a_number(value):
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
        return [str(item) if _is_a_number(item) else item for item in value if item is not None]
    return value


def _parsed_list(text: str) -> object:
    """The list that the text spells in JSON or in Python, or else the text itself."""
    for parse in (json.loads, literal_eval):
        try:
            if isinstance(parsed := parse(text.strip()), list):
                return parsed
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return text


def _is_a_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_nothing(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and value.strip() in _NOTHING)
