"""wtodo and the real ai-todo take turns on one file, with its tamper check on. `make test-interop` installs it."""

import re
import subprocess

import pytest

from tests.support import PROJECT

pytestmark = pytest.mark.interop


@pytest.fixture(params=["3.0.2", "4.0.0b5"])
def ai_todo(request, space):
    folder = space.repo("r")
    space.repo("other", "- [ ] **#1** elsewhere\n")
    (folder / ".ai-todo").mkdir()
    (folder / ".ai-todo/config.yaml").write_text("security:\n  tamper_proof: true\n")

    def run(command, *rest, complains=False):
        arguments = ["add-task" if command == "add" and request.param[0] == "4" else command, *rest]
        program = PROJECT / f".peers/ai-todo-{request.param}/bin/ai-todo"
        done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
        said = done.stdout + done.stderr
        # It exits 0 on most errors, so its words count too.
        assert bool(done.returncode or re.search("tamper|error|not found", said, re.IGNORECASE)) == complains, said
        return said

    run("add", "theirs one")
    return run


def facts(space):
    keys = ("title", "state", "archived", "parent", "priority", "due", "owner", "notes", "depends_on")
    return {
        t["ref"]: {key: t[key] for key in keys} | {"tags": set(t["tags"])} for t in space.tasks("--all", "--repo", "r")
    }


def test_its_rewrite_keeps_all_that_we_wrote(space, ai_todo):
    turns = [
        [
            "add",
            "ours `#mid` **#9** (2026-01-01)",
            "--repo",
            "r",
            "--plan",
            "--tag",
            "api",
            "--priority",
            "1",
            "--owner",
            "sam",
        ],
        ["note", "r#1", "see **#2**\n- [ ] **#77** not a task"],
        ["add", "deep", "--parent", "r#2.1", "--due", "2027-01-02"],
        ["add", "deeper", "--parent", "r#2.1.1"],
        ["link", "r#2", "--depends-on", "r#1", "--depends-on", "other#1"],
        ["start", "r#2.2"],
        ["checkpoint", "--decision", "Keep it simple"],
        ["cancel", "r#2.3"],
        ["delete", "r#2.4"],
        ["done", "r#1"],
        ["archive", "r#1"],
        ["restore", "r#2.4"],
        ["move", "other#1", "r"],
        ["undo"],
        ["prune", "--older-than", "0d"],
    ]
    for number, turn in enumerate(turns):
        space.ok(*turn)
        before = facts(space)
        ai_todo("add", f"theirs {number}")
        after = facts(space)
        (new,) = after.keys() - before.keys()
        assert after.pop(new)["title"] == f"theirs {number}"
        assert after == before, turn
    assert "deeper" in ai_todo("list")


def test_we_read_what_it_does_and_no_id_is_used_twice(space, ai_todo):
    assert space.ok("add", "ours", "--repo", "r")["tasks"][0]["id"] == "2"
    ai_todo("add-subtask", "2", "their step")
    ai_todo("complete", "1")
    ai_todo("archive", "1")
    assert (space.task("theirs one")["archived"], space.task("their step")["parent"]) == (True, "r#2")
    space.ok("move", "r#2", "other")
    ai_todo("add", "theirs again")
    assert space.task("theirs again")["id"] == "3"
    ai_todo("delete", "3")
    space.ok("restore", "r#3")
    assert "theirs again" in ai_todo("list")


def test_both_stop_at_a_hand_edit(space, ai_todo):
    space.write("r", space.text("r").replace("theirs one", "edited"))
    assert space.fails("add", "x", "--repo", "r")["code"] == "conflict"
    ai_todo("list", complains=True)
