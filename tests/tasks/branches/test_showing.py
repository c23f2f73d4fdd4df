"""Tasks on branches and in worktrees, as every command shows them."""

import subprocess

import pytest

from tests.agent import Agent
from tests.support import commit_all, git, put
from tests.tasks.branches.sides import DONE, add, branches, edit, needs, offered, squash, tick, worktree


def test_a_tick_by_hand_shows_before_and_after_its_commit(space, side):
    tick(side, commit=False)
    entry = {"branch": "side", "worktree": str(side), "state": "done", "committed": False}
    assert space.task("Oil the hinge")["branches"] == [entry]
    commit_all(side)
    assert space.task("Oil the hinge")["branches"] == [entry | {"committed": True}]
    assert space.task("Oil the hinge")["state"] == "open"


@pytest.mark.parametrize("command", ["status", "list", "show app#1", "show app", "search hinge", "report", "brief"])
def test_each_command_says_so(space, side, command):
    tick(side)
    assert DONE in space.run(*command.split()).out


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("- [/] **#1** Oil the hinge", "started on side"),
        ("- [ ] **#1** Oil the hinge #review", "in review on side, not merged"),
        ("- [-] **#1** Oil the hinge", "cancelled on side, not merged"),
        ("- [x] **#1** Oil the hinge", DONE),
    ],
)
def test_it_is_not_offered_again_until_its_branch_is_deleted(space, app, side, new, words):
    edit(side, "- [ ] **#1** Oil the hinge", new)
    git(app, "worktree", "remove", side)
    assert words in space.run("list").out
    assert "Oil the hinge" not in offered(space)
    git(app, "branch", "-qD", "side")
    assert "Oil the hinge" in offered(space)


def test_what_needs_the_user(space, side):
    tick(side)
    edit(side, "Sand the door", "Sand the door #review")
    assert needs(space) == [("unmerged", "app#1"), ("review", "app#2")]


def test_a_task_that_was_reworded_on_either_side(space, app, side):
    edit(side, "[ ] Paint the frame", "[x] Paint the whole frame")
    assert branches(space) == {"Paint the frame": ["done on side"]}
    space.ok("edit", "Paint the frame", "--title", "Paint the frame red")
    assert branches(space) == {"Paint the frame red": ["done on side"]}


def test_a_round_of_a_repeating_task(space, app):
    add(app, "- [ ] Sweep 🔁 every week 📅 2091-03-01")
    side = worktree(app, "side")
    space.ok("done", "Sweep", cwd=side)
    commit_all(side)
    assert [kind for kind, _ in needs(space)] == ["unmerged"]
    assert "Sweep" not in offered(space)
    squash(app)
    assert branches(space) == {}
    assert "Sweep" in offered(space)


def test_a_plan_that_was_finished_and_archived_there(space, app):
    put(app, {"openspec/changes/lock/tasks.md": "- [ ] 1.1 Buy a lock\n- [ ] 1.2 Test it\n- [ ] 2.1 Test it\n"})
    commit_all(app)
    side = worktree(app, "side")
    git(side, "rm", "-q", "openspec/changes/lock/tasks.md")
    archived = "- [x] 1.1 Buy a lock\n- [x] 1.2 Test it\n- [x] 2.1 Test it\n- [x] 2.2 An afterthought\n"
    put(side, {"openspec/changes/archive/2026-01-05-lock/tasks.md": archived})
    commit_all(side)
    tick(side, commit=False)
    assert sorted(ref for _, ref in needs(space)) == ["app#1", "app#lock/1.1", "app#lock/1.2", "app#lock/2.1"]
    squash(app)
    assert needs(space) == [("unmerged", "app#1")]


def test_a_line_that_was_moved_to_done_txt_there(space, app):
    put(app, {"chores/todo.txt": "Sweep\nDust\n", "chores/done.txt": "x 2026-01-01 Mop\n"})
    commit_all(app)
    side = worktree(app, "side")
    put(side, {"chores/todo.txt": "Dust\n", "chores/done.txt": "x 2026-01-01 Mop\nx 2026-01-05 Sweep\n"})
    assert branches(space) == {"Sweep": ["done on side"]}
    commit_all(side)
    squash(app)
    put(app, {"chores/todo.txt": "Dust\nSweep\n"})
    commit_all(app)
    assert branches(space) == {}


@pytest.mark.parametrize("way", ["rebase", "rebase --apply", "merge"])
def test_a_worktree_that_has_stopped_at_a_conflict_shows_its_branch(space, app, side, way):
    tick(side)
    tick(side, "Paint")
    tick(app, "**#2**")
    subprocess.run(["git", *way.split(), "main"], cwd=side, capture_output=True, check=False)
    assert "<<<<<<<" in (side / "TODO.md").read_text()
    assert sorted(space.titles("--all")) == ["Oil the hinge", "Paint the frame", "Sand the door"]
    assert branches(space) == {"Oil the hinge": ["done on side"], "Paint the frame": ["done on side"]}


def test_a_claim_follows_its_branch_through_a_rename(space, side):
    space.ok("start", "app#1", "--agent", "ann", cwd=side)
    git(side, "branch", "-m", "hinge")
    assert " on hinge" in space.run("status").out


def test_so_does_a_brief(space, side):
    tick(side)
    assert len(branches(space)) == 1
    git(side, "branch", "-m", "hinge")
    assert "done on hinge, not merged" in Agent(space).hears("start")


