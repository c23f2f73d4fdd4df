"""What a box means: by the file's legend, and for a box of more than one character."""

import pytest

from tests.formats.readers import read, titles

TASKS = "\n## Core\n- [x] Lines\n- [-] Arcs\n- [ ] Text\n"
LEGEND = "[x] = finished\n[-] = work in progress\n[ ] = not finished\n"


@pytest.mark.parametrize(
    "legend",
    [
        LEGEND,
        "## Legend\n\n- [ ] Not started\n- [-] In progress\n- [x] Done\n",
        "Key:\n- `[ ]` to do\n- `[-]` currently in progress\n",
        "> **Legend:** `[ ]` open · `[-]` doing · `[x]` done\n",
        "## Legend\n| Box | Meaning |\n|--|--|\n| `[-]` | Underway |\n| `[x]` | Done |\n",
    ],
)
def test_a_legend_wins_and_is_no_task(legend):
    assert titles(f"# Plotter\n\n{legend}{TASKS}") == ["done: Lines", "active: Arcs", "Text"]


def test_tasks_straight_after_a_legend_are_tasks():
    assert titles("Legend:\n- [ ] Open\n- [x] Done\n- [ ] Review the pump\n") == ["Review the pump"]


def test_a_section_about_a_charts_legend_holds_tasks():
    assert titles("## Legend\n- [ ] Add colours\n- [x] Draw a frame\n") == ["Add colours", "done: Draw a frame"]


def test_a_title_may_start_with_an_equals_sign():
    assert titles("- [ ] =SUM is wrong\n- [ ] Hose\n") == ["=SUM is wrong", "Hose"]


def test_a_legend_can_put_a_task_on_hold():
    assert [task.held for task in read("[!] = blocked\n\n- [!] Pump\n- [ ] Hose\n").tasks] == ["blocked", None]


@pytest.mark.parametrize(
    ("command", "title", "line"),
    [("start", "Text", "- [-] Text"), ("stop", "Arcs", "- [ ] Arcs"), ("cancel", "Text", "- [x] Text #cancelled")],
)
def test_a_change_follows_the_legend(space, command, title, line):
    space.repo("r", LEGEND + TASKS)
    space.ok(command, space.ref(title))
    assert line in space.text("r").splitlines()


@pytest.mark.parametrize(
    ("box", "expected"), [("WIP", "active: Pump"), ("??", "Pump"), ("50%", "active: Pump"), ("done", "done: Pump")]
)
@pytest.mark.parametrize("bullet", ["- ", ""])
def test_a_short_bracket_among_boxes_is_a_box(bullet, box, expected):
    assert titles(f"{bullet}[{box}] Pump\n{bullet}[ ] Hose\n") == [expected, "Hose"]


@pytest.mark.parametrize(
    "line", ["  - [RFC] says so", "- [docs](a.md) say so", "- [12] A source", "\nSee:\n- [API] Notes"]
)
def test_any_other_bracket_is_none(line):
    assert titles(f"- [ ] Hose\n{line}\n") == ["Hose"]


def test_done_ticks_a_wide_box(space):
    space.repo("r", "- [ ] Hose\n- [WIP] Pump\n")
    space.ok("done", space.ref("Pump"))
    assert space.text("r") == "- [ ] Hose\n- [x] Pump\n"
