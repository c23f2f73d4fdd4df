"""What the board shows, and how it follows the files."""

import json

import pytest
from rich.cells import cell_len

from tests.agent import Agent
from tests.support import git, put
from tests.tui.driving import at_the_board
from workspace_todo.tui.keys import KEYS


def many(count):
    return "".join(f"- [ ] Task number {number}\n" for number in range(count))


def line_of_the_cursor(user):
    return next(number for number, line in enumerate(user.lines) if f"○ {user.selected} " in line)


def test_a_change_from_outside_keeps_the_selection_where_it_was_on_the_screen(space):
    space.repo("api", many(200))
    with at_the_board(space) as user:
        user.press("pagedown", "pagedown", "k", "k")
        selected, line = user.selected, line_of_the_cursor(user)
        space.write("api", "- [ ] First\n- [ ] Second\n" + many(200))
        user.wait_until(lambda: "First" in user.titles)
        assert user.selected == selected
        assert line_of_the_cursor(user) == line


def test_the_cursor_follows_a_task_that_is_moved_or_retitled_elsewhere(space):
    space.repo("api", many(3))
    space.repo("web", "- [ ] Other\n")
    with at_the_board(space) as user:
        user.press("j")
        space.ok("edit", space.ref("Task number 1"), "--title", "Something else")
        assert user.sees("Something else")
        space.ok("move", space.ref("Something else"), "web")
        user.wait_until(lambda: user.titles[-1] == "Something else")
        assert user.panes.selected.repo == "web"


def test_it_follows_git_a_new_source_and_a_new_member(space):
    api = space.repo("api", "- [ ] Rotate keys\n", git=True)
    with at_the_board(space, size=(200, 60)) as user:
        git(api, "checkout", "-qb", "login")
        assert user.sees("login")
        put(api, {"ROADMAP.md": "- [ ] Go global\n"})
        assert user.sees("Go global")
        space.repo("web", "- [ ] Dark theme\n")
        assert user.sees("Dark theme")


def test_a_broken_configuration_is_told_until_it_is_mended(space):
    space.repo("api", "- [ ] Rotate keys\n")
    whole = space.config.read_text()
    with at_the_board(space) as user:
        space.config.write_text("[[repo")
        assert user.sees("The board is out of date")
        assert user.titles == ["Rotate keys"]
        space.config.write_text(whole)
        user.wait_until(lambda: "out of date" not in user.screen)


def test_a_broken_repo_is_a_marked_row_among_the_others(space):
    space.repo("api", b"\x00\x01\x02binary")
    space.repo("web", "- [ ] Dark theme\n")
    with at_the_board(space) as user:
        assert user.sees("! api")
        assert user.selected == "Dark theme"


def test_the_strip_shows_an_agents_repo_task_and_file_and_not_the_users_words(space):
    api = space.repo("api", "- [ ] **#1** Rotate keys\n")
    events = [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "The password is swordfish, so rotate it"},
        {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(api / "vault.py")}},
    ]
    with at_the_board(space) as user:
        for event in events:
            space.run("hook", "claude", stdin=json.dumps({"session_id": "s1", "cwd": str(api), **event}))
        space.ok("--session", "s1", "start", "api#1")
        assert user.sees("robin (claude) api#1 Rotate keys  vault.py")
        assert "swordfish" not in user.screen


def test_an_agent_that_has_finished_its_task_is_still_shown_in_that_repo(space):
    space.repo("api", "- [ ] **#1** Rotate keys\n")
    start = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "s1", "cwd": str(space.root)}
    space.run("hook", "claude", stdin=json.dumps(start))
    with at_the_board(space) as user:
        assert user.sees("robin (claude) in no repo yet")
        space.ok("--session", "s1", "done", "api#1")
        assert user.sees("robin (claude) api")
    assert "between tasks" in space.run("status").out


def test_the_detail_has_notes_links_file_and_history(space):
    space.repo("api", "- [ ] **#1** Rotate keys\n- [ ] **#2** Buy a vault\n- [ ] **#3** Tell the users\n")
    space.ok("link", "api#1", "--depends-on", "api#2", "--blocks", "api#3")
    space.ok("note", "api#1", "Old keys stay for a day")
    with at_the_board(space, size=(200, 60)) as user:
        for text in ("Blocked by", "api#2 Buy a vault", "Unblocks", "api#3 Tell the users", "TODO.md:1", "for a day"):
            assert user.sees(text)
        assert user.sees("linked by robin")


