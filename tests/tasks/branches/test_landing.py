"""What waits for a branch, who holds its tasks, and when it has landed."""

import os
import shutil

import pytest

from tests.agent import Agent
from tests.support import commit_all, git, put
from tests.tasks.branches.sides import TASKS, add, branches, edit, needs, offered, squash, tick, worktree


class TestLanding:
    @pytest.fixture(autouse=True)
    def work(self, space, app, side):
        tick(side)
        add(side, "- [ ] **#3** Fit a lock")
        put(app, {"code.py": "main has moved on"})
        commit_all(app)

    @pytest.fixture(params=["merge", "rebase", "squash"])
    def landed(self, request, space, app, side):
        assert len(branches(space)) == 2
        if request.param == "merge":
            git(app, "merge", "-q", "--no-edit", "side")
        elif request.param == "rebase":
            git(app, "cherry-pick", "main..side")  # as a forge does it: the branch itself stays as it was
        else:
            squash(app)

    def test_it_shows_nothing(self, space, side, landed):
        assert branches(space) == {}
        assert branches(space, cwd=side) == {}
        assert needs(space) == []

    @pytest.mark.parametrize("is_cached", [True, False])
    def test_nor_after_its_tasks_are_reopened_or_removed(self, space, app, landed, is_cached):
        edit(app, "[x] **#1**", "[ ] **#1**")
        edit(app, "- [ ] **#3** Fit a lock\n", "")
        if not is_cached:
            shutil.rmtree(space.context().workspace.cache.folder)
        assert branches(space) == {}

    def test_later_work_on_the_branch_shows_alone(self, space, side, landed):
        tick(side, "**#3**")
        assert branches(space) == {"Fit a lock": ["done on side"]}

    def test_a_task_that_was_finished_as_it_landed_and_then_removed(self, space, app):
        git(app, "merge", "-q", "--squash", "side")
        tick(app, "**#3**")
        edit(app, "- [x] **#3** Fit a lock\n", "")
        assert branches(space) == {}

    def test_a_squash_that_is_taken_back(self, space, app):
        squash(app)
        assert branches(space) == {}
        git(app, "reset", "-q", "--hard", "HEAD~")
        assert len(branches(space)) == 2

    def test_what_main_did_is_not_the_branchs_though_it_merged_main(self, space, app, side):
        put(app, {"ROADMAP.md": "- [ ] Build a porch\n"})
        commit_all(app)
        git(side, "merge", "-q", "--no-edit", "main")
        git(app, "rm", "-q", "ROADMAP.md")
        commit_all(app)
        assert branches(space).keys() == {"Oil the hinge", "Fit a lock"}


class TestReopenedOnMain:
    """Main has ticked the task too, and has taken that back."""

    def tick_at(self, folder, hour):
        tick(folder, commit=False)
        date = f"2020-01-01T{hour}:00:00"
        commit_all(folder, env=os.environ | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date})

    def reopen(self, app):
        edit(app, "[x] **#1**", "[ ] **#1**")

    def test_a_later_tick_on_a_branch_shows(self, space, app, side):
        self.tick_at(app, 10)
        self.reopen(app)
        self.tick_at(side, 11)
        assert branches(space) == {"Oil the hinge": ["done on side"]}

    def test_so_does_an_earlier_one_whose_work_main_never_got(self, space, app, side):
        put(side, {"oil.py": "the work"})
        self.tick_at(side, 10)
        self.tick_at(app, 11)
        assert branches(space) == {}
        self.reopen(app)
        assert branches(space) == {"Oil the hinge": ["done on side"]}

    def test_and_one_on_a_branch_that_was_made_since(self, space, app):
        add(worktree(app, "older"), "- [ ] **#3** Fit a lock")
        self.tick_at(app, 11)
        self.reopen(app)
        self.tick_at(worktree(app, "side"), 10)
        assert branches(space) == {"Oil the hinge": ["done on side"], "Fit a lock": ["open on older"]}

    def test_a_brief_does_not_take_an_older_worktrees_tick_for_its_own(self, space, app):
        tick(app)
        worktree(app, "older")
        assert branches(space) == {}
        self.reopen(app)
        assert "not merged" not in Agent(space).hears("start")

    @pytest.mark.parametrize("way", ["rebase", "squash"])
    def test_but_not_one_that_landed_with_its_work(self, space, app, side, way):
        put(side, {"oil.py": "the work", "scratch.txt": "notes"})
        commit_all(side)
        self.tick_at(side, 10)
        git(side, "rm", "-q", "scratch.txt")
        commit_all(side)
        if way == "rebase":
            git(app, "cherry-pick", "-x", "main..side")
        else:
            squash(app)
        self.reopen(app)
        put(side, {"more.py": "later work"})
        commit_all(side)
        assert branches(space) == {}


