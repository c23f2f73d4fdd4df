"""The block of working habits that wtodo keeps in AGENTS.md."""

import re

from workspace_todo.errors import Refused
from workspace_todo.system.storage.format_version import check_format_version

FORMAT = 1
_BEGIN, _END = f"<!-- wtodo:begin v{FORMAT} -->", "<!-- wtodo:end -->"
HABITS = """\
Each repo's tasks are in its TODO.md. `wtodo` reads and edits them all; a ref like `api#12` names repo and task.

- At the start, and after compaction, run `wtodo brief` unless it is already in front of you. Carry on from its
  next step without asking. A new request from the user comes before that step.
- Plan in one call: pipe a Markdown list to `wtodo add - --start`. Begin each top-level item with its repo
  (`- api: Stamp each message`), and indent its steps. For one task: `wtodo add "TITLE" --repo REPO --start`.
- Work in the active task's repo. `wtodo done REF --next` finishes a step and starts the next of its family;
  `wtodo start REF` starts any other.
- Run `wtodo checkpoint --progress "…" --decision "…" --next "…"` when a decision is made, before long work, on
  important news, and every few exchanges.
- Hand a big coding job to a subagent, with the output of `wtodo brief REF`."""
_BLOCK = f"{_BEGIN}\n## Tasks (wtodo)\n\n{HABITS}\n{_END}"
_MARKER = r"<!-- wtodo:(?:begin v(\d{1,6})|end) -->(?=[ \t]*+\r?$)"
_FENCE = r" {0,3}((?:(?:[-*+]|\d{1,9}[.)]) ++)*+)(`{3,}+(?![^`]*+`)|~{3,}+)"


class AgentsBlock:
    def __init__(self, path: str) -> None:
        self.path = path

    def installed(self, text: str | None) -> str:
        text = text or ""
        newline = _newline_of(text)
        block = _BLOCK.replace("\n", newline)
        if span := _find(text):
            start, end = span
            return text[:start] + block + text[end:]
        _, ends_in_a_fence = _scan(text)
        if ends_in_a_fence:
            raise Refused("a code fence is never closed, so the block would land inside it", "Close it, and try again.")
        if not text:
            return block + newline
        if not text.endswith(newline):
            text += newline
        return text + newline + block + newline

    def removed(self, text: str) -> str | None:
        span = _find(text)
        if span is None:
            return text
        start, end = span
        newline = _newline_of(text)
        before, after = text[:start], text[end:].removeprefix(newline)
        if before.endswith(newline * 2):
            before = before.removesuffix(newline)
        return (before + after) or None

    def programs(self, text: str) -> list[str]:
        return []

    def is_current(self, text: str) -> bool:
        return self.installed(text) == text


def _newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _scan(text: str) -> tuple[list[re.Match[str]], bool]:
    """The markers outside code fences, where they are only examples, and whether a fence is open at the end."""
    markers, marker = [], re.compile(_MARKER)
    fence, margin = "", 0
    for line in re.finditer(r"(?m)^.++", text):
        inner, indent = line[0].strip(), len(line[0]) - len(line[0].lstrip(" "))
        if fence and (indent >= margin or not inner):
            if inner.startswith(fence) and not inner.strip(fence[0]) and indent < margin + 4:
                fence = ""
            continue
        fence, margin = "", 0
        if opening := re.match(_FENCE, line[0]):
            fence = opening[2]
            if opening[1]:  # it opens a list item, and ends with that item at the latest
                margin = opening.start(2)
        if found := marker.match(text, *line.span()):
            markers.append(found)
    return markers, bool(fence) and not margin


def _find(text: str) -> tuple[int, int] | None:
    markers, _ = _scan(text)
    if not markers:
        return None
    if [bool(marker[1]) for marker in markers] != [True, False]:
        raise Refused(f"its markers are not one `{_BEGIN}` and then one `{_END}`", "Mend them, or delete the block.")
    check_format_version(int(markers[0][1]), FORMAT, "its block")
    return markers[0].start(), markers[1].end()
