"""Deferring a task, and one that comes round again. Today is Wednesday, 4 March 2026."""

import json
import shutil
from datetime import date, datetime

import pytest

from tests.support import put, warnings_of
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.handles import handle_of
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
        ("month on the 30th", "2026-01-30", "2026-02-28"),
        ("month on the 30th", "2026-02-28", "2026-03-30"),
        ("month on the last friday", "2026-03-27", "2026-04-24"),
        ("month on the 2nd tuesday", "2026-03-04", "2026-03-10"),
        ("every 6 months on the second Wednesday", "2026-03-11", "2026-09-09"),
        ("every month on the 2nd last Friday", "2026-03-20", "2026-04-17"),
        ("every month on the 2nd last", "2026-01-30", "2026-02-27"),
        ("month on the second last day", "2026-02-27", "2026-03-30"),
        ("month on the 2nd and last", "2026-02-02", "2026-02-28"),
        ("month on the last business day", "2026-04-30", "2026-05-29"),
        ("every April and December on the 1st and 24th", "2026-04-24", "2026-12-01"),
        ("every February on the last", "2027-02-28", "2028-02-29"),
        ("every other monday", "2026-03-02", "2026-03-16"),
        ("3 business days", "2026-03-05", "2026-03-10"),
        ("rec:+1b", "2026-03-07", "2026-03-09"),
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


def open_dates(space):
    return sorted(task["due"] for task in space.tasks("--state", "open") if task["every"])


def finish_the_open_round(space):
    (task,) = (task for task in space.tasks("--state", "open") if task["every"])
    return space.ok("done", task["ref"])


@pytest.mark.parametrize(
    ("name", "text", "days"),
    [
        ("TODO.md", "- [ ] Rent 🔁 every month 📅 2091-01-30\n", ["2091-02-28", "2091-03-30", "2091-04-30"]),
        ("TODO.md", "- [ ] Rent\n  - every: 1m\n  - due: 2091-01-31\n", ["2091-02-28", "2091-03-31", "2091-04-30"]),
        ("todo.txt", "Rent rec:+1m due:2091-01-30\n", ["2091-02-28", "2091-03-30", "2091-04-30"]),
        ("todo.txt", "Leap rec:+2y due:2088-02-29\n", ["2090-02-28", "2092-02-29"]),
        ("TODO.md", "- [ ] Leap 🔁 every 2 years 📅 2088-02-29\n", ["2090-02-28", "2092-02-29"]),
    ],
)
def test_the_day_of_the_month_comes_back_after_a_short_one(space, name, text, days):
    put(space.repo("r"), {name: text})
    assert [finish_the_open_round(space)["tasks"][1]["due"] for _ in days] == days


@pytest.mark.parametrize(
    ("rule", "finished", "following"),
    [
        ("2 weeks on friday", "2026-03-05", "2026-03-20"),
        ("2 weeks on friday", "2026-03-06", "2026-03-20"),
        ("2 weeks on friday", "2026-03-09", "2026-03-20"),
        ("2 weeks on friday when done", "2026-03-05", "2026-03-20"),
        ("other monday", "2026-03-08", "2026-03-23"),
        ("2 weeks on monday and friday", "2026-03-03", "2026-03-06"),
        ("2 weeks on monday and friday", "2026-03-05", "2026-03-16"),
        ("3 months on the 1st", "2026-03-31", "2026-07-01"),
        ("friday", "2026-03-05", "2026-03-06"),
    ],
)
@pytest.mark.parametrize(("name", "line"), [("TODO.md", "- [ ] Water\n  - "), ("TODO.org", "* TODO Water\n")])
def test_a_round_with_no_date_was_that_of_the_nearest_day(space, set_clock, name, line, rule, finished, following):
    set_clock(f"{finished}T10:00")
    put(space.repo("r"), {name: f"{line}every: {rule}\n"})
    space.ok("done", "water")
    assert open_dates(space) == [following]


