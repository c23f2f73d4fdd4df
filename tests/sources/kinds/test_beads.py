import json
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.trackers import ANYTHING, IDS, check_sound, command_in, facts, put, source_of
from tests.support import commit_all, snapshot, warnings_of
from tests.systems import posix_only
from workspace_todo.errors import Refused
from workspace_todo.model import MAX_DEPTH
from workspace_todo.sources.kinds.beads import BeadsExport
from workspace_todo.sources.kinds.common.trackers import MAX_NOTES, MAX_PROBLEMS

FILE = ".beads/issues.jsonl"


def issue(name, status="open", needs=(), **fields):
    dependencies = [{"issue_id": name, "depends_on_id": target, "type": kind} for kind, target in needs]
    return json.dumps({"id": name, "title": f"Do {name}", "status": status, "dependencies": dependencies} | fields)


def export(folder, *lines):
    return put(folder, FILE, "".join(f"{line}\n" for line in lines))


def read(data):
    return source_of(BeadsExport, f"/r/{FILE}").read(data)


@pytest.fixture
def api(space):
    return space.repo("api")


def test_an_issue_keeps_its_fields(space, api):
    fields = {"priority": 4, "assignee": "sam", "labels": ["ui"], "due_at": "2027-03-01T12:00:00Z"}
    memory = '{"_type": "memory", "key": "k", "value": "v"}'
    file = export(api, memory, "", issue("bd-a1b2", title="Two\nlines", description="Why\n\nHow", **fields))
    (task,) = space.tasks()
    wanted = {"ref": "api#beads/bd-a1b2", "id": "bd-a1b2", "title": "Two lines", "file": str(file), "line": 3}
    wanted |= {"priority": 3, "owner": "sam", "tags": ["ui"], "due": "2027-03-01", "notes": ["Why", "How"]}
    assert {name: task[name] for name in wanted} == wanted
    assert space.ok("list")["warnings"] == []


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


@posix_only
def test_a_date_is_the_day_that_its_user_typed(in_tokyo):
    line = issue("a", due_at="2027-02-28T15:00:00Z", defer_until="2027-01-31T15:00:00Z")
    (task,) = read(line.encode()).tasks
    assert (task.due, task.defer) == ("2027-03-01", "2027-02-01")


def test_each_status_is_a_state():
    statuses = ["open", "in_progress", "hooked", "blocked", "deferred", "pinned", "closed", "tombstone", "ours"]
    lines = (issue(status, status, closed_at="2026-01-02T03:04:05Z") for status in statuses)
    assert [(task.state, task.tags, task.closed) for task in read("\n".join(lines).encode()).tasks] == [
        ("open", (), None),
        ("active", (), None),
        ("active", (), None),
        ("open", ("blocked",), None),
        ("open", ("deferred",), None),
        ("open", ("pinned",), None),
        ("done", (), "2026-01-02"),
        ("deleted", (), "2026-01-02"),
        ("open", (), None),
    ]


@pytest.mark.parametrize(
    ("kind", "target", "is_blocked"),
    [
        ("blocks", "open", True),
        ("conditional-blocks", "open", True),
        ("waits-for", "open", False),
        ("discovered-from", "open", False),
        ("parent-child", "open", False),
        *(("blocks", target, False) for target in ("closed", "pinned", "tombstone", "missing")),
    ],
)
def test_what_blocks(space, api, kind, target, is_blocked):
    others = (issue(status, status) for status in ("open", "closed", "pinned", "tombstone"))
    export(api, issue("it", needs=[(kind, target)]), *others)
    assert space.task("Do it")["blocked"] == is_blocked


def test_a_parent_comes_from_a_dependency_or_else_from_the_id(space, api):
    export(api, issue("a"), issue("a.1"), issue("a.2", needs=[("parent-child", "b")]), issue("b"), issue("c.1"))
    parents = {ref: parent for ref, parent in facts(space, "parent").items() if parent}
    assert parents == {"api#beads/a.1": "api#beads/a", "api#beads/a.2": "api#beads/b"}


