"""After each kind of edit, the real topydo sees in a todo.txt what wtodo sees."""

import json

import pytest

from tests.interop.peers import topydo

pytestmark = pytest.mark.interop

YARD = "(A) 2021-03-01 Pump +yard\n2021-03-02 Hose @shed due:2091-03-01\n"
EDITS = {
    "done": [("done", "pump")],
    "cancel": [("cancel", "pump")],
    "reopen": [("done", "pump"), ("reopen", "pump")],
    "add": [("add", "Rake due:friday", "--repo", "r", "-p", "1", "-t", "shed", "--defer", "tomorrow")],
    "fields": [("edit", "hose", "--title", "Long hose", "-p", "2", "--tag", "wet", "--untag", "shed", "--due", "+2w")],
    "a repeat": [("edit", "hose", "--every", "1m", "-p", "1"), ("done", "hose")],
}


@pytest.fixture
def file(space):
    return space.repo("r") / "todo.txt"


def seen_by_topydo(file):
    tasks = json.loads(topydo(file, "ls", "-x", "-f", "json"))
    in_order = file.read_text().splitlines()
    return sorted(tasks, key=lambda task: in_order.index(task["source"]))


def in_wtodos_terms(task):
    keys = dict(task["tags"])
    letter = task["priority"] or keys.get("pri")
    return {
        "title": " ".join(word for word in task["text"].split() if word[0] not in "+@"),
        "finished": task["completed"],
        "priority": letter and "ABCD".index(letter),
        "tags": sorted(task["projects"] + task["contexts"]),
        "due": keys.get("due"),
        "defer": keys.get("t"),
    }


@pytest.mark.parametrize("commands", EDITS.values(), ids=EDITS)
def test_topydo_sees_the_same_tasks(space, file, commands):
    file.write_text(YARD)
    for command in commands:
        space.ok(*command)
    theirs = seen_by_topydo(file)
    ours = sorted(space.tasks(), key=lambda task: task["line"])
    for task in ours:
        task.update(tags=sorted(task["tags"]), finished=task["state"] != "open")
    expected = [in_wtodos_terms(task) for task in theirs]
    assert [{name: task[name] for name in expected[0]} for task in ours] == expected
    assert [task["creation_date"] for task in theirs][:2] == ["2021-03-01", "2021-03-02"]


def test_done_writes_what_topydo_writes_for_each_rule(space, file, tmp_path):
    rules = ["+1w due:2091-03-01", "3d due:2091-03-01 t:2091-02-27", "+5b due:2091-03-02", "+1y t:2091-03-01", "2m"]
    lines = [f"2021-03-01 Job {number} rec:{rule}\n" for number, rule in enumerate(rules)]
    theirs = tmp_path / "theirs.txt"
    for path in (file, theirs):
        path.write_text("".join(lines))
    topydo(theirs, "do", *range(1, len(rules) + 1))
    space.ok("done", *(task["ref"] for task in space.tasks()))
    assert file.read_text().splitlines() == theirs.read_text().splitlines()
