"""Reading from the cache loads nothing that only a changed file or a write needs."""

import subprocess
import sys

from tests.support import put

LIST_AND_NAME_THE_MODULES = """
import sys
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import open_task_set
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.load import open_context

assert len(matching(open_task_set(open_context(Actor("ann"))), Filters())) == 3
print(*{name.rpartition(".")[2] for name in sys.modules})
"""
NOT_NEEDED = {"reader", "draft", "journal", "subprocess", "concurrent", "tomllib"}


def test_a_warm_read_loads_no_scanner_journal_or_process(space):
    put(space.root / "api", {"ROADMAP.md": "- [ ] Later\n", "specs/001-a/tasks.md": "- [ ] T001 Step\n"})
    space.repo("api", "- [ ] Now\n", git=True)

    def modules():
        command = [sys.executable, "-c", LIST_AND_NAME_THE_MODULES]
        return set(subprocess.check_output(command, cwd=space.root, text=True).split())

    assert modules() >= {"reader", "subprocess", "tomllib"}
    assert modules() & NOT_NEEDED == set()
