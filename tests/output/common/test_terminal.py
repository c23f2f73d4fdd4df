import io

import pytest
from rich.console import Console

from workspace_todo.output.common.page import Page, Table
from workspace_todo.output.common.terminal import show_page


def shown(table, width):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    show_page(Page().table(table), console)
    return console.file.getvalue().splitlines()


def test_numbers_align_right_and_an_empty_column_takes_no_room():
    table = Table([["窯", "", "7", "x"], ["abc", "", "123", ""]], numbers=(2,))
    assert shown(table, 80) == ["窯     7  x", "abc  123"]


@pytest.mark.parametrize(
    ("width", "expected"),
    [
        (40, "r#1  a title of some length  one  two"),
        (27, "r#1  a title of …  one  two"),
        (26, "r#1  a title of some…  one"),
        (21, "r#1  a title of some…"),
        (10, "r#1  a ti…"),
    ],
)
def test_a_title_is_cut_and_then_optional_columns_go_in_their_order(width, expected):
    table = Table([["r#1", "a title of some length", "one", "two"]], shrink=(1,), optional=(3, 2))
    assert shown(table, width) == [expected]


def test_a_wrapped_subtask_hangs_under_its_title():
    table = Table([["r#1.1", "  [x] one two three four five six seven"]])
    assert shown(table, 32) == ["r#1.1    [x] one two three four", "         five six seven"]


def test_the_deepest_subtask_keeps_its_words():
    table = Table([["r#1", " " * 128 + "deep down"]])
    assert " ".join(shown(table, 40)).split() == ["r#1", "deep", "down"]


def test_on_a_narrow_terminal_a_long_title_goes_below_its_whole_ref():
    table = Table([["a-long-repo#plan/T001", "Ship"], ["a-long-repo#plan/T002", "Write all the tests"]])
    assert shown(table, 30) == ["a-long-repo#plan/T001  Ship", "a-long-repo#plan/T002", "  Write all the tests"]
    assert shown(table, 15)[0] == "a-long-repo#plan/T001"
