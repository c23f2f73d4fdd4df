"""What the tests of all harnesses share: the installed programs, and a workspace with work under way."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import PROJECT, Space
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.state import Session

PEERS = PROJECT / ".peers"
BIN = PEERS / "harnesses" / "node_modules" / ".bin"


def environment(home, **more):
    """Nothing of whoever runs the tests reaches a harness, except where to find programs."""
    if not (BIN / "pi").exists():
        pytest.fail("the harnesses are not installed. Run `make test-harness`.")
    if not os.environ.get("ONLY_LOOPBACK"):
        pytest.skip("a harness runs only where loopback is the whole network. Use `make test-harness`.")
    (home / "tmp").mkdir(exist_ok=True)
    folders = [PEERS / "node" / "bin", BIN, Path(sys.executable).parent, os.environ["PATH"]]
    path = os.pathsep.join(map(str, folders))
    more["NODE_COMPILE_CACHE"] = str(home.parent / "compiled")  # for the whole run, so that Node starts sooner
    return {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": path, "LOGNAME": "robin", **more}


def wait_until(condition, describe):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.05)


def workspace_at(root):
    """Where there is one already, its tasks and sessions start afresh."""
    for folder in (".wtodo", "memory", "api", "web"):
        shutil.rmtree(root / folder, ignore_errors=True)
    space = Space(root)
    space.repo("api", "# Tasks\n\n- [ ] **#1** Rotate the signing keys\n- [ ] **#2** Retire the old endpoint\n")
    space.repo("web", "# Tasks\n\n- [ ] **#1** Darken the footer\n")
    (root / "web" / "page.html").write_text("<p>hello</p>\n")
    return space


def wtodo(space, env, *arguments):
    done = subprocess.run(["wtodo", *arguments], cwd=space.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def words_kept(space):
    """The prompts in the record of the one session."""
    (state,) = space.root.glob(".wtodo/local/hooks/*/state.json")
    session = Session.named(space.context().workspace, json.loads(state.read_text())["session"])
    return [prompt.words for prompt in SessionRecord(session).prompts()]


def begin_work(next_step):
    """As the agent would type it. The next step is spelled in pieces, so that only a brief can hold it whole."""
    first, rest = next_step.split(" ", 1)
    return f"wtodo start 'api#1' >/dev/null && wtodo checkpoint --next '{first}'' {rest}' >/dev/null"


def assert_knows_the_work(text, next_step):
    brief = text[text.index("Active task") :]
    assert "api#1" in brief.splitlines()[0]
    assert "Rotate the signing keys" in brief.splitlines()[0]
    assert "another session" not in brief
    assert f"{os.sep}api" in brief
    assert next_step in brief
    assert text.count("Active task") == 1
