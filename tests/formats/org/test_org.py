"""Org's headlines, keywords and lists."""

import pytest

from tests.formats.readers import read, remarks, titles
from workspace_todo.errors import Refused

CASES = {
    "keywords": ("* Yard\n** TODO Pump\n** DONE Hose\n** Notes on rust\n", ["Pump", "done: Hose"]),
    "declared keywords": (
        "#+TODO: NEW(n) DOING | SOLD KILL\n* NEW Pump\n* DOING Hose\n* SOLD Valve\n* KILL Tap\n",
        ["Pump", "active: Hose", "done: Valve", "cancelled: Tap"],
    ),
    "with no bar the last is finished": ("#+SEQ_TODO: NEW SOLD\n* NEW Pump\n* SOLD Hose\n", ["Pump", "done: Hose"]),
    "boxes": ("* Yard\n- [ ] Pump\n- [-] Hose\n- [X] Valve\n- Rust\n", ["Pump", "active: Hose", "done: Valve"]),
    "a keyword outranks its section": ("* Done\n** TODO Pump\n", ["Pump"]),
    "statistics": ("* TODO Pump [1/2]\n", ["Pump"]),
    "a commented tree": ("* COMMENT Old\n** TODO Pump\n* TODO Hose\n", ["Hose"]),
    "a block": ("* TODO Pump\n#+begin_src\n- [ ] Hose\n#+end_src\n", ["Pump"]),
    "no keywords": ("* Yard\n** Pump\n** +Hose+\n* Shed\n- Roof\n* Notes\n", ["Pump", "done: Hose", "Roof"]),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_which_lines_are_tasks(text, expected):
    assert titles(text, "org") == expected


def test_the_parts_of_a_headline():
    text = "* TODO [#A] Pump :yard:wet:\nDEADLINE: <2030-01-02 Wed>\n:LOGBOOK:\nhidden\n:END:\nIt leaks\n- at night\n"
    (task,) = read(text, "org").tasks
    assert (task.title, task.priority, task.tags, task.due) == ("Pump", 1, ("yard", "wet"), "2030-01-02")
    assert (task.notes, task.inferred) == (("It leaks", "at night"), False)


def test_the_parent_is_the_nearest_task_above():
    pump, seal = read("* TODO Pump\n** Parts\n*** TODO Seal\n", "org").tasks
    assert (seal.parent, seal.section) == (pump.key, "Parts")


def test_the_archive_tag_is_inherited():
    assert [task.archived for task in read("* Old :ARCHIVE:\n** TODO Pump\n* TODO Hose\n", "org").tasks] == [
        True,
        False,
    ]


def test_an_undeclared_keyword_is_remarked_on():
    text = "* TODO Pump\n* WAITING Hose\n"
    assert (titles(text, "org"), remarks(text, "org")) == (["Pump"], [(2, "not-counted")])


def test_an_outline_too_deep_is_refused():
    with pytest.raises(Refused, match="levels deep"):
        read("".join(f"{'*' * depth} TODO Pump\n" for depth in range(1, 300)), "org")
