import json
import os
import stat

import pytest

from tests.support import warnings_of
from tests.systems import posix_only

ITEMS = [
    {"content": "Read it", "activeForm": "Reading it", "status": "completed"},
    {"content": "GoProX: fix it", "activeForm": "Fixing it", "status": "in_progress"},
    {"content": "Port it", "activeForm": "Porting it", "status": "pending", "ref": "GoProX#12.4"},
]
PAYLOAD = json.dumps({"todos": ITEMS})


def snapshots(space):
    return [entry["file"] for entry in space.ok("todos", "list")["snapshots"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_write_and_show(demo, encoding):
    assert demo.ok("todos", "write", stdin=PAYLOAD.encode(encoding))["todos"] == ITEMS
    assert demo.run("todos").out == "▣ 1/3\n☑ Read it\n◐ GoProX: fix it\n☐ Port it  GoProX#12.4\n"


def test_a_code_fence_and_colour_codes_are_no_part_of_it(demo):
    payload = json.dumps({"todos": [{"content": "\x1b[32mRun it\x1b[0m", "status": "in_progress"}]})
    assert demo.ok("todos", "write", stdin=f"```json\n{payload}\n```\n")["todos"][0]["content"] == "Run it"


def test_a_new_session_inherits_it_until_it_has_its_own(demo):
    demo.ok("todos", "write", "--session", "crashed", stdin=PAYLOAD)
    assert '▣ 1/3, from an earlier session\n- ◐ "GoProX: fix it"' in demo.run("brief", "--session", "new").out
    demo.ok("todos", "clear", "--session", "new")
    assert demo.ok("todos", "--session", "new")["total"] == 0
    assert demo.ok("todos", "--session", "crashed")["total"] == 3
    assert len(snapshots(demo)) == 1


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "must look like"),
        ('{"todos": [3]}', "item 1"),
        ('{"todos": [{"content": "a", "status": "doing"}]}', "'doing'"),
        ("[" * 100_000, "not JSON"),
    ],
    ids=range(5),
)
def test_bad_input_keeps_the_earlier_list(demo, payload, cause):
    demo.ok("todos", "write", stdin=PAYLOAD)
    assert cause in demo.fails("todos", "write", stdin=payload)["message"]
    assert demo.ok("todos")["todos"] == ITEMS


def test_it_warns_unless_one_item_is_in_progress(demo):
    assert "exactly one" in warnings_of(demo.ok("todos", "write", stdin=json.dumps({"todos": ITEMS[2:]})))


@posix_only
def test_snapshots_are_private_pruned_and_the_only_files_shown(demo):
    demo.ok("todos", "write", stdin=PAYLOAD)
    (old,) = snapshots(demo)
    assert stat.S_IMODE(os.stat(old).st_mode) == 0o600
    assert "◐ GoProX: fix it" in demo.run("todos", "show", os.path.basename(old)).out
    for outside in (demo.config, "../../../WORKSPACE.toml"):
        assert demo.fails("todos", "show", outside)["code"] == "not_found"
    os.utime(old, (0, 0))
    for _ in range(2):
        demo.ok("todos", "write", "--no-snapshot", stdin=PAYLOAD)
    assert len(snapshots(demo)) == 1
    assert not os.path.exists(old)


def test_snapshots_stay_out_of_a_member_that_holds_the_root(space, home):
    space.configure('[[repo]]\nname = "mono"\npath = "."\ntodo = "PLAN.md"')
    space.ok("todos", "write", stdin=json.dumps({"todos": ITEMS[:2]}))
    assert snapshots(space)[0].startswith(str(home))


def test_each_setting_says_where_it_came_from(demo, monkeypatch):
    demo.configure('[agent]\nmulti_step_threshold = 5\ninjection_mode = "silent"')
    assert demo.ok("todos", "config")["settings"]["enabled"] == {"value": True, "source": "default"}
    monkeypatch.setenv("TODO_DISABLED", "1")
    settings = demo.ok("todos", "config", "--mode", "strict")["settings"]
    assert [tuple(settings[name].values()) for name in ("multi_step_threshold", "enabled", "injection_mode")] == [
        (5, "WORKSPACE.toml"),
        (False, "environment (TODO_DISABLED)"),
        ("strict", "flag"),
    ]
    assert "TODO_DISABLED" in demo.fails("todos", "write", stdin=PAYLOAD)["message"]


def test_promote_routes_the_unfinished_items_once(demo):
    demo.ok("todos", "write", stdin=PAYLOAD)
    assert [(task["ref"], task["title"]) for task in demo.ok("todos", "promote")["tasks"]] == [("GoProX#15", "fix it")]
    assert demo.ok("todos", "promote")["tasks"] == []
