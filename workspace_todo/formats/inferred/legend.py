"""What a file says that its own signs mean, as in `🚀 = Completed` or `[-] in progress`. A legend is no task."""

import re

from workspace_todo.formats.core.items import Blocks
from workspace_todo.formats.core.status import PICTURE, SaidState, in_a_field, is_only_a_state
from workspace_todo.formats.core.vocabulary import names_a_legend
from workspace_todo.model import State

_SIGN = rf"(?:(?P<emoji>{PICTURE})\ufe0f?|\[(?P<box>[^\[\]]{{0,4}})\](?!\())"
_DEFINITION = rf"{_SIGN}[`*]{{0,2}} *+(?P<equals>[=＝:：–—→-])?>? *+(?P<meaning>[*`]{{0,2}}\w[\w' ]{{0,30}})"
_ON_A_LINE_OF_ITS_OWN = rf"[\s>*`+-]*+{_DEFINITION}"
_LONGEST_LINE, _MOST_LINES = 300, 20


def take_legend(lines: list[str], blocks: Blocks) -> None:
    """Give the blocks their legend, and take its lines out of their items and prose. The lines must be normalised."""
    definitions: dict[int, list[re.Match[str]]] = {}
    asides = (number for number, line in enumerate(lines, 1) if line.startswith((">", "<!--")))
    for number in {*blocks.prose, *asides, *(one.line for one in blocks.items), *(one.line for one in blocks.headings)}:
        line = lines[number - 1][:_LONGEST_LINE]
        if _announces_a_legend(line):
            definitions |= _definitions_from(lines, number)
        elif alone := _definition_alone(lines, number):
            definitions[number] = [alone]
    said = {_sign_of(one): _state_in(one["meaning"]) for number in sorted(definitions) for one in definitions[number]}
    blocks.legend = {sign: (meaning.state, meaning.tag) for sign, meaning in said.items() if meaning}
    blocks.items = [item for item in blocks.items if item.line not in definitions]
    blocks.prose = [number for number in blocks.prose if number not in definitions]


def _announces_a_legend(line: str) -> bool:
    label = line.partition(":")[0]
    if len(label) > 40 or "[" in label:
        return False
    return names_a_legend(label) or re.fullmatch(r"(?i)\W*+(?:key|status(?:es)?)\W*", label) is not None


def _definitions_from(lines: list[str], start: int) -> dict[int, list[re.Match[str]]]:
    """On this line and under it, up to a heading, a gap, or a sign that comes again. Most must name a state."""
    found: dict[int, list[re.Match[str]]] = {}
    signs: set[str] = set()
    for number, line in enumerate(lines[start - 1 : start + _MOST_LINES], start):
        on_the_line = list(re.finditer(_DEFINITION, line[:_LONGEST_LINE].replace("|", " ")))
        is_over = not on_the_line and (bool(found) or (number > start and line.startswith("#")))
        if is_over or not signs.isdisjoint(map(_sign_of, on_the_line)):
            break
        if on_the_line:
            found[number] = on_the_line
            signs.update(map(_sign_of, on_the_line))
    states = sum(_state_in(one["meaning"]) is not None for some in found.values() for one in some)
    return found if states > 1 and 2 * states > len(signs) else {}


def _definition_alone(lines: list[str], number: int) -> re.Match[str] | None:
    """Outside a legend it needs its `=` or dash, and a state for all its words or else its like beside it."""
    found = re.match(_ON_A_LINE_OF_ITS_OWN, lines[number - 1][:_LONGEST_LINE])
    if found is None or not found["equals"]:
        return None
    around = (re.match(_ON_A_LINE_OF_ITS_OWN, line[:_LONGEST_LINE]) for line in lines[max(number - 2, 0) : number + 1])
    is_one_of_several = found["equals"] == "=" and sum(bool(one and one["equals"] == "=") for one in around) > 1
    return found if is_one_of_several or is_only_a_state(found.string[found.start("meaning") :]) else None


def _sign_of(definition: re.Match[str]) -> str:
    return definition["emoji"] or f"[{definition['box'].strip().lower()}]"


def _state_in(meaning: str) -> SaidState | None:
    """Its first word or its second may name it, as in `currently in progress`."""
    first_word, _, rest = meaning.partition(" ")
    said = in_a_field(meaning) or in_a_field(rest.removeprefix("yet "))
    if said and first_word.strip("*`").lower() == "not":
        return said._replace(state=State.OPEN, tag="")
    return said
