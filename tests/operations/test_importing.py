"""`add -` with an export of Taskwarrior's. `tests/interop` has the real program."""

import json

import pytest

from tests.support import put, snapshot, warnings_of

NOON = "20910301T120000Z"


def record(title, **fields):
    return {"uuid": f"uuid-{title}", "status": "pending", "description": title} | fields


def bring(space, *records, options=()):
    return space.ok("add", "-", *options, stdin=json.dumps(records))


@pytest.fixture(autouse=True)
def repos(space):
    space.repo("api", "- [ ] Old\n")
    space.repo("web", "- [ ] Older\n")


def test_the_project_picks_the_repo_or_else_routing_does(space):
    records = [record("a", project="API"), record("b", project="web.ui"), record("web: c"), record("d", project="Home")]
    tasks = bring(space, *records)["tasks"]
    assert [(task["repo"], task["title"], task["tags"]) for task in tasks] == [
        ("api", "a", []),
        ("web", "b", ["web/ui"]),
        ("web", "c", []),
        ("workspace", "d", ["Home"]),
    ]


def test_it_may_come_in_a_code_fence(space):
    assert space.ok("add", "-", stdin=f"```json\n{json.dumps([record('a')])}\n```\n")["tasks"][0]["title"] == "a"


def test_it_is_one_change(space):
    before = snapshot(space.root)
    bring(space, record("a", project="api", depends="uuid-b,uuid-c"), record("b", project="web"), record("c"))
    assert space.titles("--blocked") == ["a"]
    space.ok("undo")
    assert snapshot(space.root) == before


def test_repo_and_tag_hold_for_all_and_other_options_are_refused(space):
    (task,) = bring(space, record("a", project="api"), options=["--repo", "web", "--tag", "tw"])["tasks"]
    assert (task["repo"], task["tags"]) == ("web", ["api", "tw"])
    assert space.fails("add", "-", "--due", "today", stdin=json.dumps([record("a")]))["code"] == "usage"


def test_of_a_series_only_the_earliest_unfinished_round_comes(space):
    rounds = [
        record("Rent", uuid=day, parent="t", recur="monthly", due=f"2091{day}T120000Z") for day in ("0401", "0301")
    ]
    answer = bring(space, record("Rent", uuid="t", status="recurring", recur="monthly", due=NOON), *rounds)
    assert [(task["due"], task["every"]) for task in answer["tasks"]] == [("2091-03-01", "month")]
    assert "later rounds" in warnings_of(answer)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"until": NOON}, "values of `until`"),
        ({"recur": "PT4H"}, "the rule PT4H"),
        ({"depends": ["gone"]}, "outside the export"),
        ({"tags": ["cancelled"]}, "the tag cancelled"),
        ({"priority": "X"}, "priorities"),
        ({"due": "soon"}, "dates"),
    ],
)
def test_what_is_left_out_is_said(space, fields, said):
    assert said in warnings_of(bring(space, record("a", **fields)))


@pytest.mark.parametrize(
    ("name", "text", "left_out"),
    [
        ("TODO.md", "## P1\n- [ ] x\n## P3\n- [ ] y\n", []),
        ("TODO.org", "* TODO x\n", []),
        ("todo.txt", "(A) x\n", ["annotations", "dependencies"]),
        ("TODO.md", "| Task | Status |\n|-|-|\n| x | Open |\n", ["annotations", "dependencies"]),
    ],
)
def test_each_form_takes_what_it_can_hold(space, name, text, left_out):
    put(space.repo("r"), {name: text})
    details = {"due": NOON, "wait": "20910201T120000Z", "recur": "weekly", "tags": ["a-b"], "depends": ["uuid-b"]}
    first = record("a", priority="H", annotations=[{"entry": NOON, "description": "due: never"}], **details)
    answer = bring(space, first, record("b"), options=["--repo", "r"])
    found = [(task["priority"], task["due"], task["defer"], bool(task["every"])) for task in answer["tasks"]]
    assert found == [(1, "2091-03-01", "2091-02-01", True), (None, None, None, False)]
    assert [warning["message"].split()[2] for warning in answer["warnings"]] == left_out


@pytest.mark.parametrize(
    "text",
    ['{"items": []}', '[{"title": "a"}]', '["a", "b"]', "[1, 2]", "[]", '[{"uuid": "a",', '// tasks\n[{"a": 1}]'],
)
def test_other_json_is_refused(space, text):
    assert space.fails("add", "-", "--repo", "api", stdin=text)["code"] == "usage"


@pytest.mark.parametrize("text", ["[ ] Box", "[api] Prefix", "{name} is empty", '- Send\n{"a": 1}'])
def test_a_list_may_start_with_a_bracket(space, text):
    assert len(space.ok("add", "-", "--repo", "api", stdin=text)["tasks"]) == 1


def test_a_status_that_is_not_taskwarriors_is_named(space):
    answer = bring(space, record("a"), record("b", status="parked"))
    assert "tasks with the status 'parked' (1)" in warnings_of(answer)


def test_a_title_that_its_file_cannot_hold_is_named(space):
    put(space.repo("list"), {"todo.txt": "(A) Old\n"})
    records = [record("Fine", project="list"), record("x marks the spot", project="list")]
    assert "“x marks the spot”" in space.fails("add", "-", stdin=json.dumps(records))["message"]
