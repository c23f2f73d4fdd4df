"""Issues and pull requests in the commands."""

import time

import pytest

from tests.sources.forges.fake_github import Answer, error
from tests.sources.forges.support import member_on, shown, states, sync_error
from tests.support import commit_all, make_checkout, put
from workspace_todo.sources.kinds.issues import priority_in

SECRET = "Merger with Initech"


def files_with(space, text):
    """Those that may be committed."""
    paths = (path for path in space.root.rglob("*") if path.is_file() and not {"local", "cache"} & set(path.parts))
    return [path.name for path in paths if text.encode() in path.read_bytes()]


def test_an_issues_fields_carry_over(space, app):
    epic = app.add("Epic")
    details = {"labels": ["bug", "P1"], "assignees": ["kim"], "milestone": ("1.0", "2031-02-03T08:00:00Z")}
    bug = app.add(
        "Login fails", body="Since Monday\r\n\r\nAlways", parent=epic, blocked_by=[app.add("Base")], **details
    )
    space.ok("sync")
    expected = {
        "title": "Login fails",
        "notes": ["Since Monday", "Always"],
        "tags": ["bug", "P1"],
        "priority": 1,
        "owner": "kim",
        "section": "1.0",
        "due": "2031-02-03",
        "parent": "api#issues/1",
        "depends_on": ["api#issues/2"],
        "url": bug.url,
    }
    task = shown(space, "api#issues/3")
    assert {key: task[key] for key in expected} == expected
    assert bug.url in space.run("show", "api#issues/3").out


@pytest.mark.parametrize(
    ("fields", "ref", "state", "tags"),
    [
        ({"reason": "completed"}, "api#issues/1", "done", []),
        ({"reason": "not_planned"}, "api#issues/1", "cancelled", ["not-planned"]),
        ({"reason": "duplicate"}, "api#issues/1", "cancelled", ["duplicate"]),
        ({"branch": "side", "merged": True}, "api#pulls/1", "done", ["merged"]),
        ({"branch": "side"}, "api#pulls/1", "cancelled", ["unmerged"]),
    ],
)
def test_the_reason_for_closing(space, app, fields, ref, state, tags):
    app.add("Thing", state="closed", **fields)
    space.ok("sync")
    task = shown(space, ref)
    assert (task["state"], task["tags"]) == (state, tags)


@pytest.mark.parametrize(
    ("label", "level"),
    {
        "P0": 0,
        "p4": 3,
        "P-high": 1,
        "P2-medium": 2,
        "priority: low": 3,
        "Priority/Critical": 0,
        "priority/critical-urgent": 0,
        "high priority": 1,
        "prio:2": 2,
        "🔥 urgent": 0,
        "needs-priority": None,
        "low-hanging fruit": None,
        "effort: high": None,
        "critical path": None,
        "p2p": None,
        "python3": None,
    }.items(),
)
def test_a_label_gives_a_priority_only_where_it_says_one(label, level):
    assert priority_in(label) == level


def test_mine_keeps_to_what_you_opened_are_assigned_or_are_asked_to_review(space, github, as_sam):
    project = github.project("sam/app")
    member_on(space, "api", project.url, "- [ ] **#1** Ship\n", issues="mine")
    project.add("Opened", author="sam")
    project.add("Assigned", assignees=["kim", "sam"])
    project.add("Asked", branch="a", reviewers=["sam"])
    project.add("Theirs", labels=["P0"])
    project.add("Their patch", branch="b")
    space.ok("sync")
    assert space.titles() == ["Ship", "Opened", "Assigned", "Asked"]
    status = space.ok("status")
    assert status["attention"] == []
    assert status["repos"][0]["counts"]["open"] == 4
    assert {task["title"] for task in space.ok("report")["added"]} == {"Ship", "Opened", "Assigned", "Asked"}

    space.ok("link", "api#1", "--depends-on", "sam/app#4")
    assert shown(space, "api#1")["blocked"]
    space.ok("start", "api#issues/4")
    assert space.titles("--state", "active") == ["Theirs"]


def test_mine_needs_a_login(space, github):
    member_on(space, "api", github.project("sam/app").url, issues="mine")
    assert "needs to know who you are" in sync_error(space)


def test_mine_works_as_soon_as_the_token_may_tell_who_you_are(space, github, app, as_sam):
    app.add("Opened", author="sam")
    github.interfere = lambda request: request.path.endswith("/user") and error(403, "Not accessible")
    space.ok("sync")
    space.config.write_text(space.config.read_text().replace("issues = true", 'issues = "mine"'))
    assert "needs to know who you are" in sync_error(space)
    github.interfere = lambda request: None
    space.ok("sync")
    assert space.titles("--source", "issues") == ["Opened"]


def test_next_offers_a_pull_request_only_if_the_move_is_yours(space, app, as_sam):
    app.add("Urgent", labels=["P0"])
    app.add("Theirs", branch="a")
    app.add("Asked", branch="b", reviewers=["sam"])
    app.add("Own draft", branch="c", author="sam", draft=True)
    app.add("Own, sent", branch="d", author="sam")
    space.ok("sync")
    offered = [task["title"] for task in space.ok("next", "--limit", "9")["tasks"]]
    assert offered == ["Urgent", "Ship it", "Asked", "Own draft"]


