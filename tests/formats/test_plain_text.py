"""A file that is not Markdown gets none."""

import re

import pytest

FILES = {
    "entries": "ferry TODO\n====\n\nTimetable export\n    CSV\n\nMail alerts\n    On delays\n\nFare history\n",
    "bullets": "Soon:\n- Timetable export\n- Mail alerts\n",
    "underlined": "Web\n---\n\n* Timetable export\n\nPost\n----\n\n* Mail alerts\n",
    "headings": "Web\n===\n\nExport\n---\n\nIt needs CSV.\n\nMail alerts\n---\n\nOne a day.\n\nManual\n===\n",
    "boxes": "Soon:\n[ ] Timetable export\n[ ] Mail alerts\n",
}
COMMANDS = [
    ["done", "Mail alerts"],
    ["cancel", "Mail alerts"],
    ["delete", "Mail alerts"],
    ["note", "Mail alerts", "Ask Kim"],
    ["edit", "Mail alerts", "--due", "2030-01-02"],
    ["add", "Write the notes", "--repo", "r"],
    ["add", "Write the notes", "--repo", "r", "--section", "Manual"],
]


def plain_file(space, text, name="TODO"):
    file = space.repo("r") / name
    file.write_text(text)
    return file


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_no_change_writes_markdown(space, text, command):
    file = plain_file(space, text)
    space.ok(*command)
    assert file.read_text() != text
    assert re.search(r"(?m)^#|~~|^\s*>|\*\*", file.read_text()) is None


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_reopen_takes_the_word_off_again(space, text):
    file = plain_file(space, text)
    space.ok("reopen", space.ok("done", "Mail alerts")["tasks"][0]["ref"])
    assert file.read_text() == text


def test_a_word_says_that_an_entry_is_done(space):
    file = plain_file(space, "oil it\ndry it\n")
    space.ok("done", "oil it")
    assert file.read_text() == "DONE: oil it\ndry it\n"


def test_a_note_under_a_long_title_does_not_join_it(space):
    title = "Find out why the pump in the north yard keeps losing its prime"
    plain_file(space, f"{title}\n\nDry it\n")
    space.ok("note", "north yard", "ask Kim")
    assert space.task(title)["notes"] == ["ask Kim"]


def test_an_empty_file_gets_a_plain_list(space):
    file = plain_file(space, "")
    space.ok("add", "Oil it", "--repo", "r")
    assert file.read_text() == "Tasks:\n- [ ] Oil it\n"


def test_a_file_that_uses_markdown_is_markdown_whatever_its_name(space):
    file = plain_file(space, "# Yard\n\n- Oil it\n")
    space.ok("done", "Oil it")
    assert file.read_text() == "# Yard\n\n- ~~Oil it~~\n"


def test_a_note_under_a_short_title_stays_a_note(space):
    plain_file(space, "[ ] edit any field\n\tmove a stop on the map\n")
    assert space.task("edit any field")["notes"] == ["move a stop on the map"]