@pytest.mark.parametrize("length", [2, 5_000])
def test_a_circle_of_parents_is_cut_and_said(length):
    lines = (issue(f"n{n}", needs=[("parent-child", f"n{(n + 1) % length}")]) for n in range(length))
    contents = read("\n".join(lines).encode())
    check_sound(contents)
    assert "is its own ancestor" in contents.problems[0].message
    assert len(contents.problems) == -(-length // MAX_DEPTH)


@pytest.mark.parametrize(
    "bad", ["{", "[]", '{"title": "no id"}', '{"a":' * 100_000, "======="], ids=lambda bad: bad[:9]
)
def test_a_bad_line_is_said_and_hides_no_other(space, api, bad):
    file = export(api, issue("a"), bad, issue("b", priority=0).replace(": 0", ": " + "9" * 5_000))
    answer = space.ok("list")
    assert [task["id"] for task in answer["tasks"]] == ["a", "b"]
    assert warnings_of(answer).startswith(f"{file}:2: ")


def test_of_two_versions_the_newer_has_the_ref(space, api):
    export(api, issue("a", "closed", updated_at="2026-02-01"), issue("a", updated_at="2026-01-01"))
    assert facts(space, "state")["api#beads/a"] == "done"
    assert "another task has the id a too" in warnings_of(space.ok("list"))


def test_notes_and_problems_are_bounded():
    contents = read((issue("a", description="line\n" * 1_000) + "\nx" * 5_000).encode())
    assert len(contents.tasks[0].notes) == MAX_NOTES + 1
    assert len(contents.problems) == MAX_PROBLEMS + 1
    assert "the rest is in the file" in contents.tasks[0].notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings(encoding):
    assert [task.title for task in read('{"id": "a", "title": "Café"}\r\n'.encode(encoding)).tasks] == ["Café"]


def test_an_empty_export_has_no_tasks_and_other_bytes_are_refused():
    assert read(b"")[:2] == ([], [])
    with pytest.raises(Refused, match="no line of it is an issue"):
        read(b"version 1\nsize 12\n")


def test_in_a_monorepo_the_one_at_the_top_keeps_the_short_name(space):
    api = space.repo("api", git=True)
    for project in (".", "apps/web", "node_modules/x"):
        export(api / project, issue("a"))
    commit_all(api)
    assert list(facts(space, "id")) == ["api#beads/a", "api#web/beads/a"]
    assert command_in(space.fails("done", "api#web/beads/a"))[1] == str(api / "apps/web")


def test_it_is_not_read_without_sources(space):
    export(space.repo("api", sources=False), issue("a"))
    assert space.tasks() == []


def test_a_refusal_names_the_command_and_start_writes_nothing(space, api):
    export(api, issue("a; rm x"), issue("--all"))
    before, ref = snapshot(api), space.ref("Do a; rm x")
    assert command_in(space.fails("done", ref)) == (f"bd close 'a; rm x' && bd export -o {FILE}", str(api))
    assert command_in(space.fails("done", space.ref("Do --all")))[0].startswith("bd close ID ")
    space.repo("web")
    assert f"wtodo add --from '{ref}'" in space.fails("move", ref, "web")["message"]
    assert space.ok("start", ref)["tasks"][0]["state"] == "active"
    assert snapshot(api) == before


DEPENDENCY = st.fixed_dictionaries({"depends_on_id": IDS, "type": st.sampled_from(["blocks", "parent-child"])})
FIELDS = dict.fromkeys(("title", "status", "priority", "labels", "assignee", "due_at", "description"), ANYTHING)
ISSUE = st.fixed_dictionaries({"id": IDS, "dependencies": st.lists(DEPENDENCY | ANYTHING, max_size=3)}, optional=FIELDS)


@given(st.lists(ISSUE | ANYTHING, max_size=6))
def test_any_records_are_read_soundly_or_refused(records):
    with suppress(Refused):
        check_sound(read("\n".join(map(json.dumps, records)).encode()))


@pytest.mark.parametrize(
    ("children", "gate", "is_blocked"),
    [
        (["closed", "open"], "all-children", True),
        (["closed", "pinned"], "all-children", False),
        (["closed", "open"], "any-children", False),
        (["open", "open"], "any-children", True),
    ],
)
def test_waits_for_is_a_gate_on_the_children(space, api, children, gate, is_blocked):
    waits = {"depends_on_id": "all", "type": "waits-for", "metadata": json.dumps({"gate": gate})}
    rooms = (issue(f"room{n}", status, [("parent-child", "all")]) for n, status in enumerate(children))
    export(api, issue("all", "closed"), *rooms, issue("it", dependencies=[waits]))
    assert space.task("Do it")["blocked"] == is_blocked


@pytest.mark.parametrize(
    "fields",
    [{"issue_type": "gate"}, {"issue_type": "molecule"}, {"status": "pinned"}, {"pinned": True}, {"ephemeral": True}],
)
def test_what_is_no_work_is_not_offered_but_its_children_are(space, api, fields):
    export(api, issue("a", priority=0, **fields), issue("b", **fields), issue("b.1"))
    assert space.titles("--ready") == ["Do b.1"]
    assert [task["title"] for task in space.ok("next", "--limit", "9")["tasks"]] == ["Do b.1"]


def test_an_open_gate_blocks(space, api):
    export(api, issue("gate", issue_type="gate"), issue("it", needs=[("blocks", "gate")]))
    assert space.task("Do it")["blocked"]


def test_a_database_with_no_export_is_said_each_time_until_it_is_exported(space, api):
    put(api, ".beads/metadata.json", '{"backend": "dolt"}')
    assert ["bd export -o .beads/issues.jsonl" in space.run("status").err for _ in range(2)] == [True, True]
    export(api, issue("a"))
    assert (space.titles(), space.ok("status")["warnings"]) == (["Do a"], [])


def test_a_refused_edit_names_the_options_for_that_edit(space, api):
    export(api, issue("a"))
    refusal = space.fails("edit", "api#beads/a", "-p", "high", "--tag", "ui", "--due", "none", "--owner", "Sam Lee")
    assert command_in(refusal)[0].startswith("bd update a --add-label ui --priority 1 --due '' --assignee 'Sam Lee' &&")
    assert "has no command" in space.fails("edit", "api#beads/a", "--every", "1w")["message"]


def test_history_says_nothing_of_commits_from_before_the_first_export(space):
    api = space.repo("api", git=True)
    put(api, ".beads/config.yaml", "# defaults\n")
    commit_all(api)
    export(api, issue("a"))
    commit_all(api)
    assert space.ok("log")["warnings"] == []
