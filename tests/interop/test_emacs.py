"""After each kind of edit, the real Emacs sees in an Org file what wtodo sees."""

import re

import pytest

from tests.interop.peers import emacs

pytestmark = pytest.mark.interop

YARD = """\
#+TODO: TODO DOING | DONE CANCELLED
#+PRIORITIES: B F D
* Yard [0/2]
** TODO [#C] Pump [0%] :wet:
   DEADLINE: <2091-03-01 Thu -2d>
   - [ ] Seal [0/1]
     - [ ] Order
   - [ ] Hose
** TODO Water
   SCHEDULED: <2091-03-02 Fri 09:00 ++1w>
* COMMENTARY
** TODO Record
"""
EDITS = {
    "states": [("start", "pump"), ("cancel", "record"), ("done", "pump", "--with-subtasks")],
    "boxes": [("done", "order"), ("done", "hose"), ("add", "Clamp", "--parent", "pump")],
    "a new subtask": [("add", "Rake", "--repo", "r", "--section", "Yard", "-p", "3", "-t", "dry", "--due", "friday")],
    "fields": [("edit", "pump", "--title", "Big pump", "--tag", "née_1", "-p", "1", "--due", "2091-04-01")],
    "a repeater": [("edit", "pump", "--defer", "2091-02-01", "--every", "2w"), ("edit", "record", "--every", "monday")],
    "another date": [("edit", "water", "--due", "2091-03-04"), ("done", "water")],
    "no repeater": [("edit", "water", "--every", "none"), ("done", "water")],
    "notes": [
        ("note", "water", "* DONE not a headline\nSCHEDULED: <2091-01-01 Mon>"),
        ("edit", "pump", "--owner", "sam"),
    ],
    "a move": [("move", "water", "--after", "record")],
}


@pytest.fixture
def file(space):
    return space.repo("r") / "TODO.org"


def as_emacs_says(task):
    rule = task["every"] and task["every"].removesuffix(" when done")
    fields = {name: task[name] for name in ("title", "priority", "tags", "due", "defer")}
    return fields | {"finished": task["state"] in ("done", "cancelled"), "repeater": rule}


@pytest.mark.parametrize("commands", EDITS.values(), ids=EDITS)
def test_emacs_sees_the_same_headlines_and_counts(space, file, commands):
    file.write_text(YARD)
    for command in commands:
        space.ok(*command)
    lines = file.read_text().split("\n")
    headlines = [task for task in space.tasks() if lines[task["line"] - 1].startswith("*")]
    seen, recounted = emacs(file, "(vector (ask-tasks) (ask-recounted))")
    for task in seen:
        task["repeater"] = task["repeater"] and task["repeater"].lstrip(".+")
    assert seen == [as_emacs_says(task) for task in sorted(headlines, key=lambda task: task["line"])]
    assert recounted.split() == file.read_text().split()


REPEATERS = """\
* TODO Plain
SCHEDULED: <2021-03-01 Mon +1w>
* TODO Catch up
SCHEDULED: <2021-03-01 Mon ++10w>
* TODO Catch up by months
DEADLINE: <2021-01-31 Sun ++3m -3d>
* TODO From today
DEADLINE: <2021-03-01 Mon 10:00-11:30 .+2d>
* TODO Habit
SCHEDULED: <2021-03-01 Mon .+2d/4d>
:PROPERTIES:
:STYLE:    habit
:END:
* TODO Short month
DEADLINE: <2091-01-30 Tue +1m>
* TODO Leap day
DEADLINE: <2092-02-29 Fri +1y>
* TODO Hours
SCHEDULED: <2021-03-01 Mon 22:00 +4h>
* TODO Meeting
<2021-03-01 Mon 10:00 +1w>
* TODO Scheduled once
DEADLINE: <2091-03-09 Fri +1w> SCHEDULED: <2091-03-05 Mon>
* DOING Begun
SCHEDULED: <2091-03-05 Mon +1d>
* TODO Returns
SCHEDULED: <2091-03-05 Mon +1d>
:PROPERTIES:
:REPEAT_TO_STATE: DOING
:END:
* TODO Delayed once
SCHEDULED: <2091-03-05 Mon +1m --2d>
* TODO No repeat
SCHEDULED: <2091-03-05 Mon +0d>
"""


def without_the_minute(text):
    """The two programs run a moment apart."""
    return [line.split() for line in re.sub(r" \d\d:\d\d\]", "]", text).splitlines()]


@pytest.mark.parametrize("startup", ["", "logdrawer", "nologrepeat"])
def test_done_writes_what_emacs_writes_for_each_repeater(space, file, startup):
    file.write_text(f"#+TODO: TODO DOING | DONE\n#+STARTUP: {startup}\n{REPEATERS}")
    by_emacs = emacs(file, "(ask-finished)")
    space.ok("done", *(task["ref"] for task in space.tasks()))
    assert without_the_minute(file.read_text()) == without_the_minute(by_emacs)
