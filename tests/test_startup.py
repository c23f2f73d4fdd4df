"""The stand-ins must behave as the real ones do, which are all that the type checker sees."""

from __future__ import annotations

import enum
import json
import typing

import pytest

from workspace_todo import startup


@pytest.mark.parametrize("base", [typing.NamedTuple, startup.NamedTuple])
def test_a_named_tuple(base):
    class Point(base):
        x: int
        y: int = 2

        @property
        def total(self):
            return self.x + self.y

    assert (Point(1), Point(y=5, x=1).total, Point(1)._replace(y=0), hash(Point(1))) == (
        (1, 2),
        6,
        (1, 0),
        hash((1, 2)),
    )
    assert Point(1)._asdict() == {"x": 1, "y": 2}
    for values, named in (((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1,), {"z": 1})):
        with pytest.raises(TypeError):
            Point(*values, **named)
    for name in ("x", "z"):
        with pytest.raises(AttributeError):
            setattr(Point(1), name, 0)


@pytest.mark.parametrize("module", [enum, startup])
def test_an_enum_of_texts(module):
    class Side(module.StrEnum):
        LEFT = module.auto()
        FAR_RIGHT = module.auto()

    assert (list(Side), Side("left") is Side.LEFT, type(str(Side.LEFT))) == (["left", "far_right"], True, str)
    assert (json.dumps(Side.FAR_RIGHT), f"{Side.LEFT}") == ('"far_right"', "left")


@pytest.mark.parametrize("value", [{"a": [1, -2.5e9, None, True], "é": "\n\ud800😀"}, [], "text", 10**30])
def test_json_both_ways(value):
    assert startup.to_json(value) == json.dumps(value, separators=(",", ":"))
    assert startup.from_json(f" {json.dumps(value, indent=1, ensure_ascii=False)}\n") == value


@pytest.mark.parametrize("text", ["", "{", '{"a": 1} x', "[1,]", '"\n"', "\xa0{}"])
def test_bad_json_raises_as_usual(text):
    with pytest.raises(json.JSONDecodeError):
        startup.from_json(text)
