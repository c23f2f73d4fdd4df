"""Fuzzes a tracker's reader with atheris: `python tests/fuzz/fuzz_trackers.py backlog -max_total_time=180`.

The targets are backlog, beads and taskmaster. Each may refuse its input, and must otherwise give sound tasks. Input
bytes from 128 up stand for whole pieces of syntax, which a fuzzer would take hours to spell.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[2]))

with atheris.instrument_imports(include=["workspace_todo"]):
    from tests.sources.trackers import check_sound, source_of
    from workspace_todo.errors import Refused
    from workspace_todo.sources.kinds.backlog import BacklogFolder
    from workspace_todo.sources.kinds.beads import BeadsExport
    from workspace_todo.sources.kinds.taskmaster import TaskmasterFile

NEXT_FILE = "\f"
YAML_PIECES = (
    *(f"\n---\n{NEXT_FILE}---\nid: ", "\n---\n", "\n  - ", "\n<<<<<<< a", "\n## Acceptance Criteria", "\n- [ ] "),
    *(f"\n{name}: " for name in ("id", "title", "status", "statuses", "default_status", "priority", "priorities")),
    *(f"\n{name}: " for name in ("parent_task_id", "dependencies", "labels", "assignee", "due_date", "task_prefix")),
    *("task-1", "TASK-01", "task-2", ".1", "Done", "Doing", "&a ", "*a", "!!map ", "? ", ">-\n  ", '"\\ud800"', "²"),
    *("2026-01-02", "\x85", "\ufeff", "İ"),
)
JSON_PIECES = (
    *(f',"{name}":' for name in ("id", "title", "status", "priority", "labels", "description", "dependencies")),
    *(f',"{name}":' for name in ("subtasks", "tasks", "assignee", "due_at", "updated_at", "_type")),
    *(
        '"1"',
        '"2"',
        '"1.1"',
        '"closed"',
        '"pinned"',
        '"\\ud800"',
        '"a/b\\n"',
        '"2026-01-02"',
        "null",
        "1e999",
        "[]",
        "²",
    ),
)
BEADS_PIECES = (
    *JSON_PIECES,
    *(f'}}\n{{"id":"{name}"' for name in ("1", "2", "1.1")),
    *(
        f',"dependencies":[{{"type":"{kind}","depends_on_id":"{name}"}}]'
        for kind in ("blocks", "parent-child")
        for name in ("1", "2", "1.1")
    ),
)
TASKMASTER_PIECES = (*JSON_PIECES, '},\n{"id":', ',"subtasks":[{"id":1},{"id":"1"}]', '}]},"a b":{"tasks":[{"id":1')


def spell(data, pieces):
    return "".join(chr(byte) if byte < 128 else pieces[byte % len(pieces)] for byte in data)


def backlog(data):
    config, *pages = f"{spell(data, YAML_PIECES)}\n---\n".split(NEXT_FILE)
    parts = {"/r/backlog/config.yml": config.encode(), "/r/backlog/tasks/task-0 - raw.md": data}
    for number, page in enumerate(pages):
        folder = ("tasks", "completed", "archive/tasks")[number % 3]
        parts[f"/r/backlog/{folder}/task-{number} - a.md"] = page.encode()
    check_sound(source_of(BacklogFolder, "/r/backlog").read_parts(parts))


def beads(data):
    read_each(source_of(BeadsExport, "/r/.beads/issues.jsonl"), data, '{"id":"0"' + spell(data, BEADS_PIECES) + "}")


def taskmaster(data):
    text = '{"master":{"tasks":[{"id":1' + spell(data, TASKMASTER_PIECES) + "}]}}"
    for path in ("/r/.taskmaster/tasks/tasks.json", "/r/tasks/tasks.json"):
        read_each(source_of(TaskmasterFile, path), data, text)


def read_each(source, raw, spelled):
    for data in (raw, spelled.encode()):
        with suppress(Refused):
            check_sound(source.read(data))


def main():
    target = {"backlog": backlog, "beads": beads, "taskmaster": taskmaster}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