@pytest.mark.parametrize("rule", ["every year", "every month on the last Friday", "every weekday"])
def test_a_date_out_of_range_gets_a_message(space, rule):
    space.repo("r", f"- [ ] Water 🔁 {rule} 📅 9999-12-31\n")
    assert "past the year 9999" in warnings_of(space.ok("done", "water"))


def test_two_series_that_look_alike_both_go_on(space):
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-03\n- [ ] Water 🔁 every week 📅 2026-03-10\n")
    space.ok("done", space.tasks()[0]["ref"])
    assert open_dates(space) == ["2026-03-10", "2026-03-10"]


@pytest.mark.parametrize("label", ["", "**#1** "])
@pytest.mark.parametrize(
    "meanwhile", [["edit", "--title", "Soak"], ["edit", "--due", "2026-03-01"], ["move", "other"], ["done"]]
)
def test_a_reopened_round_finds_the_next_whatever_became_of_that(space, label, meanwhile):
    space.repo("r", f"- [ ] {label}Water 🔁 every week 📅 2026-03-03\n")
    space.repo("other", "- [ ] a\n")
    first, second = space.ok("done", "water")["tasks"]
    space.ok(meanwhile[0], second["ref"], *meanwhile[1:])
    before = open_dates(space)
    space.ok("reopen", first["ref"])
    space.ok("done", first["ref"])
    assert open_dates(space) == before


def test_a_round_that_was_unticked_by_hand_is_not_followed_twice(space):
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-03\n")
    first = space.ok("done", "water")["tasks"][0]
    space.write("r", space.text("r").replace("[x]", "[ ]"))
    space.ok("done", first["ref"])
    assert open_dates(space) == ["2026-03-10"]


def test_a_round_that_obsidian_finished_is_not_followed_twice(space):
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-10\n- [x] Water 🔁 every week 📅 2026-03-03\n")
    space.ok("done", space.ok("reopen", "water")["tasks"][0]["ref"])
    assert open_dates(space) == ["2026-03-10"]


@pytest.mark.parametrize("label", ["", "**#1** "])
def test_a_round_is_added_again_if_a_checkout_took_it_away(space, label):
    text = f"- [ ] {label}Water 🔁 every week 📅 2026-03-03\n"
    space.repo("r", text)
    finish_the_open_round(space)
    space.write("r", text)
    finish_the_open_round(space)
    assert open_dates(space) == ["2026-03-10"]


def test_no_round_or_step_has_the_handle_of_an_earlier_one(space):
    space.repo("r", "## Todo\n- [ ] Test 🔁 every month 📅 2099-01-10\n  - [ ] Restore\n## In Progress\n## Done\n")
    seen = []
    for _ in range(4):
        refs = [task["ref"] for task in space.tasks("--state", "open")]
        seen += refs
        space.ok("done", refs[0], "--with-subtasks")
        space.ok("done", refs[0], "--with-subtasks")
    assert (len(set(seen)), open_dates(space)) == (8, ["2099-05-10"])


def test_the_handles_that_version_1_1_gave_to_rounds_forward(space):
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-10\n- [x] Water 🔁 every week 📅 2026-03-03\n")
    assert [space.ok("show", ref)["tasks"][0]["due"] for ref in ("r#b5ajvy", "r#q91t3n")] == [
        "2026-03-10",
        "2026-03-03",
    ]


