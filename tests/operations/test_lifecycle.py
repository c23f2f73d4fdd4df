import pytest

from tests.dialects import AI_TODO, DIALECTS
from tests.support import warnings_of


@pytest.mark.parametrize(
    ("before", "titles", "after"),
    [
        (b"~~~\n- [ ] a\n~~~\n- [ ] a\n", "a", b"~~~\n- [ ] a\n~~~\n- [x] a\n"),
        (b"- [-] dropped\n- [ ] paint\n- [ ] dry\n", "paint", b"- [-] dropped\n- [x] paint\n- [ ] dry\n"),
        (b"- [ ] a\r\n- [ ] b\r\n", "a", b"- [x] a\r\n- [ ] b\r\n"),
        (b"- [ ] a\r- [ ] b\n- [ ] c  ", "c", b"- [ ] a\r- [ ] b\n- [x] c  "),
        (b"7. [ ] seven\n\n* [ ] star\n", "seven star", b"7. [x] seven\n\n* [x] star\n"),
        (b"\xef\xbb\xbf- [ ] first\n", "first", b"\xef\xbb\xbf- [x] first\n"),
        (
            b"---\nid:  'j'\n---\nTodo\n====\n* [X] a\n* [ ] b\n",
            "b",
            b"---\nid:  'j'\n---\nTodo\n====\n* [X] a\n* [X] b\n",
        ),
        (b"- [ ] a #inprogress #x\n", "a", b"- [x] a #x\n"),
        (b"- a #x\n- b\n", "a", b"- ~~a~~ #x\n- b\n"),
        (b"- b\n  A remark\n  - note\n", "b", b"- ~~b~~\n  A remark\n  - note\n"),
    ],
)
def test_done_changes_only_what_it_must(space, before, titles, after):
    space.repo("r", before)
    space.ok("done", *map(space.ref, titles.split()))
    assert space.read("r") == after


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("there", "state", "back"),
    [("start", "active", "stop"), ("done", "done", "reopen"), ("cancel", "cancelled", "reopen")],
)
def test_there_and_back_restores_the_bytes(space, dialect, there, state, back):
    space.repo("r", DIALECTS[dialect])
    ref = space.ref("alpha")
    assert space.ok(there, ref)["tasks"][0]["state"] == state
    changed = space.read("r")
    assert space.ok(there, ref)["files"] == []
    assert space.read("r") == changed
    space.ok(back, ref)
    assert space.read("r") == DIALECTS[dialect]


def test_ai_todos_layout_gets_dates_and_no_dash(space, set_clock):
    set_clock("2026-03-05T10:00")
    space.repo("r", AI_TODO)
    space.ok("start", "r#3")
    assert "- [ ] **#3** alpha `#api` `#inprogress`\n" in space.text("r")
    space.ok("done", "r#3")
    space.ok("cancel", "r#2")
    assert "- [x] **#3** alpha `#api` (2026-03-05)\n" in space.text("r")
    assert "- [x] **#2** beta `#cancelled` (2026-03-05)\n" in space.text("r")


def test_a_parent_with_unfinished_children(space):
    space.repo("r", "- [ ] p\n  - [ ] c\n    - [ ] g\n  - [-] no\n")
    assert space.ref("g") in warnings_of(space.ok("done", space.ref("p")))
    assert space.titles() == ["c", "g"]
    space.ok("done", space.ref("p"), "--with-subtasks")
    assert space.text("r") == "- [x] p\n  - [x] c\n    - [x] g\n  - [-] no\n"


def test_the_last_step_says_so(space):
    space.repo("r", "- [ ] **#1** p\n  - [ ] **#1.1** a\n  - [ ] **#1.2** b\n")
    assert ["last step of r#1" in space.run("done", ref).out for ref in ("r#1.1", "r#1.2")] == [False, True]


def test_several_refs_are_all_or_nothing(space):
    space.repo("a", "- [ ] **#1** one\n")
    space.repo("b", "- [D] **#1** gone\n")
    assert space.fails("done", "a#1", "a#7")["code"] == "not_found"
    assert space.fails("done", "a#1", "b#1")["code"] == "refused"
    assert space.text("a") == "- [ ] **#1** one\n"


def test_a_heading_that_overrules_the_mark_is_left(space):
    space.repo("r", "## In Progress\n\n- [ ] a\n  > why\n\n## Backlog\n\n- [ ] b\n")
    space.ok("stop", space.ref("a"))
    assert space.text("r") == "## In Progress\n\n## Backlog\n\n- [ ] b\n- [ ] a\n  > why\n"


def test_a_dry_run_prints_the_diff_and_writes_nothing(space):
    space.repo("r", "- [ ] **#1** a\n")
    assert "-- [ ] **#1** a\n+- [x] **#1** a\n" in space.run("done", "r#1", "--dry-run").out
    assert space.text("r") == "- [ ] **#1** a\n"
    assert space.fails("undo")["code"] == "not_found"


def test_a_change_names_its_ref_and_its_file(space):
    space.repo("r", "- [ ] **#1** a\n")
    assert space.run("done", "1").out == "done  r#1  a  (r/TODO.md:1)\n"


def test_a_claim_holds_against_other_agents_until_it_is_stale(space, set_clock):
    space.repo("r", "- [ ] **#1** a\n- [ ] **#2** b\n")
    set_clock("2026-03-01T09:00")
    space.ok("start", "r#1", "r#2", "--agent", "ann")
    assert "ann" in space.fails("start", "r#1", "--agent", "bob")["message"]
    space.ok("start", "r#1", "--agent", "bob", "--force")
    set_clock("2026-03-03T09:00")
    assert "stale" in space.run("status").out
    assert "ann" in warnings_of(space.ok("start", "r#2", "--agent", "bob"))


def test_an_unknown_mark_is_kept(space):
    space.repo("r", "- [?] **#1** a\n")
    space.ok("start", "r#1")
    space.ok("stop", "r#1")
    assert space.text("r") == "- [?] **#1** a\n"
