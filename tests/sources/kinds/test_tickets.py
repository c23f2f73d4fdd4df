"""A folder with a Markdown file for each task."""

import pytest

from tests.support import commit_all, put, warnings_of


def ticket(status, title="Export the ledger", fields=""):
    return f"---\nstatus: {status}\n{fields}---\n# {title}\n\nIdeas:\n- [ ] keep it small\n"


def repo_with(space, files, **settings):
    folder = space.repo("api", git=True, **settings)
    put(folder, files)
    commit_all(folder)
    return folder


def test_each_file_is_one_task(space):
    fields = "id: k-2\npriority: 4\nassignee: kim\ntags: [db]\ndue: 2030-01-02\ndeps: [k-1, gone]\nparent: k-1\n"
    repo_with(space, {".tickets/k-1.md": ticket("closed", "Import"), ".tickets/b.md": ticket("open", fields=fields)})
    (task,) = space.ok("list")["tasks"]
    assert (task["ref"], task["title"]) == ("api#tickets/k-2", "Export the ledger")
    assert (task["priority"], task["owner"], task["tags"], task["due"]) == (3, "kim", ["db"], "2030-01-02")
    assert (task["depends_on"], task["parent"]) == (["api#tickets/k-1"], "api#tickets/k-1")
    assert task["notes"] == ["Ideas:", "- [ ] keep it small"]


@pytest.mark.parametrize(
    ("status", "state"),
    [("todo", "open"), ("in_progress", "active"), ('"Done"', "done"), ("wontfix", "cancelled"), ("on-hold", "open")],
)
def test_its_status_gives_the_state(space, status, state):
    repo_with(space, {"issues/1.md": ticket(status)})
    assert [task["state"] for task in space.tasks()] == [state]


def test_an_unknown_status_is_open_by_a_guess(space):
    repo_with(space, {"work/1.md": ticket("done"), "work/2.md": ticket("done"), "work/3.md": ticket("simmering")})
    assert [(task["state"], task["inferred"]) for task in space.ok("list")["tasks"]] == [("open", True)]


def test_a_ticket_keeps_its_ref_and_is_finished_when_it_moves_to_done(space):
    folder = repo_with(space, {"issues/open/7.md": ticket("open"), "issues/done/6.md": ticket("done", "Import")})
    (folder / "issues/open/7.md").rename(folder / "issues/done/7.md")
    assert space.ok("show", "api#issues/7")["tasks"][0]["state"] == "done"


def test_a_new_ticket_counts_before_git_has_seen_it(space):
    folder = repo_with(space, {"tickets/1.md": ticket("open"), "tickets/README.md": "One file each.\n"})
    space.ok("list")
    put(folder, {"tickets/2.md": ticket("open", "Import")})
    assert space.titles() == ["Export the ledger", "Import"]


def test_an_ignored_folder_is_read_once_sources_names_it(space):
    repo_with(space, {".gitignore": ".tickets\n", ".tickets/1.md": ticket("open")}, sources=[".tickets/*.md"])
    assert space.titles() == ["Export the ledger"]


@pytest.mark.parametrize("statuses", [("accepted", "proposed"), ("draft", "draft"), ("active", "stable")])
def test_decisions_and_articles_are_no_tickets(space, statuses):
    repo_with(space, {f"docs/pages/{n}.md": f"---\nstatus: {status}\n---\nText\n" for n, status in enumerate(statuses)})
    assert space.tasks() == []


def test_it_is_read_only(space):
    folder = repo_with(space, {"tickets/1.md": ticket("open")})
    assert space.fails("done", "api#tickets/1")["code"] == "refused"
    assert (folder / "tickets/1.md").read_text() == ticket("open")


def test_two_with_one_id_are_both_listed(space):
    repo_with(space, {f"tickets/{name}.md": ticket("open", name, "id: 1\n") for name in "ab"})
    answer = space.ok("list")
    assert len({task["ref"] for task in answer["tasks"]}) == 2
    assert "has the id 1 too" in warnings_of(answer)
