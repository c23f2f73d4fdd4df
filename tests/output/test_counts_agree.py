"""Every view gives the same numbers for a repo with many kinds of source."""

import re

import pytest

from tests.support import commit_all, put
from workspace_todo.tasks.query import Filters
from workspace_todo.tui.snapshot import ALL, load_snapshot

FILES = {
    "BACKLOG.md": "- [ ] Oil the hinge\n- [ ] Sand the door\n- [x] Hang the door\n",
    ".claude/TODO.md": "- [ ] Cache the tides\n",
    "docs/plans/shed.md": "- [x] Draw it\n- [ ] Build it\n",
    "docs/plans/pond.md": "- [ ] Dig it\n",
    "tickets/1.md": "---\nstatus: open\n---\n# Export\n",
    "README.md": "# App\n## Features\n- [x] Quiet\n",
}


@pytest.fixture
def app(space):
    folder = space.repo("app", git=True)
    put(folder, FILES)
    commit_all(folder)
    space.ok("sync")
    return folder


def row(space):
    (line,) = (line for line in space.text("workspace").splitlines() if re.match(r"\| \[?app", line))
    return [cell.strip() for cell in line.split("|")[1:-1]]


@pytest.mark.parametrize(
    "command",
    [["status"], ["done", "Oil the hinge"], ["start", "Export"], ["edit", "Build it", "--hide"], ["add", "app: Paint"]],
    ids=" ".join,
)
def test_the_views_agree_after_any_change(space, app, command):
    space.ok(*command)
    counts = space.ok("status")["repos"][0]["counts"]
    unfinished = counts["open"] + counts["active"]
    assert row(space)[1:4] == [str(counts[name]) for name in ("open", "active", "done")]
    assert space.ok("list")["total"] == unfinished
    assert load_snapshot(space.context(), Filters(), ALL).counts["app"] == unfinished
    assert not space.ok("sync", "--check")["stale"]


def test_the_index_follows_an_undo(space, app):
    before = row(space)
    space.ok("start", "Export")
    space.ok("undo")
    assert row(space) == before


def test_the_index_links_to_each_source_and_to_no_missing_file(space, app):
    targets = re.findall(r"\]\(([^)]+)\)", space.text("workspace"))
    assert sorted(targets) == ["app/.claude/TODO.md", "app/BACKLOG.md", "app/docs/plans/shed.md", "app/tickets"]
    assert row(space)[-1].endswith("1 file not counted")


def test_a_private_source_is_left_out_of_the_index_and_said_to_be(space, app):
    put(app, {".gitignore": "ROADMAP.md\n", "ROADMAP.md": "- [/] Sell the firm\n"})
    space.ok("sync")
    assert "Sell" not in space.text("workspace")
    assert "1 private source" in row(space)[-1]


def test_a_stale_index_is_only_a_remark(space, app):
    put(app, {"BACKLOG.md": "- [ ] Oil the hinge\n"})
    result = space.run("doctor")
    assert result.code == 0
    assert "out of date" in result.out


def test_the_report_ends_its_chart_at_the_same_number(space, app):
    unfinished = space.ok("list")["total"]
    assert f"to {unfinished}, and" in space.run("report", "--format", "html").out


def test_init_takes_no_other_source_in_the_index_for_a_main_file(space, app):
    ref = space.ref("Cache the tides")
    space.config.unlink()
    space.ok("init")
    assert space.ref("Cache the tides") == ref
