import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.trackers import check_sound, command_in, facts, put, source_of
from tests.support import commit_all, snapshot, warnings_of
from workspace_todo.sources.kinds.backlog import BacklogFolder

CONFIG = 'project_name: "api"\nstatuses: ["To Do", "In Progress", "Done"]\n'
BODY = """
## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Keys leak.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 Old keys fail
<!-- AC:END -->

## Implementation Notes

Tried twice.
"""


def page(name, status="To Do", more="", body=""):
    return f"---\nid: {name}\ntitle: Do {name}\nstatus: {status}\n{more}\n---\n{body}"


def add(api, name, *details, folder="backlog/tasks", **more):
    return put(api, f"{folder}/{name.lower()} - Do.md", page(name, *details, **more))


def read(*pages, config=CONFIG):
    parts = {f"/r/backlog/tasks/task-{number} - Do.md": text.encode() for number, text in enumerate(pages, 1)}
    return source_of(BacklogFolder, "/r/backlog").read_parts({"/r/backlog/config.yml": config.encode(), **parts})


@pytest.fixture
def api(space):
    folder = space.repo("api")
    put(folder, "backlog/config.yml", CONFIG)
    return folder


def test_a_file_is_one_task_and_its_boxes_are_notes(space, api):
    more = "assignee:\n  - '@sam'\nlabels: [auth, ui]\npriority: high\ndue_date: 2027-03-01"
    file = add(api, "BACK-355.05", "In Progress", more, BODY)
    (task,) = space.tasks()
    wanted = {"ref": "api#backlog/back-355.05", "id": "BACK-355.05", "state": "active", "file": str(file), "line": 1}
    wanted |= {"owner": "sam", "tags": ["auth", "ui"], "priority": 1, "due": "2027-03-01"}
    wanted |= {"notes": ["Keys leak.", "[x] #1 Old keys fail"]}
    assert {name: task[name] for name in wanted} == wanted


def test_which_folders_hold_tasks(space, api):
    folders = ["tasks", "tasks/epic", "completed", "archive/tasks", "drafts", "archive/drafts", "docs", "milestones"]
    for number, folder in enumerate(folders, 1):
        add(api, f"task-{number}", folder=f"backlog/{folder}")
    put(api, "backlog/tasks/epic/design-notes.md", "# Notes\n")
    assert list(facts(space, "id", "state", "archived").values()) == [
        ("task-1", "open", False),
        ("task-2", "open", False),
        ("task-3", "done", True),
        ("task-4", "open", True),
    ]
    assert space.ok("list")["warnings"] == []


@pytest.mark.parametrize(
    ("statuses", "states"),
    [
        ("Offen, In Arbeit, Fertig", "open active done"),
        ("Ideas, Groomed, Doing, QA, Shipped", "open open active active done"),
        ("To Do, Blocked, On Hold, In Review, Done", "open open+blocked open+deferred active+review done"),
        ("To Do, Done, Released", "open active done"),
        ("To Do, Done, Won't Do", "open done cancelled"),
    ],
)
def test_the_configured_statuses_decide_the_state(statuses, states):
    pages = (page(f"task-{number}", status.upper()) for number, status in enumerate(statuses.split(", ")))
    tasks = read(*pages, config=f"statuses: [{statuses}]").tasks
    assert ["+".join([task.state, *task.tags]) for task in tasks] == states.split()


def test_a_status_that_is_not_configured_is_a_guess():
    tasks = read(page("task-1", "Completed", "updated_date: '2026-01-02 10:00'"), page("task-2", "Odd")).tasks
    assert [(task.state, task.inferred, task.closed) for task in tasks] == [
        ("done", True, "2026-01-02"),
        ("open", False, None),
    ]


def test_configured_priorities_are_ranked():
    pages = (page(f"task-{n}", more=f"priority: {name}") for n, name in enumerate(["now", "soon", "never", "odd"]))
    tasks = read(*pages, config="priorities: [Now, Soon, Maybe, Never]").tasks
    assert [task.priority for task in tasks] == [0, 1, 3, None]


def test_ids_match_in_any_spelling_and_a_missing_dependency_blocks(space, api):
    add(api, "TASK-01", "Done")
    add(api, "TASK-01.1")
    add(api, "TASK-2", more="parent_task_id: task-1\ndependencies: [1]")
    add(api, "TASK-3", more="dependencies: [task-002]")
    add(api, "TASK-10", more="parent_task_id: task-9\ndependencies: [task-9]")
    assert facts(space, "parent", "blocked") == {
        "api#backlog/task-01": (None, False),
        "api#backlog/task-01.1": ("api#backlog/task-01", False),
        "api#backlog/task-2": ("api#backlog/task-01", False),
        "api#backlog/task-3": (None, True),
        "api#backlog/task-10": (None, True),
    }


def test_an_id_that_was_given_out_again_means_the_live_task(space, api):
    add(api, "task-1", folder="backlog/archive/tasks")
    add(api, "task-1")
    archived = facts(space, "archived")
    assert len(archived) == 2
    assert archived["api#backlog/task-1"] is False
    assert space.ok("list")["warnings"] == []


