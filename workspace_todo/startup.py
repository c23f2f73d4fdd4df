"""Quick stand-ins for `typing`, `enum` and `json`, for the modules that a hook loads on every event.

Doing these things the usual way would add most of Python's start-up time again to each prompt and tool call. Those
modules import these names from here, and begin with `from __future__ import annotations`. A type checker sees the
real ones, and the tests hold each stand-in to its original.
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from enum import StrEnum, auto
    from typing import Any, NamedTuple

    def from_json(text: str) -> Any: ...

    def to_json(value: object) -> str: ...
else:
    from operator import itemgetter

    Any = auto = object

    class _NamedTupleType(type):
        def __new__(cls, name, bases, body):
            fields = tuple(body.get("__annotations__", ()))
            body |= {"__slots__": (), "_fields": fields}
            body["_defaults"] = {field: body[field] for field in fields if field in body}
            body |= {field: property(itemgetter(position)) for position, field in enumerate(fields)}
            return super().__new__(cls, name, bases, body)

    class NamedTuple(tuple, metaclass=_NamedTupleType):
        """Has fields with defaults, methods, `_asdict` and `_replace`."""

        def __new__(cls, *values, **named):
            if named or len(values) != len(cls._fields):
                rest = cls._fields[len(values) :]
                given = cls._defaults | named
                if len(values) > len(cls._fields) or not named.keys() <= set(rest) <= given.keys():
                    raise TypeError(f"{cls.__name__} has the fields {', '.join(cls._fields)}")
                values = (*values, *map(given.get, rest))
            return tuple.__new__(cls, values)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, **changes):
            return type(self)(**self._asdict() | changes)

    class _StrEnumType(type):
        def __init__(cls, name, bases, body):
            cls._members = {key.lower(): str.__new__(cls, key.lower()) for key in body if key.isupper()}
            for value, member in cls._members.items():
                setattr(cls, value.upper(), member)

        def __call__(cls, value):
            return cls._members[value]

        def __iter__(cls):
            return iter(cls._members.values())

    class StrEnum(str, metaclass=_StrEnumType):
        """Each member is its name in lower case, and can be looked up by that."""

    class _ScannerSettings:
        strict, object_hook, object_pairs_hook = True, None, None
        parse_int, parse_float, parse_constant = int, float, float

    def from_json(text):
        """`json.loads`. CPython's scanner reads well-formed text alone; anything else is left to the real one."""
        try:
            from _json import make_scanner

            bare = text.strip(" \t\r\n")
            value, end = make_scanner(_ScannerSettings)(bare, 0)
            if end == len(bare):
                return value
        except Exception:
            pass
        import json

        return json.loads(text)

    def to_json(value):
        """`json.dumps`, with no spaces. The result is ASCII."""
        try:
            from _json import encode_basestring_ascii, make_encoder

            encode = make_encoder(None, None, encode_basestring_ascii, None, ":", ",", False, False, True)
            return "".join(encode(value, 0))
        except Exception:
            import json

            return json.dumps(value, separators=(",", ":"))


__all__ = ["Any", "NamedTuple", "StrEnum", "auto", "from_json", "to_json"]
