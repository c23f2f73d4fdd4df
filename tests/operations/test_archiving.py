import pytest

from tests.dialects import AI_TODO, DIALECTS
from tests.support import warnings_of


def test_archive_takes_whole_finished_families_with_their_notes(space):
    space.repo("r", "## Open\n- [ ] a\n- [x] b\n  > why b\n  - [x] b1\n- [x] c\n  - [ ] c1\n")
    space.ok("archive")
    assert space.text("r") == "## Open\n- [ ] a\n- [x] c\n  - [ ] c1\n\n## Archive\n\n- [x] b\n  > why b\n  - [x] b1\n"
    assert space.ok("archive")["files"] == []
    assert "not finished" in space.fails("archive", space.ref("c"))["message"]


def test_in_ai_todos_layout_a_deleted_task_moves_to_the_trash(space, set_clock):
    set_clock("2026-03-01T09:00")
    space.repo("r", AI_TODO)
    space.ok("delete", "r#3")
    trash = (
        "## Deleted Tasks\n- [D] **#3** alpha `#api` (deleted 2026-03-01, expires 2026-03-31)\n  > Knots, not m/s.\n"
    )
    assert f"(2026-02-01)\n\n---\n\n{trash}\n---\n**ai-todo**" in space.text("r")
    space.ok("restore", "r#3")
    assert space.text("r").startswith(AI_TODO.partition("---")[0])


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("command", ["archive", "delete", "prune"])
def test_restore_brings_back_any_of_them(space, dialect, command):
    space.repo("r", DIALECTS[dialect])
    ref = space.ok("done", space.ref("alpha"))["tasks"][0]["ref"]
    notes = space.task("alpha")["notes"]
    space.ok(*(["prune", "--older-than", "0d"] if command == "prune" else [command, ref]))
    assert not any(t["title"] == "alpha" and t["state"] == "done" and not t["archived"] for t in space.tasks())
    space.ok("restore", ref)
    task = space.task("alpha")
    assert (task["ref"], task["state"], task["archived"], task["notes"]) == (ref, "done", False, notes)
    assert space.titles() == ["beta"]


def test_restore_gives_each_subtask_the_state_that_it_had(space):
    text = "- [ ] p\n  - [x] did\n  - [-] dropped\n  - [D] earlier\n"
    space.repo("r", text)
    space.ok("delete", space.ref("p"))
    space.ok("restore", space.ref("did"))
    assert space.text("r") == text


def test_prune_goes_by_age_and_no_id_is_issued_again(space, set_clock):
    set_clock("2026-04-01T09:00")
    folder = space.repo(
        "r", "- [x] **#1** undated\n- [x] **#2** new (2026-03-20)\n- [x] **#3** old (2026-01-01)\n  > why\n"
    )
    assert "no known date" in warnings_of(space.ok("prune"))
    assert space.titles("--all") == ["undated", "new"]
    assert (folder / "TODO-archive.md").read_text().endswith("- [x] **#3** old (2026-01-01)\n  > why\n")
    assert "was pruned" in space.fails("done", "r#3")["message"]
    assert space.ok("add", "next", "--repo", "r")["tasks"][0]["id"] == "4"


def test_reopen_takes_a_task_out_of_the_archive(space):
    space.repo("r", AI_TODO)
    space.ok("reopen", "r#1")
    assert "## Tasks\n\n- [ ] **#1** gamma\n\n- [ ] **#3**" in space.text("r")


def test_two_members_in_one_folder_keep_their_archives_apart(space):
    (space.repo("a", "- [x] **#1** of a\n") / "PLAN.md").write_text("- [x] **#1** of b\n")
    space.configure('[[repo]]\nname = "b"\npath = "a"\ntodo = "PLAN.md"')
    space.ok("prune", "--older-than", "0d")
    assert [task["title"] for task in space.ok("restore", "a#1", "b#1")["tasks"]] == ["of a", "of b"]


def test_a_child_from_another_shelf_comes_back_indented(space):
    space.repo("r", "## Tasks\n\n- [ ] **#1** p\n  - [x] **#1.1** c (2026-01-01)\n    > why\n")
    for command, ref in (("archive", "r#1.1"), ("delete", "r#1"), ("restore", "r#1")):
        space.ok(command, ref)
    assert "- [ ] **#1** p\n  - [x] **#1.1** c (2026-01-01)\n    > why\n" in space.text("r")


def test_in_a_plain_list_a_child_by_id_stays_a_task(space):
    space.repo("r", "- **#1** ~~p~~\n- **#1.1** ~~c~~\n- **#2** other\n")
    space.ok("archive")
    assert [(task["id"], task["archived"]) for task in space.tasks()] == [("2", False), ("1", True), ("1.1", True)]
