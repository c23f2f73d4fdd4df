"""Workspaces of many repos, and sources that are saved by renaming."""

import json
import os

from tests.support import commit_all, put
from tests.systems import posix_only


def test_a_first_reading_gives_what_one_with_no_cache_gives(space):
    for number in range(5):
        space.repo(f"r{number}", "".join(f"- [ ] Task {number}-{n} {'word ' * 200}\n" for n in range(250)))
    space.repo("broken", b"\0" * 100)
    first = json.loads(space.spawn("list", "--json").communicate()[0])
    (space.root / ".wtodo/cache").rename(space.root / "old-cache")
    (space.root / ".wtodo/cache").write_text("in the way")
    assert json.loads(space.spawn("list", "--json").communicate()[0]) == first
    assert first["total"] == 1250
    assert [warning["repo"] for warning in first["warnings"]] == ["broken"]
    assert [task["title"].split()[1] for task in first["tasks"][::250]] == ["0-0", "1-0", "2-0", "3-0", "4-0"]


def test_a_first_report_says_what_the_next_one_says(space):
    for number in range(9):
        folder = space.repo(f"r{number}", f"- [ ] Task {number}\n", git=True)
        space.write(f"r{number}", f"- [x] Task {number}\n")
        commit_all(folder)
    first = json.loads(space.spawn("report", "--json").communicate()[0])
    assert [task["title"] for task in first["completed"]] == [f"Task {number}" for number in range(9)]
    assert space.ok("report")["completed"] == first["completed"]


@posix_only
def test_a_file_that_a_link_replaces_is_looked_at_again(space):
    api = space.repo("api", "- [ ] Main\n")
    put(api, {"ROADMAP.md": "- [ ] Planned\n"})
    assert space.titles() == ["Main", "Planned"]
    (api / "link").symlink_to("TODO.md")
    os.replace(api / "link", api / "ROADMAP.md")
    assert space.titles() == ["Main"]
