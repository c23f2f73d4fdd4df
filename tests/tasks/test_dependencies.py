import shutil

import pytest

from tests.dialects import AI_TODO


@pytest.fixture
def pair(space):
    space.repo("a", "- [ ] **#1** app\n  - [ ] **#1.1** step\n- [ ] **#2** docs\n")
    space.repo("b", "- [ ] **#1** schema\n- [ ] **#2** server\n")
    space.ok("link", "a#1", "--depends-on", "b#1")
    return space


def test_a_link_blocks_the_task_and_its_children_until_done(pair):
    assert pair.text("a").startswith("- [ ] **#1** app\n  > depends-on: b#1\n")
    assert pair.titles("--blocked") == ["app", "step"]
    assert pair.titles("--ready") == ["docs", "schema", "server"]
    assert "unblocked  a#1  app\n" in pair.run("done", "b#1").out
    assert pair.titles("--blocked") == []


@pytest.mark.parametrize("shelve", [["archive"], ["prune", "--older-than", "0d"]])
def test_a_finished_target_does_not_block_from_the_archive(pair, shelve):
    pair.ok("done", "b#1")
    pair.ok(*shelve)
    shutil.rmtree(pair.root / ".wtodo")
    assert pair.titles("--blocked") == []


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"\0", "cannot be read"), ("- [ ] **#2** server\n", "does not exist"), ("- [D] **#1** x\n", "deleted")],
)
def test_a_lost_target_blocks_with_the_reason(pair, content, reason):
    pair.write("b", content)
    assert reason in pair.ok("show", "a#1.1")["blocked_by"][0]["problem"]
    assert pair.ok("next", "--repo", "a")["tasks"][0]["title"] == "docs"
    assert "dangling-link" in [finding["kind"] for finding in pair.run("doctor", "--fix", "--json").json["findings"]]
    pair.ok("unlink", "a#1", "b#1")
    assert "depends-on" not in pair.text("a")


@pytest.mark.parametrize(
    "arguments",
    [
        ["b#1", "--depends-on", "a#1"],
        ["b#1", "--depends-on", "a#1.1"],
        ["a#1", "--blocks", "b#1"],
        ["a#1", "--depends-on", "a#1.1"],
        ["a#1.1", "--depends-on", "a#1"],
        ["a#2", "--depends-on", "b#2", "--blocks", "b#2"],
        ["a#2", "--depends-on", "a#2"],
    ],
)
def test_cycles_are_refused(pair, arguments):
    assert pair.fails("link", *arguments)["code"] == "refused"


def test_an_unknown_target_is_refused_and_a_repeat_is_harmless(pair):
    assert pair.fails("link", "a#2", "--depends-on", "b#9")["code"] == "not_found"
    assert pair.ok("link", "b#1", "--blocks", "a#1")["files"] == []


def test_show_draws_the_chain_and_doctor_finds_a_cycle_made_by_hand(pair):
    pair.write("b", "- [ ] **#1** schema\n  > depends-on: 2\n- [ ] **#2** server\n  > Blocked by: a#1\n")
    assert "  └─ b#1  open  schema  (blocked)\n     └─ b#2" in pair.run("show", "a#1").out
    (finding,) = pair.run("doctor", "--json").json["findings"]
    assert finding["message"].endswith("a#1 → b#1 → b#2 → a#1")


def test_where_ai_todo_manages_the_file_links_are_rows(pair):
    (pair.repo("c", AI_TODO) / ".ai-todo").mkdir()
    pair.ok("link", "c#3", "--depends-on", "c#2", "--depends-on", "b#1", "--related", "a#2")
    assert "RELATIONSHIPS\n3:depends-on:2 b#1\n3:related-to:a#2\n-->\n\n---\n**ai-todo**" in pair.text("c")
    pair.ok("unlink", "c#3", "--depends-on", "c#2")
    assert pair.task("alpha")["depends_on"] == ["b#1"]


def test_the_tasks_md_convention(space):
    space.repo(
        "r",
        "- [ ] auth\n  - **ID**: auth-fix\n- [ ] ui\n  - **Blocked by**: auth-fix\n- [ ] x\n  - **Blocked by**: none\n",
    )
    assert space.task("ui")["depends_on"] == ["r#auth-fix"]
    assert space.titles("--blocked") == ["ui"]


def test_a_goal_shows_the_combined_progress(demo):
    (goal,) = demo.ok("status")["goals"]
    assert goal["done"] == 3
    assert goal["total"] == 9
    assert goal["repos"] == ["GoProX", "pi-infra"]
    assert "3/9" in demo.run("status").out


def test_unlink_keeps_the_other_links_remark(space):
    space.repo("r", "- [ ] **#1** a\n- [ ] **#2** b\n- [ ] **#3** c\n  > depends-on: #1 (schema), #2 (API, only)\n")
    space.ok("unlink", "r#3", "r#1")
    assert space.text("r").endswith("  > depends-on: #2 (API, only)\n")


def test_a_link_goes_to_the_right_one_of_two_tasks_with_one_id(pair):
    (pair.repo("c", "- [ ] **#1** first\n- [ ] **#1** second\n") / ".ai-todo").mkdir()
    pair.ok("link", pair.ref("second"), "--depends-on", "b#2")
    assert pair.titles("--blocked", "--repo", "c") == ["second"]


@pytest.fixture
def waiting_for_a_backup(space):
    space.repo("api", "- [ ] Back up\n- [ ] Other\n")
    space.repo("web", f"- [ ] Ship\n  - depends-on: {space.ref('Back up')}\n- [ ] Later\n")


@pytest.mark.parametrize("how", ["by wtodo", "above", "below"])
@pytest.mark.parametrize("is_met", [True, False])
def test_a_link_stays_as_it_was_when_a_twin_of_its_target_is_added(space, waiting_for_a_backup, how, is_met):
    if is_met:
        space.ok("done", "back up")
    if how == "by wtodo":
        space.ok("add", "Back up", "--repo", "api")
    elif how == "above":
        space.write("api", f"- [ ] Back up\n{space.text('api')}")
    else:
        space.write("api", f"{space.text('api')}- [ ] Back up\n")
    assert space.task("Ship")["blocked"] == (not is_met)
