"""Which parts of a README are read."""

import pytest

from tests.formats.readers import read, titles

CASES = {
    "a TODO section": ("## Features\n- Quiet\n## TODO\n- Pump\n## Licence\n- MIT\n", ["Pump"]),
    "its subsections": ("## Project roadmap\n### Done\n- Pump\n### Later\n- Hose\n", ["done: Pump", "Hose"]),
    "a table in it": ("## Roadmap\n| Feature | Status |\n|--|--|\n| Pump | Done |\n", ["done: Pump"]),
    "a label heads one list": ("TODO:\n- Pump\n\nThanks to\n\n- Kim\n", ["Pump"]),
    "a title that only has the word": ("## Adding a todo\n- Press A\n", []),
    "a part of a title": ("## TODO / Someday perhaps\n- Pump\n", ["Pump"]),
    "the word in capitals": ("## Plumbing TODOs\n- Pump\n", ["Pump"]),
    "prose in it": ("## TODO\nMuch remains\n", []),
    "open boxes anywhere": ("## Parts\n- [x] Pump\n- [ ] Hose\n", ["done: Pump", "Hose"]),
    "a checklist": ("## Before you submit\n- [ ] Run the tests\n", []),
    "a step of a procedure": ("## Step 5: Look at the answer\n- [ ] Cause found\n", []),
    "ticked features beside a roadmap": ("## Features\n- [x] Quiet\n## Roadmap\n- Pump\n", ["Pump"]),
    "ticks outside it": ("## Features\n- ✅ Quiet\n- ⬜ Cheap\n", []),
    "a box in a fence": ("```\n- [ ] Pump\n```\n", []),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_what_is_read(text, expected):
    assert titles(f"# Waterworks\n\n{text}", "readme") == expected


def test_the_projects_name_heads_no_list():
    assert titles("# Todo\n- Fast\n- Small\n", "readme") == []


def test_a_section_with_only_ticked_boxes_is_unlisted():
    tasks = read("# Waterworks\n## Features\n- [x] Quiet\n## Parts\n- [ ] Pump\n", "readme").tasks
    assert [(task.line, task.unlisted) for task in tasks] == [(3, True), (5, False)]
