"""The scanner's short cuts must read a task exactly as its general rules do."""

import dataclasses
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from workspace_todo.formats.core import item_reader
from workspace_todo.formats.registry import read_todo_file

WORDS = [
    *[
        "Fix",
        "the",
        "2nd",
        "café",
        "blocked",
        "BLOCKED",
        "in",
        "IN",
        "review",
        "REVIEW",
        "a/b",
        "it's",
        "x=1",
        "@sam",
        "*",
        "**",
        "_",
        "-",
        "&",
        ";",
        "!",
        "?",
        ".",
        ",",
        "$5",
    ],
    *[
        "#bug",
        "`#api`",
        "#p0",
        "#inprogress",
        "#cancelled",
        "#Bug",
        "#12",
        "`#a",
        "due:2031-01-01",
        "^abc",
        "~~",
        "(2031-01-01)",
        "[[x]]",
        "%%",
        "\\#",
        "✅",
        ":",
    ],
    *["", "\t"],
]
STARTS = [
    "- [ ] ",
    "- [x] ",
    "* [] ",
    "  - [ ] ",
    "- [/] ",
    "- [ ] **#7** ",
    "1. [x] ",
    "      - [ ] ",
    "\t- [ ] ",
    "- ",
]
OTHER_LINES = [
    "",
    "# Plan",
    "## High priority",
    "## In Progress",
    "## Done",
    "## Blocked",
    "## Archived Tasks",
    "  more",
]
task_lines = st.builds(
    lambda start, words: start + " ".join(words), st.sampled_from(STARTS), st.lists(st.sampled_from(WORDS), max_size=4)
)


def read(lines):
    return [dataclasses.astuple(task) for task in read_todo_file("TODO.md", lines, "r").tasks]


@settings(max_examples=600)
@given(st.lists(task_lines | st.sampled_from(OTHER_LINES), max_size=8))
def test_a_plain_task_is_read_as_any_other(lines):
    lines = ["- [ ] Fix the bug #bug `#api`", *lines]
    with mock.patch.object(item_reader, "_plain_task", return_value=None):
        the_long_way = read(lines)
    assert read(lines) == the_long_way