@pytest.mark.parametrize(
    ("name", "last", "following"),
    [
        (
            "TODO.md",
            "- [ ] Water 🆔 abc123 ⛔ def456 ➕ 2026-01-01 🔁 every week 📅 2026-03-03\n",
            "- [ ] Water ➕ 2026-03-04 🔁 every week 📅 2026-03-10\n",
        ),
        (
            "TODO.md",
            "- [ ] Water [id:: abc] [dependsOn:: def] [repeat:: every week] [due:: 2026-03-03]\n",
            "- [ ] Water [repeat:: every week] [due:: 2026-03-10]\n",
        ),
        (
            "TODO.md",
            "- [ ] Water\n  - every: 1w\n  - depends-on: rain\n  - created: 2026-01-01\n  - due: 2026-03-03\n",
            "- [ ] Water\n  - every: 1w\n  - created: 2026-03-04\n  - due: 2026-03-10\n",
        ),
        (
            "todo.txt",
            "(A) 2026-01-01 Water id:3 p:2 rec:+1w due:2026-03-03\n",
            "(A) 2026-03-04 Water rec:+1w due:2026-03-10\n",
        ),
    ],
)
def test_the_next_round_inherits_nothing_of_the_last_ones_own(space, name, last, following):
    folder = space.repo("r")
    put(folder, {name: last})
    finish_the_open_round(space)
    assert following in (folder / name).read_text()


def test_a_step_that_repeats_by_itself_is_copied_once(space):
    step = "  - [{}] Mist 🔁 every day 📅 2026-03-0{}\n"
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-03\n" + step.format(" ", 2) + step.format("x", 1))
    space.ok("done", "water", "--with-subtasks")
    assert space.titles() == ["Water", "Mist"]


@pytest.mark.parametrize("command", ["cancel", "delete"])
def test_ending_a_series_is_said(space, command):
    space.repo("r", "- [ ] Garden\n  - [ ] Water 🔁 every week\n")
    assert f"`{command}` ends that" in warnings_of(space.ok(command, "water"))


def test_doctor_names_a_series_that_was_ticked_by_hand(space):
    space.repo("r", "- [x] Water 🔁 every week 📅 2026-03-03\n- [ ] Feed 🔁 every week\n")
    space.ok("done", "feed")
    assert [finding["line"] for finding in space.ok("doctor")["findings"] if "no next one" in finding["message"]] == [1]


def test_a_rule_that_obsidian_would_misread_is_not_written_for_it(space):
    space.repo("r", "- [ ] Water 🔁 every week\n")
    assert "Obsidian" in space.fails("edit", "water", "--every", "3 business days")["message"]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("TODO.md", "- [ ] Job {n} 🔁 every month 📅 2091-01-30\n"),
        ("TODO.md", "- [ ] **#{n}** Host\n  - [ ] **#{n}.1** Job 🔁 every week\n"),
        ("TODO.md", "- [ ] **#{n}** Job\n  - every: 1w\n"),
        ("todo.txt", "(A) Job {n} rec:+1w due:2091-01-30 t:2091-01-29\n"),
        ("TODO.org", "* TODO Job {n}\nSCHEDULED: <2091-01-30 Tue +1w>\n"),
    ],
)
def test_the_file_is_read_no_more_often_for_more_rounds(space, monkeypatch, name, line):
    folder, readings = space.repo("r"), []
    scan = Draft._scan
    monkeypatch.setattr(Draft, "_scan", lambda *arguments: readings.append(1) or scan(*arguments))

    def readings_for(count):
        put(folder, {name: "".join(line.format(n=count * 100 + n) for n in range(count))})
        readings.clear()
        space.ok("done", *(task["ref"] for task in space.tasks() if task["every"]))
        return len(readings)

    assert readings_for(12) == readings_for(3)


