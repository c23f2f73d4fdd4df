import random

import pytest

from tests.dated import Dated, tasks_file
from tests.support import Space, git, make_checkout, remove_tree, warnings_of


@pytest.fixture
def story(space, set_clock):
    return Dated(space, set_clock)


def test_hand_and_wtodo_edits_each_count_once(story):
    story.repo("app", "[ ] **#1** Parse", "[ ] **#2** Print")
    story.at("03-02 09:00").wtodo("start", "app#1", agent="claw")
    story.at("03-02 10:00").wtodo("done", "app#1", agent="claw")
    story.edit("app", "- [ ] **#2** Print\n", "- [ ] **#3** Pack\n")
    sha = story.at("03-03 09:00").commit("app", "Bo")
    story.at("03-04 09:00").edit("app", "[ ] **#3**", "[x] **#3**")
    assert story.log() == [
        "03-01 09:00 Ada add app#1",
        "03-01 09:00 Ada add app#2",
        "03-02 09:00 claw start app#1",
        "03-02 10:00 claw done app#1",
        "03-03 09:00 Bo remove app#2",
        "03-03 09:00 Bo add app#3",
        "03-04 09:00 None done app#3",
    ]
    newest, *_ = story.space.ok("log")["entries"]
    assert newest["source"] == "uncommitted"
    assert newest["estimated"] is True
    assert newest["commit"] is None
    assert story.space.ok("log", "app#1")["entries"][0]["commit"] == sha
    assert story.log("app#2") == ["03-01 09:00 Ada add app#2", "03-03 09:00 Bo remove app#2"]
    assert story.space.fails("log", "app#9")["code"] == "not_found"


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_what_wtodo_did_is_never_also_put_down_to_git(story, seed, ids):
    chance, space = random.Random(seed), story.space
    for name in "ab":
        story.repo(name, f"[ ] {'**#1** ' * ids}First of {name}")
    for step in range(36):
        story.at(f"03-02 10:{step:02}")
        ref, repo = chance.choice(space.tasks())["ref"], chance.choice("ab")
        plain = [[verb, ref] for verb in ("start", "stop", "done", "done", "reopen", "cancel", "delete", "restore")]
        others = [["add", f"New {step}", "--repo", repo], ["add", f"Sub {step}", "--parent", ref], ["archive"]]
        others += [["edit", ref, "--title", f"Quite{step} else{step}"], ["note", ref, f"n{step}"], ["move", ref, repo]]
        space.run(*chance.choice(plain + others * 2))
        if chance.random() < 0.3:
            story.commit(repo, "Git")
    entries = space.ok("log", "--since", "2026-03-02")["entries"]
    assert len(entries) > 10
    assert [entry for entry in entries if entry["source"] != "wtodo"] == []


def test_an_old_event_does_not_hide_a_later_tick_by_hand(story):
    story.repo("app", "[ ] **#1** Parse")
    story.at("03-02 09:00").wtodo("done", "app#1")
    story.commit("app")
    story.space.write("app", tasks_file("[ ] **#1** Parse"))
    story.at("03-05 09:00").commit("app", "Bo")
    story.at("03-20 09:00").edit("app", "[ ]", "[x]").commit("app", "Cy")
    assert story.log("--since", "2026-03-19") == ["03-20 09:00 Cy done app#1"]


def test_an_event_is_matched_with_a_commit_made_weeks_later_or_amended(story):
    story.repo("app", "[ ] **#1** Parse")
    story.at("03-02 09:00").wtodo("add", "Print", "--repo", "app")
    story.at("03-02 10:00").wtodo("done", "app#2")
    story.at("03-20 09:00").git("app", "commit", "-qa", "--amend", "--no-edit")
    assert story.log("app#2") == ["03-02 09:00 robin add app#2", "03-02 10:00 robin done app#2"]
    assert story.log("--since", "2026-03-19") == []


def test_a_task_is_followed_through_a_new_title_and_both_kinds_of_move(story):
    story.repo("a", "[ ] Rotate the TLS keys", "[ ] Stay")
    story.repo("b", "[ ] **#1** Other")
    story.repo("c", "[ ] **#6** Another")
    story.at("03-03 09:00").edit("a", "TLS keys", "TLS keys yearly").commit("a", "Bo")
    story.at("03-05 09:00").edit("a", "- [ ] Rotate the TLS keys yearly\n", "").commit("a", "Cy")
    story.at("03-05 09:05").edit("b", "", "- [ ] **#2** Rotate the TLS keys yearly\n").commit("b", "Cy")
    assert story.log("a")[-1] == "03-05 09:05 Cy move b#2"
    story.at("03-09 09:00").wtodo("move", "b#2", "c")
    assert story.log("c#7") == [
        "03-01 09:00 Ada add c#7",
        "03-03 09:00 Bo edit c#7",
        "03-05 09:05 Cy move c#7",
        "03-09 09:00 robin move c#7",
    ]


