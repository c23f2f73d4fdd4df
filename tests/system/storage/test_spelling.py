"""Where the file system ignores letter case, as on macOS and Windows. On Linux, that is an exFAT image."""

import os
import shutil
import subprocess
from unicodedata import normalize

import pytest

from tests.agent import Agent
from tests.support import Space, git, make_checkout, put
from tests.systems import posix_only
from workspace_todo.system.storage.spelling import real_path, real_path_in


@pytest.fixture
def caseless(tmp_path):
    """A folder in which case is ignored."""
    folder, image = tmp_path / "caseless", tmp_path / "image"
    folder.mkdir()
    if (tmp_path / "CASELESS").exists():
        yield folder
        return
    if not all(map(shutil.which, ("mkfs.exfat", "mount.exfat-fuse"))):
        pytest.skip("needs a file system that ignores case: install exfatprogs and exfat-fuse, and run as root")
    with image.open("wb") as file:
        file.truncate(32 * 1024 * 1024)
    subprocess.run(["mkfs.exfat", image], check=True, capture_output=True)
    mounting = subprocess.run(["mount", "-t", "exfat-fuse", "-o", "loop", image, folder], capture_output=True)
    if mounting.returncode:
        pytest.skip("needs a file system that ignores case, and this user may not mount one")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def space(caseless):
    return Space(caseless / "work")


def test_a_path_is_spelled_as_on_disk_as_far_as_it_exists(caseless):
    put(caseless, {"Src/Größe/README.md": ""})
    assert real_path(f"{caseless}/sRC/GRÖßE/readme.MD") == str(caseless / "Src/Größe/README.md")
    assert real_path(f"{caseless}/SRC/New/File") == str(caseless / "Src/New/File")


def test_another_unicode_form_is_spelled_as_on_disk(tmp_path):
    (tmp_path / normalize("NFD", "café")).mkdir()
    typed = tmp_path / normalize("NFC", "café")
    is_the_same_folder = typed.exists()  # as on macOS
    assert real_path(str(typed)) == str(tmp_path / normalize("NFD" if is_the_same_folder else "NFC", "café"))


def test_names_that_differ_in_case_stay_apart_where_they_are_two_folders(tmp_path):
    (tmp_path / "api").mkdir()
    if (tmp_path / "API").exists():
        pytest.skip("this file system ignores case")
    (tmp_path / "API").mkdir()
    assert [os.path.basename(real_path(str(tmp_path / name))) for name in ("api", "API")] == ["api", "API"]


@pytest.mark.parametrize("name", ["todo.md", "Todo.md", "TODO.MD", "docs/todo.md", "Docs/TODO.md", "Tasks.md"])
def test_a_main_file_in_any_case_is_read_once_and_keeps_its_name(space, name):
    folder = space.repo("api")
    put(folder, {name: "- [ ] **#1** Rotate the keys\n"})
    assert [task["ref"] for task in space.tasks()] == ["api#1"]
    space.ok("done", "api#1")
    assert [path.relative_to(folder).as_posix() for path in folder.rglob("*.*")] == [name]
    assert (folder / name).read_text() == "- [x] **#1** Rotate the keys\n"


def test_the_inbox_is_read_once(space):
    put(space.root, {"todo.md": "- [ ] Buy a rack\n"})
    assert space.titles() == ["Buy a rack"]


@pytest.mark.parametrize("settings", [{"todo": "DOCS/Roadmap.md"}, {"sources": ["DOCS/Roadmap.md"]}])
def test_a_file_that_a_setting_names_in_another_case_is_read_once(space, settings):
    put(space.repo("api", **settings), {"docs/ROADMAP.md": "- [ ] Rotate the keys\n"})
    assert space.titles() == ["Rotate the keys"]


def test_a_file_that_git_knows_in_another_case_is_read_once(space):
    folder = space.repo("api", "- [ ] Work\n")
    put(folder, {"ROADMAP.md": "- [ ] Rotate the keys\n"})
    make_checkout(folder)
    (folder / "ROADMAP.md").rename(folder / "renamed")
    (folder / "renamed").rename(folder / "Roadmap.md")
    assert space.titles() == ["Work", "Rotate the keys"]


def test_a_commit_holds_a_main_file_in_lower_case(space):
    folder = space.repo("api")
    put(folder, {"todo.md": "- [ ] **#1** Rotate the keys\n"})
    make_checkout(folder)
    space.ok("done", "api#1", "--commit")
    assert git(folder, "show", "--format=", "--name-only") == "todo.md"


def test_a_member_whose_path_has_another_case_holds_its_caller(space):
    space.repo("api", "- [ ] Rotate the keys\n", path="API")
    assert [task["repo"] for task in space.ok("list", "--repo", ".", cwd="api")["tasks"]] == ["api"]


def test_a_folder_is_not_added_twice(space):
    space.repo("api", "- [ ] Rotate the keys\n")
    assert "already a member" in space.run("repo", "add", "API", "--name", "again").err
    assert space.titles() == ["Rotate the keys"]


def test_a_root_in_another_case_holds_its_members(space):
    space.repo("api", "- [ ] Rotate the keys\n")
    answer = space.ok("list", "--repo", ".", "-w", space.root.parent / "WORK", cwd="api")
    assert (len(answer["tasks"]), answer["warnings"]) == (1, [])


def test_an_agents_edit_in_another_case_counts_for_its_repo(space):
    put(space.repo("api", "- [ ] Rotate the keys\n"), {"keys.py": ""})
    agent = Agent(space)
    agent.send("start")
    agent.edits("API/Keys.py")
    assert 'Edited, latest first: api: "keys.py"' in agent.brief


@posix_only
@pytest.mark.parametrize("path", ["api", "link", "link/src", "missing", ".", "..", "api/", "api/../link", "/tmp"])
def test_a_path_from_a_real_folder_is_as_real_as_any(tmp_path, path):
    folder = real_path(str(tmp_path))
    put(tmp_path, {"api/src/main.py": ""})
    (tmp_path / "link").symlink_to("api")
    assert real_path_in(folder, path) == real_path(os.path.join(folder, path))
