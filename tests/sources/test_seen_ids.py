"""No form gives out an id twice."""

import shutil

import pytest

from tests.support import git, make_checkout, put

# For each: what stands before the tasks, how one is written, and the id of the third.
FORMS = {
    "list": ("", "- [ ] **#{n}** {title}\n", "3"),
    "table": ("| ID | Task | Status |\n|--|--|--|\n", "| TD-0{n} | {title} | Open |\n", "TD-03"),
    "numbered table": ("| ID | Task | Status |\n|--|--|--|\n", "| {n} | {title} | Open |\n", "3"),
    "headings": ("# Debt\n", "\n### T{n}: {title}\n**Status:** Open\n", "T3"),
    "dotted headings": ("# Debt\n", "\n### Task 4.{n}: {title}\n**Status:** Open\n", "4.3"),
}


def text_of(form, *titles):
    head, task, _ = FORMS[form]
    return head + "".join(task.format(n=n, title=title) for n, title in enumerate(titles, 1))


@pytest.mark.parametrize("form", FORMS)
def test_the_log_alone_keeps_the_id_of_a_task_that_moved(space, form):
    space.repo("a", text_of(form, "Oil the gate", "Replace the pump"))
    space.repo("b", "- [ ] One\n")
    space.ok("move", "replace the pump", "b")
    shutil.rmtree(space.root / ".wtodo/local/ids")  # as in another clone of the workspace
    space.ok("add", "Paint the shed", "--repo", "a")
    assert space.task("Paint the shed")["id"] == FORMS[form][2]


@pytest.mark.parametrize("form", FORMS)
def test_an_id_that_was_only_listed_stays_taken_after_it_is_deleted_by_hand(space, form):
    space.repo("a", text_of(form, "Oil the gate", "Replace the pump"))
    space.ok("list")
    space.write("a", text_of(form, "Oil the gate"))
    shutil.rmtree(space.root / ".wtodo/cache")
    space.ok("add", "Paint the shed", "--repo", "a")
    assert space.task("Paint the shed")["id"] == FORMS[form][2]


@pytest.mark.parametrize("form", ["list", "table"])
def test_a_source_beside_the_main_file_keeps_count_too(space, form):
    put(space.repo("a", "- [ ] One\n"), {"docs/TODO.md": text_of(form, "Oil the gate", "Replace the pump")})
    make_checkout(space.root / "a")
    space.ok("move", "replace the pump", "--after", space.ref("One"))
    space.ok("move", space.ref("One"), "--after", "oil the gate")
    assert space.task("One")["id"] == FORMS[form][2]


def test_the_id_of_a_subtask_or_of_a_row_with_no_title_is_taken(space):
    space.repo("a", text_of("headings", "Oil the gate") + "\n#### T2: Buy oil\n**Status:** Open\n")
    space.repo("b", text_of("table", "Oil the gate", "Fix the vane", ""))
    space.ok("add", "Paint the shed", "--repo", "a")
    space.ok("add", "Sweep the yard", "--repo", "b")
    assert space.ref("Paint the shed") == "a#T3"
    assert space.ref("Sweep the yard") == "b#TD-04"


@pytest.mark.parametrize("damage", ["", "[]", '{"v": 1, "highest": {"": "x"}}', '{"v": 1, "highest": 4}'])
def test_the_record_is_out_of_gits_sight_and_may_be_damaged(space, damage):
    space.repo("a", text_of("list", "Oil the gate"))
    make_checkout(space.root)
    space.ok("list")
    assert git(space.root, "status", "--porcelain") == ""
    (record,) = (space.root / ".wtodo/local/ids").glob("*.json")
    record.write_text(damage)
    space.ok("add", "Paint the shed", "--repo", "a")
    assert space.ref("Paint the shed") == "a#2"
