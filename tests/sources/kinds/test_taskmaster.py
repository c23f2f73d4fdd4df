import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.trackers import ANYTHING, IDS, check_sound, command_in, facts, put, source_of
from tests.support import commit_all, snapshot, warnings_of
from workspace_todo.errors import Refused
from workspace_todo.sources.kinds.taskmaster import TaskmasterFile

FILE = ".taskmaster/tasks/tasks.json"


def task(number, status="pending", needs=(), **fields):
    return {"id": number, "title": f"Do {number}", "status": status, "dependencies": needs, "details": ""} | fields


def tagged(**lists):
    return json.dumps({tag: {"tasks": tasks, "metadata": {}} for tag, tasks in lists.items()}, indent=2)


def read(text):
    return source_of(TaskmasterFile, f"/r/{FILE}").read(text.encode())


@pytest.fixture
def api(space):
    return space.repo("api")


def test_tags_and_subtasks_give_the_refs(space, api):
    put(api, FILE, tagged(master=[task(3, priority="critical", subtasks=[task(2)])], login=[task(3, priority="low")]))
    assert facts(space, "id", "parent", "section", "priority") == {
        "api#taskmaster/3": ("3", None, None, 0),
        "api#taskmaster/3.2": ("3.2", "api#taskmaster/3", None, None),
        "api#taskmaster/login/3": ("3", None, "login", 3),
    }


def test_tags_that_are_spelled_alike_stay_apart():
    contents = read(tagged(**{"a b": [task(1)], "a-b": [task(1)], "a/b": [task(1)]}))
    check_sound(contents)
    assert len(contents.tasks) == 3
    assert contents.problems == []
    assert contents.tasks[1].key == "a-b/1"


def test_a_task_has_its_own_lines_and_notes():
    text = """{"tasks": [
      {"id": 1, "title": "Has \\"} {", "description": "Why", "details": "How\\nand when", "subtasks": [

        {"id": 1}
      ]},
      {"id": 2}
    ]}"""
    assert [(task.line, task.end, task.notes) for task in read(text).tasks] == [
        (2, 5, ("Why", "How", "and when")),
        (4, 4, ()),
        (6, 6, ()),
    ]


def test_a_number_is_read_as_it_is_written():
    (read_task,) = read('{"tasks": [{"id": 2.0, "dependencies": [3.10]}]}').tasks
    assert read_task.id == "2"
    assert read_task.links == (("depends-on", "3.10"),)


def test_each_status_is_a_state():
    statuses = ["pending", "in-progress", "review", "blocked", "deferred", "done", "completed", "cancelled"]
    tasks = read(tagged(master=[task(*numbered) for numbered in enumerate(statuses)])).tasks
    assert [(task.state, *task.tags) for task in tasks] == [
        *[("open",), ("active",), ("active", "review"), ("open", "blocked"), ("open", "deferred")],
        *[("done",), ("done",), ("cancelled",)],
    ]


@pytest.mark.parametrize("tag", ["master", "login"])
def test_dependencies_stay_in_their_tag_and_a_subtasks_number_is_a_sibling(space, api, tag):
    steps = [task(1), task(2, needs=[1]), task(3, needs=["1.1"])]
    tasks = [task(1, "done", subtasks=[task(1, "done")]), task(2, needs=["1"], subtasks=steps), task(3, needs=[9])]
    put(api, FILE, tagged(**{tag: tasks}, other=[task(1), task(9, "done")]))
    assert [task["id"] for task in space.tasks() if task["blocked"]] == ["2.2", "3"]


def test_a_missing_dependency_does_not_land_in_a_source_named_as_the_tag(space, api):
    put(api, FILE, tagged(docs=[task(1, needs=[9])]))
    put(api, "TODO.md", "")
    put(api, "docs/TODO.md", "- [x] **#9** A stranger\n")
    assert facts(space, "blocked") == {"api#docs/9": False, "api#taskmaster/docs/1": True}


def test_the_old_place_counts_unless_there_is_a_new_one(space, api):
    put(api, "tasks/tasks.json", json.dumps({"tasks": [task(1)]}))
    assert command_in(space.fails("done", "api#taskmaster/1"))[1] == str(api)
    put(api, FILE, tagged(master=[task(2)]))
    assert list(facts(space, "id")) == ["api#taskmaster/2"]


