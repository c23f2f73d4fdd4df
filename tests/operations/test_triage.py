import os

import pytest

from tests.support import snapshot, warnings_of
from tests.systems import posix_only
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.operations.triage import carry_out, propose
from workspace_todo.tasks.task_set import TaskSet

INBOX = """\
- [ ] **#1** Charge the gopro
  > owner: sam
  - [x] **#1.1** Find the cable
- [ ] **#2** Scrub the ZFS pool twice
- [ ] **#3** Book the dentist
- [ ] **#4** Ansible for the gopro
- [x] **#5** Sell the old gopro
"""


@pytest.fixture
def inbox(space):
    space.repo("GoProX", "- [ ] **#1** Decode the GPMF telemetry\n", keywords=["gopro"])
    space.repo("pi-infra", "- [ ] **#1** Scrub the ZFS pool\n", keywords=["ansible"])
    space.write("workspace", INBOX)
    return space


def repos(answer):
    return {route["ref"].removeprefix("workspace#"): route["repo"] for route in answer["routes"]}


def test_it_proposes_the_same_from_anywhere_and_writes_nothing(inbox):
    before = snapshot(inbox.root)
    inbox.run("triage", "--apply", "--dry-run")
    answer = inbox.ok("triage", cwd="pi-infra")
    assert repos(answer) == {"1": "GoProX", "2": "pi-infra", "3": None, "4": None}
    assert answer == inbox.ok("triage")
    assert [task["ref"] for task in answer["tasks"]] == [route["ref"] for route in answer["routes"]]
    assert snapshot(inbox.root) == before


def test_apply_moves_the_sure_ones_and_one_undo_takes_them_back(inbox):
    before = snapshot(inbox.root)
    answer = inbox.ok("triage", "--apply", stdin="GoProX\nGoProX\n")
    assert [task["ref"] for task in answer["tasks"]] == ["GoProX#2", "GoProX#2.1", "pi-infra#2"]
    assert answer["changes"][0]["remark"] == "was workspace#1; “gopro” is a keyword of GoProX"
    assert inbox.task("Charge the gopro")["owner"] == "sam"
    assert inbox.titles("--repo", "workspace") == ["Book the dentist", "Ansible for the gopro"]
    inbox.ok("undo")
    assert snapshot(inbox.root) == before


@pytest.mark.parametrize(
    "goal",
    [
        "Charge the gopro\n  > depends-on: GoProX#1, pi-infra#1",
        "Run GoProX on pi-infra",
        "Charge the gopro\n  - [ ] GoProX: one\n  - [ ] pi-infra: two",
        "workspace: Charge the gopro",
        "[GoProX](GoProX/TODO.md)",
    ],
)
def test_a_goal_stays(inbox, goal):
    inbox.write("workspace", f"- [ ] {goal}\n")
    answer = inbox.ok("triage", "--apply")
    assert [(route["repo"], route["stays"]) for route in answer["routes"]] == [(None, True)]
    assert answer["files"] == []


def test_a_task_added_with_the_workspace_prefix_stays(inbox):
    inbox.write("workspace", "")
    inbox.ok("add", "workspace: Charge the gopro")
    assert [route["stays"] for route in inbox.ok("triage", "--apply")["routes"]] == [True]


@pytest.mark.parametrize(
    ("task", "repo", "candidates"),
    [
        ("Look into it #gopro", "GoProX", ["GoProX"]),
        ("Look into it\n  > the ZFS pool needs a scrub", "pi-infra", ["pi-infra"]),
        ("Look into it\n  - [ ] Charge the gopro", "GoProX", ["GoProX"]),
        ("Look into it\n  > depends-on: GoProX#1", None, ["GoProX"]),
        ("Charge the gopro\n  > depends-on: pi-infra#1", None, ["GoProX", "pi-infra"]),
        ("GoProX: Look into it\n  > depends-on: pi-infra#1", "GoProX", ["GoProX"]),
    ],
)
def test_what_is_under_a_task_counts(inbox, task, repo, candidates):
    inbox.write("workspace", f"- [ ] {task}\n")
    (route,) = inbox.ok("triage")["routes"]
    assert (route["repo"], route["candidates"], route["stays"]) == (repo, candidates, False)


def test_a_move_that_a_file_refuses_holds_up_no_other(inbox):
    inbox.write("GoProX", "- A plain list\n")
    answer = inbox.ok("triage", "--apply")
    assert repos(answer) == {"1": None, "2": "pi-infra", "3": None, "4": None}
    assert "workspace#1 was not moved" in warnings_of(answer)
    assert inbox.task("Charge the gopro")["repo"] == "workspace"
    assert inbox.task("Scrub the ZFS pool twice")["repo"] == "pi-infra"


def test_a_task_that_changed_since_the_proposal_is_left(inbox):
    context = inbox.context()
    proposals = propose(TaskSet(context))
    inbox.write("workspace", INBOX.replace("Charge the gopro", "Water the plants"))
    outcome = apply(context, lambda change: carry_out(change, proposals))
    assert [task.ref for task in outcome.tasks] == ["pi-infra#2"]
    assert ("workspace", "workspace#1 was not moved: it has changed meanwhile") in context.warnings


@posix_only
@pytest.mark.parametrize(
    ("typed", "homes"),
    [
        ("pi-infar\npi-infra\n1\n", ["pi-infra", "GoProX"]),
        ("\n2\n", ["workspace", "pi-infra"]),
        ("\x04", ["workspace", "workspace"]),
    ],
)
def test_on_a_terminal_it_asks_about_the_rest(inbox, typed, homes):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, typed.encode())
    with inbox.spawn("triage", "--apply", stdin=terminal, stderr=terminal) as process:
        try:
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    assert [inbox.task(title)["repo"] for title in ("Book the dentist", "Ansible for the gopro")] == homes
    assert inbox.task("Charge the gopro")["repo"] == "GoProX"


def test_an_empty_inbox_is_success_and_a_stray_flag_is_not(space):
    assert space.run("triage") == space.run("triage", "--apply") == (0, "The inbox is empty.\n", "")
    assert space.fails("triage", "--commit")["code"] == "usage"


def test_text_that_an_encoding_cannot_hold_holds_up_no_other(inbox):
    inbox.write("GoProX", "- [ ] Café\n".encode("cp1252"))
    inbox.write("workspace", "- [ ] **#1** gopro 固件\n- [ ] **#2** gopro one\n- [ ] **#3** gopro two\n")
    answer = inbox.ok("triage", "--apply")
    assert repos(answer) == {"1": None, "2": "GoProX", "3": "GoProX"}
    assert "only ASCII" in warnings_of(answer)
