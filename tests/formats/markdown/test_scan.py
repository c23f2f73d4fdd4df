import pytest

from workspace_todo.errors import Refused
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.system.text.encoding import split_lines


def read(text):
    return scan(split_lines(text), "r")


def only(text):
    (task,) = read(text).tasks
    return task


def titles(text):
    return [task.title for task in read(text).tasks]


@pytest.mark.parametrize("lead", ["- ", "* ", "+ ", "1. ", "12) ", "", "\t- ", "      - ", "-\xa0", "-", "• "])
def test_a_box_after_any_bullet(lead):
    assert (only(f"{lead}[ ] paint\n").title, only(f"{lead}[ ] paint\n").inferred) == ("paint", False)


@pytest.mark.parametrize(
    ("state", "marks"),
    [
        ("open", [" ", "", "  ", "?", "!", ">", "\xa0"]),
        ("done", ["x", "X", "✓", "✔", " ✔ ", "✔\ufe0f"]),
        ("active", ["/", "~"]),
        ("cancelled", ["-", "✖"]),
        ("deleted", ["D"]),
    ],
)
def test_marks(state, marks):
    assert {only(f"- [{mark}] a\n").state for mark in marks} == {state}


@pytest.mark.parametrize(
    ("text", "state", "archived"),
    [
        ("- [ ] a #inprogress", "active", False),
        ("## In Progress\n- [ ] a", "active", False),
        ("## In Progress\n- [x] a #inprogress", "done", False),
        ("- [x] a `#cancelled`", "cancelled", False),
        ("## Done\n- [ ] a", "open", False),
        ("## Archive\n### 2025\n- [ ] a", "open", True),
        ("## Recently Completed\n- [~] a", "cancelled", True),
        ("## Archived Tasks\n- [>] a `#x` (completed-by:4) (2025-11-20)", "cancelled", True),
        ("## Deleted Tasks\n- [x] a", "deleted", False),
        ("## Archive\n## Later\n- [ ] a", "open", False),
        ("## Archive old clips\n- [ ] a", "open", False),
        ("- ~~a~~", "done", False),
        ("- ✅ a", "done", False),
        ("- a ✅", "done", False),
        ("- ~~a~~ #cancelled", "cancelled", False),
        ("- ~~a~~ #deleted", "deleted", False),
        ("- ~~a\n  goes on~~", "done", False),
        ("## DONE - v0.5\n- a", "done", False),
        ("Done:\n- a", "done", False),
        ("## What needs to be done\n- a", "open", False),
        ("## Not done\n- a", "open", False),
        ("## Done\n### Remaining\n- a", "open", False),
    ],
)
def test_state_from_box_tags_and_headings(text, state, archived):
    task = only(text)
    assert (task.title, task.state, task.archived) == ("a", state, archived)


@pytest.mark.parametrize(
    "hidden",
    [
        "```\n- [ ] no\n```\n",
        "~~~~\n~~~\n- [ ] no\n~~~~\n",
        "- ```\n  - [ ] no\n  ```\n",
        "1. step\n   ```sh\n   - [ ] no\n   ```\n",
        "text\n\n    - [ ] no\n\n",
        "<!--\n- [ ] no\n-->\n",
        "---\ntitle: x\nlist:\n- [ ] no\n---\n",
        "<!-- wtodo:index v1 -->\n- [ ] no\n<!-- /wtodo:index -->\n",
        "> - [ ] no\n\n",
        "- [ ]\n- [x](url)\n- [ ]no\n[1] a footnote\n",
    ],
)
def test_what_is_no_task(hidden):
    assert titles(f"{hidden}- [ ] real\n") == ["real"]


def test_a_rule_at_the_top_is_not_front_matter():
    assert titles("---\n- [ ] a\n---\n- [ ] b\n") == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "title", "tags"),
    [
        ("Ship it `#api` `#web` (2026-03-02)", "Ship it", ("api", "web")),
        ("Ship it #api", "Ship it", ("api",)),
        ("Make #api faster", "Make #api faster", ("api",)),
        ("Port to C# for #12", "Port to C# for #12", ()),
        ("See http://x.y/#top", "See http://x.y/#top", ()),
        ("Use `#define` and `a #b` here", "Use `#define` and `a #b` here", ()),
        ("Tag `#repo:pi`", "Tag `#repo:pi`", ()),
        ("Ask @sam on 2026-03-01", "Ask @sam on 2026-03-01", ()),
        ("買い物 #家", "買い物", ("家",)),
        ("Water ⏫ ➕ 2026-01-01 📅 2026-03-01", "Water", ()),
    ],
)
def test_title_and_tags(text, title, tags):
    assert (only(f"- [ ] {text}").title, only(f"- [ ] {text}").tags) == (title, tags)


