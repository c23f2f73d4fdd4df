"""Fuzzes the reader of a form with atheris: `python tests/fuzz/fuzz_forms.py org -max_total_time=180`.

The targets are todo, roadmap, design, readme, todotxt, org, plan and comments. Each may refuse its input, and must
otherwise give sound tasks. Input bytes from 128 up stand for whole pieces of syntax, which a fuzzer would take hours to
spell.
"""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[2]))

with atheris.instrument_imports(include=["workspace_todo"]):
    # The readers load these only when a file needs them, which would be too late to instrument them.
    import workspace_todo.formats.inferred.reader
    import workspace_todo.formats.plans.reader
    import workspace_todo.formats.todotxt.reader  # noqa: F401
    from tests.formats.readers import PIECES, READERS, check_sound, read
    from workspace_todo.errors import Refused
    from workspace_todo.formats.comments import read_comment
    from workspace_todo.system.text.encoding import split_lines

COMMENT_PIECES = ("TODO", "FIXME", "\n// ", "\n# ", "/* ", " */", "\n * ", "<!-- ", " -->", '"""', "(kim)", ": ", "é")


def spell(data, pieces):
    return "".join(chr(byte) if byte < 128 else pieces[byte % len(pieces)] for byte in data)


def document(reader, data):
    text = spell(data, PIECES[reader])
    with suppress(Refused):
        check_sound(read(text, reader), len(split_lines(text)))


def comments(data):
    lines = spell(data, COMMENT_PIECES).split("\n")
    for path in ("a.c", "a.md"):
        for number, line in enumerate(lines, 1):
            if comment := read_comment(path, line, lines[number:]):
                assert comment.word in line and comment.text == comment.text.strip()
                assert 1 <= comment.lines <= len(lines) - number + 1


def main():
    targets = {reader: partial(document, reader) for reader in READERS} | {"comments": comments}
    target = targets[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
