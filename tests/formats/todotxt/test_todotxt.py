"""todo.txt, and the files that only have its name."""

import pytest

from tests.formats.readers import read, titles
from tests.support import put
from workspace_todo.formats.inferred.forms import BULLET, LINE
from workspace_todo.formats.markdown.blocks import LIST
from workspace_todo.formats.todotxt.reader import TODO_TXT


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(A) 2026-01-02 Pump", {"title": "Pump", "priority": 0, "state": "open", "inferred": False}),
        ("2026-01-02 (B) Pump", {"title": "Pump", "priority": 1}),
        ("(Q) Pump", {"priority": 3}),
        ("x 2026-01-05 2026-01-02 Pump pri:C", {"state": "done", "closed": "2026-01-05", "priority": 2}),
        ("x Pump +cancelled", {"state": "cancelled"}),
        ("xylophone", {"title": "xylophone", "state": "open"}),
        ("Oil +pump now @yard", {"title": "Oil +pump now", "tags": ("pump", "yard")}),
        ("Pump due:2030-01-02 owner:kim", {"title": "Pump", "due": "2030-01-02", "owner": "kim"}),
        ("Mix at 3:1", {"title": "Mix at 3:1"}),
        ("Read https://example.com", {"title": "Read https://example.com"}),
    ],
)
def test_the_parts_of_a_line(line, expected):
    (task,) = read(f"{line}\n", "todotxt").tasks
    assert {name: getattr(task, name) for name in expected} == expected


def test_comments_and_blank_lines_are_passed_over():
    assert titles("# yard\n(A) Pump\n\n(B) Hose\n", "todotxt") == ["Pump", "Hose"]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("", TODO_TXT),
        ("Pump\nHose\n", TODO_TXT),
        ("Pump +yard\n\nHose\n", TODO_TXT),
        ("- Pump\n- Hose\n", BULLET),
        ("[ ] Pump\n", LIST),
        ("Yard:\nPump\n", LINE),
        ("Pump\n\nHose\n", LINE),
    ],
)
def test_the_text_decides_and_not_the_name(text, form):
    assert read(text, "todotxt").form is form


def test_a_line_that_its_tools_hide_is_never_offered(space):
    put(space.repo("r"), {"todo.txt": "(A) Keep the names +garden @home h:1\n(B) Water h:0\n"})
    assert space.titles("--ready") == ["Water"]
