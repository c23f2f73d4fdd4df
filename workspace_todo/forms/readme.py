"""The tasks in a README: its sections headed TODO or Roadmap, and those with open boxes. All else is left unread."""

import re

from workspace_todo.forms.markdown import read_markdown
from workspace_todo.forms.sections import SectionTree
from workspace_todo.forms.trust import Trust
from workspace_todo.forms.vocabulary import words_of
from workspace_todo.todofile.blocks import Blocks, read_blocks
from workspace_todo.todofile.headings import LABEL_LEVEL
from workspace_todo.todofile.inline import normalise
from workspace_todo.todofile.scan import Document

_NAMES_A_LIST = r"\b(?:to ?dos?|road ?map)\b|待办|待辦|路线图|ロードマップ"
_BESIDE_THE_NAME = frozenset(
    [
        "list",
        "lists",
        "items",
        "project",
        "product",
        "development",
        "dev",
        "feature",
        "features",
        "future",
        "our",
        "the",
        "my",
        "a",
        "and",
        "or",
        "s",
        "ideas",
        "plan",
        "plans",
        "planned",
        "status",
        "wishlist",
        "known",
        "issues",
        "bugs",
        "current",
        "next",
        "steps",
        "work",
        "improvements",
        "notes",
        "things",
        "still",
        "left",
        "what",
        "remaining",
        "upcoming",
        "short",
        "long",
        "term",
        "limitations",
        "contributing",
        "progress",
        "goals",
        "tasks",
        "release",
        "for",
        "in",
        "of",
        "事项",
        "列表",
    ]
)
# Their boxes are ticked anew by each reader, or for each release.
_A_CHECKLIST = (
    r"(?i)check ?list|pull request|\bPRs?\b|contribut|releasing|release (?:process|steps)|how to"
    r"|before (?:you|submit|commit|deploy)"
    r"|template|prerequisite|requirements|install|getting started|quick ?start|\bsetup\b|usage|example|syntax|markdown"
)


def read_readme(lines: list[str], repo: str) -> Document:
    blocks = read_blocks(lines)
    tree = SectionTree([normalise(line) for line in lines], blocks)
    in_a_list = _lines_of_lists(tree, blocks)
    boxes = [item for item in blocks.items if item.has_box and item.has_title and item.line not in in_a_list]
    boxes = [
        box
        for box in boxes
        if not any(
            re.search(_A_CHECKLIST, one.heading.title)
            for one in tree.around(box.line)
            if one.parent or one is not tree.sections[0]
        )
    ]
    has_boxed_list = any(item.has_box for item in blocks.items if item.line in in_a_list)
    with_open_boxes = {tree.at(box.line) for box in boxes if box.head["mark"] in ("", "/")}
    if in_a_list and not (has_boxed_list or with_open_boxes):
        boxes = []  # a list of features must not push out a Roadmap of plain bullets
    kept = set(in_a_list)
    for box in boxes:
        top = box
        while top.parent:
            top = top.parent
        kept.update(range(box.line, box.end + 1), range(top.line, top.line + 1))
        kept.update(
            number for one in tree.around(box.line) for number in range(one.heading.line, one.heading.last_line + 1)
        )
    document = read_markdown(
        [line if number in kept else "" for number, line in enumerate(lines, 1)], repo, Trust.LISTS
    )
    for task in document.tasks:
        task.unlisted = task.line not in in_a_list and tree.at(task.line) not in with_open_boxes
    document.marks_start = False
    document.problems = [problem for problem in document.problems if problem.kind not in ("no-tasks", "unclosed")]
    return document


def _lines_of_lists(tree: SectionTree, blocks: Blocks) -> set[int]:
    numbers: set[int] = set()
    for section in tree.sections:
        is_the_projects_name = section is tree.sections[0] and section.heading.level == 1
        if _names_a_list(section.heading.title) and not is_the_projects_name:
            numbers.update(range(section.heading.line, section.end + 1))
    # A line such as `TODO:` heads the one list that follows it.
    prose = set(blocks.prose)
    labels = {
        heading.line for heading in blocks.headings if heading.level == LABEL_LEVEL and _names_a_list(heading.title)
    }
    ends = {line: line for line in labels}
    for item in blocks.items:
        label = item.heading.line if item.heading else 0
        if label in ends and prose.isdisjoint(range(ends[label] + 1, item.line)):
            ends[label] = max(ends[label], item.end)
        else:
            ends.pop(label, None)
        numbers.update(range(item.line, item.end + 1) if label in ends else (), [label] * (label in ends))
    return numbers


def _names_a_list(title: str) -> bool:
    phrase = " ".join(words_of(title))
    others = re.sub(_NAMES_A_LIST, " ", phrase)
    return others != phrase and all(
        word in _BESIDE_THE_NAME or re.fullmatch(r"[vq]?[0-9x]+", word) for word in others.split()
    )
