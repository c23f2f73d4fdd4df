"""Files with no list, in which a line is a task."""

import pytest

from tests.formats.readers import read, titles

FULL = "Find out why the pump in the north yard keeps on losing its"
HANGING = "Measure the flow in the north yard and size the hose from that"

CASES = {
    "a line each": ("Pump\nHose\n\nValve\n", ["Pump", "Hose", "Valve"]),
    "a wrapped line": (f"{FULL}\nprime\nHose\n", [f"{FULL} prime", "Hose"]),
    "a verb starts anew": (f"{HANGING}\nAdd oil\n", [HANGING, "Add oil"]),
    "all in lower case": (f"{FULL.lower()}\nhose\n", [FULL.lower(), "hose"]),
    "a dash with no space": (f"-{HANGING}\n-hose\n-✅ valve\n", [HANGING, "hose", "done: valve"]),
    "an option is no dash": ("-v prints twice\n", ["-v prints twice"]),
    "labels": ("Soon:\nPump\n\nBUGS\nHose\n\nDone\nValve\n", ["Pump", "Hose", "done: Valve"]),
    "marks": ("DONE: Pump\n~~Hose~~\n", ["done: Pump", "done: Hose"]),
    "a legend": ("🎉 = Done\n\n🎉 Pump\n", ["done: Pump"]),
    "remarks": ("TODO list\nThis is for the yard\nhttps://example.com\nPump\n", ["Pump"]),
    "a pointer": ("Our jobs are tracked on the board\n", []),
    "one sentence": ("The yard is in good order.\n", []),
    "an essay": ("Water runs downhill. " * 30 + "\n\n" + "Pumps lift it. " * 40 + "\n", []),
    "a licence": ("# Made by the yard crew\n# and free for all to use\n\nPump\n", ["Pump"]),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_which_lines_are_tasks(text, expected):
    assert titles(text) == expected


def test_an_indented_line_is_a_note():
    (task,) = read("Pump\n\n    Ask Kim\n").tasks
    assert (task.notes, task.inferred) == (("Ask Kim",), True)


def test_lines_count_only_in_a_todo_file_with_no_list():
    assert titles("Pump\nHose\n", "roadmap") == []
    assert titles("Pump\n\n- Hose\n") == ["Hose"]


@pytest.mark.parametrize("command", [["done"], ["cancel"], ["edit", "--title", "rinse it"], ["note", "Ask Kim"]])
def test_an_edit_keeps_the_dash_and_the_other_lines(space, command):
    space.repo("r", "-oil it\n-dry it\n")
    space.ok(command[0], space.ref("oil it"), *command[1:])
    lines = (space.root / "r" / "TODO.md").read_text().splitlines()
    assert (lines[0][0], lines[-1], len(space.tasks())) == ("-", "-dry it", 2)
