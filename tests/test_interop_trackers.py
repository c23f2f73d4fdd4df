"""wtodo beside the real Backlog.md and OpenSpec. `make test-interop` installs them."""

import json
import os
import subprocess

import pytest

from tests.sources.trackers import command_in, facts, put
from tests.support import PROJECT

pytestmark = pytest.mark.interop

BIN = PROJECT / ".peers/trackers/node_modules/.bin"


@pytest.fixture
def api(space):
    return space.repo("api", git=True)


@pytest.fixture
def shell(api, home):
    """Runs a command line in the repo. Nothing of whoever runs the tests reaches it, except where to find programs."""
    if not (BIN / "backlog").exists():
        pytest.fail("Backlog.md and OpenSpec are not installed. Run `make test-interop`.")
    path = os.pathsep.join([str(PROJECT / ".peers/node/bin"), str(BIN), os.environ["PATH"]])
    env = {"HOME": str(home), "PATH": path, "DO_NOT_TRACK": "1", "OPENSPEC_TELEMETRY": "0", "CI": "1"}

    def run(line, folder=api):
        done = subprocess.run(line, shell=True, cwd=folder, env=env, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def backlog(api, shell):
    """With statuses of its own, which Backlog.md has no command to set."""
    shell("backlog init api --defaults --integration-mode none --check-branches false --include-remote false")
    config = api / "backlog/config.yml"
    config.write_text(config.read_text().replace('"In Progress", "Done"', '"Doing", "In Review", "Shipped"'))
    return lambda *commands: [shell(f"backlog task {command}") for command in commands]


def test_tasks_that_backlog_md_made_are_read_rightly(space, backlog):
    title = "Auth: rotate the keys, which takes a title so long that its YAML has to be folded over two lines"
    backlog(
        f"create '{title}' --priority high -l auth,ops -a @sam -s Doing --due-date 2027-03-01 -d Why --ac 'Old fail'",
        "create Step --parent 1 -s 'In Review'",
        "create Announce --dep 1 --priority low",
        "create Tidied -s Shipped",
        "create Later --dep 3",
        "create Dropped",
        "complete 3",
        "archive 5",
    )
    assert facts(space, "title", "state", "archived", "parent", "priority", "blocked", "tags") == {
        "api#backlog/task-1": (title, "active", False, None, 1, False, ["auth", "ops"]),
        "api#backlog/task-1.1": ("Step", "active", False, "api#backlog/task-1", None, False, ["review"]),
        "api#backlog/task-2": ("Announce", "open", False, None, 3, True, []),
        "api#backlog/task-3": ("Tidied", "done", True, None, None, False, []),
        "api#backlog/task-4": ("Later", "open", False, None, None, False, []),
        "api#backlog/task-5": ("Dropped", "open", True, None, None, False, []),
    }
    details = facts(space, "id", "owner", "due", "notes")["api#backlog/task-1"]
    assert details == ("TASK-1", "sam", "2027-03-01", ["Why", "[ ] #1 Old fail"])


def test_the_command_in_a_refusal_makes_the_change(space, backlog, shell):
    backlog("create One -s Doing", "create Two")
    one, two = "api#backlog/task-1", "api#backlog/task-2"
    for (action, ref, *rest), name, value in [
        (["stop", one], "state", "open"),
        (["done", one], "state", "done"),
        (["reopen", one], "state", "open"),
        (["edit", one, "--title", "It's new"], "title", "It's new"),
        (["edit", one, "--priority", "0"], "priority", 1),
        (["edit", one, "--tag", "ops", "--tag", "ui", "--due", "2091-03-01"], "tags", ["ops", "ui"]),
        (["edit", one, "--due", "none", "--untag", "ui", "--owner", "sam"], "due", None),
        (["link", one, "--depends-on", two], "blocked", True),
        (["unlink", one, "--depends-on", two], "blocked", False),
        (["cancel", two], "archived", True),
        (["done", one], "state", "done"),
        (["delete", one], "archived", True),
    ]:
        command, folder = command_in(space.fails(action, ref, *rest))
        shell(command.replace("OTHER_ID", "TASK-2"), folder)
        assert facts(space, name)[ref] == value, command


def test_openspec_counts_what_we_ticked_and_its_archive_keeps_the_ref(space, api, shell):
    shell("openspec init --tools none && openspec new change add-login")
    put(api, "openspec/changes/add-login/tasks.md", "## 1. Form\n\n- [ ] 1.1 Draw it\n- [ ] 1.2 Check it\n")

    def count():
        (change,) = json.loads(shell("openspec list --json"))["changes"]
        return change["completedTasks"], change["totalTasks"]

    assert count() == (0, 2)
    space.ok("done", "api#add-login/1.1")
    assert count() == (1, 2)
    assert space.ok("start", "api#add-login/1.2")["tasks"][0]["state"] == "active"
    assert count() == (1, 2)

    shell("openspec archive add-login --yes --skip-specs")
    (task,) = space.ok("show", "api#add-login/1.1")["tasks"]
    assert (task["ref"], task["state"], task["archived"]) == ("api#add-login/1.1", "done", True)


def test_openspec_takes_the_same_boxes_for_done(space, api, shell):
    shell("openspec init --tools none && openspec new change add-login")
    signs = ["x", "X", " x ", " ", "", "-", "~", "/", "✓", "D"]
    put(api, "openspec/changes/add-login/tasks.md", "".join(f"- [{sign}] 1.{n} Step\n" for n, sign in enumerate(signs)))
    (change,) = json.loads(shell("openspec list --json"))["changes"]
    states = [task["state"] for task in space.tasks()]
    assert (states.count("done"), states.count("open")) == (
        change["completedTasks"],
        change["totalTasks"] - change["completedTasks"],
    )
