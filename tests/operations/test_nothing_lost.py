"""An edit changes what it was asked to, and all else that a task says stays."""

from unicodedata import normalize

import pytest

from tests.support import warnings_of
from tests.systems import posix_only

SNIPPET = "```yaml\njob:\n  steps:\n    - lint\n\nowner: nobody\n\\[ **#1** (2031-03-01)\n<!-- x\n```"
RANKED = (
    "## P0\n\n### Web\n\n- [ ] **#1** x\n\n"
    "## P2\n\n### Web\n\n- [x] **#2** a\n  - [x] **#2.1** b\n\n## P3\n\n- [ ] **#3** y\n"
)


@pytest.mark.parametrize(
    ("before", "flags", "after"),
    [
        ("a\n  - Priority: high, as ACME renews", "--priority 2", "a\n  - Priority: P2, as ACME renews"),
        ("a\n  - Priority: **high** - ACME renews", "--priority none", "a\n  - ACME renews"),
        ("a\n  > Due: 1 Mar 2031 (the audit)", "--due 2031-05-06", "a\n  > Due: 2031-05-06 (the audit)"),
        ("a\n  > Due: 1 Mar 2031 (the audit)", "--due none", "a\n  > (the audit)"),
        ("a\n  - **Owner:** @sam until March", "--owner kim", "a\n  - **Owner:** @kim until March"),
        ("a\n  - Owner: Sam Lee, who wrote it", "--owner none", "a\n  - who wrote it"),
        ("a\n  - Owner: sam, ann", "--owner kim", "a\n  - Owner: kim"),
        ("a\n  - **Tags**: #x #y (for now)", "--untag x", "a\n  - **Tags**: #y (for now)"),
        ("a\n  - **Tags**: x (for now)", "--untag x", "a\n  - (for now)"),
        ("Fix the #p1 bugs", "--priority 2", "Fix the #p2 bugs"),
        ("Fix the #p1 bugs", "--priority none", "Fix the p1 bugs"),
        ("a ⏫ 📅 2031-03-01 ^k7p2", "--priority 2 --tag x", "a `#x` 🔼 📅 2031-03-01 ^k7p2"),
        ("a [priority:: high] [due:: soon]", "--priority 3 --due 2031-05-06", "a [priority:: low] [due:: 2031-05-06]"),
        ("a (owner:: sam)\n  due:: 2031-03-01", "--owner kim --due 2031-05-06", "a (owner:: kim)\n  due:: 2031-05-06"),
        ("a %% why %% b [x:: y] ^k7p2", "--title c", "c %% why %% [x:: y] ^k7p2"),
        (normalize("NFD", "a #café #काम"), "--tag café --untag काम", normalize("NFD", "a #café")),
    ],
)
def test_edit_changes_the_value_and_keeps_the_words_beside_it(space, before, flags, after):
    space.repo("r", f"- [ ] **#1** {before}\n")
    space.ok("edit", "r#1", *flags.split())
    assert space.text("r") == f"- [ ] **#1** {after}\n"


@pytest.mark.parametrize(
    ("before", "after", "still_blocked"),
    [
        ("Blocked by: #1 since Maria changes it", "since Maria changes it", False),
        ("Blocked by: #1, because of the schema, the API and Maria", "because of the schema, the API and Maria", False),
        ("Blocked by: #1 and #2 (both Maria's)", "Blocked by: #2 (both Maria's)", True),
        ("Blocked by: #2, #1: the schema", "the schema\n  - Blocked by: #2", True),
    ],
)
def test_unlink_keeps_the_remark(space, before, after, still_blocked):
    start = "- [ ] **#1** a\n- [ ] **#2** b\n- [ ] **#3** c\n  - "
    space.repo("r", f"{start}{before}\n")
    space.ok("unlink", "r#3", "r#1")
    assert space.text("r") == f"{start}{after}\n"
    assert space.titles("--blocked") == ["c"] * still_blocked


@pytest.mark.parametrize("target", [None, "- [ ] z\n  - a bullet\n"])
def test_a_note_keeps_its_shape_through_a_move(space, target):
    space.repo("r", "- [ ] **#1** a\n  - why\n")
    space.repo("s", target)
    space.ok("note", "r#1", SNIPPET)
    assert "  >     - lint\n  >\n" in space.text("r")
    space.ok("move", "r#1", "s")
    task = space.task("a")
    assert (task["notes"][1:], task["owner"]) == (SNIPPET.split("\n"), None)


@pytest.mark.parametrize("start", ["- [ ] a", "- a", "## Tasks\n\n- [ ] **#1** a"])
def test_a_block_id_stays_last_through_every_change(space, start):
    space.repo("r", f"{start} 🛫 2031-03-01 [x:: y] ^k7p2\n")
    space.repo("s", "- [ ] z\n")
    steps = ["start", "stop", "cancel", "reopen", "delete", "restore", "edit --tag t", "done", "archive", "move s"]
    for command, *flags in map(str.split, steps):
        space.ok(command, space.ref("a"), *flags)
        (line,) = (line for line in (space.text("r") + space.text("s")).splitlines() if "k7p2" in line)
        assert line.endswith(" ^k7p2")
        assert "🛫 2031-03-01 [x:: y]" in line


@pytest.mark.parametrize("marks", ["^k7p2", "🔁 every day", "[due:: 2031-03-01]", "#काम"])
def test_starting_a_task_leaves_its_handle(space, marks):
    space.repo("r", f"- [ ] a {marks}\n")
    ref = space.ref("a")
    (task,) = space.ok("start", ref)["tasks"]
    assert (task["ref"], task["state"]) == (ref, "active")


