import subprocess
import sys

import pytest

from tests.formats.readers import read, titles
from workspace_todo.formats.core.handles import handle_of


@pytest.mark.parametrize(
    ("reader", "text"),
    [("org", "%%(diary-float t 4 2)\n* TODO Pump\n%%(diary-float t 5 2)\n"), ("todotxt", "(A) Pump\n")],
)
def test_markdown_has_no_say_in_the_handles_of_another_format(reader, text):
    assert [task.key for task in read(text, reader).tasks] == [handle_of("Pump")]


@pytest.mark.parametrize(("reader", "line"), [("org", "* TODO {}\n"), ("todotxt", "(A) {}\n")])
def test_conflict_markers_are_seen_in_every_format(reader, line):
    text = f"<<<<<<< ours\n{line.format('a')}=======\n{line.format('b')}>>>>>>> theirs\n"
    assert [problem.kind for problem in read(text, reader).problems] == ["conflict"]


def test_a_file_that_its_reader_declines_is_read_as_markdown():
    assert titles("- [ ] Pump\n", "todotxt") == ["Pump"]
    assert titles("## T-1: Pump\n\n## T-2: Valve\n", "plan") == ["Pump", "Valve"]


def test_finishing_a_box_loads_no_other_format(space):
    space.repo("r", "- [ ] **#1** a\n")
    command = [sys.executable, "-v", "-m", "workspace_todo", "done", "r#1"]
    imports = subprocess.run(command, cwd=space.root, capture_output=True, text=True, check=True).stderr
    assert "import 'workspace_todo.formats.markdown.writer'" in imports
    for folder in ("inferred", "org", "todotxt", "plans"):
        assert f"import 'workspace_todo.formats.{folder}'" not in imports
