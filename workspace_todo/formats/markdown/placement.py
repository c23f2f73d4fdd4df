"""Where in a file a task belongs: among the open ones, under a parent, or out of sight in the archive or the trash."""

from itertools import pairwise

from workspace_todo.formats.core.dialect import Dialect, tasks_heading
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.headings import LABEL_LEVEL, OUT_OF_SIGHT, Heading, kind_of
from workspace_todo.formats.core.relocate import Spot, family_end
from workspace_todo.formats.core.sections import (
    OTHER_TASKS,
    Standing,
    is_neutral,
    is_under_a_label,
    section_named,
)
from workspace_todo.formats.markdown.notes import indent_under, notes_end
from workspace_todo.model import Task, last_number
from workspace_todo.system.text.letters import section_title

_TITLES_BY_KIND = {"archive": "Archived Tasks", "deleted": "Deleted Tasks"}
# How well a section suits a new task, the best first.
_ITS_PRIORITY, _FOR_OPEN_TASKS, _HAS_OPEN_TASKS, _ALL_FINISHED = range(4)


def spot_for_root(draft: Draft, priority: int | None = None, former_section: str | None = None) -> Spot:
    """Among the open tasks, in a section that fits its priority and says nothing else about it. One is made if need be.

    `former_section` is the title of a heading to return to.
    """
    document, dialect = draft.document, draft.dialect
    groups = _roots_by_heading(draft)
    open_headings = [heading for heading in document.blocks.headings if heading.kind in (None, "open")]
    former = next((h for h in open_headings if (h.title, h.priority) == (former_section, priority)), None)
    # In ai-todo's layout all goes under Tasks, unless that would cost the task its priority.
    if former and (priority is not None or not dialect.layout):
        return spot_in_section(draft, former)
    home = tasks_heading(document) if dialect.layout else None
    if home and home.kind == "open" and home.priority in (None, priority):
        return spot_in_section(draft, home)

    def unsuitability(roots: list[Task]) -> tuple[int, int]:
        heading = document.items[roots[0]].heading
        if heading and heading.priority is not None:
            return _ITS_PRIORITY, 0
        if not any(task.unfinished for task in roots):
            return _ALL_FINISHED, -roots[0].line
        if heading and kind_of(heading.title) == "open":
            return _FOR_OPEN_TASKS, 0
        return _HAS_OPEN_TASKS, 0

    def is_suitable(roots: list[Task]) -> bool:
        return is_neutral(draft, document.items[roots[0]].heading, priority) and not is_under_a_label(draft, roots[-1])

    best = min(filter(is_suitable, groups.values()), key=unsuitability, default=None)
    vacant = next((h for h in _vacant_open_sections(draft, groups) if is_neutral(draft, h, priority)), None)
    if best and not (vacant and unsuitability(best)[0] > _HAS_OPEN_TASKS):
        return _beside(draft, best)
    if vacant:
        return _in_empty_section(draft, vacant)
    return _new_open_section(draft, _title_for_a_new_section(draft, priority))


def spot_to_return_to(draft: Draft, task: Task, former: Standing) -> Spot:
    """Under the heading that a task left, if that is still there and open. Otherwise where a new task would go."""
    for heading in draft.document.blocks.headings:
        if Standing(heading.title, heading.priority) == former and heading.kind in (None, "open"):
            return spot_for_root(draft, former.priority, former.section)
    return spot_for_root(draft, former.priority if task.priority is None else task.priority)


def spot_for_section(draft: Draft, text: str) -> Spot:
    """In the section that a user named, which is made if the file has none like it."""
    heading = section_named(draft, text)
    return spot_in_section(draft, heading) if heading else _new_open_section(draft, section_title(text))


def spot_in_section(draft: Draft, heading: Heading) -> Spot:
    roots = _roots_by_heading(draft).get(heading.line)
    return _beside(draft, roots) if roots else _in_empty_section(draft, heading)