@pytest.mark.parametrize(
    ("typed", "title", "due", "defer"),
    [
        ("Call due:friday", "Call", "2026-03-06", None),
        ("due:+2w Call the bank defer:next-week", "Call the bank", "2026-03-18", "2026-03-09"),
        ('Call due:"end of month" back', "Call back", "2026-03-31", None),
        ("Call due:2026-04-01", "Call", "2026-04-01", None),
        ("Call defer:2026-04-01 due:1-May-2026", "Call", "2026-05-01", "2026-04-01"),
        ("Call due:next friday, then write", "Call, then write", "2026-03-13", None),
        ("due:friday, call", "call", "2026-03-06", None),
        ("Parse `a due:friday b` and due:foo", "Parse `a due:friday b` and due:foo", None, None),
    ],
)
@pytest.mark.parametrize(("name", "text"), [("TODO.md", "- [ ] a\n"), ("todo.txt", "a\n"), ("TODO.org", "* TODO a\n")])
def test_a_day_in_a_new_title_is_understood(space, name, text, typed, title, due, defer):
    put(space.repo("r"), {name: text})
    (task,) = space.ok("add", typed, "--repo", "r")["tasks"]
    assert (task["title"], task["due"], task["defer"]) == (title, due, defer)


def test_a_day_is_understood_in_a_list_and_in_an_edit_and_the_option_outranks_it(space):
    space.repo("r", "- [ ] a\n")
    space.ok("add", "-", "--repo", "r", "--due", "today", stdin="- b due:friday\n  - c due:tomorrow\n")
    space.ok("edit", space.ref("a"), "--title", "d due:friday")
    assert {task["title"]: task["due"] for task in space.tasks()} == {
        "d": "2026-03-06",
        "b": "2026-03-04",
        "c": "2026-03-05",
    }


def test_a_link_with_a_handle_of_version_1_1_outlasts_the_next_round(space):
    space.repo("r", "- [ ] Water 🔁 every week 📅 2026-03-10\n- [x] Water 🔁 every week 📅 2026-03-03\n")
    space.repo("other", "- [ ] Pick\n  - depends-on: r#b5ajvy\n")
    assert [task["title"] for task in finish_the_open_round(space)["unblocked"]] == ["Pick"]


def test_a_step_goes_on_by_itself_if_its_parents_rule_cannot_be_followed(space):
    space.repo("r", "- [ ] Water 🔁 every blue moon\n  - [ ] Mist 🔁 every day 📅 2026-03-02\n")
    space.ok("done", "water", "--with-subtasks")
    assert open_dates(space) == ["2026-03-03"]


@pytest.mark.parametrize("day", ["2026-02-30", "03/04/2026", "feb-30"])
def test_a_day_in_a_new_title_that_the_option_would_refuse_is_refused(space, day):
    space.repo("r", "- [ ] a\n")
    assert space.fails("add", f"Call due:{day}", "--repo", "r")["code"] == "usage"


def test_a_date_in_the_midst_of_a_new_title_becomes_orgs_deadline(space):
    folder = space.repo("r")
    put(folder, {"TODO.org": "* TODO a\n"})
    space.ok("add", "Call due:2026-04-01 at noon", "--repo", "r")
    assert (folder / "TODO.org").read_text() == "* TODO a\n* TODO Call at noon\nDEADLINE: <2026-04-01 Wed>\n"


def test_a_round_with_no_date_hands_on_no_day_of_its_own(space):
    space.repo("r", "- [ ] Water ➕ 2026-01-01 🔁 every week ✅ 2026-02-01\n  - [ ] Fill 📅 2026-03-02\n")
    space.ok("done", "water", "--with-subtasks")
    following = "- [ ] Water ➕ 2026-03-04 🔁 every week 📅 2026-03-11\n  - [ ] Fill 📅 2026-03-09\n"
    assert space.text("r").startswith(following)


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("🔁 every week ^k7p2x", "--due=friday", "🔁 every week 📅 2026-03-06 ^k7p2x"),
        ("📅 2026-04-01", "--defer=friday", "📅 2026-04-01 🛫 2026-03-06"),
        ("📅 2026-04-01", "--every=2w", "📅 2026-04-01 🔁 every 2 weeks"),
        ("📅 2026-04-01", "--every=3b", "📅 2026-04-01\n  > every: 3 business days"),
        ("[due:: 2026-04-01]", "--every=1w", "[due:: 2026-04-01] [repeat:: every week]"),
        ("due:2026-04-01", "--every=1w", "due:2026-04-01\n  > every: week"),
    ],
)
def test_a_task_of_obsidians_gets_its_dates_and_rule_where_the_plugin_reads_them(space, before, edit, after):
    space.repo("r", f"- [ ] Water {before}\n")
    space.ok("edit", "water", edit)
    assert space.text("r") == f"- [ ] Water {after}\n"


