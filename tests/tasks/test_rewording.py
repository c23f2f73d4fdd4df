"""A link survives a rewording by hand, where the old and the new task are plainly the same."""

import pytest

from tests.support import commit_all, warnings_of

TASKS = "- [ ] Parse the header\n- [ ] Add the export endpoint for invoices\n- [ ] Write the guide\n"


@pytest.fixture
def linked(space):
    space.repo("api", TASKS)
    space.write("workspace", "- [ ] Goal\n")
    space.ok("link", "goal", "--depends-on", "export endpoint")
    return space.ref("Add the export endpoint for invoices")


def test_the_ref_forwards_with_a_warning_and_doctor_rewrites_the_link(space, linked):
    space.write("api", TASKS.replace("invoices", "receipts"))
    new = space.ref("Add the export endpoint for receipts")
    answer = space.ok("list", "--repo", "workspace")
    assert answer["tasks"][0]["depends_on"] == [new]
    assert "reworded" in warnings_of(answer)
    assert space.ok("show", linked)["tasks"][0]["ref"] == new
    assert [finding["kind"] for finding in space.run("doctor", "--json").json["findings"]] == ["reworded-link"]
    fixed = space.ok("doctor", "--fix")
    assert len(fixed["fixed"]) == 1
    assert fixed["warnings"] == []
    assert new in space.text("workspace")
    space.write("api", TASKS.replace("invoices", "all receipts").replace("[ ] Add", "[x] Add"))
    assert not space.task("Goal")["blocked"]


@pytest.mark.parametrize(
    "text",
    [
        TASKS.replace("Add the export endpoint for invoices", "Add a login page"),
        "- [ ] Write the guide\n- [ ] Parse the header\n\n## Later\n- [ ] Add the export endpoint for receipts\n",
        TASKS.replace("invoices", "receipts\n- [ ] Add the export endpoint for orders"),
        "- [ ] Parse the header\n- [ ] Write the guide\n",
    ],
)
def test_in_doubt_it_still_fails(space, linked, text):
    space.write("api", text)
    assert space.ok("show", "goal")["blocked_by"] == [{"ref": linked, "problem": "does not exist"}]
    assert space.fails("done", linked)["code"] == "not_found"


def test_a_neighbour_with_the_same_words_is_not_taken_for_a_task_that_was_removed(space):
    space.repo("api", "- [ ] Add tests for the parser\n- [ ] Add tests for the lexer\n")
    space.write("workspace", "- [ ] Goal\n")
    space.ok("link", "goal", "--depends-on", "parser")
    space.write("api", "- [ ] Add tests for the lexer\n")
    assert space.ok("show", "goal")["blocked_by"][0]["problem"] == "does not exist"


def test_git_knows_the_old_title_of_a_link_that_was_written_by_hand(space):
    folder = space.repo("api", TASKS, git=True)
    space.write("workspace", f"- [ ] Goal\n  - depends-on: {space.ref('Parse the header')}\n")
    space.write("api", TASKS.replace("Parse the header", "Parse the whole header"))
    commit_all(folder)
    assert space.task("Goal")["depends_on"] == [space.ref("Parse the whole header")]


@pytest.mark.parametrize(
    "command",
    [
        "done OLD",
        "start OLD",
        "delete OLD",
        "note OLD text",
        "edit OLD -p 1",
        "move OLD workspace",
        "move header --after OLD",
        "link guide --depends-on OLD",
        "add Step --parent OLD",
    ],
)
def test_a_change_by_a_guessed_ref_is_refused_and_names_the_new_one(space, linked, command):
    reworded = TASKS.replace("invoices", "receipts")
    space.write("api", reworded)
    error = space.fails(*command.replace("OLD", linked).split())
    assert error["code"] == "refused"
    assert space.text("api") == reworded
    assert space.ref("Add the export endpoint for receipts") in error["message"]


@pytest.mark.parametrize(
    ("title", "has_a_new_neighbour", "is_found"),
    [
        ("Add the import endpoint for receipts", False, True),
        ("Add the import screen for receipts", False, False),
        ("Add the export endpoint for receipts", True, True),
        ("Add the import endpoint for receipts", True, False),
    ],
)
def test_the_fewer_neighbours_a_task_keeps_the_more_words_it_needs(space, linked, title, has_a_new_neighbour, is_found):
    below = "\n- [ ] Water plants" if has_a_new_neighbour else ""
    space.write("api", TASKS.replace("Add the export endpoint for invoices", title + below))
    assert space.task("Goal")["depends_on"] == [space.ref(title) if is_found else linked]