def test_today_and_a_goal_show_their_own_tasks(space):
    space.repo("api", "- [ ] Plain\n- [ ] Late due:2020-01-01\n- [ ] Far off defer:2999-01-01\n")
    space.ok("add", "Launch", "--repo", "workspace", "--depends-on", space.ref("Plain"))
    with at_the_board(space) as user:
        user.look_at("Today")
        user.wait_until(lambda: user.titles == ["Late", "Plain"])
        user.look_at("Launch")
        assert user.titles == ["Launch", "Plain"]


def test_columns_sort_tasks_by_state_and_the_cursor_follows_its_card(space):
    space.repo("api", "- [ ] **#1** Open one\n- [ ] **#2** Waiting one\n- [x] **#3** Done one\n- [ ] **#4** Last\n")
    space.ok("link", "api#2", "--depends-on", "api#1")
    with at_the_board(space) as user:
        user.press("c", "s")
        cards = [[row.task.title for row in column.rows if row.task] for column in user.panes.columns]
        assert cards == [["Last"], ["Open one"], ["Waiting one"], ["Done one"]]
        assert user.selected == "Open one"


def test_it_takes_the_filters_of_list(space):
    space.repo("api", "- [ ] Crash #bug\n- [ ] Idea\n")
    with at_the_board(space, tags=("bug",)) as user:
        assert user.titles == ["Crash"]


def test_task_text_stays_text(space):
    title = "[bold red]Loud[/] [@click=app.quit]here[/] :smile: \x1b[31m\x1b]0;title\x07end"
    space.repo("api", f"## [red]Heading[/]\n\n- [ ] {title}\n  > [blink]a note[/]\n")
    with at_the_board(space, size=(200, 60)) as user:
        for text in ("[bold red]Loud[/] [@click=app.quit]here[/] :smile:", "[red]Heading[/]", "[blink]a note[/]"):
            assert user.sees(text)
        for keys in ([], ["e"], ["escape", "m"], ["escape", "s"]):
            user.press(*keys)
            assert not {"\x1b", "\x07"} & set(user.screen)
        assert user.screen.count("[bold red]Loud[/]") == 3  # the row, the detail and the message


@pytest.mark.parametrize("size", [(80, 24), (200, 60), (40, 12)])
def test_wide_letters_keep_the_panes_in_line(space, size):
    space.repo("网站", "- [ ] " + "修复登录页面的验证码" * 15 + " due:2020-01-01\n- [ ] a" + "漢" * 120 + "\n")
    with at_the_board(space, size=size) as user:
        for key in ("j", "c", "e"):
            user.press(key)
            assert {cell_len(line) for line in user.lines} == {size[0]}


def test_the_footer_and_the_help_fit_80_by_24(space):
    space.repo("api", many(3))
    with at_the_board(space, size=(80, 24)) as user:
        assert [key.shown for key in KEYS if key.label and f"{key.shown} {key.label}" not in user.screen] == ["y"]
        user.press("question_mark")
        assert [key.meaning for key in KEYS if key.meaning not in user.screen] == []


def test_with_no_colour_the_cursor_still_shows(space, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    space.repo("api", "- [ ] Crash #bug #p0\n")
    with at_the_board(space) as user:
        segments = [segment for strip in user.strips for segment in strip if segment.style]
        assert [
            segment.text for segment in segments if segment.style.color and not segment.style.color.is_default
        ] == []
        assert any("Crash" in segment.text and segment.style.reverse for segment in segments)


def test_tasks_on_a_branch_come_and_go_with_it(space, tmp_path):
    api = space.repo("api", "- [ ] **#1** Rotate keys\n", git=True)
    with at_the_board(space) as user:
        git(api, "worktree", "add", "-q", "-b", "side", tmp_path / "side")
        put(tmp_path / "side", {"TODO.md": "- [x] **#1** Rotate keys\n- [ ] **#2** Buy a vault\n"})
        assert user.sees("Rotate keys (done on side, not merged)")
        assert user.sees("Buy a vault (added on side, not merged)")
        user.press("down", "d")
        assert user.sees("api#2 is only on the branch side")
        git(api, "worktree", "remove", "--force", tmp_path / "side")
        user.wait_until(lambda: user.titles == ["Rotate keys"])


def test_what_needs_the_user_has_a_view_that_follows_the_agents(space):
    space.repo("api", "- [ ] **#1** Rotate keys\n- [ ] **#2** Retire the endpoint #review\n")
    agent = Agent(space)
    agent.send("start")
    agent.runs("start", "api#1")
    with at_the_board(space) as user:
        user.look_at("Needs you")
        assert user.sees("s in review")
        agent.send("PermissionRequest", tool_name="Bash")
        assert user.sees("s robin (claude) asks for a permission")
        agent.edits("api/vault.py")
        user.wait_until(lambda: "asks for" not in user.screen)
