"""Stand-ins for `typing`, for the modules that a hook loads on every event.

Importing `typing` would add a third of Python's start-up time to each prompt and tool call. Those modules import
these names from here, and begin with `from __future__ import annotations`. A type checker sees the real ones.
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any, NamedTuple
else:
    from collections import namedtuple

    class _RecordType(type):
        """Turns a class of annotated fields and methods into a named tuple, as `typing.NamedTuple` does."""

        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = list(body["__annotations__"])
            defaults = [body.pop(field) for field in fields if field in body]
            record = namedtuple(name, fields, defaults=defaults)
            for key, value in body.items():
                setattr(record, key, value)
            return record

    class NamedTuple(metaclass=_RecordType):
        pass

    Any = object

__all__ = ["Any", "NamedTuple"]
