"""Telling what was pasted into a prompt, such as code or a log, from the user's own words around it."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

_MACHINE_LINE = r"""(?x)
    (?:\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ +\d+\ \d\d:\d\d:\d\d | \[\ *\d+\.\d+\]
    | \[?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|FAILED|FAIL|PASSED|PASS)\b(?!:\ [A-Z]?[a-z']+\
    (?:not|use)\b)
    | (?:error|warning|fatal|panic|hint|remote)(?:\[\w+\])?:\  | npm\ (?:ERR!|WARN|error)
    | Traceback\ \( | File\ " | Caused\ by: | During\ handling\ of | [\w.]*(?:Error|Exception|Warning)(?::|$) | E\ \ 
    | at\ \S+\ ?\( | at\ \S+:\d | \S+\.\w{1,5}[:(]\d+[:,)] | \d{1,3}(?:\.\d{1,3}){3}\ 
    | [$%]\ \w | >>> | @@\  | diff\ --git | (?:\+\+\+|---)\  | \+(?!\ \w) | -(?:\ \ |\t) | [=_*#~-]{4,} |
    [{}\[\]|][^\w]*$ | "[^"]*": | \w+:\ \S+,$
    | (?:def|class)\ \w+.*:$ | import\ [\w.]+$ | from\ [\w.]+\ import\  | .*[{}]$ | .*\);$
    )"""  # noqa: W291
_LIST_ITEM = r"(?:[-*•]|\d{1,3}[.)]) "
_LINES_OF_A_SERIES = 4
_LONGEST_LINE_JUDGED = 400


class Passage(NamedTuple):
    text: str
    is_pasted: bool


def passages_of(prompt: str) -> list[Passage]:
    """The whole prompt, as stretches of the user's own lines and of pasted ones. A doubt goes to the user."""
    lines = [line.rstrip() for line in prompt.splitlines() if line.strip()]
    if len(lines) <= 1:
        return [Passage(line, False) for line in lines]
    fenced = _fenced(lines)
    shapes = Counter(map(_shape_of, lines))
    judged = [
        Passage(line, number in fenced or _looks_pasted(line, shapes[_shape_of(line)]))
        for number, line in enumerate(lines)
    ]
    return [
        Passage("\n".join(line.text for line in run), is_pasted)
        for is_pasted, run in groupby(judged, key=lambda line: line.is_pasted)
    ]


def _fenced(lines: list[str]) -> set[int]:
    """The numbers of the lines in code fences. Words before an opening fence or after a closing one are the user's."""
    fenced: set[int] = set()
    opened_at = None
    for number, line in enumerate(lines):
        bare = line.strip()
        has_a_fence = bare.count("```") % 2 == 1 or bare.startswith("~~~")
        if not has_a_fence:
            continue
        if opened_at is None:
            opened_at = number if bare.startswith(("```", "~~~")) else number + 1
        else:
            closed_at = number if bare.endswith(("```", "~~~")) else number - 1
            fenced.update(range(opened_at, closed_at + 1))
            opened_at = None
    return fenced


def _looks_pasted(line: str, lines_alike: int) -> bool:
    bare = line.strip()[:_LONGEST_LINE_JUDGED]
    if re.match(_LIST_ITEM, bare):
        return False
    if bare.startswith(">") or re.match(_MACHINE_LINE, bare):
        return True
    share_of_letters = sum(char.isalpha() or char == " " for char in bare) / len(bare)
    is_a_sentence = share_of_letters > 0.9 and bare.count(" ") >= 4
    is_indented = line.startswith(("    ", "\t"))
    is_one_of_a_series = lines_alike >= _LINES_OF_A_SERIES and any(map(str.isdigit, bare))
    return is_one_of_a_series or share_of_letters < 0.6 or (is_indented and not is_a_sentence)


def _shape_of(line: str) -> str:
    """How the line begins, without its digits. The lines of a log have one shape."""
    return "".join(char for char in line[:40] if not char.isdigit())[:12]