def test_a_merge_credits_each_author_and_owns_up_to_what_it_lost(story):
    lines = ["[ ] **#1** Parse", "[ ] **#2** Print", "[ ] **#3** Drop"]
    story.repo("app", *lines)
    story.git("app", "switch", "-qc", "side")
    story.space.write("app", tasks_file("[x] **#1** Parse", lines[1], "[ ] **#4** Theirs", "[ ] **#5** Lost"))
    story.at("03-02 09:00").commit("app", "Bo")
    story.git("app", "switch", "-q", "main")
    story.space.write("app", tasks_file("[x] **#1** Parse", "[x] **#2** Print", lines[2], "[ ] **#4** Ours"))
    story.at("03-03 09:00").commit("app", "Cy")
    story.git("app", "merge", "-q", "-s", "ours", "--no-commit", "side")
    story.space.write("app", tasks_file("[x] **#1** Parse", "[x] **#2** Print", "[ ] **#4** Ours", "[ ] **#6** Theirs"))
    story.at("03-04 09:00").commit("app", "Di")
    assert sorted(story.log("--since", "2026-03-02")) == [
        "03-02 09:00 Bo add app#5",
        "03-02 09:00 Bo add app#6",
        "03-02 09:00 Bo done app#1",
        "03-02 09:00 Bo remove app#3",
        "03-03 09:00 Cy add app#4",
        "03-03 09:00 Cy done app#2",
        "03-04 09:00 Di remove app#5",
    ]


def test_a_renamed_or_re_encoded_file_changes_no_task(story):
    folder = story.repo("app", "[ ] **#1** Café")
    (folder / "docs").mkdir()
    story.at("03-02 09:00").git("app", "mv", "TODO.md", "docs/TODO.md")
    story.commit("app")
    (folder / "docs/TODO.md").write_bytes(tasks_file("[ ] **#1** Café").replace("\n", "\r\n").encode("utf-16"))
    story.at("03-03 09:00").commit("app")
    assert story.log() == ["03-01 09:00 Ada add app#1"]


def test_the_date_on_a_line_beats_a_late_commit_and_pruning_is_no_loss(story):
    folder = story.repo("app", "[ ] **#1** Parse", "[ ] **#2** Print")
    story.at("03-06 09:00").edit("app", "[ ] **#1** Parse", "[x] **#1** Parse (2026-03-03)").commit("app")
    (folder / "TODO-archive.md").write_text("- [x] **#2** Print\n")
    story.at("03-07 09:00").edit("app", "- [ ] **#2** Print\n", "").commit("app")
    expected = ["03-03 23:59 Ada done app#1", "03-07 09:00 Ada done app#2", "03-07 09:00 Ada prune app#2"]
    assert story.log()[2:] == expected


def test_a_shallow_clone_and_a_repo_without_git_say_so(story):
    space = story.space
    folder = story.repo("app", "[ ] **#1** Parse", "[ ] **#2** Print")
    story.at("03-02 09:00").edit("app", "[ ] **#1**", "[x] **#1**").commit("app")
    story.at("03-03 09:00").edit("app", "[ ] **#2**", "[x] **#2**").commit("app")
    bare = story.publish("app")
    remove_tree(folder)
    git(space.root, "clone", "-q", "--depth", "2", bare.as_uri(), "app")
    space.repo("notes", "- [x] **#1** Dated (2026-02-20)\n- [x] **#2** Undated\n")
    assert story.log() == ["02-20 23:59 None done notes#1", "03-03 09:00 Ada done app#2"]
    warnings = warnings_of(space.ok("log"))
    assert "shallow, so its history begins on 2026-03-02" in warnings
    assert "no history of the tasks of notes" in warnings
    git(folder, "fetch", "-q", "--unshallow")
    assert len(story.log("app")) == 4


