"""A title that goes on over several lines."""

import pytest

from workspace_todo.formats.markdown.reader import scan

WRAPPED = "- [ ] Install or add the\n  browser extension\n  - a note\n"
FULL = "Replace the hand-written retry loop in the uploader with something like"


@pytest.mark.parametrize(
    ("text", "title", "notes"),
    [
        (WRAPPED, "Install or add the browser extension", ("a note",)),
        ("- [ ] Install the\n  Chrome extension\n", "Install the Chrome extension", ()),
        (f"- [ ] {FULL}\n  Tenacity #api\n", f"{FULL} Tenacity", ()),
        ("- [ ] Install the #inprogress\n  extension\n", "Install the extension", ()),
        ("- ~~Install the\n  extension~~\n", "Install the extension", ()),
        ("- [ ] Fix login\n  Happens on Safari\n", "Fix login", ("Happens on Safari",)),
        ("- [ ] Fix the\n  due: 2030-01-01\n", "Fix the", ("due: 2030-01-01",)),
        ("- [ ] Fix login  \n  only on Safari\n", "Fix login", ("only on Safari",)),
        (f"- [ ] **{FULL}**\n  It is slow.\n", f"**{FULL}**", ("It is slow.",)),
        (
            f"- [ ] {'把上传器里手写的重试循环换掉' * 2}\n  并补上测试\n",
            f"{'把上传器里手写的重试循环换掉' * 2}并补上测试",
            (),
        ),
    ],
)
def test_a_title_is_whole_and_keeps_its_handle(text, title, notes):
    lines = text.splitlines()
    (task,) = scan(lines, whole_titles=True).tasks
    assert (task.title, task.notes, task.key) == (title, notes, scan(lines).tasks[0].key)


def test_twins_by_their_first_line_keep_their_handles():
    lines = (WRAPPED + WRAPPED.replace("browser", "editor")).splitlines()
    assert [task.key for task in scan(lines, whole_titles=True).tasks] == [task.key for task in scan(lines).tasks]


@pytest.mark.parametrize(
    ("command", "after"),
    [
        (["start"], WRAPPED.replace("extension", "extension #inprogress")),
        (["edit", "--tag", "ui", "--priority", "1"], WRAPPED.replace("extension", "extension #ui #p1")),
        (["edit", "--title", "Pin it"], "- [ ] Pin it\n  - a note\n"),
        (["done"], WRAPPED.replace("[ ]", "[x]")),
    ],
)
def test_an_edit_takes_the_title_as_a_whole(space, command, after):
    space.repo("r", WRAPPED)
    space.ok(command[0], space.tasks()[0]["ref"], *command[1:])
    assert space.text("r") == after


def test_a_note_follows_the_whole_title_and_a_move_takes_all_of_it(space):
    space.repo("a", "- [ ] Install the\n  extension #ui\n")
    space.repo("b", "- [ ] Other\n")
    space.ok("note", space.tasks()[0]["ref"], "by hand")
    assert space.text("a") == "- [ ] Install the\n  extension #ui\n  > by hand\n"
    space.ok("move", space.tasks()[0]["ref"], "b")
    assert space.text("b") == "- [ ] Other\n- [ ] Install the extension #ui\n  > by hand\n"


def test_a_new_title_does_not_take_in_the_line_below(space):
    space.repo("r", "- [ ] Fix login\n  Happens on Safari\n")
    (task,) = space.ok("edit", space.tasks()[0]["ref"], "--title", FULL)["tasks"]
    assert (task["title"], task["notes"]) == (FULL, ["Happens on Safari"])
