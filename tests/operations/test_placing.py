"""Where a task goes: a neutral place for a new one, a chosen one, and the columns of a board."""

import pytest

from tests.support import put

TOPICS = "# TODO\n\n## Server\n\n- [ ] one\n  - a note\n- [ ] two\n  - [ ] step\n\n## Docs\n\n- [ ] three\n"
BOARD = (
    "# Board\n\n## Todo\n\n- [ ] one\n  - [x] step\n  - a note\n- [ ] two\n\n## In Progress\n\n## Done\n\n- [x] old\n"
)


def first(space):
    return space.ok("next")["tasks"][0]["title"]


@pytest.mark.parametrize(
    ("text", "options", "section", "priority"),
    [
        (TOPICS, [], "Other tasks", None),
        ("## Low Priority\n\n### Truncation\n\n- [ ] a\n", [], "No priority", None),
        ("## Low Priority\n\n### Truncation\n\n- [ ] a\n", ["-p", "low"], "Other tasks", 3),
        ("## P1\n- [ ] a\n\n## P3\n- [ ] b\n", ["-p", "3"], "P3", 3),
        ("## P1\n- [ ] a\n\n## P3\n- [ ] b\n", ["-p", "2"], "Other tasks", 2),
        ("# Kiln\n\n- [ ] a\n\n## Docs\n- [ ] b\n", [], "Kiln", None),
        ("# Bugs\n- [ ] a\n\n# Ideas\n- [ ] b\n", [], "Other tasks", None),
        ("## Blocked\n- [ ] a\n\n## Misc\n- [ ] b\n", [], "Misc", None),
        ("Middleware:\n* CORS\n\nAccess control:\n* RBAC\n", [], "Other tasks", None),
        ("# TODO\n\n## Editor\n\n### [TODO] Fold code\n", [], "Other tasks", None),
        ("## High priority\n\n| Task | Status |\n|-|-|\n| a | Open |\n", [], "Other tasks", None),
        (TOPICS, ["--section", "doc"], "Docs", None),
        (TOPICS, ["--section", "Release"], "Release", None),
        ("# TODO\n\n## Editor\n\n### [TODO] Fold code\n", ["--section", "editor"], "Editor", None),
    ],
)
def test_a_new_task_goes_to_a_neutral_place_or_the_one_asked_for(space, text, options, section, priority):
    space.repo("r", text)
    for title in ("Oil it", "Wax it"):
        (task,) = space.ok("add", title, "--repo", "r", *options)["tasks"]
        assert (task["section"], task["priority"], task["parent"]) == (section, priority, None)
    assert space.text("r").count(section) == 1


@pytest.mark.parametrize(("section", "code"), [("o", "ambiguous"), ("Done", "refused")])
def test_a_section_must_be_one_and_open(space, section, code):
    space.repo("r", TOPICS + "\n## Done\n")
    assert space.fails("add", "x", "--repo", "r", "--section", section)["code"] == code


@pytest.mark.parametrize(
    ("where", "server", "docs"),
    [
        (["two", "--before", "one"], "- [ ] two\n  - [ ] step\n- [ ] one\n  - a note\n", "- [ ] three\n"),
        (["one", "--after", "three"], "- [ ] two\n  - [ ] step\n", "- [ ] three\n- [ ] one\n  - a note\n"),
        (["one", "--section", "docs"], "- [ ] two\n  - [ ] step\n", "- [ ] three\n- [ ] one\n  - a note\n"),
        (["one", "--parent", "two"], "- [ ] two\n  - [ ] step\n  - [ ] one\n    - a note\n", "- [ ] three\n"),
        (["step", "--before", "three"], "- [ ] one\n  - a note\n- [ ] two\n", "- [ ] step\n- [ ] three\n"),
    ],
)
def test_move_takes_all_that_is_under_a_task_and_keeps_its_ref(space, where, server, docs):
    space.repo("r", TOPICS)
    ref = space.ref(where[0])
    assert space.ok("move", *where)["tasks"][0]["ref"] == ref
    assert space.text("r") == f"# TODO\n\n## Server\n\n{server}\n## Docs\n\n{docs}"
    assert space.ok("move", *where)["changes"][0]["action"] == "unchanged"
    assert space.ok("log")["entries"][0]["action"] == "move"
    space.ok("undo")
    assert space.text("r") == TOPICS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("TODO.md", "- [ ] one\n- [ ] two\n"),
        ("TODO.md", "- [ ] **#1** one\n- [ ] **#2** two\n"),
        ("TODO.md", "## Tasks\n\n- [ ] **#2** two\n\n- [ ] **#1** one\n"),
        ("TODO.md", "# TODO\n\n## [TODO] one\nText.\n\n## [TODO] two\n"),
        ("TODO.md", "| ID | Task |\n|-|-|\n| A-1 | one |\n| A-2 | two |\n"),
        ("todo.txt", "one\ntwo\n"),
        ("TODO.org", "* TODO one\ntext\n* TODO two\n"),
    ],
)
def test_next_follows_the_new_order(space, name, text):
    put(space.repo("r"), {name: text})
    assert first(space) == "one"
    space.ok("move", "two", "--before", "one")
    assert (first(space), space.titles()) == ("two", ["two", "one"])
    space.ok("undo")
    assert first(space) == "one"


