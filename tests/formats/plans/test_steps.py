"""What a spec tool means by a step's box and words."""

import pytest

from tests.formats.readers import read
from tests.support import put


@pytest.mark.parametrize(
    ("words", "awaited"),
    [
        ("(depends on T001)", ["T001"]),
        ("(depends on T001, T003)", ["T001", "T003"]),
        ("(Depends on: T001 and T002)", ["T001", "T002"]),
        ("(depends on T001-T003)", ["T001", "T002", "T003"]),
        ("(depends on `T001`, **T003**)", ["T001", "T003"]),
        ("(depends on tasks T001 (the model) and T002)", ["T001", "T002"]),
        ("for HTTP 2 (depends on T001)", ["T001"]),
        ("(depends on T002; see T003)", ["T002"]),
        ("\n  - **Depends on**: T003", ["T003"]),
        ("(depends on T099, T004)", []),
        ("as T001 does", []),
    ],
)
def test_a_step_waits_for_those_that_it_names(words, awaited):
    *_, last = read(f"- [ ] T001 Dig\n- [ ] T002 Pour\n- [ ] T003 Build\n- [ ] T004 Paint {words}\n", "plan").tasks
    assert last.links == tuple(("depends-on", key) for key in awaited)


def test_to_openspec_only_an_x_is_done(space):
    steps = "".join(f"- [{sign}] 1.{number} Step\n" for number, sign in enumerate("xX-✓~/D"))
    put(space.repo("r"), {"openspec/changes/shed/tasks.md": steps})
    assert [task["state"] for task in space.tasks()] == ["done"] * 2 + ["open"] * 5
