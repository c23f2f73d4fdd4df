import json
import os
import subprocess

import pytest

from tests.dated import Dated, findings, refs
from tests.support import snapshot, warnings_of
from tests.systems import posix_only


@pytest.fixture
def story(space, set_clock):
    return Dated(space, set_clock)


def news(space):
    report = space.ok("report", "--since", "last")
    return (
        refs(report["completed"]),
        refs(report["added"]),
        [ref for kind, ref in findings(report) if kind == "removed"],
    )


def test_last_tells_an_edit_once_however_late_it_is_committed(story):
    space = story.space
    story.repo("app", "[ ] **#1** Parse", "[ ] **#2** Print")
    assert "no previous report" in warnings_of(space.ok("report", "--since", "last"))
    story.at("03-02 09:00").edit("app", "[ ] **#1**", "[x] **#1**").edit("app", "[ ] **#2** Print", "[ ] **#3** Pack")
    assert news(space) == (["app#1"], ["app#3"], ["app#2"])
    story.at("03-03 09:00").edit("app", "# Project", "# App")
    assert news(space) == ([], [], [])
    story.at("03-04 09:00").commit("app")
    assert news(space) == ([], [], [])


def test_last_sees_hand_edits_where_there_is_no_git(story):
    story.space.repo("notes", "- [ ] **#1** Parse\n- [ ] **#2** Print\n- [x] **#3** Old (2026-01-01)\n")
    story.space.ok("report")
    story.at("03-02 09:00").edit("notes", "[ ] **#1**", "[x] **#1**").edit("notes", "**#2** Print", "**#4** Pack")
    assert news(story.space) == (["notes#1"], ["notes#4"], ["notes#2"])
    assert news(story.space) == ([], [], [])


def test_news_waits_while_its_repo_cannot_be_read(story):
    space = story.space
    space.repo("app", "- [ ] **#1** Parse\n")
    space.ok("report")
    space.write("app", b"\0")
    assert news(space) == ([], [], [])
    space.write("app", "- [x] **#1** Parse\n")
    assert news(space) == (["app#1"], [], [])


def test_if_changed_is_silent_until_there_is_news(story):
    space = story.space
    story.repo("app", "[ ] **#1** Parse", "[ ] **#2** Print due:2026-03-10")
    space.repo("warns", "- [ ] No git here\n")
    assert "app#1" in space.run("report", "--if-changed").out
    story.at("03-05 09:00")
    assert space.run("report", "--if-changed") == (0, "", "")
    story.at("03-11 09:00")
    assert "1 overdue" in space.run("report", "--if-changed").out
    assert space.run("report", "--if-changed", "--json") == (0, "", "")
    story.at("03-11 10:00").wtodo("done", "app#1")
    story.at("03-11 11:00")
    space.ok("report")
    space.ok("report", "--if-changed", "-o", "page.html")
    assert refs(space.ok("report", "--if-changed", "--since", "last")["completed"]) == ["app#1"]


def test_a_failed_report_leaves_the_mark_and_the_old_file(story):
    space = story.space
    story.repo("app", "[ ] **#1** Parse")
    space.repo("warns", "- [ ] No git here\n")
    space.ok("report", "-o", "page.html")
    page = (space.root / "page.html").read_bytes()
    story.at("03-02 09:00").wtodo("done", "app#1")
    (space.root / "page.html").chmod(0o444)
    assert space.fails("report", "-o", "page.html")["code"] == "refused"
    assert space.fails("report", "-o", "app/TODO.md")["code"] == "refused"
    assert space.run("report", "--strict").code == 1
    assert (space.root / "page.html").read_bytes() == page
    assert news(space)[0] == ["app#1"]


def test_a_damaged_mark_is_replaced_and_a_newer_one_is_refused(space):
    space.ok("report")
    (mark,) = (space.root / ".wtodo/local/reports").iterdir()
    mark.write_text(json.dumps(json.loads(mark.read_text()) | {"repos": {"app": {"branch": 1, "tasks": [[1]]}}}))
    assert "damaged" in warnings_of(space.ok("report", "--since", "last"))
    assert space.ok("report", "--since", "last")["warnings"] == []
    mark.write_text('{"v": 2}')
    assert "newer wtodo" in space.fails("report", "--since", "last")["message"]


@pytest.mark.parametrize("since", ["soon", "2999-01-01", ""])
def test_a_bad_period_is_misuse(space, since):
    assert space.fails("report", "--since", since)["code"] == "usage"


def test_of_overlapping_runs_one_tells_the_news(space):
    space.repo("app", "- [ ] Parse\n", git=True)
    runs = [space.spawn("report", "--since", "last", "--if-changed") for _ in range(3)]
    assert sorted("Parse" in run.communicate()[0] for run in runs) == [False, False, True]
    assert [run.returncode for run in runs] == [0, 0, 0]