@pytest.mark.parametrize(
    ("name", "text", "arrived"),
    [
        ("TODO.org", "* TODO a\n", "* TODO Water\nDEADLINE: <2026-04-03 Fri +1w> SCHEDULED: <2026-04-01 Wed +1w>\n"),
        ("todo.txt", "a\n", "Water due:2026-04-03 t:2026-04-01 rec:+1w\n"),
    ],
)
def test_a_task_of_obsidians_that_moves_repeats_in_its_new_files_way(space, name, text, arrived):
    space.repo("r", "- [ ] Water 🔁 every week 🛫 2026-04-01 📅 2026-04-03\n")
    folder = space.repo("other")
    put(folder, {name: text})
    space.ok("move", "water", "other")
    assert (folder / name).read_text() == text + arrived


@pytest.mark.parametrize(("name", "text"), [("TODO.org", "* TODO a\n"), ("todo.txt", "a\n")])
def test_of_two_defer_dates_the_later_still_counts_after_a_move(space, name, text):
    space.repo("r", "- [ ] Water 🛫 2026-04-01 ⏳ 2026-04-03\n")
    put(space.repo("other"), {name: text})
    assert space.ok("move", "water", "other")["tasks"][0]["defer"] == "2026-04-03"


def test_a_date_in_an_edited_title_replaces_the_tasks_own(space):
    space.repo("r", "- [ ] Water 📅 2026-04-01\n")
    space.ok("edit", "water", "--title", "Soak due:2026-05-01")
    assert space.text("r") == "- [ ] Soak 📅 2026-05-01\n"


@pytest.fixture(params=["TODO.md", "TODO.org"])
def claimed_in_1_1(space, request):
    """Ann started a round an hour ago, and version 1.1 logged that by the handle which it gave the round."""
    handle, text = {
        "TODO.md": (
            "b5ajvy",
            "- [ ] Water 🔁 every week #inprogress 📅 2026-03-10\n- [x] Water 🔁 every week 📅 2026-03-03\n",
        ),
        "TODO.org": (handle_of("Water"), "* TODO Water\nDEADLINE: <2026-03-10 Tue +1w>\n"),
    }[request.param]
    put(space.repo("r"), {request.param: text})
    time = datetime.fromisoformat("2026-03-04T09:00").astimezone().isoformat()
    event = {"v": 1, "time": time, "change": "1", "agent": "ann", "action": "start", "ref": f"r#{handle}"}
    put(space.root, {".wtodo/events/2026-03-old.jsonl": json.dumps(event | {"title": "Water"}) + "\n"})
    return space.ok("show", f"r#{handle}")["tasks"][0]["ref"]


def test_a_claim_of_version_1_1_on_a_round_still_holds(space, claimed_in_1_1):
    assert "ann has held" in space.fails("start", claimed_in_1_1)["message"]


def test_such_a_claim_keeps_its_round_active(space, claimed_in_1_1):
    assert [task["ref"] for task in space.tasks("--state", "active")] == [claimed_in_1_1]


@pytest.mark.parametrize("command", ["stop", "done"])
def test_such_a_claim_ends_for_good_and_its_time_counts(space, set_clock, claimed_in_1_1, command):
    space.ok("checkpoint", "--next", "Fill the can")
    space.ok(command, claimed_in_1_1, "--agent", "ann")
    shutil.rmtree(space.root / ".wtodo/cache")
    set_clock("2026-03-04T12:00")
    assert space.ok("time")["seconds"] == 3600
    assert space.run("start", space.tasks("--state", "open")[0]["ref"]).code == 0
