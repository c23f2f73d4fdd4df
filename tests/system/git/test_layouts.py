"""A task lands where it will survive, in every layout of git."""

import pytest

from tests.support import Space, commit_all, git, make_checkout, warnings_of

SUBMODULE = ("-c", "protocol.file.allow=always", "submodule")


@pytest.fixture
def seed(tmp_path):
    (tmp_path / "seed").mkdir()
    (tmp_path / "seed/TODO.md").write_text("- [ ] **#1** old\n")
    make_checkout(tmp_path / "seed")
    return tmp_path / "seed"


@pytest.mark.parametrize("rules", ["r/.gitignore", "r/.git/info/exclude", "../home/.config/git/ignore"])
@pytest.mark.parametrize("present", ["nowhere", "main", "both"])
def test_an_ignored_file_is_the_main_checkouts(space, tmp_path, rules, present):
    folder, side = space.repo("r", git=True), tmp_path / "side"
    (space.root / rules).parent.mkdir(parents=True, exist_ok=True)
    (space.root / rules).write_text("TODO.md\n")
    commit_all(folder)
    git(folder, "worktree", "add", "-q", side)
    if present != "nowhere":
        space.write("r", "- [ ] old\n")
    if present == "both":
        (side / "TODO.md").write_text("- [ ] a copy\n")
    answer = space.ok("add", "new", cwd=side)
    assert ("would not keep" in warnings_of(answer)) == (present == "both")
    git(folder, "worktree", "remove", side)
    assert space.titles() == (["new"] if present == "nowhere" else ["old", "new"])


def test_a_new_file_that_git_will_see_is_the_worktrees_until_it_is_ignored(space, tmp_path):
    folder, side = space.repo("r", git=True), tmp_path / "side"
    git(folder, "worktree", "add", "-q", side)
    assert space.ok("add", "first", cwd=side)["files"] == [str(side / "TODO.md")]
    (side / ".gitignore").write_text("*.md\n")
    assert space.ok("add", "second", cwd=side)["files"] == [str(space.file("r"))]


@pytest.mark.parametrize("bare", ["app/.bare", "app/.git", "app.git"])
def test_a_bare_repo_is_one_member_in_the_worktree_of_its_default_branch(tmp_path, seed, bare):
    space = Space(tmp_path / "work", config=None)
    git(space.root, "clone", "-q", "--bare", seed, bare)
    if bare == "app/.bare":
        (space.root / "app/.git").write_text("gitdir: ./.bare\n")
    trunk, feature = space.root / "app/trunk", space.root / "app/feature"
    git(space.root / bare, "worktree", "add", "-q", feature)
    git(space.root / bare, "worktree", "add", "-q", trunk, "main")
    (member,) = space.ok("init")["repos"]
    assert member == {"name": "app" if bare != "app.git" else "trunk", "path": str(trunk)}
    assert space.ok("add", "there", cwd=feature)["files"] == [str(feature / "TODO.md")]

    space.config.write_text(f'[[repo]]\nname = "app"\npath = "{bare.partition("/")[0]}"\n')
    assert space.ok("add", "new", "--repo", "app")["files"] == [str(trunk / "TODO.md")]
    assert space.titles() == ["old", "new", "there"]
    assert space.task("there")["branches"]


def test_a_submodule_that_is_not_checked_out_takes_no_task(space, seed):
    make_checkout(space.root)
    git(space.root, *SUBMODULE, "add", "-q", seed, "lib")
    space.repo("lib")
    commit_all(space.root)
    git(space.root, "submodule", "deinit", "-q", "lib")
    assert "git submodule update --init" in space.fails("add", "new", "--repo", "lib")["message"]
    git(space.root, *SUBMODULE, "update", "-q", "--init")
    git(space.root / "lib", "switch", "-q", "--detach")

    assert "HEAD is on no branch" in warnings_of(space.ok("add", "new", "--repo", "lib", "--commit"))
    git(space.root, *SUBMODULE, "update", "-q")
    assert "new" in space.titles()


def test_a_submodule_is_found_from_a_worktree_of_either_repo(space, seed, tmp_path):
    outer = space.repo("outer", git=True)
    git(outer, *SUBMODULE, "add", "-q", seed, "lib")
    commit_all(outer)
    space.ok("repo", "add", outer / "lib")
    git(outer / "lib", "worktree", "add", "-q", tmp_path / "of-lib")
    assert space.ok("add", "a", cwd=tmp_path / "of-lib")["files"] == [str(tmp_path / "of-lib/TODO.md")]
    git(outer, "worktree", "add", "-q", tmp_path / "of-outer")
    git(tmp_path / "of-outer", *SUBMODULE, "update", "-q", "--init")
    assert space.ok("add", "b", cwd=tmp_path / "of-outer/lib")["files"] == [str(outer / "lib/TODO.md")]
