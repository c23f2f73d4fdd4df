"""A draft applies its own edits, and refuses those that would change the meaning of a line which they did not touch."""

import pytest

from workspace_todo.errors import Refused
from workspace_todo.formats.core import draft as draft_module
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.markdown.reader import scan


def draft_of(text, reader=scan):
    return Draft(text.encode(), reader=reader)


@pytest.mark.parametrize(
    ("text", "after", "new_line", "harmed"),
    [
        pytest.param("- [ ] a\n- [ ] b\n", 1, "```", 2, id="a task is hidden"),
        pytest.param("- [ ] a\n- [ ] b\n", 1, "## In Progress", 2, id="another state"),
        pytest.param("- [x] a\n- [x] b\n", 1, "## Archive", 2, id="archived"),
        pytest.param("- [ ] a\n  - [ ] b\n", 1, "- [ ] c", 2, id="another parent"),
        pytest.param("- [ ] a\n  > why\n", 1, "- [ ] c", 2, id="a note goes to another task"),
        pytest.param("- [ ] a\n```\n- [ ] b\n```\n", 2, "```", 3, id="an example becomes a task"),
    ],
)
def test_an_edit_that_changes_how_another_line_reads_is_refused(text, after, new_line, harmed):
    draft = draft_of(text)
    draft.insert(after, [new_line])
    with pytest.raises(Refused, match=f"would change how line {harmed} is read"):
        draft.result()


def test_a_line_that_was_rewritten_or_announced_may_read_differently():
    draft = draft_of("- [ ] a\n- [ ] b\n")
    draft.replace(1, "- [x] a")
    draft.insert(1, ["## In Progress"])
    draft.expect_change(2)
    assert draft.result() == b"- [x] a\n## In Progress\n- [ ] b\n"


def test_writing_the_same_text_again_is_no_licence_to_change_its_meaning():
    draft = draft_of("- [ ] a\n")
    draft.replace(1, "- [ ] a")
    draft.insert(0, ["## In Progress"])
    with pytest.raises(Refused, match="line 1"):
        draft.result()


def moved_to_the_end(text):
    draft = draft_of(text)
    draft.insert(len(draft.lines), [draft.lines[0]])
    draft.remove([1])
    return draft.result()


def test_a_task_that_moves_may_change_its_state_but_must_stay_a_task():
    assert moved_to_the_end("- [ ] a\n## In Progress\n") == b"## In Progress\n- [ ] a\n"
    with pytest.raises(Refused, match="line 1"):
        moved_to_the_end("- [ ] a\n- [ ] b\n```\n")


def test_ids_keep_a_parent_whatever_comes_between():
    draft = draft_of("- [ ] **#1** a\n  - [ ] **#1.1** b\n")
    draft.insert(1, ["- [ ] **#2** c"])
    assert draft.result().count(b"\n") == 3


def test_bullets_become_tasks_when_the_last_box_goes():
    draft = draft_of("- [ ] a\n- b\n")
    draft.remove([1])
    assert draft.result() == b"- b\n"


def test_a_first_box_must_not_hide_the_bullets():
    draft = draft_of("- a\n")
    draft.insert(1, ["- [ ] b"])
    with pytest.raises(Refused, match="line 1"):
        draft.result()


@pytest.mark.parametrize(
    ("text", "after", "expected"),
    [
        ("- [ ] a\r\n", 0, b"- [ ] new\r\n- [ ] a\r\n"),
        ("- [ ] a\n- [ ] b\r\n", 2, b"- [ ] a\n- [ ] b\r\n- [ ] new\r\n"),
        ("- [ ] a\r\n- [ ] b", 2, b"- [ ] a\r\n- [ ] b\r\n- [ ] new"),
    ],
)
def test_a_new_line_ends_as_the_one_above_it(text, after, expected):
    draft = draft_of(text)
    draft.insert(after, ["- [ ] new"])
    assert draft.result() == expected


def test_a_file_must_not_grow_past_the_limit(monkeypatch):
    draft = draft_of("- [ ] a\n")
    draft.insert(1, ["- [ ] b"])
    monkeypatch.setattr(draft_module, "MAX_BYTES", 16)
    assert len(draft.result()) == 16
    monkeypatch.setattr(draft_module, "MAX_BYTES", 15)
    with pytest.raises(Refused, match="limit"):
        draft.result()


def test_a_task_is_found_by_its_token_with_the_edits_applied():
    draft = draft_of("- [ ] a\n")
    draft.insert(0, ["- [ ] new"])
    draft.replace(1, "- [ ] reworded")
    assert draft.task(1).title == "reworded"
    assert draft.task(1).line == 2
    draft.remove([2])
    assert draft.find(1) is None


def test_edits_to_many_tasks_cost_one_more_reading():
    readings = []

    def reader(lines):
        readings.append(lines)
        return scan(lines)

    draft = draft_of("- [ ] a\n- [ ] b\n- [ ] c\n", reader)
    with draft.editing():
        for task in draft.each([1, 2, 3]):
            draft.replace(task.line, f"- [x] {task.title}")
    assert [task.state for task in draft.document.tasks] == ["done"] * 3
    draft.result()
    assert len(readings) == 2


def test_a_blank_line_may_come_to_lie_between_two_notes():
    draft = draft_of("- [ ] a\n  > one\n  >\n")
    draft.insert(3, ["  > two"])
    assert draft.task(1).notes == ("one", "", "two")
    assert draft.result().endswith(b"two\n")