def test_a_task_is_the_same_when_read_alone():
    child = page("task-2", "Done", "parent_task_id: task-1\ndependencies: [TASK-1]")
    alone, together = read(child).tasks[0], read(child, page("TASK-1")).tasks[1]
    assert [name for name in alone.__slots__ if getattr(alone, name) != getattr(together, name)] == ["parent"]


@pytest.mark.parametrize("parser", ["C", "Python"])
@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("assignee: @sam", "owner", "sam"),
        ("assignee: [@sam, '@kim']", "owner", "sam"),
        ("assignee:\n  - @sam", "owner", "sam"),
        ("assignee: null", "owner", None),
        ("title: Fix: the `x` flag", "title", "Fix: the `x` flag"),
        ("title: [API] Use [v2]", "title", "[API] Use [v2]"),
        ("title: >-\n  Folded\n  text", "title", "Folded text"),
        ("title: 1.10", "title", "1.10"),
        ('title: "\\UFFFFFFFF"', "title", "\\UFFFFFFFF"),
        ("title: !!python/name:os.system plain", "title", "plain"),
        ("x: &a [no]\nlabels: *a", "tags", ("no",)),
        ("x: " + "[" * 950 + "]" * 950, "title", "task-1"),
        ("x: " + "[" * 30_000, "title", "task-1"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99)), "tags", ()),
    ],
    ids=lambda value: str(value)[:20],
)
def test_yaml_as_people_write_it(monkeypatch, parser, line, name, value):
    if parser == "Python":
        monkeypatch.setattr(yaml, "__with_libyaml__", False)
    (task,) = read(f"---\r\nid: task-1\r\n{line}\r\nstatus: 'Done' # at last\r\n---\r\n").tasks
    assert getattr(task, name) == value
    assert task.state == "done"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("\0", "NUL bytes"), ("# Only text\n", "no front matter"), (page("task-2", more="#" * 70_000), "longer than")],
    ids=["binary", "text", "long"],
)
def test_a_bad_file_is_said_and_hides_no_other(space, api, content, cause):
    add(api, "task-1")
    bad = put(api, "backlog/tasks/task-2 - Bad.md", content)
    answer = space.ok("list")
    assert [task["id"] for task in answer["tasks"]] == ["task-1"]
    assert warnings_of(answer).startswith(f"{bad}:1: ") and cause in warnings_of(answer)


def test_conflict_markers_are_said():
    contents = read("---\nid: task-1\n<<<<<<< HEAD\nstatus: Done\n=======\nstatus: To Do\n>>>>>>> b\n---\n")
    assert contents.tasks[0].state == "done" and "conflict markers" in contents.problems[0].message


def test_a_folder_that_only_has_the_name_is_no_source(space):
    api = space.repo("api")
    put(api, "backlog/config.yml", "size: 128\n")
    put(api, "backlog/tasks/task-queue.md", "- [ ] How it works\n")
    answer = space.ok("list", "--all")
    assert answer["tasks"] == []
    assert answer["warnings"] == []


@pytest.mark.parametrize(
    ("config", "folder", "project"),
    [
        (".backlog/config.yaml", ".backlog", "."),
        ("backlog.config.yml", "backlog", "."),
        ("backlog.config.yml", "plans/board", "."),
        ("apps/web/backlog/config.yml", "apps/web/backlog", "apps/web"),
    ],
)
def test_where_it_is_found(space, config, folder, project):
    for repo in (space.repo("api", git=True), space.repo("off", git=True, sources=False)):
        put(repo, config, "statuses:\n  - New\n  - Won\n")
        add(repo, "task-1", "New", folder=f"{folder}/tasks")
        commit_all(repo)
    assert list(facts(space, "id")) == ["api#backlog/task-1"]
    command = "backlog task edit task-1 --status Won"
    assert command_in(space.fails("done", "api#backlog/task-1")) == (command, str(space.root / "api" / project))


def test_a_new_file_is_noticed(space, api):
    assert space.tasks() == []
    add(api, "task-1")
    assert space.titles() == ["Do task-1"]


def test_a_refusal_names_the_file_and_says_when_there_is_no_command(space, api):
    file = add(api, "TASK-1", "Done")
    add(api, "TASK-2", "Done", folder="backlog/completed")
    before = snapshot(api)
    error = space.fails("reopen", "api#backlog/task-1")
    assert command_in(error)[0] == "backlog task edit TASK-1 --status 'To Do'" and str(file) in error["message"]
    assert "wtodo add --from 'api#backlog/task-2'" in space.fails("reopen", "api#backlog/task-2")["message"]
    assert snapshot(api) == before


NAMES = st.sampled_from(["id", "title", "status", "statuses", "dependencies", "parent_task_id", "labels", "  - x"])
PIECES = [
    "task-1",
    "TASK-01",
    "task-2",
    "1.1",
    "[",
    "]",
    "{",
    ", ",
    "&a ",
    "*a",
    "@",
    "'",
    '"\\ud800"',
    ": ",
    "\n",
    "/",
]
VALUES = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=3).map("".join)
YAML = st.lists(st.tuples(NAMES, VALUES).map(": ".join), max_size=5).map("\n".join)


@given(st.lists(YAML, max_size=4), YAML)
def test_any_front_matter_is_read_soundly(fronts, config):
    check_sound(read(*(f"---\n{front}\n---\n" for front in fronts), config=config))
