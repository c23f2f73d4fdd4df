"""The task lists of spec-kit, Kiro and OpenSpec: boxes with the tool's own ids, and its own meaning for each sign."""

import re
from collections.abc import Mapping
from dataclasses import replace

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.items import Item, Stated
from workspace_todo.formats.markdown.blocks import read_blocks
from workspace_todo.formats.markdown.reader import read_items
from workspace_todo.model import Problem, State

STEP = Form("step", "plans.writer:PlanWriter")
OPTIONAL = "optional"
# Kiro's star for an optional task stands between the box and the space. A formatter may have escaped it.
_STARRED_BOX = r"^([ \t]*+[-*+][ \t]++\[.\])(\\?\*)(?=[ \t])"
_ID = (
    r"(?:\*\*)?(?:(?P<id>T[0-9]{1,6}[a-z]?(?:[.-][0-9a-z]{1,3})?)|(?P<number>[0-9]{1,4}(?:\.[0-9]{1,4}){0,8}[a-z]?)\.?)"
)
_LEAD = rf"(?:{_ID}:?(?:\*\*)?:?[ \t]++)?(?P<markers>(?:(?:\[(?:P|US[0-9]{{1,3}}[a-z]?)\]|\(P\))[ \t]++)*+)"
_DEPENDS = r"[_*]Depends(?: on)?:([^_*]++)"


def read_plan(lines: list[str], repo: str, signs: Mapping[str, State]) -> Document | None:
    """None if the file has no step. `signs` are those in a box that mean something else here than in other files."""
    starred = {number for number, line in enumerate(lines, 1) if "]*" in line or "]\\*" in line}
    # With spaces in its place, the line is a box like any other, and every offset holds.
    plain = [without_star(line) if number in starred else line for number, line in enumerate(lines, 1)]
    starred = {number for number in starred if plain[number - 1] != lines[number - 1]}
    blocks = read_blocks(plain)
    steps = [item for item in blocks.items if _is_a_step(item)]
    if not steps:
        return None
    _read_steps(steps, signs, starred)
    document = read_items(plain, repo, blocks, steps)
    document.form, document.uncounted = STEP, 0
    for task in document.tasks:
        named = (number for note in task.notes if (found := re.match(_DEPENDS, note)) for number in _ids_in(found[1]))
        task.links = tuple(dict.fromkeys(("depends-on", key) for key in named if key in document.by_key))
    document.problems = [problem for problem in document.problems if _is_of_use(problem)]
    return document


def without_star(line: str) -> str:
    return re.sub(_STARRED_BOX, lambda match: match[1] + " " * len(match[2]), line)


def _is_a_step(item: Item) -> bool:
    """spec-kit's closing notes explain `[P]` in a bullet."""
    return item.has_box and item.has_title and bool(item.head["bullet"]) and item.head["sign"] != "P"


def _read_steps(steps: list[Item], signs: Mapping[str, State], starred: set[int]) -> None:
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
        item.stated.state = {" ": State.OPEN, "": State.OPEN, **signs}.get(item.head["sign"])
        if item.heading:
            item.heading = replace(item.heading, kind=None)
        if step_id:
            # Kiro's subtasks are not always indented.
            item.parent = item.parent or by_id.get(step_id.rpartition(".")[0])
            by_id[step_id] = item


def _ids_in(text: str) -> list[str]:
    return re.findall(r"T?[0-9]++(?:\.[0-9]++)*+", text)


def _is_of_use(problem: Problem) -> bool:
    """An agent's ✅ or a date in a step's words is nothing that its reader could or should mend."""
    return problem.kind not in ("checked", "date", "obsidian-dependency")
