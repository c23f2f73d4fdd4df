"""Edits that keep an Org file as Emacs needs it. Today is Wednesday, 4 March 2026."""

import pytest

from tests.support import warnings_of

NOW = "[2026-03-04 Wed 10:00]"
LOGGED = f':PROPERTIES:\n:LAST_REPEAT: {NOW}\n:END:\n- State "DONE"       from "TODO"       {NOW}\n'


@pytest.fixture
def file(space, set_clock):
    set_clock("2026-03-04T10:00")
    return space.repo("r") / "TODO.org"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("SCHEDULED: <2026-01-05 Mon +1w>", "SCHEDULED: <2026-01-12 Mon +1w>"),
        ("SCHEDULED: <2026-01-07 Wed ++1w>", "SCHEDULED: <2026-03-11 Wed ++1w>"),
        ("SCHEDULED: <2026-01-07 Wed 18:00 ++1w>", "SCHEDULED: <2026-03-04 Wed 18:00 ++1w>"),
        ("SCHEDULED: <2026-01-05 Mon .+2d/4d>", "SCHEDULED: <2026-03-06 Fri .+2d/4d>"),
        ("SCHEDULED: <2026-01-05 Mon 08:00 .+4h>", "SCHEDULED: <2026-03-04 Wed 14:00 .+4h>"),
        ("DEADLINE: <2026-03-06 Fri +1y -2d> SCHEDULED: <2026-03-02 Mon>", "DEADLINE: <2027-03-06 Sat +1y -2d>"),
    ],
)
def test_the_headline_stays_and_its_date_moves(space, file, before, after):
    file.write_text(f"* TODO Water\n{before}\n")
    (task,) = space.ok("done", "water")["tasks"]
    assert (file.read_text(), task["state"], task["notes"]) == (f"* TODO Water\n{after}\n{LOGGED}", "open", [])
    space.ok("undo")
    assert file.read_text() == f"* TODO Water\n{before}\n"


def test_its_id_and_its_clocked_time_stay_once(space, file):
    drawers = (
        ":PROPERTIES:\n:ID: 6f1c\n:END:\n:LOGBOOK:\nCLOCK: [2026-02-27 Fri 09:00]--[2026-02-27 Fri 10:00]\n:END:\n"
    )
    file.write_text(f"* TODO Rent\nDEADLINE: <2026-03-01 Sun +1m>\n{drawers}")
    space.ok("done", "rent")
    assert [file.read_text().count(word) for word in (":ID:", "CLOCK:", ":PROPERTIES:")] == [1, 1, 1]


def test_a_retry_finishes_no_second_round_and_the_new_ref_does(space, file, set_clock):
    file.write_text("* TODO Water\nSCHEDULED: <2026-01-05 Mon +1w>\n")
    first = space.ref("Water")
    space.ok("start", first)
    for typed in (first, first, "water"):
        (task,) = space.ok("done", typed)["tasks"]
        assert (task["defer"], task["state"]) == ("2026-01-12", "open")
    assert space.ok("done", task["ref"])["tasks"][0]["defer"] == "2026-01-19"
    set_clock("2026-03-05T10:00")
    assert space.ok("done", first)["tasks"][0]["defer"] == "2026-01-19"
    assert space.ok("done", "water")["tasks"][0]["defer"] == "2026-01-26"


def test_a_report_counts_the_round(space, file):
    file.write_text("* TODO Water\nSCHEDULED: <2026-03-02 Mon +1w>\n")
    space.ok("done", "water")
    assert "1 completed" in space.run("report").out


def test_a_rule_in_a_note_is_followed_in_place_too(space, file):
    file.write_text("* TODO Water\nDEADLINE: <2026-03-06 Fri>\nevery: weekday\n")
    assert [task["due"] for task in space.ok("done", "water")["tasks"]] == ["2026-03-09"]


def test_a_date_out_of_range_is_said(space, file):
    file.write_text("* TODO Water\nDEADLINE: <9999-12-31 Fri +1m>\n")
    assert "past the year 9999" in warnings_of(space.ok("done", "water"))


