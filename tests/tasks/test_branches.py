"""Tasks on branches and in worktrees, as every command shows them."""

import os
import shutil

import pytest

from tests.agent import Agent
from tests.support import commit_all, git, put, warnings_of
from workspace_todo.sources.branches import survey
from workspace_todo.system.git import run

TASKS = "- [ ] **#1** Oil the hinge\n- [ ] **#2** Sand the door\n- [ ] Paint the frame\n"
DONE = "done on side, not merged"


@pytest.fixture
def app(space):
    return space.repo("app", TASKS, git=True)


@pytest.fixture
def side(space, app):
    return worktree(app, "side")


@pytest.fixture
def git_calls(monkeypatch):
    """The arguments of each git that wtodo starts."""
    calls, start = [], run.git_process
    monkeypatch.setattr(run, "git_process", lambda *words, **more: calls.append(words) or start(*words, **more))
    return calls


def worktree(repo, name):
    folder = repo.parent.parent / f"{repo.name}-{name}"
    git(repo, "worktree", "add", "-q", "-b", name, folder)
    return folder


def edit(folder, old, new, *, commit=True):
    file = folder / "TODO.md"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    if commit:
        commit_all(folder)


def tick(folder, words="**#1**", **options):
    edit(folder, f"[ ] {words}", f"[x] {words}", **options)


def add(folder, line, **options):
    edit(folder, "the frame\n", f"the frame\n{line}\n", **options)


def branches(space, cwd="."):
    """By title, for each task that has any: `state on branch`."""
    tasks = space.ok("list", "--all", cwd=cwd)["tasks"]
    found = {task["title"]: [f"{one['state']} on {one['branch']}" for one in task["branches"]] for task in tasks}
    return {title: states for title, states in found.items() if states}


def offered(space, cwd="."):
    return [task["title"] for task in space.ok("next", "--limit", 9, cwd=cwd)["tasks"]]


def needs(space):
    return [(need["kind"], need["ref"]) for need in space.ok("status")["needs_you"]]


def squash(app, branch="side"):
    git(app, "merge", "-q", "--squash", branch)
    commit_all(app)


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


class TestWhichBranches:
    def test_the_one_that_the_main_checkout_is_on(self, space, app):
        git(app, "switch", "-qc", "side")
        tick(app)
        assert needs(space) == [("unmerged", "app#1")]
        git(app, "switch", "-q", "main")
        assert needs(space) == [("unmerged", "app#1")]

    def test_the_default_branch_has_nothing_to_merge(self, space, app):
        git(app, "branch", "old")
        tick(app)
        git(app, "switch", "-q", "old")
        assert "(done on main)" in space.run("list").out
        assert needs(space) == []

    def test_one_that_was_made_from_a_newer_upstream(self, space, app, tmp_path):
        git(tmp_path, "clone", "-q", app, "origin")
        git(app, "remote", "add", "origin", tmp_path / "origin")
        tick(tmp_path / "origin", "**#2**")
        git(app, "fetch", "-q")
        git(app, "remote", "set-head", "origin", "main")
        git(app, "worktree", "add", "-q", "-b", "side", tmp_path / "side", "origin/main")
        assert branches(space) == {}
        tick(tmp_path / "side")
        assert branches(space) == {"Oil the hinge": ["done on side"]}

    def test_an_old_one_only_while_it_has_a_worktree(self, space, app, side):
        tick(side, commit=False)
        commit_all(side, env=os.environ | {"GIT_COMMITTER_DATE": "2020-01-01T12:00:00"})
        assert len(branches(space)) == 1
        git(app, "worktree", "remove", side)
        assert branches(space) == {}

    def test_a_worktree_on_no_branch(self, space, side):
        git(side, "switch", "-q", "--detach")
        tick(side)
        assert branches(space) == {"Oil the hinge": [f"done on {git(side, 'rev-parse', 'HEAD')[:7]}"]}

    def test_packed_refs_and_an_unrelated_branch(self, space, app, side):
        tick(side)
        git(side, "switch", "-q", "--orphan", "pages")
        put(side, {"TODO.md": "- [ ] Something else\n"})
        commit_all(side)
        git(app, "pack-refs", "--all")
        assert branches(space) == {"Oil the hinge": ["done on side"]}

    def test_a_member_that_is_one_folder_of_a_checkout(self, space, app):
        put(app, {"lib/TODO.md": "- [ ] Pack the library\n"})
        commit_all(app)
        space.configure('[[repo]]\nname = "lib"\npath = "app/lib"')
        tick(worktree(app, "side") / "lib", "Pack")
        assert branches(space) == {"Pack the library": ["done on side"]}

    @pytest.mark.parametrize("damage", ["vanished", "head", "pointer", "binary", "link"])
    def test_a_broken_worktree_costs_only_itself(self, space, app, side, damage, tmp_path):
        tick(side)
        broken = worktree(app, "broken")
        (tmp_path / "secret.md").write_text("- [ ] A secret\n")
        if damage == "vanished":
            shutil.rmtree(broken)
        elif damage == "head":
            (app / ".git/worktrees/app-broken/HEAD").write_text("1" * 40)
        elif damage == "pointer":
            (broken / ".git").write_text("nonsense")
        elif damage == "binary":
            (broken / "TODO.md").write_bytes(b"\0\xff" * 99)
        else:
            (broken / "TODO.md").unlink()
            (broken / "TODO.md").symlink_to(tmp_path / "secret.md")
        assert branches(space) == {"Oil the hinge": ["done on side"]}

    def test_past_the_limits_it_says_what_was_left_out(self, space, app, monkeypatch):
        monkeypatch.setattr(survey, "MOST_WORKTREES", 1)
        monkeypatch.setattr(survey, "MOST_BRANCHES", 1)
        for name in "abc":
            worktree(app, name)
        said = warnings_of(space.ok("list"))
        assert "2 worktrees, the least used" in said
        assert "the oldest 1" in said


class TestCost:
    def test_a_warm_list_starts_no_git(self, space, side, git_calls):
        tick(side)
        space.ok("list")
        git_calls.clear()
        assert len(branches(space)) == 1
        assert git_calls == []

    def test_a_hook_asks_git_nothing_about_branches_and_still_tells_of_them(self, space, app, side, git_calls):
        other = worktree(app, "other")
        space.run("done", "app#2", cwd=other)
        commit_all(other)
        git(app, "worktree", "remove", other)
        tick(side)
        git_calls.clear()
        brief = Agent(space).hears("start")
        assert DONE in brief
        assert "done on other, not merged" in brief
        assert [call for call in git_calls if {"for-each-ref", "rev-list", "diff-tree", "cat-file"} & set(call)] == []


class TestEvidence:
    def runs(self, agent, command, event):
        agent.send(event, tool_name="Bash", tool_input={"command": command})

    def test_done_names_the_last_command_if_it_failed(self, space, app):
        agent = Agent(space)
        self.runs(agent, "pytest -x", "PostToolUseFailure")
        self.runs(agent, "wtodo list", "PostToolUse")
        assert 'last command failed: "pytest -x"' in warnings_of(agent.runs("done", "app#1"))
        assert space.task("Oil the hinge")["state"] == "done"

    def test_not_after_a_later_success_and_not_to_another_session(self, space, app):
        agent = Agent(space)
        self.runs(agent, "pytest -x", "PostToolUseFailure")
        assert warnings_of(Agent(space, session="s2").runs("done", "app#2")) == ""
        self.runs(agent, "pytest", "PostToolUse")
        assert warnings_of(agent.runs("done", "app#1")) == ""
