import pytest

from tests.support import git, put, warnings_of

pytestmark = pytest.mark.usefixtures("either_git")


@pytest.mark.parametrize("path", ["lib/TODO.md", "docs/ROADMAP.md", ".kiro/specs/login/tasks.md"])
@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_task_file_that_is_left_out_is_named(space, path, index):
    put(space.root / "r", {path: "- [ ] 1. Hidden\n", "src/a.py": "", "other/b.py": ""})
    folder = space.repo("r", "- [ ] Shown\n", git=True)
    assert warnings_of(space.ok("list")) == ""
    git(folder, "sparse-checkout", "set", "--cone", index, "src")
    assert f"leaves out {path}, so" in warnings_of(space.ok("list"))
    git(folder, "sparse-checkout", "add", path.partition("/")[0])
    assert warnings_of(space.ok("list")) == ""


def test_a_file_that_the_user_excluded_is_not_missed(space):
    put(space.root / "r", {"lib/TODO.md": "- [ ] Hidden\n"})
    git(space.repo("r", "- [ ] Shown\n", git=True, sources=["!lib/"]), "sparse-checkout", "set", "--cone", "src")
    assert warnings_of(space.ok("list")) == ""


def test_a_main_file_that_is_left_out_is_not_begun_anew(space):
    put(space.root / "r", {"src/a.py": ""})
    git(space.repo("r", "- [ ] Hidden\n", git=True), "sparse-checkout", "set", "--no-cone", "/src/")
    assert "sparse checkout leaves out" in warnings_of(space.ok("list"))
    assert "sparse checkout leaves out" in space.fails("add", "New", "--repo", "r")["message"]
    assert not space.file("r").exists()
