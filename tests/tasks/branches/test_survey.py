"""Which branches are read, at what cost, and what `done` says of the last command."""

import os
import shutil

import pytest

from tests.agent import Agent
from tests.support import commit_all, git, put, warnings_of
from tests.tasks.branches.sides import DONE, add, branches, needs, tick, worktree
from workspace_todo.sources.branches import survey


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

    @pytest.mark.parametrize(("remote", "head"), [("origin", "main"), ("origin", "--delete"), ("upstream", "--delete")])
    def test_one_that_was_made_from_a_newer_upstream(self, space, app, tmp_path, remote, head):
        git(tmp_path, "clone", "-q", app, remote)
        git(app, "remote", "add", remote, tmp_path / remote)
        tick(tmp_path / remote, "**#2**")
        git(app, "fetch", "-q", remote)
        git(app, "remote", "set-head", remote, head)
        git(app, "worktree", "add", "-q", "-b", "side", tmp_path / "side", f"{remote}/main")
        assert branches(space) == {}
        tick(tmp_path / "side")
        assert branches(space) == {"Oil the hinge": ["done on side"]}

    def test_one_that_was_pushed_straight_to_the_remotes_main(self, space, app, side, tmp_path):
        git(tmp_path, "clone", "-q", "--bare", app, "origin.git")
        git(app, "remote", "add", "origin", tmp_path / "origin.git")
        tick(side)
        git(side, "push", "-q", "origin", "HEAD:main")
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

    def test_more_branches_take_no_more_processes(self, space, app, git_calls):
        def processes_with(names):
            for name in names:
                side = worktree(app, name)
                put(side, {f"specs/{name}/tasks.md": f"- [x] T001 Plan {name}\n"})
                tick(side)
                add(app, f"- [ ] Added after {name}")
                git(side, "merge", "-q", "--no-edit", "main")
                add(app, f"- [ ] Added long after {name}")
                git(app, "worktree", "remove", side)
            shutil.rmtree(space.context().workspace.cache.folder, ignore_errors=True)
            git_calls.clear()
            assert len(branches(space)["Oil the hinge"]) > 1
            return len(git_calls)

        assert processes_with(["001-a", "002-b"]) == processes_with(["003-c", "004-d", "005-e"])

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
