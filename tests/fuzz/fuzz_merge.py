"""Fuzzes the three-way merge with atheris: `python tests/fuzz/fuzz_merge.py -max_total_time=180`.

The input describes a file and two series of edits to it. Every edit writes a word of its own, which must survive.
"""

import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest import mock

import atheris

sys.path.insert(0, str(Path(__file__).parents[2]))
with atheris.instrument_imports(include=["workspace_todo.merge", "workspace_todo.formats.markdown.renumber"]):
    from workspace_todo.errors import Refused
    from workspace_todo.formats.markdown.reader import scan
    from workspace_todo.merge import files
    from workspace_todo.merge.ids import Numbering
    from workspace_todo.merge.trio import Unsure
    from workspace_todo.system.text.encoding import decode, split_lines

LINES = (
    *("- [ ] **#{id}** {word}", "  - [ ] **#{id}.1** {word}", "    - [x] **#{id}.1.2** {word} (2026-01-02)"),
    *(
        "- [ ] {word}",
        "  * [x] {word} #tag",
        "\t1. [/] {word} 📅 2026-03-01",
        "- {word}",
        "  - ~~{word}~~",
        "[ ] {word}",
    ),
    *("- [ ] twin", "  - [ ] twin", "- [ ] **#{id}** twin", "  - **ID**: slug{id}", "- [ ]", "- [ ] é {word}"),
    *("  > {word}", "> {word}", "  {word}", "{word}", "  > due: 2026-01-0{id}", "  > depends-on: #{id}, far#{id}"),
    *("  > renumbered-from: {id}", "", "", " ", "---", "===", "```", "  ```", "<!--", "-->", "key: {word}"),
    *("## Tasks", "## Archived Tasks", "## Deleted Tasks", "## Done", "### {word}", "Done:", "## Task Metadata"),
    "<!-- TASK RELATIONSHIPS\n{id}:depends-on:1 {id}\n-->",
    "<!-- TASK_METADATA\n{id}:2026-01-0{id}T10:00:00\n-->",
    "<!-- wtodo:index v1 -->\n| [a](a/TODO.md) | {id} | 0 | 1 |  |\n<!-- /wtodo:index -->",
    "**ai-todo** | Last Updated: 2026-01-0{id} 10:00:00",
)
ENDINGS = ("\n", "\n", "\n", "\r\n", "\r")
ENCODINGS = ("utf-8", "utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252")
WORD = re.compile(r"[bot][0-9]+w")


class Writer:
    def __init__(self, data):
        self.source = atheris.FuzzedDataProvider(data)
        self.words = 0
        self.ending = self.choose(ENDINGS)

    def below(self, limit):
        return self.source.ConsumeIntInRange(0, max(limit - 1, 0))

    def choose(self, choices):
        return choices[self.below(len(choices))]

    def word(self, side):
        self.words += 1
        return f"{side}{self.words}w"

    def line(self, side):
        if self.below(16) == 15:
            return self.source.ConsumeUnicodeNoSurrogates(6) + self.choose(ENDINGS)
        return (self.choose(LINES).format(id=1 + self.below(4), word=self.word(side)) + "\n").replace("\n", self.ending)

    def edited(self, base, side):
        lines = list(base)
        for _ in range(1 + self.below(5)):
            at, edit = self.below(len(lines) + 1), self.below(9)
            if edit < 3 or at == len(lines):
                lines.insert(at, self.line(side))
            elif edit == 3:
                del lines[at]
            elif edit == 4:
                moved = lines.pop(at)
                lines.insert(self.below(len(lines) + 1), moved)
            elif edit == 5:
                lines[at] = re.sub(r"\[.\]", f"[{self.choose(' x-D/')}]", lines[at], count=1)
            elif edit == 6:
                lines[at] = lines[at].removeprefix("  ") if self.below(2) else f"  {lines[at]}"
            elif WORD.search(lines[at]):
                text = lines[at].rstrip("\r\n")
                lines[at] = f"{text} {'#' * (edit == 7)}{self.word(side)}{lines[at][len(text) :]}"
        return lines

    def saved(self, lines, encoding):
        text = "".join(lines)
        text = text.rstrip("\r\n") if self.below(8) == 7 else text
        return text.encode(self.choose(ENCODINGS) if self.below(16) == 15 else encoding, "replace")


def doubled_ids(text):
    return [key for key, uses in Counter(task.id for task in scan(split_lines(text)).tasks).items() if key and uses > 1]


def check(base, ours, theirs, keeper):
    merge = files.merge_files(base, ours, theirs, Numbering(keeper))
    old, our, their, result = (decode(data)[0] for data in (base, ours, theirs, merge.data))
    was, has, had = (set(WORD.findall(text)) for text in (old, our, their))
    lost = ((has | had) - was | has & had) - set(WORD.findall(result))
    assert not lost, f"lost {lost}"
    if not merge.clashes:
        assert doubled_ids(our) or doubled_ids(their) or not doubled_ids(result), "an id is doubled"
        assert not (was - (has | had)) & set(WORD.findall(result)), "text that both removed is back"


def check_one_sided(base, changed):
    """Without the shortcut for it, the whole machinery must still give back the changed side, byte for byte."""
    with mock.patch.object(files, "clash", return_value=True):
        for ours, theirs in ((changed, base), (base, changed)):
            assert files.merge_files(base, ours, theirs, None).data == changed, "a one-sided change was altered"


def fuzz(data):
    writer = Writer(data)
    encoding = writer.choose(ENCODINGS)
    lines = [writer.line("b") for _ in range(writer.below(14))]
    versions = [writer.saved(text, encoding) for text in (lines, writer.edited(lines, "o"), writer.edited(lines, "t"))]
    try:
        with suppress(Refused):  # the driver then merges by lines
            check_one_sided(*versions[:2])
            with suppress(Unsure):
                check(*versions, writer.choose(("ours", "theirs")))
    except Exception:
        print(*map(repr, versions), sep="\n")
        raise


if __name__ == "__main__":
    atheris.Setup(sys.argv, fuzz)
    atheris.Fuzz()
