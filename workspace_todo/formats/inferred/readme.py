"""The tasks in a README: its sections headed TODO or Roadmap, and those with open boxes. All else is left unread."""

import re
from bisect import bisect_left
from functools import partial

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.core.headings import LABEL_LEVEL
from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.items import Blocks, Item
from workspace_todo.formats.core.vocabulary import length_in_words, phrase_of, starts_with_a_verb
from workspace_todo.formats.inferred.reader import read_inferred
from workspace_todo.formats.inferred.section_tree import SectionTree, top_of
from workspace_todo.formats.markdown.blocks import read_blocks
from workspace_todo.formats.markdown.reader import read_markdown

# In the README of a program for to-do lists, that word among others is no sign: `Todo model`, `Adding a todo`.
_NAMES_A_LIST = r"(?:things )?to ?dos?(?: list| items)?|待办.{0,4}|待辦|路线图|ロードマップ"
_AMONG_OTHER_WORDS = r"(?:\bTODOs?\b|(?i:road ?map))(?!\.\w)"  # but not a file's name
_LONGEST_NAME = 4
# Their boxes are ticked anew by each reader, or for each release.
_A_CHECKLIST = (
    r"(?i)check ?list|pull request|\bPRs?\b|contribut|releasing|release (?:process|steps)|how to"
    r"|before (?:you|submit|commit|deploy)|\bstep [0-9]|verif|\bcheck\b|review"
    r"|template|prerequisite|requirements|install|getting started|quick ?start|\bsetup\b|usage|example|syntax|markdown"
)


def read_readme(lines: list[str], repo: str) -> Document:
    blocks = read_blocks(lines)
    tree = SectionTree([normalise(line) for line in lines], blocks)
    in_a_list = _lines_under_headings(tree) | _lines_under_labels(blocks)
    boxes = _boxes_elsewhere(tree, blocks, in_a_list)
    with_open_boxes = {tree.at(box.line) for box in boxes if box.head["sign"] in ("", "/")}
    has_boxed_list = any(item.has_box for item in blocks.items if item.line in in_a_list)
    if in_a_list and not (has_boxed_list or with_open_boxes):
        boxes = []  # a list of features must not push out a Roadmap of plain bullets
    kept = in_a_list | {number for box in boxes for number in _lines_needed_by(box, tree)}
    all_else_blank = [line if number in kept else "" for number, line in enumerate(lines, 1)]
    document = read_markdown(all_else_blank, repo, partial(read_inferred, trust=Trust.LISTS))
    for task in document.tasks:
        task.unlisted = task.line not in in_a_list and tree.at(task.line) not in with_open_boxes
    document.marks_start = False
    document.problems = [problem for problem in document.problems if problem.kind not in ("no-tasks", "unclosed")]
    return document


def _boxes_elsewhere(tree: SectionTree, blocks: Blocks, in_a_list: set[int]) -> list[Item]:
    """Those that are in no section headed TODO or Roadmap, and in no checklist."""
    # The first heading is the project's name.
    checklists = {section for section in tree.sections[1:] if re.search(_A_CHECKLIST, section.heading.title)}
    boxes = (item for item in blocks.items if item.has_box and item.has_title and item.line not in in_a_list)
    return [box for box in boxes if checklists.isdisjoint(tree.around(box.line))]


def _lines_needed_by(box: Item, tree: SectionTree) -> list[int]:
    """Its own, that of its top-level bullet, and those of the headings over it."""
    headings = (section.heading for section in tree.around(box.line))
    over_it = (number for heading in headings for number in (heading.line, heading.last_line))
    return [*range(box.line, box.end + 1), top_of(box).line, *over_it]


def _lines_under_headings(tree: SectionTree) -> set[int]:
    numbers: set[int] = set()
    for section in tree.sections:
        is_the_projects_name = section is tree.sections[0] and section.heading.level == 1
        if _names_a_list(section.heading.title) and not is_the_projects_name:
            numbers.update(range(section.heading.line, section.end + 1))
    return numbers


def _lines_under_labels(blocks: Blocks) -> set[int]:
    """A line such as `TODO:` heads the one list that follows it."""
    numbers: set[int] = set()
    for item in blocks.items:
        label = item.heading
        if label and label.level == LABEL_LEVEL and _names_a_list(label.title):
            last_text_above = blocks.prose[bisect_left(blocks.prose, item.line) - 1]
            if last_text_above == label.line:
                numbers.update([label.line, *range(item.line, item.end + 1)])
    return numbers


def _names_a_list(title: str) -> bool:
    """Or one of its parts does, as in `Ideas / TODO`."""
    parts = re.split(r"[/&:,+|–—]| - | and ", title[:200])
    short = [part for part in parts if length_in_words(part) <= _LONGEST_NAME and not starts_with_a_verb(part)]
    return any(re.fullmatch(_NAMES_A_LIST, phrase_of(part)) or re.search(_AMONG_OTHER_WORDS, part) for part in short)
