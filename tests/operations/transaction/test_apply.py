"""What `apply` and its transaction do around an operation: dry runs, retries, commits, the index and the answer."""

import os

import pytest

from tests.support import git, put, snapshot
from tests.systems import posix_only
from workspace_todo.errors import Refused
from workspace_todo.operations import lifecycle
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.system.storage.journal import ChangedMeanwhile

ONE = "- [ ] **#1** a\n"


def finish(*refs):
    return lambda change: lifecycle.done(change, change.resolve_all(refs))


def test_a_dry_run_shows_the_change_and_writes_nothing(space):
    space.repo("r", ONE)
    outcome = apply(space.context(), finish("r#1"), dry_run=True)
    assert "-- [ ] **#1** a\n+- [x] **#1** a\n" in outcome.diff
    assert space.text("r") == ONE


def test_an_attempt_that_is_given_up_takes_only_its_own_warnings_along(space):
    space.repo("r", ONE)
    context, attempts = space.context(), []
    context.warn(None, "from before")

    def operation(change):
        attempts.append(change)
        context.warn(None, f"attempt {len(attempts)}")
        if len(attempts) == 1:
            raise ChangedMeanwhile("it changed")

    apply(context, operation)
    assert [message for _, message in context.warnings] == ["from before", "attempt 2"]


def test_a_change_that_does_nothing_leaves_nothing_to_undo(space):
    space.repo("r", "- [x] **#1** a\n")
    apply(space.context(), finish("r#1"))
    assert space.fails("undo")["code"] == "not_found"


def test_the_outcome_names_the_topmost_tasks_that_were_freed(space):
    waiting = "- [ ] **#2** b\n  > depends-on: #1\n  - [ ] **#2.1** step\n- [ ] **#3** c\n  > depends-on: #1, #2\n"
    space.repo("r", ONE + waiting)
    assert [task.ref for task in apply(space.context(), finish("r#1")).unblocked] == ["r#2"]


@pytest.mark.parametrize(
    ("auto_commit", "wanted", "committed"),
    [(False, None, ()), (True, None, ("r",)), (True, False, ()), (False, True, ("r",))],
)
def test_the_caller_overrides_auto_commit(space, auto_commit, wanted, committed):
    folder = space.repo("r", ONE, git=True, auto_commit=auto_commit)
    assert apply(space.context(), finish("r#1"), commit=wanted).committed == committed
    assert git(folder, "log", "-1", "--format=%B") == ("wtodo: done r#1 a" if committed else "start")


def test_a_long_subject_ends_at_a_word_and_the_body_has_it_all(space):
    title = " ".join(["calibrate"] * 9)
    folder = space.repo("r", f"- [ ] **#1** {title}\n", git=True)
    apply(space.context(), finish("r#1"), commit=True)
    assert git(folder, "log", "-1", "--format=%s").endswith(" calibrate…")
    assert git(folder, "log", "-1", "--format=%b") == f"done r#1 {title}"


@posix_only
def test_two_repos_that_share_a_file_are_not_both_written(space):
    space.repo("a", ONE + "- [ ] **#2** b\n")
    space.repo("b", path="a", todo="LINK.md")
    os.symlink("TODO.md", space.root / "a" / "LINK.md")
    before = snapshot(space.root)
    with pytest.raises(Refused, match="share one file"):
        apply(space.context(), finish("a#1", "b#2"))
    assert snapshot(space.root) == before


def test_the_index_follows_a_change(space):
    space.repo("r", ONE)
    space.ok("sync")
    apply(space.context(), finish("r#1"))
    assert "| 0 | 0 | 1 |" in space.text("workspace")


def test_a_file_that_is_empty_while_ai_todo_saves_it_is_waited_for(space):
    put(space.repo("r", ""), {".ai-todo/.ai-todo.serial": "2"})
    saved = ONE + "- [ ] **#2** b\n"

    def operation(change):
        change.task_set.files()
        space.write("r", saved)
        finish("r#2")(change)

    assert [task.ref for task in apply(space.context(), operation).tasks] == ["r#2"]


def test_a_file_of_ai_todo_that_stays_empty_is_written_in_the_end(space):
    put(space.repo("r", ""), {".ai-todo/.ai-todo.serial": "0"})
    space.ok("add", "First", "--repo", "r")
    assert space.titles() == ["First"]
