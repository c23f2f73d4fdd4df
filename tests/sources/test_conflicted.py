"""Conflict markers hide no task, and make none."""

import json
import subprocess

import pytest

from tests.support import put, warnings_of

TASKMASTER = '{"tasks": [\n%s\n]}\n'
# For each: the file, what stands before the tasks, and how one task is written.
FORMS = {
    "list": ("TODO.md", "# TODO\n\n", "- [ ] {title}\n"),
    "bullets": ("TODO.md", "# TODO\n\n", "- {title}\n"),
    "lines": ("TODO.md", "", "{title}\n"),
    "table": ("TODO.md", "| ID | Task | Status |\n|--|--|--|\n", "| T-{n} | {title} | Open |\n"),
    "headings": ("TODO.md", "# TODO\n\n", "## T-{n}: {title}\n**Status:** Open\n"),
    "org": ("TODO.org", "", "* TODO {title}\n"),
    "todo.txt": ("todo.txt", "", "(A) {title}\n"),
    "plan": (".kiro/specs/yard/tasks.md", "# Plan\n\n", "- [ ] {n}. {title}\n"),
    "readme": ("README.md", "# Yard\n\n## TODO\n\n", "- [ ] {title}\n"),
    "beads": (".beads/issues.jsonl", "", '{{"id": "y-{n}", "title": "{title}", "status": "open"}}\n'),
    "taskmaster": (".taskmaster/tasks/tasks.json", "", '{{"id": {n}, "title": "{title}", "status": "pending"}},\n'),
}


def version(form, middle):
    _, head, task = FORMS[form]
    titles = ["Oil the gate", middle, "Fix the vane"]
    text = head + "".join(task.format(n=n, title=title) for n, title in enumerate(titles, 1))
    return TASKMASTER % text.rstrip(",\n") if form == "taskmaster" else text


@pytest.mark.parametrize("style", [[], ["--diff3"], ["--diff3", "--marker-size=32"], ["--marker-size=3"]], ids=str)
@pytest.mark.parametrize("form", FORMS)
def test_the_tasks_of_both_sides_are_listed_where_they_stand(space, tmp_path, form, style):
    sides = {"ours": "Replace the pump", "base": "Check the pump", "theirs": "Sell the pump"}
    put(tmp_path, {name: version(form, title) for name, title in sides.items()})
    merged = subprocess.run(["git", "merge-file", "-p", *style, *sides], cwd=tmp_path, capture_output=True, text=True)
    put(space.repo("r"), {FORMS[form][0]: merged.stdout})

    answer = space.ok("list", "--all")
    titles = sorted(task["title"] for task in answer["tasks"])
    assert titles == ["Fix the vane", "Oil the gate", "Replace the pump", "Sell the pump"]
    assert "conflict marker" in warnings_of(answer)
    for task in answer["tasks"]:
        assert task["title"] in merged.stdout.splitlines()[task["line"] - 1]
        assert task["title"] in json.dumps(space.ok("show", task["ref"]))
    space.fails("done", "fix the vane")


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] a\n  ```\n<<<<<<< x\n  one\n  ```\n=======\n  two\n  ```\n>>>>>>> y\n- [ ] b\n",
        "- [ ] a\n\n```\n<<<<<<< x\none\n```\n=======\ntwo\n```\n>>>>>>> y\n- [ ] b\n",
        "<<<<<<< x\n| Task | Who |\n=======\n| Task | Owner |\n>>>>>>> y\n|--|--|\n| a | |\n| b | |\n",
        "| Task | Who |\n|--|--|\n| a | |\n=======\n>>>>>>> y\n| b | |\n",
        "| Task | Who |\n|--|--|\n<<<<<<< x\n| a | |\n||||||| base\n| b | |\n",
        "| Task | Who |\r\n|-|-|\r\n<<<<<<<\r\n<<<<<<<\r\n=======\r\n| a | |\r\n>>>>>>>\r\n=======\r\n| b | |\r\n",
        "<<<<<<< x\n- [ ] a\n=======\n- b\n>>>>>>> y\n",
    ],
)
def test_markers_that_cut_through_a_block_or_are_half_removed(space, text):
    space.repo("r", text)
    assert space.titles() == ["a", "b"]
    assert space.fails("add", "c", "--repo", "r")["code"] == "conflict"


def test_a_task_that_one_side_has_finished_is_still_open_on_the_other(space):
    status = "<<<<<<< x\n**Status:** Done\n=======\n**Status:** Open\n>>>>>>> y\n"
    space.repo("r", f"# TODO\n\n## T-1: Oil the gate\n{status}\n## T-2: Fix the vane\n**Status:** Open\n")
    assert space.titles() == ["Oil the gate", "Fix the vane"]


@pytest.mark.parametrize("text", ["```\n<<<<<<< x\n=======\n>>>>>>> y\n```\n", "<<<<<<<<<< old\n\n>>> print(1)\n"])
def test_an_example_or_an_ornament_is_no_conflict(space, text):
    space.repo("r", f"- [ ] a\n\n{text}")
    assert space.ok("done", space.ref("a"))["warnings"] == []