def test_a_report_that_fetches_still_says_what_needs_you(space, app, side, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", app, "origin.git")
    git(app, "remote", "add", "origin", tmp_path / "origin.git")
    git(app, "push", "-qu", "origin", "main")
    add(side, "- [x] Fit a lock")
    space.ok("report", "--fetch", "-o", tmp_path / "report.md")
    assert f"{DONE}, " in (tmp_path / "report.md").read_text()


def test_reading_changes_nothing_in_the_repo(space, app, side):
    tick(side)
    before = {path: path.stat().st_mtime_ns for path in (app / ".git").rglob("*")}
    space.ok("status")
    assert {path: path.stat().st_mtime_ns for path in (app / ".git").rglob("*")} == before


class TestAdded:
    def test_it_is_listed_shown_and_found_but_not_offered_or_changed(self, space, side):
        add(side, "- [ ] **#3** Fit a lock")
        assert "app#3  open  Fit a lock  (added on side, not merged)" in space.run("list").out
        assert space.ok("show", "app#3")["tasks"][0]["file"] == str(side / "TODO.md")
        assert space.ok("search", "lock")["hits"][0]["ref"] == "app#3"
        assert "1 added on side" in space.run("status").out
        assert "Fit a lock" not in offered(space)
        assert "app#3" not in space.run("list", "--refs").out
        assert "only on the branch side" in space.fails("done", "app#3")["message"]

    def test_it_can_be_linked_to_and_is_not_reported_as_gone(self, space, side):
        space.ok("add", "Fit a lock", cwd=side)
        ref = space.ref("Fit a lock")
        space.ok("link", "app#2", "--depends-on", ref)
        assert space.task("Sand the door")["depends_on"] == [ref]
        assert "is gone" not in space.run("report").out
        space.ok("unlink", "app#2", ref)
        assert space.task("Sand the door")["depends_on"] == []

    @pytest.mark.parametrize("command", ["show app", "brief app#3", "log app#3", "time", "status", "doctor", "report"])
    def test_each_command_copes_with_one_that_is_claimed_there(self, space, side, command):
        space.ok("add", "Fit a lock", "--start", "--agent", "ann", cwd=side)
        assert space.run(*command.split()).code == 0

    def test_two_branches_that_gave_out_one_id(self, space, app, side):
        add(side, "- [ ] **#3** Fit a lock")
        add(worktree(app, "other"), "- [ ] **#3** Hang a bell")
        for title in ("Fit a lock", "Hang a bell"):
            assert space.ok("show", space.ref(title))["tasks"][0]["title"] == title

    def test_tasks_of_one_title_stay_apart(self, space, side):
        add(side, "- [x] **#3** Oil the hinge\n- [ ] **#4** Oil the hinge")
        states = {task["ref"]: [one["state"] for one in task["branches"]] for task in space.tasks() if task["id"]}
        assert states == {"app#1": [], "app#2": [], "app#3": ["done"], "app#4": ["open"]}

    def test_it_is_known_again_under_the_id_that_a_merge_gave_it(self, space, app, side):
        add(side, "- [ ] **#3** Fit a lock")
        add(app, "- [ ] **#3** Hang a bell\n- [ ] **#4** Fit a lock")
        tick(side, "**#3**")
        assert branches(space) == {"Fit a lock": ["done on side"]}
        assert space.ref("Fit a lock") == "app#4"

    def test_a_step_keeps_its_parent(self, space, side):
        edit(side, "the hinge\n", "the hinge\n  - [ ] Buy oil\n")
        assert space.task("Buy oil")["parent"] == "app#1"

    def test_in_a_plan_that_only_the_branch_has(self, space, side):
        put(side, {"specs/001-lock/tasks.md": "- [x] T001 Buy a lock\n- [ ] T002 Fit it\n"})
        commit_all(side)
        assert branches(space) == {"Buy a lock": ["done on side"], "Fit it": ["open on side"]}

    def test_in_a_trackers_folder(self, space, app):
        card = "---\nid: task-{}\ntitle: {}\nstatus: {}\n---\n"
        put(app, {"backlog/config.yml": "project_name: app\n"})
        put(app, {"backlog/tasks/task-1 - Lock.md": card.format(1, "Lock", "To Do")})
        commit_all(app)
        side = worktree(app, "side")
        assert branches(space) == {}
        put(side, {"backlog/tasks/task-1 - Lock.md": card.format(1, "Lock", "Done")})
        put(side, {"backlog/tasks/task-2 - Bell.md": card.format(2, "Bell", "To Do")})
        assert branches(space) == {"Lock": ["done on side"], "Bell": ["open on side"]}
        commit_all(side)
        assert branches(space) == {"Lock": ["done on side"], "Bell": ["open on side"]}

    def test_in_a_folder_of_tickets(self, space, app):
        ticket = "---\nstatus: {}\n---\n# {}\n"
        put(app, {f"tickets/{name}.md": ticket.format("open", name) for name in ("Lock", "Knob", "Mat")})
        commit_all(app)
        side = worktree(app, "side")
        put(side, {"tickets/Lock.md": ticket.format("done", "Lock"), "tickets/Bell.md": ticket.format("open", "Bell")})
        assert branches(space) == {"Lock": ["done on side"], "Bell": ["open on side"]}

    def test_a_copy_that_git_ignores_is_not_read(self, space):
        app = space.repo("app", git=True)
        (app / ".gitignore").write_text("TODO.md\n")
        commit_all(app)
        (worktree(app, "side") / "TODO.md").write_text("- [ ] A secret\n")
        assert space.tasks() == []
