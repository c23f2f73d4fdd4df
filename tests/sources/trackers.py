"""What the tests of Backlog.md, beads and Taskmaster share with each other, and with their fuzzer."""

import re
from types import SimpleNamespace

from hypothesis import strategies as st

from workspace_todo.model import MAX_DEPTH, MAX_TITLE

IDS = st.sampled_from(["1", "2", "1.1", "01", "a b", "a-b", "a/b", "\ud800", "..", "", "9" * 300, 1, 2, 1.1])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=4) | IDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
    max_leaves=3,
)


def source_of(kind, path):
    """For bytes that lie in no workspace."""
    return kind(None, SimpleNamespace(name="r", encoding="utf-8"), path, kind.kind)


def check_sound(contents):
    """What the rest of wtodo relies on, whatever a file held."""
    by_key = {task.key: task for task in contents.tasks}
    assert len(by_key) == len(contents.tasks)
    for task in contents.tasks:
        for key in (task.key, *(target for _, target in task.links)):
            assert re.fullmatch(r"[\w.-]+(/[\w.-]+)*", key)
        assert len(task.title.splitlines()) == 1 and len(task.title) <= MAX_TITLE
        assert len(task.notes) == len(task.note_lines)
        assert 1 <= task.line <= task.end and task.priority in (None, 0, 1, 2, 3)
        "".join([task.id, task.title, task.owner or "", task.section or "", *task.tags, *task.notes]).encode()
        ancestor, depth = task, 1
        while ancestor.parent is not None:
            ancestor, depth = by_key[ancestor.parent], depth + 1
            assert depth <= MAX_DEPTH
    for problem in contents.problems:
        assert problem.kind == "unreadable" and problem.message.encode()


def put(folder, path, content):
    file = folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def facts(space, *names):
    """By ref: that one value of each task, or those several."""
    rows = {task["ref"]: tuple(task[name] for name in names) for task in space.tasks()}
    return {ref: row if len(row) > 1 else row[0] for ref, row in rows.items()}


def command_in(error):
    """The command that a refusal names, and the folder to run it in."""
    return re.search(r"Run `(.*?)` in (.*?)\.(?: To |$)", error["message"]).groups()