def _roots_by_heading(draft: Draft) -> dict[int, list[Task]]:
    """By the heading's line, which is 0 for those under none."""
    groups: dict[int, list[Task]] = {}
    for task, item in draft.document.items.items():
        if task.parent is None and item.form.is_listed:
            groups.setdefault(item.heading.line if item.heading else 0, []).append(task)
    return groups


def _title_for_a_new_section(draft: Draft, priority: int | None) -> str:
    is_ranked = any(heading.priority is not None for heading in draft.document.blocks.headings)
    if is_ranked and priority is None:
        return "No priority"
    has_open_tasks = any(task.parent is None and task.unfinished for task in draft.document.tasks)
    return OTHER_TASKS if has_open_tasks else "Tasks"


def spot_for_child(draft: Draft, parent: Task) -> Spot:
    document, dialect = draft.document, draft.dialect
    item = document.items[parent]
    children = [task for task in document.children.get(parent.key, []) if document.items[task].heading is item.heading]
    numbers = [last_number(child.id) or 0 for child in children]
    was_put_in_order = numbers != sorted(numbers, reverse=True) and numbers != sorted(numbers)
    newest_first = dialect.newest_child_first and item.head["id"] is not None and not was_put_in_order
    if not children:
        indent = item.head["indent"] + indent_under(item.bullet, dialect)
        return Spot(parent.end, indent, bullet_under(item.bullet), reverse=newest_first)
    if newest_first:
        first = document.items[children[0]]
        return Spot(notes_end(draft, parent), first.head["indent"], first.bullet, reverse=True)
    last = document.items[children[-1]]
    return Spot(family_end(draft, children[-1]), last.head["indent"], counted_on(last.bullet, 1))


def spot_out_of_sight(draft: Draft, kind: str) -> Spot:
    """At the top of the archive or the trash, which is made if the file has none."""
    document, dialect = draft.document, draft.dialect
    headings = document.blocks.headings
    if heading := next((heading for heading in headings if kind_of(heading.title) == kind), None):
        first = next((task for task, item in document.items.items() if item.heading is heading), None)
        if first is None or document.items[first].parent:
            return _in_empty_section(draft, heading)._replace(reverse=False, spaced=False)
        return Spot(first.line - 1, "", dialect.bullet)
    if dialect.layout and (home := tasks_heading(document)):
        archive = next((heading for heading in headings if heading.kind == "archive"), None)
        end = _content_end(draft, archive or home, with_subsections=True)
        before: tuple[str, ...] = ("", "---", "", f"## {_TITLES_BY_KIND[kind]}")
    else:
        end = draft.last_text_line(_file_end(draft))
        title = "Archive" if kind == "archive" else _TITLES_BY_KIND[kind]
        before = ("", f"{title}:") if dialect.is_plain_text else ("", f"{_section_marker(draft)} {title}", "")
    return Spot(end, "", dialect.bullet, before=before, behind=_blank_if_needed(draft, end))


def _beside(draft: Draft, roots: list[Task]) -> Spot:
    dialect, items = draft.dialect, draft.document.items
    gap = ("",) if dialect.spaced else ()
    if dialect.newest_first and items[roots[0]].parent is None:
        first = items[roots[0]]
        return Spot(first.line - 1, first.head["indent"], first.bullet, reverse=True, spaced=dialect.spaced, behind=gap)
    last = roots[-1]
    is_numbered = items[last].bullet[:1].isdigit()
    if not is_numbered:
        last = next((task for task in reversed(roots) if task.unfinished), last)
    bullet = counted_on(items[last].bullet, 1)
    return Spot(family_end(draft, last), items[last].head["indent"], bullet, spaced=dialect.spaced, before=gap)


def _vacant_open_sections(draft: Draft, groups: dict[int, list[Task]]) -> list[Heading]:
    if draft.dialect.layout:
        return []  # a file that had no task gets ai-todo's Tasks heading
    headings = draft.document.blocks.headings
    over_others = {heading.line for heading, following in pairwise(headings) if following.level > heading.level}
    vacant = (heading for heading in headings if heading.line not in groups and heading.line not in over_others)
    return [heading for heading in vacant if kind_of(heading.title)]


