from itertools import product

import pytest

from tests.dialects import AI_TODO, DIALECTS
from tests.support import snapshot, warnings_of

CARRIED = ("title", "state", "due", "owner")


@pytest.mark.parametrize(("source", "target"), [*product(DIALECTS, repeat=2)])
def test_between_every_pair_of_dialects(space, source, target):
    space.repo("a", DIALECTS[source])
    space.repo("b", DIALECTS[target])
    alpha, beta, *_ = (task["ref"] for task in space.tasks("--repo", "a"))
    space.ok(
        "edit", alpha, "--title", "moved", "--tag", "x", "--priority", "2", "--owner", "sam", "--due", "2027-01-02"
    )
    alpha = space.ok("start", alpha)["tasks"][0]["ref"]
    space.ok("link", beta, "--depends-on", alpha)
    if "plain" not in (source, target):
        space.ok("done", space.ok("add", "child", "--parent", alpha, "--note", "why")["tasks"][0]["ref"])
    before, files = space.ok("show", alpha)["tasks"], snapshot(space.root)

    after = space.ok("move", alpha, "b")["tasks"]
    assert [[task[key] for key in CARRIED] for task in after] == [[task[key] for key in CARRIED] for task in before]
    # The target may have that ID already.
    assert all(set(old["notes"]) - {"**ID**: a"} <= set(new["notes"]) for old, new in zip(before, after, strict=True))
    assert ("x" in after[0]["tags"], after[0]["priority"], after[0]["repo"], after[0]["inferred"]) == (
        True,
        2,
        "b",
        target == "plain",
    )
    assert space.titles("--repo", "a") == ["beta"]
    assert f"depends-on: {after[0]['ref']}" in space.ok("show", beta)["tasks"][0]["notes"]
    assert space.ok("show", alpha)["tasks"][0]["ref"] == after[0]["ref"]
    space.ok("undo")
    assert snapshot(space.root) == files


def test_links_within_and_out_of_the_family_keep_their_meaning(space):
    space.repo(
        "a",
        "- [ ] **#1** base\n- [ ] **#2** p\n  > depends-on: #1, b#2\n"
        "  - [ ] **#2.1** x\n  - [ ] **#2.2** y\n    > depends-on: 2.1\n",
    )
    (space.repo("b", AI_TODO) / ".ai-todo").mkdir()
    space.ok("move", "a#2", "b")
    assert "<!-- TASK RELATIONSHIPS\n4:depends-on:a#1 2\n4.2:depends-on:4.1\n-->\n" in space.text("b")
    assert space.ok("add", "next", "--repo", "a")["tasks"][0]["id"] == "3"
    space.ok("move", "b#4", "a")
    assert "depends-on" not in space.text("b")
    assert (space.task("p")["depends_on"], space.task("y")["depends_on"]) == (["a#1", "b#2"], ["a#4.1"])
    assert space.ok("show", "a#2")["tasks"][0]["ref"] == "a#4"


def test_subtasks_are_never_flattened_into_a_plain_list(space):
    space.repo("a", "- [ ] **#1** p\n  - [ ] **#1.1** c\n")
    space.repo("b", "- plain\n")
    assert "wtodo convert b" in space.fails("move", "a#1", "b")["message"]
    assert space.titles() == ["p", "c", "plain"]


RICH = """\
- [ ] rich ➕ 2026-01-01
  <!-- ticket 42 -->
  1. first
     - detail
  ```
  code

    more
  ```
  - Blocked by: #2 (needs v2, ask Sam)
  - Related: https://example.com/doc#intro explains it
"""


def test_no_text_or_shape_is_lost(space):
    space.repo("a", f"{RICH}- [x] **#2** base\n")
    space.repo("b", "- [ ] other\n")
    space.repo("c", AI_TODO)
    assert space.titles("--blocked") == []
    space.ok("move", space.ref("rich"), "b")
    assert space.text("b") == "- [ ] other\n" + RICH.replace("#2", "a#2")
    space.ok("move", space.ref("rich"), "c")
    assert all(word in space.text("c") for word in RICH.replace("[ ]", "").split())
    assert space.task("rich")["depends_on"] == ["a#2"]
    assert space.ok("doctor")["findings"] == []


def test_what_was_archived_stays_so(space):
    space.repo("a", "## Archived Tasks\n- [x] **#2** p\n  - [ ] **#2.1** left\n")
    space.repo("b", "- [ ] other\n")
    assert [task["archived"] for task in space.ok("move", "a#2", "b")["tasks"]] == [True, True]
    assert space.titles() == ["other"]


def test_a_reused_handle_is_pointed_out_and_a_renamed_repo_reuses_no_id(space):
    space.repo("a", "- [ ] **#1** stays\n- [ ] **#2** goes\n")
    space.repo("b", "- [ ] again\n- [ ] other\n")
    old = space.ref("again")
    space.ok("move", old, "a")
    space.ok("add", "again", "--repo", "b")
    assert "which is now a#3" in warnings_of(space.ok("show", old))
    space.ok("move", "a#3", "workspace")
    space.config.write_text(space.config.read_text().replace('name = "a"', 'name = "z"\naliases = ["a"]'))
    assert space.ok("add", "new", "--repo", "z")["tasks"][0]["ref"] == "z#4"
    assert space.ok("show", "a#3")["tasks"][0]["ref"] == "workspace#1"
