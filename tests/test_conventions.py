"""Habits of the source that no linter checks."""

import ast
import re
from collections import Counter

from tests.support import PROJECT
from workspace_todo.agents.harnesses.registry import NAMES

PACKAGE = PROJECT / "workspace_todo"
NODES = [(path, node) for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]


def test_no_two_classes_share_a_name():
    names = Counter(node.name.lstrip("_") for _, node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_no_loop_hides_an_if_in_its_iterable():
    loops = [(path, node.iter) for path, node in NODES if isinstance(node, ast.For | ast.comprehension)]
    assert [f"{path.name}:{iterable.lineno}" for path, iterable in loops if isinstance(iterable, ast.IfExp)] == []


def test_only_its_own_file_and_the_registry_spell_a_harness():
    texts = [(path, node.value) for path, node in NODES if isinstance(node, ast.Constant) and node.value in NAMES]
    strays = [(path.name, name) for path, name in texts if path.stem not in (name, "registry")]
    assert strays == [("files.py", "claude")]  # routing knows that any repo may have a CLAUDE.md


def test_no_message_is_taken_apart():
    splitting = re.compile(r"""(?:partition|split)\("\. "\)""")
    assert [path.name for path in PACKAGE.rglob("*.py") if splitting.search(path.read_text())] == []
