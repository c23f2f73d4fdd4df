"""When a table's rows are tasks, and what each column gives."""

import pytest

from tests.formats.readers import read, remarks, titles


def table(header, *rows):
    return "".join(f"| {line} |\n" for line in (header, "--", *rows))


TASKS = {
    "a title and a status": (table("Status | Title", "Done | Pump", "WIP | Hose"), ["done: Pump", "active: Hose"]),
    "a column named for tasks": (table("Task | Area", "Pump | yard"), ["Pump"]),
    "bugs": (table("Bug | Notes", "It leaks | Often"), ["It leaks"]),
    "user stories": (table("User story | Test", "I can fill it | Full"), ["I can fill it"]),
    "a priority": (table("Feature | Priority", "Pump | High"), ["Pump"]),
    "a release's theme": (table("Version | Theme | Status", "v2 | Pumps | Planned"), ["Pumps"]),
    "an unknown status": (table("Task | Status", "Pump | Simmering"), ["Pump"]),
    "another language": (table("任务 | 状态", "水泵 | 已完成"), ["done: 水泵"]),
    "an unnamed column of marks": (table(" | Item", "✅ | Pump", "⬜ | Hose"), ["done: Pump", "Hose"]),
    "ids under Task": (table("Task | Description", "T1 | Pump"), ["Pump"]),
    "the wordiest column": (table("ID | Bay | Job | Status", "A1 | N | Oil it | Open"), ["Oil it"]),
    "a stage beside the status": (table("Status | Feature | Stage", "❌ | Pump | planned"), ["Pump"]),
    "its heading's state": ("## Completed\n" + table("Task | Area", "Pump | yard"), ["done: Pump"]),
    "no outer pipes": ("Task | Status\n--|--\nA \\| B | Done\n", ["done: A | B"]),
    "subheadings and totals": (table("Task | A | B", "**Yard** | | ", "Pump | 1 | 2", "Total | 1 | 2"), ["Pump"]),
    "the file's legend": ("❌ = Dropped\n\n" + table("Task | Status", "Pump | ❌"), ["cancelled: Pump"]),
}
NO_TASKS = {
    "a legend": "## Legend\n" + table("Status | Description", "Open | Not begun", "Done | Over"),
    "a matrix": table("Feature | Status | Linux", "Pump | ✅ | ❌"),
    "counts": table("Name | Done", "Pumps | 3"),
    "a glossary": table("Name | Description", "Pump | Moves water"),
    "one under References": "## References\n" + table("Title | Status", "A paper | Draft"),
    "very many columns": table("Task" + " | x" * 50, "Pump"),
}


@pytest.mark.parametrize(("text", "expected"), TASKS.values(), ids=TASKS)
def test_what_makes_rows_tasks(text, expected):
    assert titles(text) == expected


@pytest.mark.parametrize("text", NO_TASKS.values(), ids=NO_TASKS)
def test_tables_that_hold_no_tasks(text):
    assert titles(text) == []


def test_columns_become_fields_and_the_rest_notes():
    header = "ID | Task | Priority | Owner | Due | Depends on | Size"
    _, hose = read(table(header, "A-1 | Pump", "A-2 | Hose | P1 | kim | 2030-01-02 | #A-1, rain | XL")).tasks
    assert (hose.key, hose.priority, hose.owner, hose.due) == ("A-2", 1, "kim", "2030-01-02")
    assert (hose.links, hose.notes) == ((("depends-on", "A-1"),), ("Size: XL",))


def test_a_row_number_is_no_id():
    assert [task.id for task in read(table("# | Task", "1 | Pump")).tasks] == [None]


def test_a_section_that_repeats_a_row_is_its_notes():
    (task,) = read(table("ID | Task", "A-1 | Pump") + "\n## A-1: The pump\n- It leaks\n").tasks
    assert task.notes == ("It leaks",)


def test_a_table_in_a_tasks_description_is_none_of_its_own():
    assert titles("# TODO\n## T-1: Pump\n" + table("Task | Status", "Seal | Open")) == ["Pump"]


def test_beside_rows_only_filed_bullets_count():
    assert titles(f"# TODO\n- A remark\n\n{table('Task', 'Pump')}## Later\n- Hose\n") == ["Pump", "Hose"]


def test_a_design_needs_a_status_column():
    assert titles(table("Task | Area", "Pump | yard"), "design") == []


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (table("To do | Done", "Pump | Hose"), "no-tasks"),
        (table("Task | Status", "Pump | Open", "Hose | Open") + "\n- [ ] Oil\n", "not-counted"),
    ],
)
def test_a_board_and_rows_beside_a_box_are_only_remarked_on(text, remark):
    assert "Pump" not in titles(text)
    assert [kind for _, kind in remarks(text)] == [remark]


def test_a_table_made_from_comments_is_generated():
    assert read(table("Filename | line # | TODO", "a.js | 3 | Oil it")).is_generated