def _in_empty_section(draft: Draft, heading: Heading) -> Spot:
    end, dialect = _content_end(draft, heading, with_subsections=False), draft.dialect
    behind = _blank_if_needed(draft, end)
    return Spot(end, "", dialect.bullet, dialect.newest_first, dialect.spaced, ("",), behind)


def _new_open_section(draft: Draft, title: str) -> Spot:
    document, dialect = draft.document, draft.dialect
    headings = document.blocks.headings
    level = 1 if _must_be_at_the_top(draft) else 2
    closed = next((h for h in headings if h.kind in ("done", *OUT_OF_SIGHT) and h.level > 1), None)
    # Before a deeper heading, a new section would take what follows away from the one that it belongs to.
    while closed and closed.outer and closed.outer.level >= level and not closed.outer.is_a_title:
        closed = closed.outer
    end = draft.last_text_line(closed.line - 1 if closed else _file_end(draft))
    if end in document.blocks.rules and closed:
        end = draft.last_text_line(end - 1)
    opening: tuple[str, ...] = ()
    if end:
        opening = ("",)
    elif not (draft.lines or dialect.is_plain_text):
        opening = ("# TODO", "")
    has_only_labels = bool(document.tasks) and title == OTHER_TASKS and all(h.level == LABEL_LEVEL for h in headings)
    before = (*opening, *heading_lines(dialect, level, title), "")
    if has_only_labels or (dialect.is_plain_text and all(heading.level == LABEL_LEVEL for heading in headings)):
        before = (*opening, f"{title}:")
    return Spot(end, "", dialect.bullet, dialect.newest_first, dialect.spaced, before, _blank_if_needed(draft, end))


def _must_be_at_the_top(draft: Draft) -> bool:
    """A new section must not lie under one that gives a priority, puts tasks out of sight, or is a topic."""
    tops = [heading for heading in draft.document.blocks.headings if heading.level == 1]
    return len(tops) > 1 or any(not is_neutral(draft, heading, None) for heading in tops)


def _section_marker(draft: Draft) -> str:
    return "#" if sum(heading.level == 1 for heading in draft.document.blocks.headings) > 1 else "##"


def _content_end(draft: Draft, heading: Heading, *, with_subsections: bool) -> int:
    """The last line of text under a heading, leaving out a closing rule and ai-todo's metadata."""
    document = draft.document
    deepest = heading.level if with_subsections else LABEL_LEVEL
    starts = (other.line for other in document.blocks.headings if other.line > heading.line and other.level <= deepest)
    limit = next(starts, _file_end(draft) + 1)
    end = max([heading.last_line, *(task.end for task in document.tasks if heading.line < task.line < limit)])
    rules = set(document.blocks.rules)
    closers = (n for n in range(end + 1, limit) if n in rules or draft.text(n).startswith("<!-- TASK"))
    return draft.last_text_line(next(closers, limit) - 1)


def _file_end(draft: Draft) -> int:
    blocks = draft.document.blocks
    must_stay_last = blocks.kanban_settings or blocks.unclosed
    return must_stay_last - 1 if must_stay_last else len(draft.lines)


def _blank_if_needed(draft: Draft, after: int) -> tuple[str, ...]:
    return ("",) if draft.text(after + 1).strip() else ()


def counted_on(bullet: str, steps: int) -> str:
    """`3. ` two steps on is `5. `. Other bullets stay as they are."""
    digits = bullet[: len(bullet) - len(bullet.lstrip("0123456789"))]
    return f"{min(int(digits) + steps, 999_999_999)}{bullet[len(digits) :]}" if digits else bullet


def bullet_under(bullet: str) -> str:
    """The bullet for the subtasks of a task that has this one."""
    return "- " if bullet[:1].isdigit() else bullet


def heading_lines(dialect: Dialect, level: int, title: str) -> list[str]:
    """In plain text it is underlined, which gives only two levels."""
    if dialect.is_plain_text:
        return [title, ("=" if level <= 1 else "-") * max(len(title), 3)]
    return [f"{'#' * level} {title}"]
