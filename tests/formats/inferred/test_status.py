"""Bullets with their state in an emoji or a word."""

import pytest

from tests.formats.readers import read, titles
from workspace_todo.formats.core.status import restyled
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.model import State


@pytest.mark.parametrize(
    ("bullet", "expected"),
    [
        ("✅ Pump", "done: Pump"),
        ("❌ Pump", "Pump"),
        ("⌛ Pump", "Pump"),
        ("🚧 Pump", "active: Pump"),
        ("🚫 Pump", "cancelled: Pump"),
        (":white_check_mark: Pump", "done: Pump"),
        (":white_large_square: Pump", "Pump"),
        ("[done] Pump", "done: Pump"),
        ("**DONE:** Pump", "done: Pump"),
        ("Pump (done in 1.2)", "done: Pump"),
        ("Pump — SHIPPED", "done: Pump"),
        ("Pump (new)", "Pump (new)"),
        ("Done button is too small", "Done button is too small"),
        ("🚀 Pump", "🚀 Pump"),
    ],
)
def test_a_mark_gives_the_state_and_leaves_the_title(bullet, expected):
    assert titles(f"- {bullet}\n") == [expected]


def test_a_state_that_is_none_of_ours_becomes_a_tag():
    (task,) = read("- [BLOCKED] Pump\n").tasks
    assert (task.state, task.tags) == (State.OPEN, ("blocked",))


@pytest.mark.parametrize(
    "legend",
    [
        "🎉 = Finished\n🔧 = Underway\n",
        "- 🎉 - Finished\n- 🔧 - Underway\n",
        "Legend: 🎉 finished, 🔧 underway\n",
        "## Status key\n- 🎉 **Finished** and checked\n- 🔧 Underway\n",
        "## Legend\n| Sign | Meaning |\n|--|--|\n| 🎉 | Finished |\n| 🔧 | Underway |\n",
    ],
)
def test_a_files_legend_says_what_its_emoji_mean(legend):
    assert titles(f"{legend}\n## Yard\n- 🎉 Pump\n- 🔧 Hose\n") == ["done: Pump", "active: Hose"]


def test_a_list_of_the_states_that_a_task_may_have_is_no_list_of_tasks():
    assert titles("## Task States\n- **Done**: It is finished.\n\n## Yard\n- Mend the pump\n") == ["Mend the pump"]


def test_a_task_named_like_a_state_is_no_legend():
    assert titles("- ✅ Draft\n- ✅ Pump\n") == ["done: Draft", "done: Pump"]


def test_an_emoji_from_a_legend_can_be_swapped():
    assert restyled("🔧 ", State.DONE) == "✅ "


def test_definitions_and_placeholders_are_no_tasks():
    assert titles("## Priority definitions\n- High: today\n## Doing\n- None\n## Next\n- Pump\n") == ["Pump"]


def test_marked_bullets_under_a_task_are_subtasks_unless_they_only_boast():
    assert titles("- Pump\n  - ✅ Seal\n  - ⬜ Oil\n") == ["Pump", "done: Seal", "Oil"]
    assert titles("- Pump\n  - ✅ Quiet\n") == ["Pump"]


def test_in_a_design_a_tick_counts_only_beside_an_open_mark():
    assert titles("- ✅ Quiet\n- ❌ Costly\n- Small\n", "design") == []
    assert titles("- ✅ Pump\n- ⬜ Hose\n- Small\n", "design") == ["done: Pump", "Hose"]


def test_a_list_stays_one_when_its_last_task_is_ticked():
    ticked = "- ✅ Seals\n- ✅ ~~Oil~~\n"
    assert len(titles(ticked, "design")) == 2
    assert len(titles("- Pump\n" + ticked.replace("- ", "  - "))) == 3


def test_handles_are_those_of_a_plain_list():
    text = "## Legend\n- ✅ Done\n## Yard\n- ✅ Pump\n- Hose (done)\n- None\n- [WIP] Valve\n"
    as_a_list = {task.line: task.key for task in scan(text.splitlines()).tasks}
    assert {task.line: task.key for task in read(text).tasks} == {line: as_a_list[line] for line in (4, 5, 7)}


def test_a_file_with_a_box_has_only_its_boxes():
    assert titles("- ⬜ Pump\n- [ ] Hose\n") == ["Hose"]