def test_kanban_settings_stay_at_the_end(space):
    settings = "%% kanban:settings\n```\n{}\n```\n%%\n"
    space.repo("r", f"## Soon\n\n- [x] a\n- [ ] b\n\n{settings}")
    space.ok("archive")
    assert space.text("r") == f"## Soon\n\n- [ ] b\n\n## Archive\n\n- [x] a\n\n{settings}"


@pytest.mark.parametrize("steps", [["archive"], ["prune --older-than 0d"], ["archive", "prune --older-than 0d"]])
def test_restore_returns_a_task_to_the_heading_that_gave_its_priority(space, steps):
    space.repo("r", RANKED)
    for step in steps:
        space.ok(*step.split())
    space.ok("restore", "r#2")
    assert space.text("r").startswith(RANKED)


def test_restore_writes_the_priority_when_its_heading_is_gone(space):
    space.repo("r", RANKED)
    space.ok("prune", "--older-than", "0d")
    space.write("r", "## P3\n\n- [ ] **#3** y\n")
    space.ok("restore", "r#2")
    assert [space.task(title)["priority"] for title in "aby"] == [2, 2, 3]


def test_restore_from_the_trash_keeps_the_priority(space):
    space.repo("r", "## Tasks\n\n### P1\n\n- [ ] **#1** a\n- [ ] **#2** b\n")
    space.ok("delete", "r#1")
    space.ok("restore", "r#1")
    assert space.task("a")["priority"] == 1


@pytest.mark.parametrize("target", [RANKED, "# P1\n\n- [ ] z\n", "# Low priority\n\n## Todo\n"])
def test_move_gives_no_priority_and_takes_none(space, target):
    space.repo("r", "- [ ] plain\n\n## P1\n\n- [ ] ranked\n- [ ] own ⏬\n")
    space.repo("s", target)
    for title, priority in (("plain", None), ("ranked", 1), ("own", 3)):
        space.ok("move", space.ref(title), "s")
        assert space.task(title)["priority"] == priority


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.json", '{"items": []}\n'),
        ("tasks.yml", "- one\n- two\n"),
        ("new.toml", ""),
        ("todo.py", '"""\n- [ ] a\n"""\n'),
        ("Makefile", "all:\n\ttrue\n"),
        ("requirements.txt", "click\n"),
        (".gitignore", "build\n"),
        ("LICENSE", "Permission is granted.\n"),
        ("TODO", "#!/bin/sh\necho hello\n"),
        ("TODO.md", '[\n  {"title": "a"}\n]\n'),
        ("tasks", "[core]\nname = a\n"),
        ("todo.txt", "id,title\n1,a\n"),
    ],
)
def test_a_file_that_is_no_task_list_is_not_written_to(space, name, content):
    file = space.repo("r", todo=name) / name
    file.write_text(content)
    assert "no task list" in space.fails("add", "a", "--repo", "r")["message"]
    assert file.read_text() == content


@posix_only
def test_a_link_to_data_is_not_written_through(space):
    folder = space.repo("r")
    (folder / "ci.yml").write_text("- one\n")
    space.file("r").symlink_to("ci.yml")
    assert "no task list" in space.fails("add", "a", "--repo", "r")["message"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("TODO", "Some day:\nmend the roof\n"), ("TODO.linux", "* a\n"), ("work.txt", ""), ("TODO.md", "[docs](a.md)\n")],
)
def test_a_list_may_have_any_other_name(space, name, content):
    (space.repo("r", todo=name) / name).write_text(content)
    space.ok("add", "new", "--repo", "r")
    assert "new" in space.titles()


@pytest.mark.parametrize(
    "mark", ["🔁 every week 📅 2031-03-01", "[repeat:: every day]", "rec:+1w", "\n  > repeats: daily"]
)
def test_finishing_a_recurring_task_makes_the_next_one(space, mark):
    space.repo("r", f"- [ ] **#1** a {mark}\n- [ ] **#2** repeat the `rec:1` test\n")
    assert [change["action"] for change in space.ok("done", "r#1")["changes"]] == ["done", "add"]
    assert not warnings_of(space.ok("done", "r#2"))


def test_finishing_a_blocked_task_names_the_blocker_unless_that_is_finished_too(space):
    space.repo("r", "- [ ] **#1** a\n- [ ] **#2** b\n  > depends-on: #1\n")
    assert "r#2 is done, but was still blocked by r#1" in warnings_of(space.ok("done", "r#2"))
    space.ok("undo")
    assert not warnings_of(space.ok("done", "r#1", "r#2"))


@pytest.mark.parametrize(("written", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_filters_and_search_take_either_unicode_form(space, written, typed):
    space.repo("r", normalize(written, "- [ ] Crème 한글 İzmir #café\n  > owner: Zoë (ops)\n- [ ] other #cafe\n"))
    for filters in ("--tag CAFÉ", "--not-tag cafe", "--owner zoë"):
        assert [task["line"] for task in space.tasks(*normalize(typed, filters).split())] == [1]
    assert "Cr" in space.run("search", normalize(typed, "crème 한글 izmir")).out


@pytest.mark.parametrize("boxes", ["x  ", "xx "])
def test_undo_of_a_large_archive_keeps_a_later_edit(space, boxes):
    text = "".join(f"- [{boxes[n % 3]}] **#{n}** task {n}\n  > a note\n\n" for n in range(1, 401)).rstrip() + "\n"
    space.repo("r", text)
    space.ok("archive")
    space.ok("edit", "r#200", "--tag", "later", "--agent", "other")
    space.ok("add", "new", "--repo", "r", "--agent", "other")
    space.ok("undo")
    assert space.text("r").replace("\n- [ ] **#401** new\n", "") == text.replace("task 200\n", "task 200 `#later`\n")
    assert "new" in space.titles()
