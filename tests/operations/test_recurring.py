"""Deferring a task, and one that comes round again. Today is Wednesday, 4 March 2026."""

from datetime import date

import pytest

from tests.support import put, warnings_of
from workspace_todo.formats.core.recurrence import read_rule


@pytest.fixture(autouse=True)
def today(set_clock):
    set_clock("2026-03-04T10:00")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tomorrow", "Thu 2026-03-05"),
        ("friday", "Fri 2026-03-06"),
        ("Wed", "Wed 2026-03-11"),
        ("this wednesday", "Wed 2026-03-04"),
        ("next friday", "Fri 2026-03-13"),
        ("next week", "Mon 2026-03-09"),
        ("next month", "Wed 2026-04-01"),
        ("end of the month", "Tue 2026-03-31"),
        ("+2w", "Wed 2026-03-18"),
        ("in a month", "Sat 2026-04-04"),
        ("Jan 15", "Fri 2027-01-15"),
        ("15th of March", "Sun 2026-03-15"),
        ("feb 29", "Tue 2028-02-29"),
        ("1 Mar 2027", "Mon 2027-03-01"),
    ],
)
def test_a_date_as_people_type_it(space, typed, meant):
    space.repo("r", "- [ ] a\n")
    assert f"due {meant}" in space.run("add", "b", "--repo", "r", "--due", typed).out
    assert f"defer {meant}" in space.run("edit", space.ref("a"), "--defer", typed).out


@pytest.mark.parametrize("typed", ["someday", "feb 30", "3/4", "next", "9999y"])
def test_a_date_that_means_nothing_is_refused(space, typed):
    space.repo("r", "- [ ] a\n")
    assert space.fails("edit", space.ref("a"), "--due", typed)["code"] == "usage"


@pytest.mark.parametrize(
    "mark", ["\n  - defer: 2026-03-05", " defer:2026-03-05", " 🛫 2026-03-05", " ⏳ 2026-03-05 🛫 2026-03-01"]
)
def test_a_deferred_task_stays_out_of_sight_until_its_day(space, set_clock, mark):
    space.repo("r", f"- [ ] Renew it #p0{mark}\n  - [ ] Find the form\n")
    assert [(task["title"], task["defer"]) for task in space.tasks()] == [
        ("Renew it", "2026-03-05"),
        ("Find the form", None),
    ]
    assert (space.ok("next")["tasks"], space.titles("--ready")) == ([], [])
    assert "form" not in space.run("brief").out
    set_clock("2026-03-05T00:01")
    assert space.ok("next")["tasks"][0]["title"] == "Find the form"


def test_a_defer_mark_leaves_the_handle_as_it_was(space):
    space.repo("r", "- [ ] Renew it defer:2026-03-05\n")
    from workspace_todo.formats.core.handles import handle_of

    assert space.ref("Renew it") == f"r#{handle_of('Renew it defer:2026-03-05')}"


@pytest.mark.parametrize(
    ("rule", "day", "following"),
    [
        ("1w", "2026-03-04", "2026-03-11"),
        ("every 3 days", "2026-03-04", "2026-03-07"),
        ("monthly", "2026-01-31", "2026-02-28"),
        ("every other week", "2026-03-04", "2026-03-18"),
        ("every weekday", "2026-03-06", "2026-03-09"),
        ("every week on Monday, Friday", "2026-03-04", "2026-03-06"),
        ("every 2 weeks on Monday", "2026-03-02", "2026-03-16"),
        ("every month on the last", "2026-02-28", "2026-03-31"),
        ("every month on the 1st", "2026-03-04", "2026-04-01"),
        ("@repeat(1y)", "2028-02-29", "2029-02-28"),
    ],
)
def test_a_rule_gives_the_next_day(rule, day, following):
    read = read_rule(rule)
    assert (str(read.after(date.fromisoformat(day))), read_rule(read.in_words())) == (following, read)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "- [ ] Water 🔁 every week 🛫 2026-03-01 📅 2026-03-03 ^k7p2x\n",
            "- [ ] Water 🔁 every week 🛫 2026-03-08 📅 2026-03-10\n"
            "- [x] Water 🔁 every week 🛫 2026-03-01 📅 2026-03-03 ^k7p2x\n",
        ),
        (
            "- [ ] Water 🔁 every 2 days when done 📅 2026-01-01\n",
            "- [ ] Water 🔁 every 2 days when done 📅 2026-03-06\n"
            "- [x] Water 🔁 every 2 days when done 📅 2026-01-01\n",
        ),
        (
            "- [ ] Water #inprogress\n  - every: 1w\n  - context: half\n  - [x] Fill\n",
            "- [ ] Water\n  - every: 1w\n  - due: 2026-03-11\n  - [ ] Fill\n"
            "- [x] Water\n  - every: 1w\n  - context: half\n  - [x] Fill\n",
        ),
        (
            "## Tasks\n\n- [ ] **#1** Water\n  > every: month\n  > due: 2026-03-01\n",
            "## Tasks\n\n- [ ] **#2** Water\n  > every: month\n  > due: 2026-04-01\n\n"
            "- [x] **#1** Water (2026-03-04)\n  > every: month\n  > due: 2026-03-01\n",
        ),
    ],
)
def test_finishing_adds_the_next_one_and_one_undo_takes_both_back(space, before, after):
    space.repo("r", before)
    answer = space.ok("done", "water")
    assert (space.text("r"), [change["action"] for change in answer["changes"]][:2]) == (after, ["done", "add"])
    space.ok("undo")
    assert space.text("r") == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("TODO.md", "- Other\n"),
        ("TODO.md", "# TODO\n\n## [TODO] Other\n"),
        ("TODO.md", "| ID | Task | Status |\n|-|-|-|\n| A-1 | Other | Open |\n"),
        ("todo.txt", "(A) Other\n"),
        ("TODO.org", "* TODO Other\n"),
    ],
)
def test_every_form_can_defer_and_repeat(space, name, text):
    put(space.repo("r"), {name: text})
    space.ok("add", "Water", "--repo", "r", "--every", "2w", "--due", "friday", "--defer", "tomorrow")
    space.ok("done", "water")
    found = sorted((task["state"], task["due"], task["defer"]) for task in space.tasks() if task["title"] == "Water")
    assert found == [("done", "2026-03-06", "2026-03-05"), ("open", "2026-03-20", "2026-03-19")]
    following = next(task["ref"] for task in space.tasks("--state", "open") if task["title"] == "Water")
    assert space.ok("done", following)["tasks"][1]["due"] == "2026-04-03"


def test_finishing_it_a_second_time_adds_no_second_one(space):
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-03\n")
    ref = space.ok("done", "water")["tasks"][0]["ref"]
    space.ok("reopen", ref)
    space.ok("done", ref)
    assert [task["due"] for task in space.tasks()] == ["2026-03-10", "2026-03-03"]


def test_a_rule_that_cannot_be_followed_is_warned_of_or_refused(space):
    space.repo("r", "- [ ] Water 🔁 every 2nd Tuesday\n")
    assert space.fails("add", "x", "--repo", "r", "--every", "blue moon")["code"] == "usage"
    assert "cannot follow" in warnings_of(space.ok("done", "water"))
    assert space.titles() == []


def test_none_ends_a_rule_and_a_deferral(space):
    space.repo("r", "- [ ] Water 🔁 every week 🛫 2026-04-01\n  - defer: 2026-05-01\n")
    space.ok("edit", "water", "--every", "none", "--defer", "none")
    assert space.text("r") == "- [ ] Water\n"
