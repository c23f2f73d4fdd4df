import pytest

from tests.support import snapshot


def test_several_steps_across_files_byte_for_byte(demo):
    demo.repo("new")
    demo.ok("sync")
    commands = [
        ["add", "First", "--repo", "new"],
        ["done", "GoProX#12.3", "pi-infra#2.2"],
        ["add", "To the inbox", "--repo", "workspace"],
        ["move", "GoProX#13", "pion-mcp"],
        ["prune", "--older-than", "0d"],
    ]
    states = []
    for command in commands:
        states.append(snapshot(demo.root))
        demo.ok(*command)
    for state in reversed(states):
        demo.ok("undo")
        assert snapshot(demo.root) == state
    assert demo.fails("undo")["code"] == "not_found"


def test_each_session_undoes_its_own_change(space):
    space.repo("r", "- [ ] a\n- [ ] b\n")
    space.ok("done", space.ref("a"), "--session", "one")
    space.ok("note", space.ref("b"), "mine", "--session", "two")
    space.ok("undo", "--session", "one")
    assert space.text("r") == "- [ ] a\n- [ ] b\n  > mine\n"
    assert space.fails("undo", "--session", "one")["code"] == "not_found"
    assert space.fails("undo", "--agent", "ann")["code"] == "not_found"


def test_it_declines_when_the_same_lines_have_changed(space):
    space.repo("r", "- [ ] a\n")
    space.ok("done", space.ref("a"))
    space.write("r", "- [x] a, reworded\n")
    assert "line 1 has changed" in space.fails("undo")["message"]
    assert space.text("r") == "- [x] a, reworded\n"


def test_it_does_not_orphan_what_was_added_under_a_task(space):
    space.repo("r", "- [ ] a\n")
    space.ok("add", "b", "--repo", "r")
    space.write("r", "- [ ] a\n- [ ] b\n  > by hand\n")
    assert space.fails("undo")["code"] == "conflict"


def test_it_takes_back_a_claim_but_not_an_id(space):
    space.repo("r", "- [ ] **#1** a\n")
    space.ok("start", "r#1", "--agent", "ann")
    space.ok("start", "r#1", "--agent", "bob", "--force")
    space.ok("undo", "--agent", "bob")
    assert "ann" in space.fails("start", "r#1", "--agent", "bob")["message"]
    space.ok("add", "b", "--repo", "r")
    space.ok("undo")
    assert space.ok("add", "c", "--repo", "r")["tasks"][0]["id"] == "3"


@pytest.mark.parametrize(
    ("content", "ours", "theirs"),
    [
        (
            "- [ ] **#2** b\n- [ ] **#1** a\n",
            "edit a#1 --owner sam",
            ["edit a#2 --owner sam", "move a#1 b"],
        ),
        ("- [ ] **#2** b\n- [ ] **#1** a\n  > owner: sam\n- [ ] **#3** c\n", "edit a#1 --owner none", ["move a#1 b"]),
        ("- [ ] **#1** a\n- [ ] **#2** b\n  - [ ] **#2.1** sub\n", "move a#2.1 b", ["move a#2 b"]),
        ("- [ ] **#1** a\n", "add sub --parent a#1", ["add subsub --parent a#1.1"]),
    ],
)
def test_it_never_lands_on_a_task_that_only_looks_the_same(space, content, ours, theirs):
    space.repo("a", content)
    space.repo("b", "- [ ] other\n")
    space.ok(*ours.split(), "--session", "ours")
    for command in theirs:
        space.ok(*command.split(), "--session", "theirs")
    before = snapshot(space.root)
    assert space.fails("undo", "--session", "ours")["code"] == "conflict"
    assert snapshot(space.root) == before