def test_steps_that_ai_todo_lists_backwards_keep_their_order_around_the_one_that_moves(space):
    space.repo("r")
    space.ok("add", "-", "--repo", "r", stdin="- job\n  - one\n  - two\n  - three\n")
    space.ok("move", "three", "--before", "two")
    space.ok("add", "four", "--parent", "job")
    assert [task["title"] for task in space.ok("next", "--limit", "4")["tasks"]] == ["one", "three", "two", "four"]


def test_numbers_stay_where_they_were(space):
    space.repo("r", "1. one\n2. two\n3. three\n")
    space.ok("move", "three", "--before", "one")
    assert space.text("r") == "1. three\n2. one\n3. two\n"


def test_under_a_new_parent_a_task_gets_an_id_that_fits_and_its_links_follow(space):
    space.repo("r", "- [ ] **#1** one\n- [ ] **#2** two\n- [ ] **#3** three\n  - depends-on: #2\n")
    assert space.ok("move", "r#2", "--parent", "r#1")["tasks"][0]["ref"] == "r#1.1"
    assert (space.task("three")["depends_on"], space.ok("show", "r#2")["tasks"][0]["title"]) == (["r#1.1"], "two")


def test_the_other_task_names_the_repo(space):
    space.repo("a", "- [ ] stray #p1\n")
    space.repo("r", TOPICS)
    (task,) = space.ok("move", "stray", "--before", "step")["tasks"]
    assert (task["repo"], task["parent"], task["priority"]) == ("r", space.ref("two"), 1)
    assert space.titles()[1:4] == ["two", "stray", "step"]


def test_a_priority_from_a_heading_is_kept_or_replaced(space):
    space.repo("r", "## P1\n- [ ] one\n\n## P3\n- [ ] two\n\n## Docs\n- [ ] three\n")
    assert "priority 1" in space.ok("move", "two", "--after", "one")["changes"][0]["remark"]
    assert space.ok("move", "one", "--section", "docs")["tasks"][0]["priority"] == 1


@pytest.mark.parametrize(
    ("where", "code"),
    [
        ([], "usage"),
        (["--before", "one", "--after", "one"], "usage"),
        (["--parent", "step"], "refused"),
        (["--parent", "one"], "refused"),
    ],
)
def test_a_move_that_cannot_be_changes_nothing(space, where, code):
    space.repo("r", TOPICS)
    space.ok("link", "one", "--depends-on", "two")
    before = space.text("r")
    assert (space.fails("move", "two", *where)["code"], space.text("r")) == (code, before)


def test_a_card_moves_between_columns_with_all_that_is_under_it(space):
    space.repo("r", BOARD)
    card, todo = "one\n  - [x] step\n  - a note\n", "# Board\n\n## Todo\n\n- [ ] two\n"
    pages = {
        "start": f"{todo}\n## In Progress\n\n- [ ] {card}\n## Done\n\n- [x] old\n",
        "stop": f"{todo}- [ ] {card}\n## In Progress\n\n## Done\n\n- [x] old\n",
        "done": f"{todo}\n## In Progress\n\n## Done\n\n- [x] old\n- [x] {card}",
        "reopen": f"{todo}- [ ] {card}\n## In Progress\n\n## Done\n\n- [x] old\n",
    }
    for command, page in pages.items():
        space.ok(command, "one")
        assert space.text("r") == page
    for _ in pages:
        space.ok("undo")
    assert space.text("r") == BOARD


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("TODO.md", BOARD.replace("In Progress", "Later")),
        ("TODO.md", BOARD.replace("## Done", "## Done - v0.5")),
        ("ROADMAP.md", BOARD),
    ],
)
def test_elsewhere_done_stays_one_line(space, name, text):
    folder = space.repo("r")
    put(folder, {name: text})
    space.ok("done", "two")
    assert (folder / name).read_text() == text.replace("[ ] two", "[x] two")


