"""Files that have the name of a task list, and explain something instead."""

import re
from itertools import islice, takewhile

from workspace_todo.formats.core.headings import kind_of
from workspace_todo.formats.core.vocabulary import OF_A_MANUAL, phrase_of
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.title_status import has_unfinished_status

_TITLE_OF_A_MANUAL = r"(?i)\b(?:commands?|guide|manual|reference|format|tutorial|tool|api|usage|example|app)\W*$"
_LEADS_IN_TO_TERMS = ("fields", "options", "flags", "parameters", "arguments", "syntax")
_A_TERM_AND_ITS_MEANING = r"[`*]{0,2}[\w<>-]{1,30}[`*]{0,2}(?::| [-–—]) "
_SAYS_IT_IS_RETIRED = (
    r"(?i)\bthis (?:file|document|list|backlog|roadmap) (?:is|has been) (?:now )?"
    r"(?:deprecated|obsolete|superseded|retired|no longer (?:used|maintained))"
)
_OPENING_LINES = 3


def is_a_manual(page: MarkdownPage) -> bool:
    explains = _has_chapters_and_examples(page) or _only_defines_terms(page) or _points_elsewhere(page)
    return explains and not _tracks_states(page)


def _only_defines_terms(page: MarkdownPage) -> bool:
    """An example, and one list under a line such as `Fields:`."""
    items = page.blocks.items
    if not (items and page.blocks.fences):
        return False
    lead_in = next((line for line in reversed(page.lines[: items[0].line - 1]) if line.strip()), "")
    return phrase_of(lead_in) in _LEADS_IN_TO_TERMS and all(
        re.match(_A_TERM_AND_ITS_MEANING, item.text) for item in items
    )


def _points_elsewhere(page: MarkdownPage) -> bool:
    """It opens by saying that it is out of use, and what follows tells where the tasks went."""
    texts = (line[:300] for line in page.lines if line.strip())
    opening = takewhile(lambda line: re.match(r"\s*+(?:[-*+] |##)", line) is None, islice(texts, _OPENING_LINES))
    return any(re.search(_SAYS_IT_IS_RETIRED, line) for line in opening)


def _has_chapters_and_examples(page: MarkdownPage) -> bool:
    titles, examples = [section.heading.title for section in page.tree.sections], page.blocks.fences
    if examples < 2 or not titles:
        return False
    chapters = OF_A_MANUAL.intersection(map(phrase_of, titles))
    has_another_sign = re.search(_TITLE_OF_A_MANUAL, titles[0][-80:]) or 2 * examples > len(titles)
    return len(chapters) >= (2 if has_another_sign else 4)


def _tracks_states(page: MarkdownPage) -> bool:
    by_section = any(kind_of(section.heading.title) in ("done", "active") for section in page.tree.sections)
    return by_section or any(map(has_unfinished_status, page.blocks.items))
