"""When a heading is a task, and what it says of itself."""

import pytest

from tests.formats.readers import read, remarks, titles

SAYS = "It leaks whenever the water gets cold.\n"
FIELDS = "**What:** Swap it\n**Why:** Rust\n"

TASKS = {
    "an id": ("## T-1: Pump\n## Task 2: Valve\n", ["Pump", "Valve"]),
    "a state in brackets": ("## [DONE] Pump\n## [WIP] Valve\n## Hose\n", ["done: Pump", "active: Valve", "Hose"]),
    "a state after it": ("## Pump — SHIPPED\n## ~~Valve~~\n", ["done: Pump", "done: Valve"]),
    "a state after its number": ("## 1. ✅ Pump\n## 2. Fix valves\n", ["done: Pump", "Fix valves"]),
    "fields": (f"## Pump\n{FIELDS}- a seal\n", ["Pump"]),
    "a description": (f"## Pump\n{SAYS}- a seal\n", ["Pump"]),
    "short lines over a list": ("## Pump\nIt leaks at night.\n\nParts to buy\n- a seal\n", ["Pump"]),
    "a known verb": ("## Replace valves\n", ["Replace valves"]),
    "a word before an article": ("## Oil the hinge\n", ["Oil the hinge"]),
    "a status field": ("## Pump\n**Status:** In progress\n", ["active: Pump"]),
    "a status among other fields": ("## T-1: Pump\n**Size:** S | **Status:** Done\n", ["done: Pump"]),
    "a status in another language": ("## T-1: Bomba\n**Estado:** Hecho\n", ["done: Bomba"]),
    "a date of completion": ("## T-1: Pump\n**Completed:** 2026-01-02\n", ["done: Pump"]),
    "its parent's state": (f"## Open\n### Pump\n{FIELDS}## Completed\n### Hose\n- red\n", ["Pump", "done: Hose"]),
    "a finished one beside a job": ("## Now\n### Fix pumps\n## Done\n### Hose\n- red\n", ["Fix pumps", "done: Hose"]),
    "an ornament is no state": (f"## 🔨 Pump\n{SAYS}", ["Pump"]),
}
STRUCTURE = {
    "a stock title": (f"## Background\n{SAYS}## Pump\n{SAYS}", ["Pump"]),
    "a title that names the file": (f"## Aim of this document\n{SAYS}## Pump\n{SAYS}", ["Pump"]),
    "a noun over things to do": (f"## Pumps\n{SAYS}- Fix seals\n- Add oil\n", ["Fix seals", "Add oil"]),
    "a dated entry": (f"## Walk round the yard, 2026-01-02\n{SAYS}- Fix seals\n- Add oil\n", ["Fix seals", "Add oil"]),
    "a period": (f"## Phase 2: the wet season\n{SAYS}- Seals\n", ["Seals"]),
    "a heading over marks": (f"## Pumps\n{SAYS}- ✅ Seals\n- ⬜ Oil\n", ["done: Seals", "Oil"]),
    "a table's caption": ("## T-1: Pump\n## Hours by crew\n\n| Crew | Hours |\n|--|--|\n| A | 3 |\n", ["Pump"]),
    "a remark in a list": (f"## Yard\n- Seals\n- Oil\n## Pump\n{SAYS}", ["Seals", "Oil"]),
    "numbered decisions": ("## Design decisions\n### D1. Brass only\n## Yard\n- Seals\n", ["Seals"]),
    "a line in a fence": ("## T-1: Pump\n```\n## T-2: Valve\n```\n", ["Pump"]),
    "a heading over a word or two": ("Pumps\n=====\nNew seals\n\nHoses\n=====\nBrass ends\n", []),
    "a preposition before an article": ("## Around the yard\n", []),
}


@pytest.mark.parametrize(("text", "expected"), TASKS.values(), ids=TASKS)
def test_what_makes_a_heading_a_task(text, expected):
    assert titles(f"# TODO\n\n{text}") == expected


@pytest.mark.parametrize(("text", "expected"), STRUCTURE.values(), ids=STRUCTURE)
def test_what_makes_a_heading_structure(text, expected):
    assert titles(f"# TODO\n\n{text}", "roadmap") == expected


def test_an_id_is_the_key_but_a_number_or_a_quarter_is_none():
    tasks = read(f"# TODO\n## API-7: Pump\n## 3. Valve\n{FIELDS}## Q3: Hose\n{FIELDS}").tasks
    assert ([task.id for task in tasks], tasks[0].key) == (["API-7", None, None], "API-7")


def test_what_stands_under_it_is_its_notes_or_its_subtasks():
    pump, seal = read("# TODO\n## T-1: Pump\n- old\n### Background\nRust\n### [TODO] Seal\nRubber\n").tasks
    assert (pump.notes, seal.notes, seal.parent) == (("old", "Background", "Rust"), ("Rubber",), "T-1")
    assert pump.inferred


def test_a_dependency_in_words_counts_only_if_it_names_a_task():
    text = "# TODO\n## T-1: Pump\n**Depends on:** weather\n## T-2: Hose\n**Depends on:** T-1\n**Priority:** 🔴\n"
    assert [(task.links, task.priority) for task in read(text).tasks] == [((), None), ((("depends-on", "T-1"),), 1)]


def test_a_page_with_an_example_for_each_heading_needs_marks():
    chapters = "".join(f"## {name}\n{SAYS}```\nrun\n```\n" for name in ("Pump", "Hose", "Valve"))
    assert titles(chapters) == []
    assert titles(chapters.replace("## ", "## [TODO] ")) == ["Pump", "Hose", "Valve"]


def test_a_design_needs_more_than_a_description():
    assert titles(f"# Plan\n## Pump\n{SAYS}", "design") == []
    assert titles(f"# Plan\n## T-1: Valve\n### Fix seals\n{SAYS}", "design") == ["Valve"]


def test_beside_a_box_headings_are_only_remarked_on():
    text = "# TODO\n- [ ] Oil\n## T-1: Pump\n## T-2: Valve\n"
    assert (titles(text), remarks(text)) == (["Oil"], [(3, "not-counted")])


@pytest.mark.parametrize(
    "text",
    [
        "# The todo command\n## Usage\n```\ntodo\n```\n## Options\n- all\n```\ntodo -a\n```\n",
        "An entry looks so:\n```\nwho what\n```\nFields:\n- who: a name\n- what: the job\n",
    ],
    ids=["a manual", "a format"],
)
def test_a_file_that_explains_has_no_tasks_and_says_so(text):
    assert (titles(text), remarks(text)) == ([], [(1, "no-tasks")])
