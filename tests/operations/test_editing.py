import pytest

from tests.support import warnings_of


@pytest.mark.parametrize(
    ("before", "flags", "after"),
    [
        ("- [ ] a #x (2026-01-01)\n", ["--title", "b"], "- [ ] b #x (2026-01-01)\n"),
        ("- ~~a~~ #x\n", ["--title", "b"], "- ~~b~~ #x\n"),
        ("- ✅ a\n", ["--title", "b"], "- ✅ b\n"),
        ("- [ ] a `#x`\n", ["--tag", "y", "--untag", "x"], "- [ ] a `#y`\n"),
        ("- [ ] a\n  - **Tags**: x, y\n", ["--untag", "x"], "- [ ] a\n  - **Tags**: y\n"),
        ("- [ ] a #p2\n", ["--priority", "0"], "- [ ] a #p0\n"),
        ("- [ ] a 🔼\n", ["--priority", "1"], "- [ ] a ⏫\n"),
        ("- [ ] a #p2\n  > due: 2026-01-01\n", ["--priority", "none", "--due", "none"], "- [ ] a\n"),
        (
            "- [ ] a\n  - Due: after the audit\n",
            ["--due", "2026-05-06"],
            "- [ ] a\n  - Due: after the audit\n  - due: 2026-05-06\n",
        ),
        ("- [ ] a 📅 2026-01-01\n", ["--due", "2026-05-06"], "- [ ] a 📅 2026-05-06\n"),
        ("- [ ] a\n  * **Owner:** kim\n", ["--owner", "sam"], "- [ ] a\n  * **Owner:** sam\n"),
        ("- [ ] a\n  - why\n  - [ ] c\n", ["--owner", "sam"], "- [ ] a\n  - why\n  - owner: sam\n  - [ ] c\n"),
    ],
)
def test_edit_writes_each_value_where_the_file_has_it(space, before, flags, after):
    space.repo("r", before)
    space.ok("edit", space.ref("a"), *flags)
    assert space.text("r") == after


def test_an_old_handle_forwards_and_links_follow(space):
    space.repo("r", "- [ ] a\n")
    old = space.ref("a")
    space.repo("s", f"- [ ] **#1** waits\n  > depends-on: {old} (the schema)\n")
    space.ok("start", old, "--agent", "ann")
    new = space.ok("edit", old, "--title", "b")["tasks"][0]["ref"]
    answer = space.ok("show", old)
    assert answer["tasks"][0]["ref"] == new != old
    assert f"is now {new}" in warnings_of(answer)
    assert f"depends-on: {new} (the schema)" in space.text("s")
    assert space.fails("start", new)["code"] == "conflict"


def test_a_handle_stays_with_its_task_when_a_twin_arrives(space):
    space.repo("r", "- [ ] twin\n  > the first\n")
    old = space.ref("twin")
    space.ok("add", "twin", "--repo", "r")
    assert space.ok("done", old)["tasks"][0]["notes"] == ["the first"]


def test_notes_append_and_context_replaces_but_stays_in_the_journal(space):
    space.repo("r", "- [ ] **#1** a\n  > one\n")
    for arguments in (["two"], ["two"], ["at the start", "--context"], ["half way", "--context"]):
        space.ok("note", "r#1", *arguments)
    assert space.text("r") == "- [ ] **#1** a\n  > one\n  > two\n  > context: half way\n"
    assert [entry["text"] for entry in space.ok("show", "r#1")["journal"]] == ["at the start", "half way"]
    assert "at the start" in space.run("show", "r#1").out