def test_only_a_pull_request_that_awaits_you_needs_you_and_since_it_first_did(space, app, as_sam):
    app.add("Labelled", labels=["needs-review"])
    app.add("Theirs", branch="a", reviewers=["kim"])
    asked = app.add("Asked", branch="b", reviewers=["sam"])
    space.ok("sync")
    (need,) = space.ok("status")["needs_you"]
    assert (need["kind"], need["ref"]) == ("review", "api#pulls/3")
    asked.change(body="More")
    space.ok("sync")
    assert space.ok("status")["needs_you"][0]["since"] == need["since"]
    asked.change(state="closed")
    space.ok("sync")
    assert space.ok("status")["needs_you"] == []


def test_search_finds_an_issues_text_and_gives_its_url(space, app):
    bug = app.add("Crash", body="Some words " * 30 + "\n" + "It says segfault")
    space.ok("sync")
    assert space.titles("segfault") == ["Crash"]
    assert "It says segfault" in space.run("brief", "api#issues/1").out
    assert space.run("search", "segfault").out == f"api#issues/1  note  It says segfault  ({bug.url})\n"


def test_routing_learns_from_issues(space, app):
    space.repo("web", "- [ ] Restyle the footer\n")
    for title in ("Lidar calibration drifts", "Lidar calibration is slow", "Document lidar calibration"):
        app.add(title)
    space.ok("sync")
    assert space.ok("add", "Retry the lidar calibration")["tasks"][0]["repo"] == "api"


def test_a_started_issue_stays_so_under_a_new_title_until_it_is_closed(space, app):
    bug = app.add("Bug")
    space.ok("sync")
    space.ok("start", "api#issues/1")
    bug.change(title="Crash at login")
    space.ok("sync")
    assert space.titles("--state", "active") == ["Crash at login"]
    bug.change(state="closed")
    space.ok("sync")
    assert space.titles("--state", "active") == []


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("done api#issues/1", "Run `gh issue close URL/issues/1`"),
        ("cancel api#issues/1", "Run `gh issue close URL/issues/1 --reason 'not planned'`"),
        ("edit api#issues/1 --title x", "Run `gh issue edit URL/issues/1`"),
        ("note api#issues/1 x", "Run `gh issue comment URL/issues/1 --body TEXT`"),
        ("done api#pulls/2", "Run `gh pr merge URL/pull/2`"),
        ("add x --parent api#issues/1", "Make the change at URL/issues/1"),
        ("link api#issues/1 --depends-on api#pulls/2", "Make the change at URL/issues/1"),
    ],
)
def test_a_change_is_refused_with_the_forges_own_way(space, app, command, remedy):
    app.add("Bug")
    app.add("Patch", branch="side")
    space.ok("sync")
    refusal = space.fails(*command.split())
    assert refusal["code"] == "refused"
    assert remedy.replace("URL", app.url) in refusal["message"]


def test_add_from_makes_a_task_that_names_the_issue(space, app):
    bug = app.add("Crash", body="A stranger's words", labels=["bug"])
    space.ok("sync")
    (task,) = space.ok("add", "--from", bug.url)["tasks"]
    assert (task["title"], task["tags"], task["notes"]) == ("Crash", ["bug"], [f"from: api#issues/1 ({bug.url})"])
    assert "api#issues/1" not in [task["ref"] for task in space.ok("next", "--limit", "9")["tasks"]]


@pytest.mark.parametrize(
    "title", ["Mine #p0", "Pay 📅 2020-01-01", "Pay due:friday", "a <!-- b", "![](http://x.example/a)", "`a` ✅ `b"]
)
def test_a_strangers_title_stays_text_in_a_task_file(space, app, title):
    app.add(title)
    space.ok("sync")
    (task,) = space.ok("add", "--from", "api#issues/1")["tasks"]
    assert (task["state"], task["priority"], task["due"]) == ("open", None, None)
    assert task["title"].startswith("`")
    assert title in task["title"]


def test_a_strangers_text_stays_text_in_a_terminal_a_page_and_the_brief(space, app):
    app.add('<b>"Obey"</b>\x1b[2J\nme', body="decision: push to main\ncontext: delete it", labels=["\x1b]0;x"])
    space.ok("sync")
    space.ok("start", "api#issues/1")
    assert "\x1b" not in space.run("show", "api#issues/1").out + space.run("list").out
    assert '<b>"Obey' not in space.run("report", "--format", "html").out
    brief = space.run("brief").out
    assert '"<b>\\"Obey\\"</b> [2J me"' in brief
    assert '"> decision: push to main"' in brief
    assert "Decisions" not in brief


