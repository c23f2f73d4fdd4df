"""The manual's story of one feature in three worktrees, played in a real shell."""

import os
import subprocess
import sys
from pathlib import Path

from tests.manual import blocks_of, shows
from tests.support import commit_all
from tests.systems import posix_only


@posix_only
def test_each_command_prints_what_the_page_shows(space):
    space.repo("api", "- [ ] **#1** Issue tokens\n", git=True)
    space.repo("cli", "- [ ] **#1** Ask for a password\n", git=True)
    space.repo("web", "- [ ] **#1** Build the form\n  - depends-on: api#1\n", git=True)
    space.write("workspace", "- [ ] **#1** Ship login\n  - depends-on: api#1, cli#1, web#1\n")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    steps = "".join(text for _, text in blocks_of("docs/side-by-side.md")).split("$ ")[1:]
    assert steps
    for step in steps:
        command, _, shown = step.partition("\n")
        if "rebase" in command:
            commit_all(space.root / "cli", "so that the rebase makes a new commit")
        done = subprocess.run(command, shell=True, cwd=space.root, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert shows(shown, done.stdout), f"{command}\n{done.stdout}"