def test_a_version_that_cannot_be_read_is_named(story):
    story.repo("app", "[ ] **#1** Parse")
    story.space.write("app", b"\0\1")
    sha = story.at("03-02 09:00").commit("app")
    story.space.write("app", tasks_file("[ ] **#1** Parse"))
    story.commit("app")
    assert f"skips the commit {sha[:7]}" in warnings_of(story.space.ok("log"))
    assert story.log() == ["03-01 09:00 Ada add app#1"]


def test_a_limit_gives_the_newest_whatever_git_is_set_to_print(story, home):
    settings = "[log]\nshowRoot=false\nfollow=true\ndiffMerges=off\n[color]\nui=always\n[format]\npretty=oneline\n"
    (home / ".gitconfig").write_text((home / ".gitconfig").read_text() + settings)
    story.repo("app", "[ ] **#1** Task 1")
    for number in range(2, 9):
        story.at(f"04-{3 * number:02} 09:00").edit("app", "", f"- [ ] **#{number}** Task {number}\n").commit("app")
    answer = story.space.ok("log", "--limit", "2")
    assert [entry["ref"] for entry in answer["entries"]] == ["app#8", "app#7"]
    assert answer["more"] is True
    assert story.log("app#1") == ["03-01 09:00 Ada add app#1"]


def test_a_member_inside_a_larger_sha256_checkout(story):
    git(story.space.root, "init", "-q", "--object-format=sha256")
    story.space.repo("app", tasks_file("[ ] **#1** Parse"))
    story.commit(".")
    story.at("03-02 09:00").edit("app", "[ ]", "[x]")
    assert story.log() == ["03-01 09:00 Ada add app#1", "03-02 09:00 None done app#1"]


def test_the_first_day_needs_no_workspace_and_leaves_no_file(tmp_path):
    space = Space(tmp_path / "loose", None)
    (space.root / "app").mkdir()
    space.write("app", "- [ ] Parse\n")
    make_checkout(space.root / "app")
    before = set(tmp_path.rglob("*"))
    assert "Robin  added  app#" in space.run("log").out
    assert [task["title"] for task in space.ok("report")["added"]] == ["Parse"]
    assert space.fails("report", "--since", "last")["code"] == "config"
    assert set(tmp_path.rglob("*")) == before


def test_a_tick_by_hand_after_a_restore_is_not_put_down_to_it(story):
    story.repo("app", "[ ] **#1** Parse")
    story.at("03-02 09:00").wtodo("delete", "app#1")
    story.at("03-02 10:00").wtodo("restore", "app#1")
    story.at("03-03 09:00").edit("app", "[ ] **#1**", "[x] **#1**").commit("app", "Bo")
    assert story.log()[-1] == "03-03 09:00 Bo done app#1"


def test_what_happens_within_one_second_keeps_its_order(story):
    story.repo("app", "[ ] **#1** Parse")
    story.at("03-01 09:00:00.2").wtodo("start", "app#1")
    story.at("03-01 09:00").edit("app", "[ ] **#1**", "[x] **#1**").commit("app", "Bo")
    story.at("03-01 09:00:00.8").wtodo("reopen", "app#1")
    assert [line.split()[3] for line in story.log()] == ["add", "start", "done", "reopen"]


def test_a_task_that_is_moved_twice_is_not_ticked_again_on_arrival(story):
    for name in "abc":
        story.repo(name, f"[ ] **#1** Of {name}")
    story.at("03-02 09:00").wtodo("move", "a#1", "b")
    story.commit("a"), story.commit("b")
    story.at("03-04 09:00").edit("b", "[ ] **#2**", "[x] **#2**").commit("b", "Bo")
    story.at("03-06 09:00").wtodo("move", "b#2", "c")
    story.at("03-06 10:00").commit("b"), story.commit("c")
    assert [line for line in story.log() if " done " in line] == ["03-04 09:00 Bo done c#2"]


@pytest.mark.parametrize("committed", [True, False])
def test_a_repair_of_duplicate_ids_is_told_once_for_each_task(story, committed):
    theirs = "[ ] **#1** Theirs\n  - [ ] **#1.1** Doubled\n  - [ ] **#1.2** Single"
    story.repo("app", "[ ] **#1** Ours\n  - [ ] **#1.1** Step", theirs)
    story.at("03-02 09:00").wtodo("doctor", "--fix")
    story.touch(story.space.file("app"))
    if committed:
        story.at("03-02 10:00").commit("app")
    assert story.log()[5:] == [f"03-02 09:00 robin renumber app#{key}" for key in ("2", "2.1", "2.2")]
