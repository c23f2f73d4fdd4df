import pytest

from tests.support import snapshot, warnings_of


def changes(answer):
    return [f"{change['action']} {change['ref']}" for change in answer["changes"]]


@pytest.fixture
def feature(space):
    space.repo("api", "- [ ] **#1** Stamp\n  - [ ] **#1.1** Write\n  - [ ] **#1.2** Test\n- [ ] **#2** Other #p0\n")
    space.repo("web", "- [ ] **#1** Show\n  > depends-on: api#1\n")
    space.write("workspace", "- [ ] **#1** Stamps\n  > depends-on: api#1, web#1\n")
    return space


def test_done_next_walks_a_family_and_then_its_goal(feature):
    assert changes(feature.ok("done", "api#1.1", "--next")) == ["done api#1.1", "start api#1.2"]
    before = snapshot(feature.root)
    answer = feature.ok("done", "api#1.2", "--next")
    assert (changes(answer), answer["warnings"]) == (["done api#1.2", "done api#1", "start web#1"], [])
    assert feature.ok("brief")["focus"]["ref"] == "web#1"
    feature.ok("undo")
    assert snapshot(feature.root) == before


def test_with_no_ref_it_is_the_one_task_that_the_caller_started(feature):
    feature.ok("start", "api#2", "--agent", "ann")
    assert "no task that you started" in feature.fails("done", "--next")["message"]
    feature.ok("start", "api#1.1")
    assert "Missing argument" in feature.fails("done")["message"]
    assert changes(feature.ok("done", "--next")) == ["done api#1.1", "start api#1.2"]
    feature.ok("start", "web#1", "--force")
    assert "web#1 and api#1.2" in feature.fails("done", "--next")["message"]


def test_it_starts_nothing_unrelated_and_nothing_that_another_holds(feature):
    feature.ok("start", "api#1.2", "--agent", "ann")
    answer = feature.ok("done", "api#1.1", "--next")
    assert (changes(answer), "nothing was started" in warnings_of(answer)) == (["done api#1.1"], True)


def test_add_start_starts_the_task_or_the_first_step_of_a_plan(feature):
    assert changes(feature.ok("add", "Fix it", "--repo", "web", "--start")) == ["add web#2", "start web#2"]
    plan = "- api: Sign\n  - Choose a key\n  - Use it\n- web: Verify\n"
    assert changes(feature.ok("add", "-", "--start", stdin=plan))[-1] == "start api#3.1"
    assert feature.ok("brief")["focus"]["ref"] == "api#3.1"


def test_with_no_ref_a_started_step_goes_before_its_started_parent(feature):
    feature.ok("start", "api#1", "api#1.1")
    assert changes(feature.ok("done", "--next")) == ["done api#1.1", "start api#1.2"]
    assert changes(feature.ok("done", "--next")) == ["done api#1.2", "done api#1", "start web#1"]


def test_with_no_ref_a_claim_left_days_ago_gives_way_to_a_live_one(feature, set_clock):
    set_clock("2026-03-02T10:00")
    feature.ok("start", "api#2")
    set_clock("2026-03-05T10:00")
    feature.ok("start", "api#1.1")
    assert changes(feature.ok("done", "--next")) == ["done api#1.1", "start api#1.2"]