class TestDependencies:
    @pytest.fixture(autouse=True)
    def links(self, space, app):
        space.repo("web", "- [ ] **#1** Show the door\n", git=True)
        space.write("workspace", "- [ ] **#1** A new door\n  - depends-on: app#1, web#1\n")
        space.ok("link", "web#1", "--depends-on", "app#1")
        space.ok("link", "app#2", "--depends-on", "app#1")
        commit_all(app)

    def test_only_the_same_branch_may_build_on_it(self, space, app):
        side = worktree(app, "side")
        answer = space.ok("done", "app#1", cwd=side)
        assert [task["ref"] for task in answer["unblocked"]] == ["app#2"]
        assert "on side, not merged; until it lands, it still blocks web#1" in answer["changes"][0]["remark"]
        assert offered(space) == ["Paint the frame"]
        assert offered(space, cwd=side) == ["Sand the door", "Paint the frame"]
        commit_all(side)
        squash(app)
        assert "Show the door" in offered(space)

    def test_a_goal_counts_it_apart_from_everywhere(self, space, app):
        side = worktree(app, "side")
        tick(side)
        for cwd in (".", side):
            assert "0/2, 1 not merged" in space.run("status", cwd=cwd).out

    def test_an_older_worktree_knows_what_has_landed_since(self, space, app):
        side = worktree(app, "side")
        tick(app)
        assert "Oil the hinge  (done on main)" in space.run("list", cwd=side).out
        assert "Oil the hinge" not in offered(space, cwd=side)
        assert "Show the door" in offered(space, cwd=side)

    def test_a_task_that_only_the_main_checkout_has_is_not_missing(self, space, app):
        side = worktree(app, "side")
        add(app, "- [ ] **#3** Fit a lock")
        space.ok("link", "web#1", "--depends-on", "app#3")
        assert "unlink" not in space.run("doctor", cwd=side).out
        assert space.ok("show", "app#3", cwd=side)["tasks"][0]["title"] == "Fit a lock"
        assert "in the main checkout" in space.fails("done", "app#3", cwd=side)["message"]

    def test_nor_is_one_that_only_a_branch_has(self, space, app):
        side = worktree(app, "side")
        add(side, "- [x] **#3** Fit a lock")
        space.ok("link", "web#1", "--depends-on", "app#3", cwd=side)
        assert {"ref": "app#3", "problem": None} in space.ok("show", "web#1")["blocked_by"]


class TestClaims:
    def test_one_in_a_worktree_is_active_everywhere(self, space, app, side):
        space.ok("start", "app#1", "--agent", "ann", cwd=side)
        assert space.titles("--state", "active") == ["Oil the hinge"]
        assert space.ok("status")["repos"][0]["counts"]["active"] == 1
        assert space.ok("show", "app#1", cwd=worktree(app, "other"))["tasks"][0]["state"] == "active"
        assert space.text("app") == TASKS

    def test_it_ends_with_a_tick_by_hand(self, space, side):
        space.ok("start", "app#1", "--agent", "ann", cwd=side)
        (side / "TODO.md").write_text(TASKS.replace("[ ] **#1**", "[x] **#1**"))
        assert space.titles("--state", "active") == []
        assert "Nothing is in progress" in space.run("status").out

    def test_it_ends_with_its_branch(self, space, app, side):
        space.ok("start", "app#1", "--agent", "ann", cwd=side)
        commit_all(side)
        git(app, "worktree", "remove", side)
        assert space.titles("--state", "active") == ["Oil the hinge"]
        git(app, "branch", "-qD", "side")
        assert offered(space)[0] == "Oil the hinge"

    @pytest.mark.parametrize("place", ["main checkout", "worktree"])
    def test_so_it_does_if_its_checkout_has_gone_on_to_another(self, space, app, side, place):
        folder = side if place == "worktree" else app
        git(folder, "switch", "-qc", "hinge")
        space.ok("start", "app#1", "--agent", "ann", cwd=folder)
        commit_all(folder)
        git(folder, "switch", "-q", "-")
        assert "Oil the hinge" not in offered(space)
        git(app, "branch", "-qD", "hinge")
        assert offered(space)[0] == "Oil the hinge"
        assert "Nothing is in progress" in space.run("status").out

    def test_it_does_not_come_back_when_the_task_is_reopened(self, space, app, side):
        space.ok("start", "app#1", "--agent", "ann", cwd=side)
        (side / "TODO.md").write_text(TASKS)
        tick(side)
        squash(app)
        space.ok("reopen", "app#1")
        assert offered(space)[0] == "Oil the hinge"

    def test_taking_it_over_marks_this_checkouts_file(self, space, side):
        space.ok("start", "app#1", "--agent", "ann", cwd=side)
        space.ok("start", "app#1", "--force")
        assert space.text("app") != TASKS

    def test_the_index_stays_as_the_files_are(self, space, side):
        space.ok("sync")
        space.ok("start", "app#1", cwd=side)
        assert space.run("sync", "--check").code == 0

    def test_a_session_in_a_worktree_is_offered_no_work_from_elsewhere(self, space, app, side):
        space.repo("aaa", "- [ ] **#1** Show the door\n- [ ] **#2** Ring the bell\n")
        space.ok("start", "aaa#1")
        space.ok("start", "app#2", cwd=worktree(app, "other"))
        brief = Agent(space, cwd=side).hears("start")
        assert "Active task" not in brief
        assert brief.index("Oil the hinge") < brief.index("Ring the bell")

    def test_a_session_in_a_repo_is_offered_that_repos_task_first(self, space, app):
        space.repo("aaa", "- [ ] **#1** Show the door\n")
        space.ok("start", "app#2")
        space.ok("start", "aaa#1")
        assert "Active task: app#2" in Agent(space, cwd=app).hears("start")

    @pytest.mark.parametrize("place", ["worktree", "repo"])
    def test_next_start_keeps_to_the_sessions_checkout(self, space, app, side, place):
        space.repo("web", "- [ ] **#1** Show the door #p0\n")
        cwd = side if place == "worktree" else app
        (cwd / "TODO.md").write_text("- [x] **#1** Oil the hinge\n")
        assert "Nothing is ready in app" in space.run("next", "--start", "--session", "s1", cwd=cwd).err
        assert space.ok("next", "--start", "--repo", "web", "--session", "s1", cwd=cwd)["tasks"][0]["ref"] == "web#1"
