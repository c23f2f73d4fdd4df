"""Which section suits a new task: the one that was asked for, or one that says nothing false about it."""

import re
from typing import NamedTuple

from workspace_todo.errors import Ambiguous, Refused
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import PRIORITY_WORDS
from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading, is_only_a_kind, kind_of, phrases_in
from workspace_todo.model import Task
from workspace_todo.system.text.letters import folded, section_title

OTHER_TASKS = "Other tasks"
_SAY_NOTHING = {
    "misc",
    "miscellaneous",
    "other",
    "others",
    "general",
    "unsorted",
    "uncategorized",
    "task",
    "current tasks",
}
_ONLY_SAY_A_PRIORITY = {
    *PRIORITY_WORDS,
    "priority",
    *("p0", "p1", "p2", "p3"),
    "tasks",
    "items",
    "must",
    "should",
    "nice",
    "to",
    "have",
    "important",
}
_MOST_NAMED = 8


class Standing(NamedTuple):
    """The heading that a task stands under, and the priority which that gives it."""

    section: str | None
    priority: int | None


def standing_of(draft: Draft, task: Task) -> Standing:
    heading = draft.document.items[task].heading
    return Standing(task.section, heading.priority if heading else None)


def section_named(draft: Draft, text: str) -> Heading | None:
    """The heading with this text, or else the only one that has it within."""
    wanted = folded(section_title(text))
    task_lines = {task.line for task in draft.document.tasks}
    headings = [heading for heading in draft.document.blocks.headings if heading.line not in task_lines]
    found = [heading for heading in headings if wanted == folded(heading.title)]
    if not found:
        innermost = wanted.rpartition(" / ")[2]
        found = [one for one in headings if wanted in folded(_path_of(one)) and innermost in folded(one.title)]
    if len(found) > 1:
        names = "; ".join(map(_path_of, found[:_MOST_NAMED]))
        raise Ambiguous(f"the section {text!r} could be {names}", "Give more of it.")
    if found and found[0].kind not in (None, "open"):
        state = "in progress" if found[0].kind == "active" else "finished"
        raise Refused(f"a task under “{found[0].title}” counts as {state}", "Use start, done or archive for that.")
    return found[0] if found else None


def _path_of(heading: Heading) -> str:
    return " / ".join([*heading.outer_titles, heading.title])


def is_neutral(draft: Draft, heading: Heading | None, priority: int | None) -> bool:
    """Whether a task under it is open, has this priority or none, and is put under no topic."""
    if heading is None:
        return True
    fits = heading.kind in (None, "open") and heading.held is None and heading.priority in (None, priority)
    return fits and _names_no_topic(draft, heading) and is_neutral(draft, heading.outer, priority)


def homes_among(draft: Draft, roots: list[Task], priority: int | None, section: str | None) -> list[Task]:
    """Those of the roots that a new task may stand beside: in the section that was named, or else in a neutral one."""
    headings = {task: draft.document.items[task].heading for task in roots}
    lines = {task: heading.line if heading else 0 for task, heading in headings.items()}
    if section is None:
        by_line = {lines[task]: heading for task, heading in headings.items()}
        suitable = {line for line, heading in by_line.items() if is_neutral(draft, heading, priority)}
    else:
        named = section_named(draft, section)
        suitable = {named.line} if named else set()
    return [task for task in roots if lines[task] in suitable]


def is_under_a_label(draft: Draft, task: Task) -> bool:
    """A line such as `Middleware:` over a list makes a topic of it, as a heading does."""
    heading, document = draft.document.items[task].heading, draft.document
    section_start = heading.line if heading else 0
    above = [number for number in document.blocks.prose if section_start < number < task.line]
    label = draft.text(above[-1]).strip() if above else ""
    is_short = 0 < len(label.split()) <= 4 and not label.endswith((".", "!"))
    return is_short and above[-1] not in {other.line for other in document.tasks} and not _says_only_todo(label)


def end_of_section(draft: Draft, heading: Heading) -> int:
    """Its last line of text, subsections included."""
    later = (
        other.line
        for other in draft.document.blocks.headings
        if other.line > heading.line and other.level <= heading.level
    )
    end = draft.last_text_line(next(later, len(draft.lines) + 1) - 1)
    return draft.last_text_line(end - 1) if end in draft.document.blocks.rules else end


def _names_no_topic(draft: Draft, heading: Heading) -> bool:
    phrases = phrases_in(heading.title)
    if heading.priority is not None and _ONLY_SAY_A_PRIORITY.issuperset(" ".join(phrases).split()):
        return True
    headings = (other for other in draft.document.blocks.headings if other.level < LABEL_LEVEL)
    is_the_title = heading.is_a_title and (
        _says_only_todo(heading.title)
        or all(other.level > heading.level for other in headings if other.line != heading.line)
    )
    return is_the_title or is_only_a_kind(heading.title) or " ".join(phrases) in _SAY_NOTHING


def _says_only_todo(title: str) -> bool:
    return kind_of(title) == "open" or re.search(r"(?i)\bto.?dos?\b", title) is not None
