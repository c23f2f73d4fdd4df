import pytest

from workspace_todo.system.text.quoting import counted, first_few


@pytest.mark.parametrize(("number", "expected"), [(0, "0 tasks"), (1, "1 task"), (1200, "1,200 tasks")])
def test_only_one_is_singular(number, expected):
    assert counted(number, "task") == expected


@pytest.mark.parametrize(("names", "expected"), [("", ""), ("ab", "a, b"), ("abc", "a, b and 1 more")])
def test_a_list_says_how_many_it_leaves_out(names, expected):
    assert first_few(list(names), 2) == expected
