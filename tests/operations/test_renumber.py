from tests.support import warnings_of
from workspace_todo.operations.renumber import repair_duplicate_ids
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.output.doctor.renumbered import links_to_renumbered
from workspace_todo.tasks.task_set import TaskSet

DOUBLED = """\
- [ ] **#8** first
  - [ ] **#8.1** Test
- [ ] **#8** second
  > why
  - [ ] **#8.1** Test
  - [ ] **#8.2** Ship
    > depends-on: #8.1
- [ ] **#3** waits
  > depends-on: #8, #8.2
"""


def repair(space):
    return apply(space.context(), repair_duplicate_ids)


def test_the_later_twin_is_renumbered_with_its_subtasks_and_links(space):
    space.repo("app", DOUBLED.replace("\n", "\r\n"))
    handle = space.ref("second")
    steps = repair(space).effects
    assert [(step.action, step.task.ref, step.remark) for step in steps] == [
        ("renumber", "app#9", "was app#8"),
        ("renumber", "app#9.1", "was app#8.1"),
        ("renumber", "app#9.2", "was app#8.2"),
    ]
    assert space.text("app").split("\r\n") == [
        "- [ ] **#8** first",
        "  - [ ] **#8.1** Test",
        "- [ ] **#9** second",
        "  > why",
        "  > renumbered-from: 8",
        "  - [ ] **#9.1** Test",
        "  - [ ] **#9.2** Ship",
        "    > depends-on: #9.1",
        "- [ ] **#3** waits",
        "  > depends-on: #8, #9.2",
        "",
    ]
    assert space.ok("show", "app#8")["tasks"][0]["title"] == "first"
    assert "is now app#9" in warnings_of(space.ok("show", handle))
    assert repair(space).effects == []


def test_undo_brings_the_twins_back(space):
    space.repo("app", DOUBLED)
    repair(space)
    space.ok("undo")
    assert space.text("app") == DOUBLED


def test_it_skips_ids_that_ai_todo_issued_and_raises_its_serial(space):
    serial = space.repo("app", "## Tasks\n" + "- [ ] **#1** same\n" * 3) / ".ai-todo" / ".ai-todo.serial"
    serial.parent.mkdir()
    serial.write_text("5")
    repair(space)
    assert ([task["id"] for task in space.tasks()], serial.read_text()) == (["1", "6", "7"], "7")


def test_a_file_with_conflict_markers_is_left_and_stops_no_other(space):
    marked = "<<<<<<< HEAD\n- [ ] **#1** a\n=======\n- [ ] **#1** b\n>>>>>>> side\n"
    space.repo("marked", marked)
    space.repo("app", "- [ ] **#1** a\n  - [ ] **#1.1** b\n  - [ ] **#1.1** c\n")
    outcome = repair(space)
    assert [task.ref for task in outcome.tasks] == ["app#1.2"]
    assert space.text("marked") == marked
    assert [repo for repo, _ in outcome.task_set.context.warnings] == ["marked"]


def test_other_repos_links_to_the_old_id_are_flagged(space):
    renumbered = "- [ ] **#9** second\n  > renumbered-from: 8\n  - [ ] **#9.1** step\n"
    space.repo(
        "app", f"- [ ] **#8** first\n  - [ ] **#8.2** own\n{renumbered}- [ ] near\n  > blocks: #8\n", aliases=["a"]
    )
    links = ["a#8", "app#8.1", "app#8.2", "app#9", "app#80"]
    space.repo("lib", "".join(f"- [ ] **#{n}** t\n  > depends-on: {link}\n" for n, link in enumerate(links, 1)))
    findings = links_to_renumbered(TaskSet(space.context()))
    assert [(finding.repo, finding.line, finding.message.split()[-1]) for finding in findings] == [
        ("lib", 1, "app#9"),
        ("lib", 3, "app#9.1"),
    ]
    assert "`wtodo link lib#1 --depends-on app#9`" in findings[0].remedy
