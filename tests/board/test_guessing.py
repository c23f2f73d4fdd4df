"""Naming a task by its words, or by the start of its handle."""

import pytest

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
        ("google ai", "Add the Google AI provider"),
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
    assert (error["code"], "api#7.1" in error["message"], "api#8.1" in error["message"]) == ("ambiguous", True, True)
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
