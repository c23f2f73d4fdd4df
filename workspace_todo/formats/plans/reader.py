"""The task lists of spec-kit, Kiro and OpenSpec: boxes with the tool's own ids, and its own meaning for each sign."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.items import Item, Stated
from workspace_todo.formats.markdown.blocks import read_blocks
from workspace_todo.formats.markdown.reader import read_items
from workspace_todo.model import Problem, State, Task

STEP = Form("step", "plans.writer:PlanWriter")
OPTIONAL = "optional"
# Kiro's star for an optional task stands between the box and the space. A formatter may have escaped it.
_STARRED_BOX = r"^([ \t]*+[-*+][ \t]++\[.\])(\\?\*)(?=[ \t])"
_ID = (
    r"(?:\*\*)?(?:(?P<id>T[0-9]{1,6}[a-z]?(?:[.-][0-9a-z]{1,3})?)|(?P<number>[0-9]{1,4}(?:\.[0-9]{1,4}){0,8}[a-z]?)\.?)"
)
_LEAD = rf"(?:{_ID}:?(?:\*\*)?:?[ \t]++)?(?P<markers>(?:(?:\[(?:P|US[0-9]{{1,3}}[a-z]?)\]|\(P\))[ \t]++)*+)"
_DEPENDS = r"[_*]Depends(?: on)?:([^_*]++)"
_NAMED = r"T?[0-9]++(?:\.[0-9]++)*+[a-z]?\b"
_UP_TO = r"(?: ?(?:[-–]|\.\.) ?| through | to )"
_DEPENDS_IN_WORDS = (
    r"\b(?i:depends(?: on)?(?: tasks?)?)\W{1,4}"
    rf"(T[0-9]++[a-z]?(?:(?:{_UP_TO}|,? and |[,/&+ ]{{1,3}})T[0-9]++[a-z]?)*+)"
)
_MARKUP_OR_AN_ASIDE = r"[`*]|(?<=[0-9]) \((?!(?i:depends))[^()]{1,80}+\)"
_LONGEST_RANGE = 100


def read_plan(lines: list[str], repo: str, signs: Mapping[str, State], other: State | None = None) -> Document | None:
    """None if the file has no step.

    `signs` are those in a box that mean something else here than in other files, and `other` is what any other means.
    """
    starred = {number for number, line in enumerate(lines, 1) if "]*" in line or "]\\*" in line}
    # With spaces in its place, the line is a box like any other, and every offset holds.
    plain = [without_star(line) if number in starred else line for number, line in enumerate(lines, 1)]
    starred = {number for number in starred if plain[number - 1] != lines[number - 1]}
    blocks = read_blocks(plain)
    steps = [item for item in blocks.items if _is_a_step(item)]
    if not steps:
        return None
    _read_steps(steps, signs, other, starred)
    document = read_items(plain, repo, blocks, steps)
    document.form, document.uncounted = STEP, 0
    keys = [task.key for task in document.tasks]
    places = {key: place for place, key in enumerate(keys)}
    for task in document.tasks:
        awaited = (key for text in _dependencies_of(task) for key in _steps_named(text, keys, places))
        task.links = tuple(dict.fromkeys(("depends-on", key) for key in awaited if key != task.key))
    document.problems = [problem for problem in document.problems if _is_of_use(problem)]
    return document


def without_star(line: str) -> str:
    return re.sub(_STARRED_BOX, lambda match: match[1] + " " * len(match[2]), line)


def _is_a_step(item: Item) -> bool:
    """spec-kit's closing notes explain `[P]` in a bullet."""
    return item.has_box and item.has_title and bool(item.head["bullet"]) and item.head["sign"] != "P"


def _read_steps(steps: list[Item], signs: Mapping[str, State], other: State | None, starred: set[int]) -> None:
    by_id: dict[str, Item] = {}
    for item in steps:
        line = item.head.string
        lead = re.compile(_LEAD).match(line, item.head.end())
        assert lead  # all its parts are optional
        step_id, words = lead["id"] or lead["number"], line[lead.end() :]
        # In `**T001 Title**` the bold began before the id.
        if step_id and lead[0].count("**") == 1:
            words = f"**{words}"
        tags = re.findall(r"US[0-9]+[a-z]?", lead["markers"])
        if item.line in starred:
            tags.append(OPTIONAL)
        item.form = STEP
        item.stated = Stated((lead.end(), len(line)), words or line[item.head.end() :], step_id, tags=tuple(tags))
        # To its tool, the box is all that gives a step its state.
        item.stated.state = {" ": State.OPEN, "": State.OPEN, **signs}.get(item.head["sign"], other)
        if item.heading:
            item.heading = replace(item.heading, kind=None)
        if step_id:
            # Kiro's subtasks are not always indented.
            item.parent = item.parent or by_id.get(step_id.rpartition(".")[0])
            by_id[step_id] = item


def _dependencies_of(task: Task) -> Iterator[str]:
    """The words that name what it waits for: spec-kit's `(depends on T012, T013)`, and Kiro's `_Depends: 1.1_`."""
    for note in task.notes:
        if found := re.match(_DEPENDS, note):
            yield found[1]
    for text in (task.title, *task.notes):
        if "depends" in text.lower():
            yield from re.findall(_DEPENDS_IN_WORDS, re.sub(_MARKUP_OR_AN_ASIDE, "", text))


def _steps_named(text: str, keys: list[str], places: dict[str, int]) -> Iterator[str]:
    """Those of the plan's `keys` that the text names, alone or in a range such as `T012-T015`."""
    for first, last in re.findall(rf"({_NAMED})(?:{_UP_TO}({_NAMED}))?", text):
        if first in places and last in places:
            yield from keys[places[first] : places[last] + 1][-_LONGEST_RANGE:]
        else:
            yield from (key for key in (first, last) if key in places)


def _is_of_use(problem: Problem) -> bool:
    """An agent's ✅ or a date in a step's words is nothing that its reader could or should mend."""
    return problem.kind not in ("checked", "date", "obsidian-dependency")
