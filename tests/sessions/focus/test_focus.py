"""The brief must never send a session to someone else's repo."""

import json

import pytest

from tests.support import git


@pytest.fixture
def shop(space):
    space.repo(
        "api", "- [ ] **#1** serve\n  - [ ] **#1.1** route\n  - [ ] **#1.2** test\n- [ ] **#2** limit\n", git=True
    )
    space.repo("web", "- [ ] login\n- [ ] logout\n")
    return space


def brief(space, *arguments):
    return space.ok("brief", *arguments)["text"]


@pytest.mark.parametrize(
    "event",
    [
        lambda shop: shop.ok("done", shop.ref("login"), "--session", "B"),
        lambda shop: shop.ok("stop", shop.ref("login"), "--session", "B"),
        lambda shop: shop.ok("done", shop.ref("login"), "--agent", "ann"),
        lambda shop: shop.write("web", "- [ ] login\n"),
        lambda shop: shop.write("web", "- [ ] log in #inprogress\n"),
        lambda shop: shop.write("web", b"\0"),
    ],
    ids=["done", "stopped", "closed by another", "stashed", "reworded", "unreadable"],
)
def test_a_session_whose_task_ends_stays_in_its_own_repo(shop, event):
    shop.ok("done", "api#1.2", "--session", "B")
    shop.ok("start", shop.ref("login"), "--session", "B")
    shop.ok("start", "api#1.1", "--session", "A")
    event(shop)
    assert "\nRepo: web at " in brief(shop, "--session", "B")
    shop.ok("checkpoint", "--decision", "cookies", "--session", "B")
    assert "cookies" not in shop.text("api")


def test_a_new_session_prefers_its_own_agents_work_and_is_not_told_to_finish_anothers(shop):
    shop.ok("start", "api#2", "--agent", "ann")
    shop.ok("start", shop.ref("login"), "--agent", "bob", "--session", "Z")
    shop.ok("checkpoint", "--agent", "bob", "--session", "Z")
    assert "Active task: api#2" in brief(shop, "--agent", "ann", "--session", "new")
    stranger = brief(shop, "--agent", "cat", "--session", "new")
    assert "not by you" in stranger
    assert "Next step: api#1.1" in stranger


def test_a_subagent_does_not_take_over_its_leads_brief(shop):
    shop.ok("start", "api#2", "--session", "A", "--agent", "lead")
    shop.ok("start", shop.ref("login"), "--session", "A", "--agent", "sub")
    text = brief(shop, "--session", "A", "--agent", "lead")
    assert "Active task: api#2" in text
    assert 'by "sub"' in text


def test_work_in_a_worktree_is_shown_there_to_everyone(shop, tmp_path):
    side = tmp_path / "side"
    git(shop.root / "api", "worktree", "add", "-q", side)
    shop.ok("start", "api#1.1", "--session", "A", cwd=side)
    shop.ok("checkpoint", "--decision", "REST", "--session", "A", cwd=side)
    for arguments in (["--session", "A"], ["--session", "new"], ["api#1.1"]):
        text = brief(shop, *arguments)
        assert f'api at "{side.as_posix()}"' in text
        assert "REST" in text
        assert "switched" not in text
    shop.ok("done", "api#1.1", "--session", "A", cwd=side)
    assert f'(done; nothing is started)\nRepo: api at "{side.as_posix()}"' in brief(shop, "--session", "A")


def test_a_goals_decisions_reach_its_steps_and_the_steps_keep_the_lead(shop):
    shop.ok("add", "Ship exports", "--repo", "workspace")
    shop.ok("link", "workspace#1", "--depends-on", "api#1")
    shop.ok("start", "workspace#1")
    shop.ok("checkpoint", "--decision", "Semicolons")
    assert "Next step: api#1.1" in brief(shop)
    assert '"Semicolons" (of workspace#1)' in brief(shop, "api#1.2")
    shop.ok("done", "api#1.1")
    assert all(part in brief(shop) for part in ("Repo: api", "Next step: api#1.2", "Semicolons"))


def test_an_inherited_checklist_goes_with_its_work(shop):
    for session, ref in (("A", "api#2"), ("B", shop.ref("login"))):
        items = [{"content": f"step {n} of {session}", "status": "pending"} for n in range(30)]
        items[25]["status"] = "in_progress"
        shop.ok("start", ref, "--session", session)
        shop.ok("todos", "write", "--session", session, stdin=json.dumps({"todos": items}))
    shop.ok("start", "api#2", "--session", "new")
    text = brief(shop, "--session", "new", "--max-chars", "9000")
    assert '◐ "step 25 of A"' in text
    assert "9 more: wtodo todos" in text
    assert "of B" not in text


def test_notes_follow_a_move_into_the_brief_and_the_search(shop):
    shop.ok("start", "api#2")
    shop.ok("checkpoint", "--next", "token bucket")
    shop.ok("move", "api#2", "web")
    assert "token bucket" in brief(shop)
    assert shop.ok("search", "bucket", "--repo", "web")["hits"][0]["ref"] == shop.ref("limit")


def test_finished_work_yields_to_a_later_start_outside_any_session(shop, set_clock):
    set_clock("2026-03-01T09:00")
    shop.ok("done", shop.ref("login"), "--session", "main")
    set_clock("2026-03-01T10:00")
    shop.ok("start", "api#2")
    assert "Active task: api#2" in brief(shop, "--session", "main")


def test_work_follows_a_task_that_a_merge_renumbered(shop, set_clock):
    set_clock("2026-03-01T09:00")
    shop.ok("start", "api#1.1", "--session", "A")
    shop.ok("checkpoint", "--next", "order a bearing", "--session", "A")
    shop.write("api", "- [ ] **#1** theirs\n  - [ ] **#1.1** their step\n" + shop.text("api"))
    shop.ok("doctor", "--fix")
    ref = shop.ref("route")
    assert ref != "api#1.1"
    assert all(part in brief(shop, "--session", "A") for part in (f"Active task: {ref}", "order a bearing"))
    set_clock("2026-03-01T10:00")
    shop.ok("done", ref, "--session", "A")
    assert f"Last task: {ref}" in brief(shop, "--session", "A")
    assert shop.ok("time")["totals"] == [{"key": ref, "seconds": 3600}]