@pytest.mark.parametrize(
    "other",
    ['{"tasks": [{"label": "build"}]}', '{"tasks": [{"id": 1, "title": "a", "status": "new"}]}', "[1]", "// {", "\0"],
)
def test_another_programs_file_in_the_old_place_is_no_source(space, api, other):
    put(api, "tasks/tasks.json", other)
    answer = space.ok("list", "--all")
    assert answer["tasks"] == []
    assert answer["warnings"] == []


def test_it_is_found_in_a_monorepo_and_not_without_sources(space):
    for folder in (space.repo("api", git=True), space.repo("off", git=True, sources=False)):
        put(folder / "web", FILE, tagged(master=[task(1)]))
        commit_all(folder)
    assert list(facts(space, "id")) == ["api#taskmaster/1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"master": ,', "not valid JSON at line 2"),
        ("{\n<<<<<<< HEAD\n", "conflict markers"),
        ("[" * 1_000_000, "nested too deeply"),
        ("[]", "no list of tasks"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        read(text)


def test_a_bad_record_is_said_and_hides_no_other(space, api):
    twin = task(1, title="Twin", subtasks=[task(1, title="Its step")])
    put(api, FILE, tagged(master=[task(1), {"title": "no id"}, 7, twin], broken=None))
    answer = space.ok("list")
    assert [task["title"] for task in answer["tasks"]] == ["Do 1", "Twin", "Its step"]
    assert space.task("Its step")["parent"] == space.ref("Twin") != "api#taskmaster/1"
    assert "the tasks of the tag broken are no list" in warnings_of(answer)
    assert len(read((api / FILE).read_text()).problems) == 4


def test_a_refusal_names_the_command_with_its_tag(space, api):
    put(api, FILE, tagged(master=[task(1)], login=[task(1, subtasks=[task(2)])]))
    before = snapshot(api)
    done = "TASKMASTER_TAG=master task-master set-status --id=1 --status=done"
    assert command_in(space.fails("done", "api#taskmaster/1")) == (done, str(api))
    removal = "task-master remove-subtask --id=1.2 --tag=login"
    assert command_in(space.fails("delete", "api#taskmaster/login/1.2"))[0] == removal
    assert snapshot(api) == before


FIELDS = dict.fromkeys(("title", "status", "priority", "dependencies", "description"), ANYTHING)
SUBTASK = st.fixed_dictionaries({"id": IDS}, optional=FIELDS) | ANYTHING
TASK = st.fixed_dictionaries({"id": IDS, "subtasks": st.lists(SUBTASK, max_size=2) | ANYTHING}, optional=FIELDS)
LIST = st.fixed_dictionaries({"tasks": st.lists(TASK | ANYTHING, max_size=3)})


@given(st.dictionaries(IDS | st.just("master"), LIST | ANYTHING, max_size=3) | LIST)
def test_any_document_is_read_soundly_or_refused(document):
    with suppress(Refused):
        check_sound(read(json.dumps(document)))


def test_a_subtask_whose_id_is_stored_whole_keeps_it(space, api):
    steps = [task("1.1", "done"), task("1.2", needs=["1.1"]), task(3, needs=[2])]
    put(api, ".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": [task(1, subtasks=steps)]}}))
    blocked = {ref.rpartition("/")[2]: value for ref, value in facts(space, "blocked").items()}
    assert blocked == {"1": False, "1.1": False, "1.2": False, "1.3": True}


def test_a_subtask_whose_id_is_a_decimal_number_has_the_id_that_taskmaster_lists(space, api):
    put(api, ".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": [task(7, subtasks=[task(7.1)])]}}))
    assert [ref.rpartition("/")[2] for ref in facts(space, "blocked")] == ["7", "7.7.1"]


def test_a_refused_edit_says_that_edit_in_the_prompt(space, api):
    put(api, ".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": [task(1)]}}))
    command, _ = command_in(space.fails("edit", "api#taskmaster/1", "--priority", "1"))
    assert command == "task-master update-task --id=1 --prompt='Set the priority to high.' --tag=master"
