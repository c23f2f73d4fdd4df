"""Each key that changes a task, judged by the files."""

import pytest

from tests.support import put, snapshot
from tests.systems import posix_only
from tests.tui.driving import at_the_board

API = (
    "# TODO\n\n## Login\n\n- [ ] **#1** Refresh tokens\n- [ ] **#2** Lock accounts\n\n## Later\n\n- [ ] **#3** Audit\n"
)
WEB = "- [ ] **#1** Dark theme for the dashboard\n"


@pytest.fixture
def user(space):
    space.repo("api", API)
    space.repo("web", WEB)
    space.ok("sync")
    with at_the_board(space) as user:
        yield user


def titles_in(space, repo):
    return space.titles("--repo", repo)


def test_d_finishes_and_u_restores_the_bytes(space, user):
    before = snapshot(space.root)
    user.press("j", "d")
    assert "- [x] **#2** Lock accounts" in space.text("api")
    assert user.titles == ["Refresh tokens", "Audit", "Dark theme for the dashboard"]
    assert user.selected == "Audit"
    user.press("u")
    assert snapshot(space.root) == before
    assert user.selected == "Lock accounts"


def test_a_change_is_an_event_that_the_command_line_can_undo(space, user):
    user.press("d")
    space.ok("undo")
    assert space.text("api") == API


def test_d_reopens_a_card_in_the_done_column(space, user):
    user.press("d", "c", "right", "right", "right")
    assert user.selected == "Refresh tokens"
    user.press("d")
    assert space.text("api") == API


def test_x_hides_a_task_and_leaves_its_file_alone(space, user):
    user.press("x")
    assert "Refresh tokens" not in user.titles
    assert space.task("Refresh tokens")["hidden"]
    assert space.text("api") == API


def test_s_starts_and_stops(space, user):
    user.press("s")
    assert space.task("Refresh tokens")["state"] == "active"
    assert space.text("api") != API
    user.press("s")
    assert space.text("api") == API


def test_a_shows_the_route_and_then_adds(space, user):
    user.press("a")
    user.type("Light theme for the dashboard")
    assert user.sees("→ web: ")
    user.press("enter")
    assert "Light theme for the dashboard" in space.text("web")
    assert user.selected == "Light theme for the dashboard"


def test_a_adds_to_the_repo_on_show_unless_a_prefix_names_another(space, user):
    user.look_at("api")
    for title in ("Light theme for the dashboard", "web: Print view"):
        user.press("a")
        user.type(title)
        user.press("enter")
    assert "Light theme for the dashboard" in titles_in(space, "api")
    assert "Print view" in titles_in(space, "web")


def test_keys_in_a_dialog_are_text_and_escape_changes_nothing(space, user):
    before = snapshot(space.root)
    user.press("n")
    user.type("dsuJq")
    assert user.sees("dsuJq")
    user.press("escape")
    assert snapshot(space.root) == before
    assert user.app.is_running


def test_e_edits_every_field(space, user, set_clock):
    set_clock("2031-03-03T10:00")
    user.press("e")
    for typed in (" hourly", "high", "friday", "tomorrow", "auth #urgent"):
        user.type(typed)
        user.press("tab")
    user.press("enter")
    task = space.task("Refresh tokens hourly")
    assert task["priority"] == 1
    assert task["due"] == "2031-03-07"
    assert task["defer"] == "2031-03-04"
    assert {"auth", "urgent"} <= set(task["tags"])


def test_e_clears_a_field_and_keeps_what_someone_else_changed(space, user):
    space.ok("edit", "api#1", "--due", "2031-01-01")
    assert user.sees("2031-01-01")
    user.press("e", "tab", "tab", "ctrl+u")
    space.ok("edit", "api#1", "--priority", "0")
    user.press("enter")
    task = space.task("Refresh tokens")
    assert task["priority"] == 0
    assert task["due"] is None


