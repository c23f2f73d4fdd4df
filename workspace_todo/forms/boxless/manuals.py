"""Files that have the name of a task list, and explain something instead."""

import re

from workspace_todo.forms.boxless.page import MarkdownPage
from workspace_todo.forms.marked import is_marked_unfinished
from workspace_todo.forms.vocabulary import OF_A_MANUAL, phrase_of
from workspace_todo.todofile.headings import kind_of

_TITLE_OF_A_MANUAL = r"(?i)\b(?:commands?|guide|manual|reference|format|tutorial|tool|api|usage|example|app)\W*$"


def is_a_manual(page: MarkdownPage) -> bool:
    return _has_chapters_and_examples(page) and not _tracks_states(page)


def _has_chapters_and_examples(page: MarkdownPage) -> bool:
    titles, examples = [section.heading.title for section in page.tree.sections], page.blocks.fences
    if examples < 2 or not titles:
        return False
    chapters = OF_A_MANUAL.intersection(map(phrase_of, titles))
    has_another_sign = re.search(_TITLE_OF_A_MANUAL, titles[0][-80:]) or 2 * examples > len(titles)
    return len(chapters) >= (2 if has_another_sign else 4)


def _tracks_states(page: MarkdownPage) -> bool:
    by_section = any(kind_of(section.heading.title) in ("done", "active") for section in page.tree.sections)
    return by_section or any(map(is_marked_unfinished, page.blocks.items))
