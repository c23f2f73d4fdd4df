"""What the tests of both harnesses share: the installed programs, and a workspace with work under way."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.model import calls
from tests.support import PROJECT, Space

PEERS = PROJECT / ".peers"
BIN = PEERS / "harnesses" / "node_modules" / ".bin"


def environment(home, **more):
    """Nothing of whoever runs the tests reaches a harness, except where to find programs."""
    if not (BIN / "pi").exists():
        pytest.fail("the harnesses are not installed. Run `make test-harness`.")
    (home / "tmp").mkdir(exist_ok=True)
    folders = [PEERS / "node" / "bin", BIN, Path(sys.executable).parent, os.environ["PATH"]]
    path = os.pathsep.join(map(str, folders))
    return {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": path, "LOGNAME": "robin", **more}


def workspace_at(root):
    space = Space(root)
    space.repo("api", "# Tasks\n\n- [ ] **#1** Rotate the signing keys\n- [ ] **#2** Retire the old endpoint\n")
    space.repo("web", "# Tasks\n\n- [ ] **#1** Darken the footer\n")
    (root / "web" / "page.html").write_text("<p>hello</p>\n")
    return space


def wtodo(space, env, *arguments):
    done = subprocess.run(["wtodo", *arguments], cwd=space.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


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


def work_silently(space, model, say, tools, tag):
    """An agent that never calls wtodo: a request, a rule, some edits in web, and a command that fails."""
    write, shell = tools
    say(f"Port the {tag} page to the new layout.")
    say(f"Never touch the {tag} archive.")
    model.will(*(calls(write, path=str(space.root / "web" / f"{tag}{n}.html"), content="x") for n in range(3)))
    say("ok go on")
    model.will(calls(shell, command=f"cd {space.root / 'web'} && python3 -m no_such_{tag}"))
    say("ok go on")


def assert_resumes(text, tag):
    """Judged on the brief alone, since the request around it may still hold the latest turns."""
    assert text.count("# wtodo brief") == 1
    brief = text[text.index("# wtodo brief") :].partition("\nCommands:")[0]
    assert brief.splitlines()[1].startswith("Repo: web at ")
    expected = [f"Port the {tag} page", f"Never touch the {tag} archive", f"{tag}2.html", f"no_such_{tag}"]
    assert [part for part in expected if part not in brief] == [], brief
