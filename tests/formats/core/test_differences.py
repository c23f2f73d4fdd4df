import pytest

from workspace_todo.formats.core.differences import differences
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.system.text.encoding import split_lines


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("- [ ] a\n- [ ] b", "- [ ] b\n- [ ] a", []),
        ("- [ ] a", "* [x] a", ["done a"]),
        ("- [ ] a", "- [ ] a #inprogress", ["start a"]),
        ("- [/] a", "- [ ] a", ["stop a"]),
        ("- [x] a", "- [ ] a", ["reopen a"]),
        ("- [ ] a", "- [-] a\n- [x] b", ["cancel a", "add b", "done b"]),
        ("- a\n- b", "- ~~a~~\n- b", ["done a"]),
        ("- [ ] a", "- [ ] a #api", ["edit a"]),
        ("- [ ] a", "- [ ] a\n  > why", ["note a"]),
        ("- [ ] a\n  > depends-on: x#1", "- [ ] a\n  > depends-on: y#2", []),
        ("- [ ] Fix the login page", "- [ ] Fix the signup page", ["edit Fix the signup page"]),
        ("- [ ] Fix lgoin page", "- [ ] Fix login page", ["edit Fix login page"]),
        ("- [ ] Ship", "- [x] Ship in v2 at last", ["edit Ship in v2 at last", "done Ship in v2 at last"]),
        ("- [ ] Paint the shed", "- [ ] Call the bank", ["remove Paint the shed", "add Call the bank"]),
        ("- [ ] **#1** Paint", "- [ ] **#1** Call", ["edit Call"]),
        ("- [ ] **#1** a\n- [ ] **#2** b", "- [ ] **#2** a\n- [ ] **#3** b", ["rename a", "rename b"]),
        ("- [x] **#1** Release", "- [ ] **#2** Release", ["remove Release", "add Release"]),
        (
            "- [ ] a 🔁 every day 📅 2026-03-01",
            "- [ ] a 🔁 every day 📅 2026-03-02\n- [x] a 🔁 every day 📅 2026-03-01",
            ["add a", "rename a", "done a"],
        ),
        ("- [ ] a\n- [ ] a", "- [ ] a\n- [x] a", ["done a"]),
        ("- [x] a\n  - [x] b", "## Archive\n- [x] a\n  - [x] b", ["archive a"]),
    ],
)
def test_what_happened(before, after, expected):
    versions = (scan(split_lines(text + "\n")).tasks for text in (before, after))
    assert [f"{row.action} {row.title}" for row in differences(*versions)] == expected
