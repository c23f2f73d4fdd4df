"""Which form a file with no box is read in, and which of its parts hold no work."""

import pytest

from tests.formats.readers import read, remarks, titles

SAYS = "It leaks whenever the water gets cold.\n"
HEADINGS = "".join(f"### {name} of brass\n{SAYS}\nRisks\n\n- Rust\n\n" for name in ("Pump", "Hose", "Valve"))
OF_BRASS = ["Pump of brass", "Hose of brass", "Valve of brass"]


def bullets(count):
    return "".join(f"- Gap {number}\n" for number in range(count))


def test_a_few_side_bullets_do_not_outvote_the_headings():
    document = read(f"# Roadmap\n## Weak spots\n{bullets(5)}## Plumbing\n{HEADINGS}", "roadmap")
    assert [task.title for task in document.tasks] == OF_BRASS
    assert document.uncounted == 5


def test_a_long_list_outvotes_a_few_headings():
    found = titles(f"# Roadmap\n## Yard\n{bullets(30)}## Thoughts\n{HEADINGS}", "roadmap")
    assert found[:30] == [f"Gap {number}" for number in range(30)]
    assert set(found).isdisjoint(OF_BRASS)


def test_a_close_choice_counts_nothing_and_says_so():
    text = f"# TODO\n## Yard\n{bullets(11)}## Plumbing\n{HEADINGS}"
    assert (titles(text), [kind for _, kind in remarks(text)]) == ([], ["not-counted"])


def test_what_the_file_marks_or_files_is_a_task_in_any_form():
    text = f"# Roadmap\n## Plumbing\n{HEADINGS}## Yard\n- ⬜ Gate\n## Ideas / later\n- Pond\n"
    assert titles(text, "roadmap") == [*OF_BRASS, "Gate", "Pond"]


def test_an_items_siblings_are_items_too():
    assert titles(f"# Roadmap\n## Plumbing\n{HEADINGS}### Tank\n- Steel\n", "roadmap") == [*OF_BRASS, "Tank"]


def test_entries_outvote_a_bullet_that_describes_one():
    tasks = read("Oil the hinge\n\nSand the door\n\nClear the gutters\n\nPatch the roof\n - Use tar\n").tasks
    assert [(task.title, task.notes) for task in tasks[2:]] == [
        ("Clear the gutters", ()),
        ("Patch the roof", ("Use tar",)),
    ]


def test_lines_that_lose_narrowly_are_remarked_on():
    text = f"Oil the hinge\n\nSand the door\n\nClear the gutters\n\nYard:\n{bullets(3)}"
    assert (len(titles(text)), remarks(text)) == (3, [(1, "not-counted")])


def test_one_space_nests_a_bullet():
    assert titles("- Mend the pump\n - the seal\n - the valve\n- Hose\n") == ["Mend the pump", "Hose"]


@pytest.mark.parametrize(
    "label",
    [
        "## Explicitly Out of Scope",
        "## Non-goals",
        "## Current strengths",
        "## Suggested order",
        "**Won't do:**",
        "## Notes",
    ],
)
def test_a_section_that_says_it_is_no_work_holds_none(label):
    assert titles(f"# TODO\n## Next\n- Pump\n\n{label}\n- A web shop\n") == ["Pump"]


def test_a_stock_title_over_things_to_do_is_a_topic():
    assert titles("# TODO\n## Design\n- Add a logo\n- Colours\n") == ["Add a logo", "Colours"]


@pytest.mark.parametrize(
    "label", ["## v0.3 released", "## Waterworks ✅", "**Waterworks** ✅", "✅ Waterworks:", "-- DONE"]
)
def test_a_label_can_say_that_its_list_is_done(label):
    assert titles(f"# TODO\n## Next\n- Pump\n\n{label}\n- Hose\n")[-1] == "done: Hose"


@pytest.mark.parametrize("bullet", ["**Hose** ✅ - twenty metres", "Hose: ✅ twenty metres"])
def test_a_tick_beside_a_bullets_label_means_done(bullet):
    assert read(f"- {bullet}\n").tasks[0].state == "done"


@pytest.mark.parametrize("kind", ["todo", "roadmap"])
def test_the_lists_of_an_essay_are_no_tasks(kind):
    says = "Every pump that we sell is made of these parts:"
    chapters = "".join(f"## {name}\n{says}\n\n{bullets(12)}" for name in ("Overview of pumps", "Hoses", "Valves"))
    assert not any(title.startswith("Gap") for title in titles(f"# Roadmap\n{chapters}", kind))


def test_one_planned_list_does_not_make_work_of_a_whole_business_plan():
    text = f"# Selling pumps\n## Customers\n{bullets(5)}## Later\n- Hose\n"
    assert titles(text, "roadmap") == ["Hose"]


def test_remarks_after_a_paragraph_are_no_tasks_beside_a_table():
    rows = "".join(f"| Pump {number} | todo |\n" for number in range(4))
    table = f"## Now\n| Task | Status |\n|---|---|\n{rows}"
    backlog = "## Backlog\nWe measured all of the pumps again last week.\n\n- None of them leaks\n"
    assert titles(f"# Roadmap\n{table}{backlog}", "roadmap") == [f"Pump {number}" for number in range(4)]


def test_a_roadmap_whose_headings_plan_nothing_holds_no_work():
    folders = "## Folders\n- Small parts\n- Large parts\n"
    assert titles(f"# How the code is laid out\n{folders}", "roadmap") == []
    assert titles(f"# Roadmap\n{folders}", "roadmap") == ["Small parts", "Large parts"]


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("## Release cycle\n- Yearly\n", []),
        ("## Contributing to the roadmap\n- Open questions\n", []),
        ("## Future thoughts\n- A pond\n", ["A pond"]),
        ("## Yard\n- Fix the gate\n", ["Fix the gate"]),
    ],
)
def test_beside_versions_a_list_must_say_that_it_is_work(section, expected):
    assert titles(f"# Roadmap\n## Version 2\n- Pump\n- Hose\n{section}", "roadmap") == ["Pump", "Hose", *expected]
