import os

import pytest

from tests.support import commit_all, git, put, warnings_of
from workspace_todo.system.git.blame import line_times
from workspace_todo.system.git.history import tracked_file

pytestmark = pytest.mark.usefixtures("either_git")
PLANKS = 6


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "origin"
    git(tmp_path, "init", "-q", "-b", "main", folder)
    git(folder, "config", "uploadpack.allowFilter", "true")
    for count in range(1, PLANKS + 1):
        (folder / "TODO.md").unlink(missing_ok=True)
        (folder / "TASKS.md").unlink(missing_ok=True)
        name = "TASKS.md" if count < 3 else "TODO.md"
        put(folder, {name: "".join(f"- [ ] Paint plank {n}\n" for n in range(count))})
        commit_all(folder)
    return folder


def clone(space, origin, kind="blob:none"):
    git(space.root, "clone", "-q", f"--filter={kind}", origin.as_uri(), "r")
    return space.repo("r")


def packs(folder):
    return len(list(folder.glob(".git/objects/pack/*.pack")))


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_reading_fetches_nothing_and_says_what_it_lacks(space, origin, kind):
    folder = clone(space, origin, kind)
    before = packs(folder)
    for command in ("status", "brief", "report", "next"):
        space.ok(command)
    assert "partial clone" in warnings_of(space.ok("log"))
    assert packs(folder) == before


def test_what_was_committed_here_is_still_in_the_log(space, origin):
    folder = clone(space, origin)
    space.write("r", space.text("r") + "- [ ] Buy more paint\n")
    commit_all(folder)
    assert [entry["title"] for entry in space.ok("log")["entries"]] == ["Buy more paint"]


def test_a_report_that_fetches_brings_the_versions_in_one_go(space, origin):
    folder = clone(space, origin)
    space.ok("log")
    put(origin, {"TODO.md": space.text("r").replace("[ ] Paint plank 0", "[x] Paint plank 0")})
    commit_all(origin)
    before = packs(folder)
    report = space.ok("report", "--fetch")
    assert "Paint plank 0" in str(report)
    assert warnings_of(report) == ""
    assert packs(folder) - before <= 4  # the commits, the file at the tip, a look at the rename, and the versions
    log = space.ok("log")
    assert len(log["entries"]) == PLANKS
    assert warnings_of(log) == ""


def test_a_line_older_than_the_versions_at_hand_has_no_known_age(space, origin):
    folder = clone(space, origin)
    space.write("r", space.text("r") + "- [/] Committed here\n")
    commit_all(folder, env=os.environ | {"GIT_AUTHOR_DATE": "@1700000000 +0000"})
    space.write("r", space.text("r") + "- [/] Not committed\n")
    file = tracked_file(str(space.file("r")), 10)
    assert line_times(file, [1, PLANKS + 1, PLANKS + 2]) == {1: 0, PLANKS + 1: 1700000000}