def as_cron_reads(line):
    """An unescaped % ends the command. Debian's cron also halves a doubled backslash."""
    command, escaped = "", False
    for char in line.split(" ", 5)[5]:
        if char == "%" and not escaped:
            break
        command = command[:-1] + char if escaped and char in "%\\" else command + char
        escaped = char == "\\" and not escaped
    return command


@posix_only
def test_the_crontab_line_runs_as_cron_would_run_it(space):
    space.repo("app", "- [ ] Café ☕\n", git=True)
    space.root = space.root.rename(space.root.with_name("100% it's \\% a \\\\ $HOME"))
    line = space.run("install", "cron").out.removesuffix("\n")
    assert line.startswith("0 8 * * * ")
    options = {"cwd": os.sep, "env": {"LC_ALL": "C"}, "stdin": subprocess.DEVNULL, "capture_output": True}
    first, second = (subprocess.run(["/bin/sh", "-c", as_cron_reads(line)], **options) for _ in range(2))
    assert "Café ☕" in first.stdout.decode()
    assert second.returncode == 0
    assert second.stdout == b""
    assert second.stderr == b""


@posix_only
def test_the_crontab_line_holds_wherever_it_runs(space):
    space.repo("app", "- [ ] Parse\n")
    line = space.ok("install", "cron", "--schedule", "*/15 9-17 * * mon-fri", "-o", "r.html", "--repo", ".", cwd="app")
    assert line["line"].endswith(f"report --since 7d -o {space.root}/app/r.html --repo app")
    for schedule in ("daily", "@daily rm", "0 8 * * * rm", "0 8 * *", "0 8 * * ;", "0 8 * * %", "rm 8 * * *"):
        assert space.fails("install", "cron", "--schedule", schedule)["code"] == "usage"
    assert space.fails("install", "cron", "-o", "two\nlines")["code"] == "refused"


@posix_only
@pytest.mark.parametrize(
    "name",
    [
        *("app/TODO-archive.md", "TODO-archive.md", "app/.ai-todo/archives/old.md", "app/.todo.ai/config.yaml"),
        *(".wtodo/events/a.jsonl", "app/.git/config", "memory/working.md", "WORKSPACE.toml", "link.md", "shelf/old.md"),
    ],
)
def test_no_file_of_the_workspace_is_replaced_by_a_report(space, name):
    app = space.repo("app", "- [ ] Parse\n", git=True)
    (app / "TODO-archive.md").write_text("- [x] Old\n")
    (space.root / "link.md").symlink_to(app / "TODO-archive.md")
    (space.root / "shelf").mkdir()
    (space.root / "shelf/old.md").write_text("- [x] Older\n")
    (app / ".ai-todo").mkdir()
    (app / ".ai-todo/archives").symlink_to(space.root / "shelf")
    before = snapshot(space.root)
    for command in (["report"], ["install", "cron"]):
        assert "belongs to the workspace" in space.fails(*command, "-o", name)["message"]
    assert snapshot(space.root) == before
    space.ok("report", "-o", "memory/report.md")


def test_each_output_has_its_own_news_and_a_lost_one_is_written_again(story):
    space = story.space
    story.repo("app", "[ ] **#1** Parse")

    def writes(name):
        return bool(space.run("report", "--if-changed", "--json", "-o", name).out) and (space.root / name).exists()

    jobs = ["a.html", "b.html", "www/a.html", "team1-2026-03-01.html", "team2-2026-03-01.html"]
    assert [writes(name) for name in jobs * 2] == [True] * 5 + [False] * 5
    assert not writes("team1-2026-03-02.html")
    for name in ("a.html", "team1-2026-03-01.html"):
        (space.root / name).unlink()
        assert [writes(name), writes(name)] == [True, False]
    story.at("03-02 09:00").wtodo("done", "app#1")
    assert all(map(writes, ["a.html", "b.html", "team1-2026-03-02.html"]))


def test_other_spellings_of_json_and_of_standard_output(story):
    space = story.space
    story.repo("app", "[ ] **#1** Parse")
    space.repo("warns", "- [ ] No git here\n")
    assert space.run("report", "--format", "json") == space.run("report", "--json")
    assert space.run("report", "--format", "json", "--since", "soon").json["error"]["code"] == "usage"
    assert space.run("report", "--format", "json", "-o", "data").out == ""
    assert refs(json.loads((space.root / "data").read_text())["added"]) == ["app#1"]
    assert space.run("report", "-o", "/dev/stdout") == space.run("report", "-o", "-") == space.run("report")


@posix_only
def test_a_cron_line_for_standard_output_names_no_file(space):
    assert space.run("install", "cron", "-o", "-").out == space.run("install", "cron").out != ""
