"""Every reader behind one signature, and what must hold for all that they read."""

from functools import partial

from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.inferred.readme import read_readme
from workspace_todo.formats.org.reader import read_org
from workspace_todo.formats.registry import read_as, read_markdown, read_todo_file
from workspace_todo.model import State
from workspace_todo.system.text.encoding import split_lines

READERS = {
    "todo": partial(read_todo_file, "TODO.md"),
    "roadmap": partial(read_markdown, trust=Trust.LISTS),
    "design": partial(read_markdown, trust=Trust.EXPLICIT),
    "readme": read_readme,
    "todotxt": partial(read_todo_file, "todo.txt"),
    "org": read_org,
    "plan": partial(read_as, "plan", trust=Trust.EXPLICIT, signs={"-": State.ACTIVE}),
}
MARKDOWN_PIECES = (
    *("\n", "\n\n", "\n# ", "\n## ", "\n### ", "\n- ", "\n  - ", "\n1. ", "\n-", "\n  ", "\n> ", "\n---\n", "\n```\n"),
    *("\n| Task | Status |\n|--|--|\n| ", "\n| ID | Title | Depends on |\n|-|-|-|\n| ", "\n| ", " | "),
    *("Fix the pump", "Valves", "TODO", "TODO:", "Completed", "Legend", "Usage", "Phase 1", "T-1: ", "T-1", "2. ", " "),
    *(
        "✅ ",
        "⬜ ",
        "🚀 ",
        "= Done",
        "[DONE] ",
        " (done)",
        "~~",
        "[ ] ",
        "[x] ",
        "[-]* 1.1 ",
        "#p1",
        "完成",
        "İ",
        "\xa0",
    ),
    *("\n**Status:** ", "\n**Depends on:** ", "\nIt leaks when the water is cold.", "**#1** "),
)
TODO_TXT_PIECES = (
    "\n",
    "\nx ",
    "(A) ",
    "2026-01-02 ",
    "Fix it",
    " +a",
    " @b",
    " due:",
    " pri:",
    "2026-13-40",
    " ",
    "é",
)
ORG_PIECES = (
    *(
        "\n",
        "\n* ",
        "\n** ",
        "\n- ",
        "\n  - ",
        "[ ] ",
        "[X] ",
        "TODO ",
        "DONE ",
        "WAIT ",
        "COMMENT ",
        "[#A] ",
        "Fix it",
    ),
    *(" :a:", " :ARCHIVE:", "\n#+TODO: ", "| ", "\n#+begin_src", "\n#+end_src", "\n:LOG:", "\n:END:", " [1/2]", "+"),
    "\nDEADLINE: <2026-01-02 Fri>",
)
PIECES = dict.fromkeys(READERS, MARKDOWN_PIECES) | {"todotxt": TODO_TXT_PIECES, "org": ORG_PIECES}


def read(text, reader="todo"):
    return READERS[reader](split_lines(text), "r")


def titles(text, reader="todo"):
    """Each with its state in front, unless it is open."""
    tasks = read(text, reader).tasks
    return [task.title if task.state == State.OPEN else f"{task.state}: {task.title}" for task in tasks]


def remarks(text, reader="todo"):
    return [(problem.line, problem.kind) for problem in read(text, reader).problems]


def check_sound(document, line_count):
    """Keys are unique, no two tasks start on one line, and a parent's ancestors end."""
    by_key = {task.key: task for task in document.tasks}
    assert len(by_key) == len(document.tasks) and all(by_key)
    lines = [task.line for task in document.tasks]
    assert lines == sorted(set(lines))
    for task in document.tasks:
        assert 1 <= task.line <= task.end <= line_count
        assert len(task.notes) == len(task.note_lines)
        ancestor, seen = task, {task.key}
        while ancestor.parent is not None:
            assert ancestor.parent not in seen
            ancestor = by_key[ancestor.parent]
            seen.add(ancestor.key)