@pytest.mark.parametrize(
    ("before", "command", "after"),
    [
        ("* TODO a\nSCHEDULED: <2026-03-02 Mon ++1w -1d>\n", "edit a --every 2w", ("++1w", "++2w")),
        ("* TODO a\nSCHEDULED: <2026-03-02 Mon .+2d/4d>\n", "edit a --every none", (" .+2d/4d", "")),
        ("* TODO a\n<2026-03-02 Mon 10:00 +1w>\n", "edit a --every 3d", ("+1w", "+3d")),
        ("* TODO a\n", "edit a --every friday", ("\n", "\nSCHEDULED: <2026-03-06 Fri +1w>\n")),
        (
            "* TODO a\nDEADLINE: <2026-03-06 Fri +1w>\n",
            "edit a --defer today",
            (">", "> SCHEDULED: <2026-03-04 Wed +1w>"),
        ),
        ("* TODO Pack [0/2]\n- [ ] Socks\n- [ ] Shoes\n", "done socks", ("0/2]\n- [ ]", "1/2]\n- [X]")),
        ("* Pack [0%]\n** TODO a\n** TODO b\n** TODO c\n", "done a", ("0%]\n** TODO", "33%]\n** DONE")),
        (
            "* TODO Pack [1/1]\n- [X] Socks\n",
            "add Hat --parent pack",
            ("1/1]\n- [X] Socks", "1/2]\n- [X] Socks\n- [ ] Hat"),
        ),
        ("* Old [7/9]\n** TODO b\n* TODO a\n", "done a", ("TODO a", "DONE a")),
        ("* TODO [0/1] Pack\n- [ ] Socks\n", "edit pack --title Bag", ("[0/1] Pack", "Bag [0/1]")),
        ("#+PRIORITIES: 1 9 5\n* TODO [#5] a\n", "edit a -p 2", ("#5", "#2")),
        (
            "* DONE a\n  CLOSED: [2026-03-01 Sun 09:00]\n",
            "reopen a",
            ("DONE a\n  CLOSED: [2026-03-01 Sun 09:00]", "TODO a"),
        ),
        ("#+STARTUP: logdone\n* TODO a\n", "done a", ("TODO a", "DONE a\nCLOSED: [2026-03-04 Wed 10:00]")),
        ("* Yard\n- [ ] a\n", "add b --repo r -p 1", ("a\n", "a\n* TODO [#A] b\n")),
    ],
)
def test_an_edit_writes_what_org_reads_back(space, file, before, command, after):
    file.write_text(before)
    space.ok(*command.split())
    assert file.read_text() == before.replace(*after)


def test_a_recursive_counter_counts_all_below(space, file):
    file.write_text("* All [0/2]\n:PROPERTIES:\n:COOKIE_DATA: todo recursive\n:END:\n** TODO a\n*** TODO b\n")
    space.ok("done", "b")
    assert file.read_text().startswith("* All [1/2]")


@pytest.mark.parametrize(
    "options",
    [
        ["--tag", "needs-paint"],
        ["--priority", "3"],
        ["--title", "COMMENT out the code"],
        ["--title", "[#A] first"],
        ["--title", "Paint :red:"],
        ["--every", "month on the last friday"],
        ["--every", "weekday"],
    ],
)
def test_what_org_would_not_read_back_is_refused(space, file, options):
    file.write_text("#+PRIORITIES: A B B\n* TODO Paint\n")
    assert "cannot hold" in space.fails("edit", "paint", *options)["message"]


def test_only_the_word_comment_hides_a_headline(space, file):
    file.write_text("* TODO COMMENTS page\n* COMMENTARY\n** TODO Record\n* TODO COMMENT Old\n")
    assert space.titles() == ["COMMENTS page", "Record"]


def test_a_timestamp_in_code_or_in_a_comment_repeats_nothing(space, file):
    stamp = "<2026-03-02 Mon +1w>"
    file.write_text(f"* TODO a\n# {stamp}\n: {stamp}\n={stamp}=\n#+begin_src\n{stamp}\n#+end_src\n")
    assert space.ok("done", "a")["tasks"][0]["state"] == "done"


@pytest.mark.parametrize("stamp", ["<2026-03-02 Mon 08:00 +1w>", "SCHEDULED: <2026-03-02 Mon 08:00 +2h>"])
def test_a_retry_does_nothing_where_no_date_of_the_task_has_moved(space, file, stamp):
    file.write_text(f"* TODO Water\n{stamp}\n")
    ref = space.ref("Water")
    assert [space.ok("done", ref)["changes"][0]["action"] for _ in range(2)] == ["done", "unchanged"]
