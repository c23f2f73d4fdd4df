import pytest

from tests.support import commit_all, git, put, warnings_of
from workspace_todo.system.git.index import is_tracked
from workspace_todo.system.storage.cache import Cache

TRACKED = ["a", "deep/" * 40 + "file", "e/WORKSPACE.toml", "ünï/code", "zz"]
UNTRACKED = ["WORKSPACE.toml", "z", "e/WORKSPACE", "dee", "ünï/cod"]


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
@pytest.mark.parametrize("layout", ["--index-version=2", "--index-version=4", "--split-index", "--untracked-cache"])
def test_every_layout_of_the_index_is_read(tmp_path, hashes, layout):
    top, cache = tmp_path / "top", Cache(str(tmp_path / "cache"))
    git(tmp_path, "init", "-q", f"--object-format={hashes}", top)
    for name in TRACKED:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(name)
    commit_all(top)
    for name in [*UNTRACKED, "b"]:
        (top / name).write_text(name)
    git(top, "update-index", *layout.split("="))
    assert not is_tracked(str(top / "b"), cache)
    git(top, "add", "--intent-to-add", "b")  # an entry with more flags
    git(top, "status")
    found = [name for name in [*TRACKED, *UNTRACKED, "b", "deep"] if is_tracked(str(top / name), cache)]
    assert found == [*TRACKED, "b", "deep"]


def test_letter_case_hides_nothing(tmp_path):
    git(tmp_path, "init", "-q")
    (tmp_path / "NAME").write_text("")
    git(tmp_path, "add", "NAME")
    (tmp_path / "NAME").rename(tmp_path / "name")
    assert is_tracked(str(tmp_path / "name"), Cache(None))


@pytest.mark.parametrize(("version", "is_doubted"), [("2", False), ("4", True)])
def test_without_git_a_path_counts_as_tracked_unless_it_surely_is_not(tmp_path, monkeypatch, version, is_doubted):
    put(tmp_path, {"top/ours": "", "top/theirs": ""})
    git(tmp_path / "top", "init", "-q")
    git(tmp_path / "top", "update-index", "--index-version", version, "--add", "theirs")
    monkeypatch.setenv("PATH", "/nowhere")
    assert [is_tracked(str(tmp_path / "top" / name), Cache(None)) for name in ("theirs", "ours")] == [True, is_doubted]


def test_files_that_git_failed_to_list_are_said_to_be_missed_until_it_works_again(space, monkeypatch):
    put(space.root, {"r/lib/TODO.md": "- [ ] Deep\n"})
    space.repo("r", "- [ ] Top\n", git=True)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "/nowhere")
        assert "may be missed: git is not installed" in warnings_of(space.ok("list"))
    assert space.titles() == ["Top", "Deep"]
