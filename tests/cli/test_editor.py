import os
import subprocess

import pytest

from tests.support import WTODO
from tests.systems import posix_only


@posix_only
@pytest.mark.parametrize(("name", "arguments"), [("vim", "--wait +2 FILE"), ("code", "--wait --goto FILE:2")])
def test_edit_with_no_option_opens_the_editor_at_the_line(space, home, name, arguments):
    space.repo("r", "- [ ] one\n- [ ] two\n")
    editor = home / name
    editor.write_text(f'#!/bin/sh\necho "$@" > {home}/arguments\n')
    editor.chmod(0o755)
    ours, theirs = os.openpty()
    environment = os.environ | {"VISUAL": "", "EDITOR": f"{editor} --wait"}
    subprocess.run([*WTODO, "edit", "two"], cwd=space.root, stdin=theirs, stdout=theirs, env=environment, check=True)
    os.close(ours)
    os.close(theirs)
    assert (home / "arguments").read_text().strip() == arguments.replace("FILE", str(space.file("r")))
    assert space.fails("edit", "two")["code"] == "usage"
