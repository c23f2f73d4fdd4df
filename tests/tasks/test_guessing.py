"""Naming a task by its words, or by the start of its handle."""

import pytest

from tests.dated import Dated
from tests.support import snapshot

TASKS = """\
- [ ] Add the Google AI provider
- [ ] Send email through Google
- [x] Drop the old Google AI client
- [ ] **#7** Parser
  - [ ] **#7.1** unit tests
- [ ] **#8** Release 12 of the lexer
  - [ ] **#8.1** unit tests
"""


@pytest.fixture
def api(space):
    space.repo("api", TASKS)
    space.repo("web", "- [ ] Call the api\n- [ ] 上传照片\n")


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("google provider", "Add the Google AI provider"),
        ("EMAIL", "Send email through Google"),
        ("照片", "上传照片"),
        ("web#call the", "Call the api"),
    ],
)
def test_words_that_fit_one_unfinished_task_name_it(space, api, typed, title):
    assert space.ok("done", typed)["tasks"][0]["title"] == title


def test_the_start_of_a_handle_names_it(space, api):
    ref = space.ref("Call the api")
    assert [space.ok("show", typed)["tasks"][0]["ref"] for typed in (ref[4:8], ref[:8])] == [ref, ref]


def test_several_candidates_are_listed_and_nothing_changes(space, api):
    error = space.fails("done", "unit tests")
    assert error["code"] == "ambiguous"
    assert "api#7.1" in error["message"]
    assert "api#8.1" in error["message"]
    assert space.text("api") == TASKS
    assert space.ok("done", "lexer unit tests")["tasks"][0]["ref"] == "api#8.1"


@pytest.mark.parametrize("typed", ["12", "api#12", "api#parser", "api", "nope#email"])
def test_a_number_a_whole_ref_and_a_repo_are_never_guessed_at(space, api, typed):
    assert space.fails("done", typed)["code"] == "not_found"


def test_reopen_looks_among_the_finished(space, api):
    assert space.ok("reopen", "google ai")["tasks"][0]["title"] == "Drop the old Google AI client"


def test_edit_takes_many_tasks_as_one_change_and_says_what_changed(space, api):
    answer = space.ok("edit", "email", "call api", "-p", "high", "-t", "later")
    assert [change["remark"] for change in answer["changes"]] == ["priority 1; +#later"] * 2
    assert space.ok("edit", "email", "-p", "3")["changes"][0]["remark"] == "priority 3, was 1"
    assert space.fails("edit", "email", "parser", "--title", "x")["code"] == "usage"
    space.ok("undo")
    space.ok("undo")
    assert space.text("api") == TASKS


def test_stop_looks_only_at_what_is_in_progress(space, api):
    space.ok("start", "api#8.1")
    assert space.ok("stop", "unit tests")["tasks"][0]["ref"] == "api#8.1"


def test_twins_are_listed_with_the_words_that_tell_them_apart(space, api):
    message = space.fails("done", "unit tests")["message"]
    assert "api#7.1 (unit tests ‹ Parser), api#8.1 (unit tests ‹ Release 12 of the lexer)" in message


def test_words_that_fit_only_a_finished_task_say_so(space, api):
    assert f"{space.ref('Drop the old Google AI client')} is done" in space.fails("start", "old client")["message"]
    assert "no task has the words 'new client'" in space.fails("start", "new client")["message"]


def test_a_candidates_long_title_is_cut_after_a_word(space):
    space.repo("r", "- [ ] **#1** Keep the data channels open across the restart\n- [ ] **#2** Keep going\n")
    assert "r#1 (Keep the data channels open across the…)" in space.fails("done", "keep")["message"]


@pytest.mark.parametrize("command", ["done", "cancel", "start", "delete"])
@pytest.mark.parametrize("is_pruned", [False, True])
def test_words_that_also_fit_a_finished_task_change_nothing(space, api, command, is_pruned):
    if is_pruned:
        space.ok("prune", "--older-than", "0d")
    before = space.text("api")
    error = space.fails(command, "google ai")
    assert error["code"] == "ambiguous"
    assert "Drop the old" in error["message"]
    assert space.text("api") == before
    assert space.ok("show", "google ai")["tasks"][0]["title"] == "Add the Google AI provider"


@pytest.mark.parametrize("title", ["shard 12", "shard 1.2", "shard 2.1", "shard 1b", "shard 21", "shard 1,000"])
def test_a_number_matches_only_whole(space, title):
    space.repo("r", f"- [ ] Migrate {title}\n")
    assert space.fails("done", "shard 1")["code"] == "not_found"
    assert space.ok("done", title)["tasks"][0]["state"] == "done"


@pytest.mark.parametrize("typed", ["fix login", "Fix `login`.", "r#fix login"])
def test_an_exact_title_wins(space, typed):
    space.repo("r", "- [ ] Fix login on Safari\n- [ ] Fix `login`\n- [x] Fix login again\n")
    assert space.ok("done", typed)["tasks"][0]["line"] == 2


def test_an_exact_title_may_hold_a_number_sign(space):
    space.repo("r", "- [ ] Answer issue #12\n- [ ] Answer issue #123\n")
    assert space.ok("done", "Answer issue #12")["tasks"][0]["line"] == 1


@pytest.mark.parametrize("words", ["lexer tests", "r#write lexer tests", "Write lexer tests"])
@pytest.mark.parametrize(
    ("box", "command"),
    [
        (" ", ["done"]),
        (" ", ["done", "--next"]),
        (" ", ["cancel"]),
        (" ", ["start"]),
        (" ", ["delete"]),
        (" ", ["move", "other"]),
        (" ", ["edit", "--title", "Cover the scanner"]),
        (" ", ["edit", "--priority", "1"]),
        (" ", ["note", "slow"]),
        ("x", ["reopen"]),
        ("x", ["archive"]),
    ],
)
def test_repeating_a_command_changes_nothing(space, words, box, command):
    lesser_fit = "Remove the old tests" if words == "lexer tests" else "Write lexer tests for Unicode"
    space.repo("r", f"## Lexer\n\n- [{box}] {lesser_fit}\n\n## Other\n\n- [{box}] Write lexer tests\n")
    space.repo("other", "- [ ] Paint\n")
    verb, *options = command
    space.ok(verb, words, *options)
    before = snapshot(space.root)
    space.run(verb, words, *options)
    assert snapshot(space.root) == before
    assert f"- [{box}] {lesser_fit}\n" in space.text("r")


def test_a_former_title_still_names_the_task_that_had_it(space):
    space.repo("r", "- [ ] Fix login\n")
    space.ok("edit", "fix login", "--title", "Fix login on Safari")
    assert space.ok("done", "fix login")["tasks"][0]["title"] == "Fix login on Safari"


def test_words_finish_one_round_of_a_repeating_task_at_a_time(space, set_clock):
    story = Dated(space, set_clock)
    story.repo("r", "[ ] Water the plants 🔁 every week 📅 2026-03-02\n")
    for day, following in (("03-02", "03-09"), ("03-09", "03-16")):
        story.at(f"{day} 10:00").wtodo("done", "water plants")
        assert space.fails("done", "water plants")["code"] == "ambiguous"
        assert [task["due"] for task in space.tasks("--state", "open")] == [f"2026-{following}"]