@pytest.mark.parametrize(
    ("text", "priority"),
    [
        ("- [ ] a #p1", 1),
        ("- [ ] a 🔺", 0),
        ("- [ ] a\n  - **Priority**: high", 1),
        ("## P2\n- [ ] a", 2),
        ("## High priority\n### UI\n- [ ] a", 1),
        ("## P2\n- [ ] a #p0", 0),
        ("## P18 rewrite\n- [ ] a", None),
    ],
)
def test_priority(text, priority):
    assert only(text).priority == priority


@pytest.mark.parametrize(
    "text",
    ["a due:2026-03-01", "a 📅 2026/03/01", "a\n  > Due: 1 Mar 2026", "a\n  - **due:** March 1st, 2026"],
)
def test_due(text):
    assert (only(f"- [ ] {text}").title, only(f"- [ ] {text}").due) == ("a", "2026-03-01")


@pytest.mark.parametrize(("date", "cause"), [("03/04/2026", "ambiguous"), ("2026-02-30", "does not exist")])
def test_a_bad_date_is_a_problem_at_its_line(date, cause):
    document = read(f"- [ ] a\n  due: {date}\n")
    (problem,) = document.problems
    assert (document.tasks[0].due, problem.line) == (None, 2)
    assert cause in problem.message


def test_notes_belong_to_the_task_above_them():
    first, child = read("- [ ] a\nwrapped\n  > quoted\n  - owner: sam\n    - [ ] b\n\n  after\n\nprose\n").tasks
    assert first.notes == ("wrapped", "quoted", "owner: sam", "after")
    assert (first.owner, first.end, child.parent) == ("sam", 7, first.key)


def test_ids_make_the_family_whatever_the_indent():
    tasks = read("- [ ] **#2.1** c\n- [ ] **#2** p\n  - [ ] **#3** root\n- [ ] **#9.1** lost\n> note\n").tasks
    assert [task.parent for task in tasks] == ["2", None, None, None]
    assert tasks[-1].notes == ("note",)


def test_links_from_fields_and_relationship_rows():
    text = "- [ ] **#5** a\n  - **Blocked by**: auth, x#2\n\n<!-- TASK RELATIONSHIPS\n5:depends-on:4 barn#1\n-->\n"
    assert [target for _, target in only(text).links] == ["auth", "x#2", "4", "barn#1"]


def test_a_file_without_boxes_has_inferred_tasks():
    document = read("# Plan\n- one\n  - detail\n2. two\n")
    assert [(t.title, t.notes, t.inferred) for t in document.tasks] == [("one", ("detail",), True), ("two", (), True)]
    assert titles("TODO:\n\n\t- indented\n") == ["indented"]
    assert read("- [ ] box\n- bullet\n- another\n").uncounted == 2


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Just prose.\n", ["no-tasks"]),
        ("## Tasks\n\n### Write it\n", ["no-tasks"]),
        ("# X\n\n## Tasks\n\n---\n", []),
        ("", []),
        ("<<<<<<< HEAD\n- [ ] a\n=======\n- [ ] b\n>>>>>>> other\n", ["conflict"]),
        ("- [ ] a\n```\n- [ ] b\n", ["unclosed"]),
        ("- [ ] **#1** a\n- [ ] **#1** b\n", ["duplicate-id"]),
        ("- [ ] **#1.1** a\n", ["orphan"]),
        ("- [ ] a ✅\n", ["checked"]),
        ("- [ ] a\n\n\x1b[32m- [ ] b\x1b[0m\n", ["colour-codes"]),
    ],
)
def test_problems(text, kinds):
    assert [problem.kind for problem in read(text).problems] == kinds


def test_depth_is_limited():
    assert len(read("".join(f"{'  ' * n}- [ ] a{n}\n" for n in range(64))).tasks) == 64
    with pytest.raises(Refused, match="line 65"):
        read("".join(f"{'  ' * n}- [ ] a{n}\n" for n in range(65)))


def test_a_handle_survives_ticking_tagging_and_other_edits():
    key = only("- [ ] paint\n").key
    assert key == "hrh0r2"  # links store handles, so this must hold in every release
    assert read("## New\n- [ ] other\n  * [x] paint #diy (2026-01-01)\n").tasks[1].key == key
    assert only("- ~~paint~~\n").key == key


def test_a_twin_never_inherits_the_handle_of_one_that_left():
    three = [task.key for task in read("- [ ] t\n" * 3).tasks]
    two = [task.key for task in read("- [ ] t\n" * 2).tasks]
    assert len({*three, *two}) == 5


@pytest.mark.parametrize("unit", ["[", "`", "`a ", "#a ", " ", "~~", "(", "📅 ", "1."])
def test_a_hundred_thousand_of_anything_is_still_one_task(unit):
    run = unit * 100_000
    task = only(f"# {run}\n- [ ] x{run}z\n  > depends-on: {run}\n")
    assert (task.line, task.title[0], task.title[-1]) == (2, "x", "z")