def test_n_adds_a_note(space, user):
    user.press("n")
    user.type("Ask about expiry")
    user.press("enter")
    assert space.task("Refresh tokens")["notes"] == ["Ask about expiry"]


@pytest.mark.parametrize(
    ("typed", "repo", "section"), [("web", "web", None), ("lat", "api", "Later"), ("Soon", "api", "Soon")]
)
def test_m_moves_to_a_repo_a_section_or_a_new_section(space, user, typed, repo, section):
    user.press("m")
    user.type(typed)
    user.press("enter")
    task = space.task("Refresh tokens")
    assert task["repo"] == repo
    assert (task["section"] or None) == section
    assert user.selected == "Refresh tokens"


def test_capital_j_and_k_reorder(space, user):
    user.press("J")
    assert titles_in(space, "api") == ["Lock accounts", "Refresh tokens", "Audit"]
    user.press("K")
    assert space.text("api") == API
    user.press("K")
    assert user.sees("is the first of its list already")


def test_l_links_and_unlinks(space, user):
    for expected in (["web#1"], []):
        user.press("l")
        user.type("dark")
        user.press("enter")
        assert space.task("Refresh tokens")["depends_on"] == expected
    assert space.text("api") == API


def test_tab_in_the_link_dialog_turns_the_link_round(space, user):
    user.press("l", "tab")
    user.type("dark")
    user.press("enter")
    assert space.task("Dark theme for the dashboard")["depends_on"] == ["api#1"]


def test_space_selects_several_for_one_change(space, user):
    user.press("space", "j", "space")
    assert user.sees("2 selected")
    user.press("d")
    assert titles_in(space, "api") == ["Lock accounts"]
    user.press("u")
    assert space.text("api") == API


def test_escape_lets_go_of_the_selection(space, user):
    user.press("space", "escape", "d")
    assert titles_in(space, "api") == ["Refresh tokens", "Audit"]


def test_slash_filters_and_the_next_key_acts_on_the_first_match(space, user):
    user.press("slash")
    user.type("dark d")
    assert user.titles == ["Dark theme for the dashboard"]
    user.press("enter", "d", "escape")
    assert titles_in(space, "web") == []
    assert user.titles == ["Refresh tokens", "Lock accounts", "Audit"]


def test_y_accepts_the_proposed_repo(space, user):
    space.ok("add", "Light theme for the dashboard", "--repo", "workspace")
    user.look_at("Inbox")
    assert user.sees("y moves it to web")
    user.press("y")
    assert "Light theme for the dashboard" in titles_in(space, "web")
    assert user.sees("The inbox is empty.")


@posix_only
def test_o_opens_the_editor_at_the_line(space, user, monkeypatch, tmp_path):
    put(tmp_path, {"editor": '#!/bin/sh\nsed -i.old "${1#+}s/Lock/Unlock/" "$2"\n'})
    (tmp_path / "editor").chmod(0o755)
    monkeypatch.setenv("VISUAL", str(tmp_path / "editor"))
    user.press("j", "o")
    assert space.text("api") == API.replace("Lock", "Unlock")
    assert user.sees("Unlock accounts")


def test_the_mouse_selects_a_row_and_presses_a_key(space, user):
    user.click("Audit")
    user.click("d done")
    assert titles_in(space, "api") == ["Refresh tokens", "Lock accounts"]
    user.click("Lock accounts", times=2)
    assert user.sees("Edit api#2")


def test_keys_that_only_look_write_nothing(space, user):
    before = snapshot(space.root)
    user.press("down", "up", "G")
    assert user.selected == "Dark theme for the dashboard"
    user.press("k", "z")
    assert user.titles == ["Refresh tokens", "Lock accounts", "Dark theme for the dashboard"]
    user.press("z", "question_mark")
    assert user.sees("Undo your last change")
    user.press("d", "escape", "c")
    assert user.sees("In progress 0")
    user.press("q")
    user.wait_until(lambda: user.app.return_code is not None)
    assert user.app.return_code == 0
    assert snapshot(space.root) == before
