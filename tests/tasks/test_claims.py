import shutil

import pytest

from tests.support import commit_all, git
from workspace_todo.tasks.task_set import TaskSet


@pytest.fixture
def api(space):
    return space.repo("api", "- [ ] **#1** one\n- [ ] **#2** two\n", git=True)


@pytest.mark.parametrize("hide", [["stash"], ["checkout", "."], ["checkout", "-fb", "other"]])
def test_a_claim_outlasts_its_mark_until_it_is_stale(space, api, set_clock, hide):
    set_clock("2026-03-01T09:00")
    space.ok("start", "api#1", "--agent", "ann", "--session", "a")
    git(api, *hide)
    assert space.ok("next", "--agent", "bob")["tasks"][0]["ref"] == "api#2"
    assert space.fails("start", "api#1", "--agent", "bob")["code"] == "conflict"
    assert space.ok("brief", "--agent", "ann", "--session", "a")["focus"]["basis"] == "task"
    set_clock("2026-03-03T09:00")
    assert space.ok("next", "--agent", "bob")["tasks"][0]["ref"] == "api#1"


@pytest.mark.parametrize(
    ("session", "theirs", "lead"),
    [
        ("s", "[ ]", {"repo": "api", "ref": None, "basis": "last_task", "files": []}),
        ("s", "[/]", {"repo": "api", "ref": None, "basis": "last_task", "files": []}),
        ("new", "[ ]", None),
        ("new", "[/]", {"repo": "api", "ref": "api#3", "basis": "mark", "files": []}),
    ],
)
def test_the_same_id_on_another_branch_is_another_task(space, api, session, theirs, lead):
    git(api, "branch", "feature")
    space.write("api", f"{space.text('api')}- {theirs} **#3** Drop the old table\n")
    commit_all(api)
    git(api, "switch", "-q", "feature")
    space.ok("add", "Feature work", "--repo", "api", "--start", "--session", "s")
    space.ok("checkpoint", "--next", "finish the feature", "--session", "s")
    commit_all(api)
    git(api, "switch", "-q", "main")
    assert space.ok("brief", "--session", session)["focus"] == lead
    assert space.ok("start", "api#3", "--agent", "bob", "--dry-run")["warnings"] == []
    git(api, "switch", "-q", "feature")
    assert space.ok("brief", "--session", session)["tasks"][0]["title"] == "Feature work"


def test_a_task_that_is_reworded_by_hand_keeps_its_claim(space, api):
    space.ok("start", "api#1", "--agent", "ann")
    space.write("api", space.text("api").replace("one", "quite another title"))
    assert space.fails("start", "api#1", "--agent", "bob")["code"] == "conflict"


@pytest.mark.parametrize("wrong", ["2026-05-01T09:00", "2025-01-01T09:00"])
def test_the_order_of_events_does_not_depend_on_the_clock(space, api, set_clock, wrong):
    for moment, command, agent in (
        ("2026-03-01T09:00", "start", "ann"),
        (wrong, "stop", "ann"),
        (wrong, "start", "cat"),
        ("2026-03-01T09:10", "stop", "cat"),
        ("2026-03-01T09:20", "start", "bob"),
    ):
        set_clock(moment)
        space.ok(command, "api#1", "--agent", agent)
    space.ok("note", "api#2", "makes the ledger be rebuilt")
    space.ok("undo")
    for moment in ("2026-03-01T10:00", "2026-06-01T10:00"):
        set_clock(moment)
        assert TaskSet(space.context()).ledger.claims["api#1"].agent == "bob"


@pytest.mark.parametrize(("then", "is_held"), [([], True), (["stop"], False), (["done", "reopen"], False)])
def test_a_claim_that_a_merge_renumbered_ends_under_its_new_id_for_good(space, api, then, is_held):
    space.ok("start", "api#2", "--agent", "ann")
    space.write("api", "- [ ] **#1** one\n- [ ] **#2** theirs\n- [/] **#3** two\n  > renumbered-from: 2\n")
    for command in then:
        space.ok(command, "api#3", "--agent", "ann")
    shutil.rmtree(space.root / ".wtodo/cache")
    assert ("ann has held" in space.run("start", "api#3", "--agent", "bob").err) == is_held
