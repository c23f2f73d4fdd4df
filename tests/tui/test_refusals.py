"""A change that cannot be made is a message, and loses nothing that was typed."""

import json

from tests.support import Space, put, snapshot
from tests.tui.driving import at_the_board
from workspace_todo.system.storage.locks import lock_folder


def test_a_read_only_source_gives_its_own_tools_command_and_keeps_the_text(space):
    issue = {"id": "bd-a1", "title": "Rotate keys", "status": "open"}
    put(space.repo("api"), {".beads/issues.jsonl": json.dumps(issue) + "\n"})
    before = snapshot(space.root)
    with at_the_board(space) as user:
        assert user.sees("(read-only)")
        user.press("d")
        assert user.sees("bd close bd-a1")
        user.press("n")
        user.type("A long thought")
        user.press("enter")
        assert user.app.screen.query_one("Input").value == "A long thought"
    assert snapshot(space.root) == before


def test_a_bad_date_can_be_corrected_in_the_same_dialog(space):
    space.repo("api", "- [ ] Rotate keys\n")
    with at_the_board(space) as user:
        user.press("e")
        user.type(" now")
        user.press("tab", "tab")
        user.type("someday")
        user.press("enter")
        assert space.text("api") == "- [ ] Rotate keys\n"
        user.press("ctrl+u")
        user.type("2031-01-01")
        user.press("enter")
    assert space.task("Rotate keys now")["due"] == "2031-01-01"


def test_a_number_that_has_passed_to_another_task_is_not_acted_on(space):
    space.repo("api", "- [ ] **#1** Rotate keys\n")
    with at_the_board(space) as user:
        user.press("n")
        user.type("About the keys")
        space.write("api", "- [ ] **#1** Drop the database\n")
        user.press("enter")
        assert user.sees("has changed since you saw it")
        assert user.sees("About the keys")
    assert space.text("api") == "- [ ] **#1** Drop the database\n"


def test_a_held_lock_is_a_message_and_the_same_key_works_afterwards(space):
    api = space.repo("api", "- [ ] Rotate keys\n")
    space.configure("[workspace]\nlock_timeout = 0.05")
    with at_the_board(space) as user:
        user.press("n")
        user.type("Soon")
        with lock_folder(str(api), 1):
            user.press("enter")
        assert user.sees("another wtodo has held")
        user.press("enter")
    assert space.task("Rotate keys")["notes"] == ["Soon"]


def test_the_cursor_moves_while_a_change_waits_for_a_lock(space):
    api = space.repo("api", "- [ ] One\n- [ ] Two\n- [ ] Three\n")
    space.configure("[workspace]\nlock_timeout = 120")
    with at_the_board(space) as user:
        with lock_folder(str(api), 1):
            user.press_without_waiting("d", "G")
            assert user.selected == "Three"
            assert space.titles() == ["One", "Two", "Three"]
        user.wait_until(lambda: user.titles == ["Two", "Three"])
        assert user.selected == "Three"


def test_without_a_configuration_it_is_read_only_and_says_how_to_change_that(tmp_path):
    space = Space(tmp_path / "work", None)
    put(space.root, {"api/.git/HEAD": "ref: refs/heads/main\n", "api/TODO.md": "- [ ] Rotate keys\n"})
    before = sorted(space.root.rglob("*"))
    with at_the_board(space) as user:
        assert user.sees("wtodo init")
        user.press("d", "s", "a", "u")
        assert user.titles == ["Rotate keys"]
    assert sorted(space.root.rglob("*")) == before
    assert space.text("api") == "- [ ] Rotate keys\n"


def test_outside_a_terminal_it_says_so(space):
    result = space.run("board")
    assert result.code == 2
    assert result.out == ""
    assert "the board needs a terminal" in result.err