def test_add_links_the_new_task_both_ways(space):
    space.repo("a", "- [ ] before it\n")
    space.repo("b", "- [ ] after it\n")
    task = space.ok("add", "middle", "--repo", "a", "--depends-on", "before", "--blocks", "after")["tasks"][0]
    assert (task["depends_on"], space.task("after it")["depends_on"]) == ([space.ref("before it")], [task["ref"]])
    assert "cycle" in space.fails("add", "x", "--repo", "a", "--depends-on", "after", "--blocks", "before")["message"]


def test_a_goal_is_filed_with_its_steps_in_their_repos(space):
    space.repo("api", "- [ ] other\n")
    space.repo("web")
    steps = (
        "- Ship single sign-on\n  - api: Add the endpoint\n    - Test it\n  - web: Add the button\n  - Announce it\n"
    )
    assert space.ok("add", "-", "--start", stdin=steps)["changes"][-1]["action"] == "start"
    homes = {task["title"]: task["repo"] for task in space.tasks()}
    assert [homes[title] for title in ("Ship single sign-on", "Announce it", "Test it", "Add the button")] == [
        "workspace",
        "workspace",
        "api",
        "web",
    ]
    (goal,) = space.ok("status")["goals"]
    assert (goal["total"], goal["repos"], space.titles("--state", "active")) == (2, ["api", "web"], ["Test it"])
    space.ok("undo")
    assert space.titles() == ["other"]


FRAMES = "### Frames\n\n**What:** Enter a frame.\n\n**Why:** Forms use them.\n\n**Priority:** P3\n"
TABS = "### Tabs\n\n**What:** Switch tabs.\n\n**Why:** Links open them.\n"
LOG = "### Log\n\n**What:** Keep a log.\n\n**Why:** Runs get lost.\n"


@pytest.mark.parametrize(
    ("section", "rest"),
    [
        ("ship", f"## Ship\n\n{LOG}\n{FRAMES}\n## Polish\n"),
        ("polish", f"## Ship\n\n{LOG}\n## Polish\n\n{FRAMES}"),
        ("Embeds", f"## Embeds\n\n{FRAMES}\n## Ship\n\n{LOG}\n## Polish\n"),
    ],
)
def test_a_heading_moves_to_a_section_with_its_text_as_written(space, section, rest):
    space.repo("r", f"# TODO\n\n## Browse\n\n{FRAMES}\n{TABS}\n## Ship\n\n{LOG}\n## Polish\n")
    space.ok("move", "frames", "--section", section)
    assert space.text("r") == f"# TODO\n\n## Browse\n\n{TABS}\n{rest}"


def test_a_row_moves_to_a_section_with_every_cell(space):
    head = "| Task | Status | Size |\n|---|---|---|\n"
    one, two, three = (f"| {title} | Open | XL |\n" for title in ("one", "two", "three"))
    space.repo("r", f"## Server\n\n{head}{one}{two}\n## Docs\n\n{head}{three}")
    space.ok("move", "one", "--section", "docs")
    assert space.text("r") == f"## Server\n\n{head}{two}\n## Docs\n\n{head}{three}{one}"


def test_a_task_that_moves_keeps_the_priority_in_its_own_cell(space):
    head = "| Task | Status | Priority |\n|---|---|---|\n"
    high = f"## High priority\n\n{head}| Pump | todo | P3 |\n| Fan | todo | |\n"
    space.repo("r", f"{high}\n## Shed\n\n{head}| Door | todo | |\n")
    space.ok("move", space.ref("Pump"), "--after", space.ref("Door"))
    assert space.task("Pump")["priority"] == 3
