"""What a file says that its own emoji mean, as in `🚀 = Completed`. That counts for more than their usual meaning."""

import re
from collections.abc import Container

from workspace_todo.formats.inferred.status import PICTURE, Legend, in_a_field

_DEFINITION = (
    rf"(?P<emoji>{PICTURE})\ufe0f?[`*]{{0,2}} *+(?P<equals>[=＝:：–—-])? *+(?P<meaning>[*`]{{0,2}}\w[\w ]{{0,30}})"
)
_START_OF_A_LINE = r"[\s>*`+-]*+"
_LONGEST_LINE = 300


def read_legend(lines: list[str], in_a_legend: Container[int]) -> Legend:
    """`in_a_legend` are the numbers of the lines under a heading such as Legend."""
    legend = {}
    for number, line in enumerate(lines, 1):
        if line.isascii() or len(line) > _LONGEST_LINE:
            continue
        if number in in_a_legend or re.match(r"(?i)\W*+(?:status )?(?:legend|key)\W{0,2}:", line):
            definitions = list(re.finditer(_DEFINITION, line.replace("|", " ")))
        else:
            definitions = [found] if (found := _definition_alone(line)) else []
        for definition in definitions:
            if said := in_a_field(definition["meaning"]):
                legend[definition["emoji"]] = (said.state, said.tag)
    return legend


def is_a_definition(line: str) -> bool:
    return _definition_alone(line) is not None


def _definition_alone(line: str) -> re.Match[str] | None:
    """Outside a legend it needs its `=` or dash, and a state for all its words: `⬜ Review` is a task."""
    found = re.fullmatch(rf"{_START_OF_A_LINE}{_DEFINITION}[\s*`]*+", line[:_LONGEST_LINE])
    said = in_a_field(found["meaning"]) if found and found["equals"] else None
    return found if found and said and said.end == len(found["meaning"].rstrip()) else None