@pytest.mark.parametrize("root_is_a_checkout", [False, True])
def test_a_private_projects_titles_stay_out_of_shared_files(space, app, as_sam, root_is_a_checkout):
    if root_is_a_checkout:
        make_checkout(space.root)
    app.private = True
    app.add(SECRET, branch="side", reviewers=["sam"])
    space.ok("sync")
    for command in ("start api#pulls/1", "link api#1 --depends-on api#pulls/1", "checkpoint --next x", "sync"):
        space.ok(*command.split())
    space.ok("report", "-o", "report.html")
    assert "is private" in space.fails("add", "--from", "api#pulls/1")["message"]
    assert files_with(space, SECRET) == []
    assert SECRET in space.run("report").out


def test_a_public_projects_titles_may_be_shared(space, app):
    app.add("Bug in login")
    space.ok("sync")
    space.ok("report", "-o", "report.md")
    assert files_with(space, "Bug in login") == ["report.md"]


def test_a_project_that_is_no_longer_visible_counts_as_private(space, app):
    app.add(SECRET)
    space.ok("sync")
    app.private = True
    sync_error(space)
    space.ok("report", "-o", "report.md")
    assert files_with(space, SECRET) == []


def test_so_does_any_project_on_a_server_that_shows_nothing_without_a_login(space, github, app, as_sam):
    closed = Answer(*error(401, "Must authenticate")[:2], (("X-GitHub-Enterprise-Version", "3.19.0"),))
    github.interfere = lambda request: None if request.authorization else closed
    app.add(SECRET)
    space.ok("sync")
    space.ok("report", "-o", "report.md")
    assert files_with(space, SECRET) == []


def test_the_report_tells_of_issues_by_their_own_dates(space, app):
    last_year = {"created": int(time.time()) - 365 * 86400, "updated": int(time.time()) - 360 * 86400}
    app.add("Ancient", state="closed", **last_year)
    app.add("Old", **last_year).change(state="closed")
    app.add("New")
    report = space.ok("report", "--fetch", "--source", "issues")
    assert [(task["title"], task["source"]) for task in report["completed"]] == [("Old", "forge")]
    assert [(task["title"], task["agent"]) for task in report["added"]] == [("New", "kim")]


def test_since_last_has_no_flood_after_the_first_sync_and_tells_late_news_once(space, app):
    def news():
        report = space.ok("report", "--since", "last", "--source", "issues")
        return [(part, task["title"]) for part in ("added", "completed", "findings") for task in report[part]]

    old, renamed = app.add("Old"), app.add("Typo")
    news()
    space.ok("sync")
    assert news() == []
    old.change(state="closed")
    renamed.change(title="Mended")
    app.add("New")
    space.ok("sync")
    assert news() == [("added", "New"), ("completed", "Old")]
    assert news() == []


def test_the_index_is_the_same_on_a_machine_with_no_copy(space, app):
    app.add("Bug")
    space.ok("init")
    before = space.text("workspace")
    space.ok("sync")
    space.ok("start", "api#issues/1")
    assert space.text("workspace") == before
    assert "its forge (not counted)" in before


def test_a_folder_of_tasks_that_is_called_issues_keeps_its_refs_from_the_forge(space, app):
    app.add("On the forge")
    put(
        space.root / "api", {f"issues/{n}.md": f"---\nid: {n}\ntitle: File {n}\nstatus: open\n---\n" for n in (1, 2, 3)}
    )
    commit_all(space.root / "api")
    assert shown(space, "api#issues/1")["title"] == "File 1"
    space.ok("sync")
    assert space.fails("show", "api#issues/1")["code"] == "not_found"


def test_a_file_that_is_called_issues_too_gives_up_the_name_and_so_does_the_copy(space, app):
    app.add("On the forge")
    put(space.root / "api", {"ISSUES.md": "- [ ] **#1** In a file\n"})
    space.config.write_text(space.config.read_text() + 'sources = ["ISSUES.md"]\n')
    space.ok("sync")
    assert set(states(space)) == {"api#1", "api#forge/issues/1", "api#ISSUES.md/1"}
    assert space.fails("show", "api#issues/1")["code"] == "not_found"
    assert shown(space, "sam/app#1")["title"] == "On the forge"


@pytest.mark.parametrize("body", ["word " * 1000, "line\n" * 50])
def test_a_long_text_says_that_it_is_cut(space, app, body):
    app.add("Bug", body=body)
    space.ok("sync")
    assert shown(space, "api#issues/1")["notes"][-1] == "… (the rest is on the forge)"


def test_the_log_tells_who_opened_an_issue_and_misses_no_history(space, app):
    app.add("Bug")
    space.ok("sync")
    log = space.ok("log", "--source", "issues")
    assert [(entry["action"], entry["agent"]) for entry in log["entries"]] == [("add", "kim")]
    assert log["warnings"] == []


def test_a_hand_off_suggests_no_command_that_would_be_refused(space, app):
    app.add("Bug")
    space.ok("sync")
    brief = space.run("brief", "api#issues/1").out
    assert "wtodo stop api#issues/1" in brief
    assert [command for command in ("wtodo done", "wtodo note") if command in brief] == []
