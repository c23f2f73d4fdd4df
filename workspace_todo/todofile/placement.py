"""Where in a file a task belongs: among the open ones, under a parent, or out of sight in the archive or the trash."""

from typing import NamedTuple

from workspace_todo.model import Task
from workspace_todo.todofile.details import indent_under, notes_end
from workspace_todo.todofile.dialect import bullet_of, tasks_heading
from workspace_todo.todofile.draft import Draft, DraftLine
from workspace_todo.todofile.headings import LABEL_LEVEL, OUT_OF_SIGHT, Heading, kind_of

_TITLES_BY_KIND = {"archive": "Archived Tasks", "deleted": "Deleted Tasks"}
# How well a section suits a new task, the best first.
_ITS_PRIORITY, _FOR_OPEN_TASKS, _HAS_OPEN_TASKS, _OTHER_PRIORITY, _ALL_FINISHED = range(5)


class Spot(NamedTuple):
    after: int
    indent: str
    bullet: str
    reverse: bool = False
    """Of several tasks put here, the last goes on top."""
    spaced: bool = False
    before: tuple[str, ...] = ()
    """Lines that must come first, such as a new heading."""
    behind: tuple[str, ...] = ()


def put(draft: Draft, spot: Spot, families: list[list[DraftLine]]) -> None:
    lines: list[DraftLine | str] = [*spot.before]
    in_order = families[::-1] if spot.reverse else families
    for position, family in enumerate(in_order):
        lines += ["", *family] if position and spot.spaced else family
    draft.insert(spot.after, [*lines, *spot.behind])


def spot_keeping_priority(draft: Draft, priority: int | None, section: str | None = None) -> Spot:
    """For a task that already exists. A tag can overrule a heading's priority, but nothing can say "none"."""
    return spot_for_root(draft, priority=priority, section=section, unranked=priority is None)


def spot_for_root(
    draft: Draft, *, priority: int | None = None, section: str | None = None, unranked: bool = False
) -> Spot:
    """Among the open tasks, and under no heading that would make a new one done, active or archived.

    `section` is the title of the heading to prefer. `unranked` rules out those that give a priority.
    """
    document, dialect = draft.document, draft.dialect

    def is_allowed(heading: Heading) -> bool:
        return heading.kind in (None, "open") and not (unranked and heading.priority is not None)

    def is_asked_for(heading: Heading) -> bool:
        return (heading.title, heading.priority) == (section, priority)

    groups: dict[int, list[Task]] = {}
    for task in document.tasks:
        heading = document.items[task].heading
        if task.parent is None and (heading is None or is_allowed(heading)):
            groups.setdefault(heading.line if heading else 0, []).append(task)
    asked_for = next((h for h in document.blocks.headings if is_allowed(h) and is_asked_for(h)), None)
    # In ai-todo's layout all goes under Tasks, unless that would cost the task its priority.
    if asked_for and (priority is not None or not dialect.layout):
        return (
            _beside(draft, groups[asked_for.line]) if asked_for.line in groups else _in_empty_section(draft, asked_for)
        )
    if dialect.layout and (home := tasks_heading(document)) and home.kind == "open" and is_allowed(home):
        return _beside(draft, groups[home.line]) if home.line in groups else _in_empty_section(draft, home)

    def unsuitability(roots: list[Task]) -> tuple[int, int]:
        heading = document.items[roots[0]].heading
        if heading and heading.priority is not None:
            return (_ITS_PRIORITY, 0) if heading.priority == priority else (_OTHER_PRIORITY, -heading.priority)
        if any(task.unfinished for task in roots):
            return (_FOR_OPEN_TASKS, 0) if heading and kind_of(heading.title) == "open" else (_HAS_OPEN_TASKS, 0)
        return _ALL_FINISHED, -roots[0].line

    best = min(groups.values(), key=unsuitability, default=None)
    vacant = next(filter(is_allowed, _vacant_open_sections(draft, groups)), None)
    if best and not (vacant and unsuitability(best)[0] > _HAS_OPEN_TASKS):
        return _beside(draft, best)
    return _in_empty_section(draft, vacant) if vacant else _new_open_section(draft, unranked)


def spot_for_child(draft: Draft, parent: Task) -> Spot:
    document, dialect = draft.document, draft.dialect
    item = document.items[parent]
    children = [task for task in document.children.get(parent.key, []) if document.items[task].heading is item.heading]
    newest_first = dialect.newest_child_first and item.head["id"] is not None
    if not children:
        indent = item.head["indent"] + indent_under(bullet_of(item), dialect)
        bullet = "- " if bullet_of(item)[:1].isdigit() else bullet_of(item)
        return Spot(parent.end, indent, bullet, newest_first)
    if newest_first:
        first = document.items[children[0]]
        return Spot(notes_end(draft, parent), first.head["indent"], bullet_of(first), reverse=True)
    last = document.items[children[-1]]
    return Spot(_family_end(draft, children[-1]), last.head["indent"], counted_on(bullet_of(last), 1))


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
        before = ("", f"{_section_marker(draft)} {'Archive' if kind == 'archive' else _TITLES_BY_KIND[kind]}", "")
    return Spot(end, "", dialect.bullet, before=before, behind=_blank_if_needed(draft, end))


def _beside(draft: Draft, roots: list[Task]) -> Spot:
    dialect, items = draft.dialect, draft.document.items
    gap = ("",) if dialect.spaced else ()
    if dialect.newest_first and items[roots[0]].parent is None:
        first = items[roots[0]]
        return Spot(first.line - 1, first.head["indent"], bullet_of(first), True, dialect.spaced, behind=gap)
    numbered = bullet_of(items[roots[-1]])[:1].isdigit()
    last = roots[-1] if numbered else next((task for task in reversed(roots) if task.unfinished), roots[-1])
    item = items[last]
    return Spot(
        _family_end(draft, last), item.head["indent"], counted_on(bullet_of(item), 1), False, dialect.spaced, before=gap
    )


def _vacant_open_sections(draft: Draft, groups: dict[int, list[Task]]) -> list[Heading]:
    if draft.dialect.layout:
        return []  # a file that had no task gets ai-todo's Tasks heading
    headings = draft.document.blocks.headings
    return [
        heading
        for heading, following in zip(headings, [*headings[1:], None], strict=False)
        if heading.line not in groups and kind_of(heading.title) and not (following and following.level > heading.level)
    ]


def _in_empty_section(draft: Draft, heading: Heading) -> Spot:
    end, dialect = _content_end(draft, heading, with_subsections=False), draft.dialect
    behind = _blank_if_needed(draft, end)
    return Spot(end, "", dialect.bullet, dialect.newest_first, dialect.spaced, ("",), behind)


def _new_open_section(draft: Draft, unranked: bool) -> Spot:
    document, dialect = draft.document, draft.dialect
    closed = next((h for h in document.blocks.headings if h.kind in ("done", *OUT_OF_SIGHT) and h.level > 1), None)
    end = draft.last_text_line(closed.line - 1 if closed else _file_end(draft))
    opening = ("",) if end else ("# TODO", "") if not draft.lines else ()
    ranked = [h for h in document.blocks.headings if unranked and h.priority is not None]
    out_of_sight = [h for h in document.blocks.headings if h.kind in OUT_OF_SIGHT]
    # A section of the same rank as one that says "archive" or gives a priority, so that it does not lie under it.
    marker = "#" if any(h.level == 1 for h in [*ranked, *out_of_sight]) else _section_marker(draft)
    before = (*opening, f"{marker} {'No priority' if ranked else 'Tasks'}", "")
    return Spot(end, "", dialect.bullet, dialect.newest_first, dialect.spaced, before, _blank_if_needed(draft, end))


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


def _family_end(draft: Draft, task: Task) -> int:
    """Ids can make children of tasks that are not indented, so those that follow directly count too."""
    family, end = set(draft.document.family(task)), task.end
    following = draft.document.following(task)
    while following and (following.line <= end or (following in family and following.section == task.section)):
        end = max(end, following.end)
        following = draft.document.following(following)
    return end


def counted_on(bullet: str, steps: int) -> str:
    """`3. ` two steps on is `5. `. Other bullets stay as they are."""
    digits = bullet[: len(bullet) - len(bullet.lstrip("0123456789"))]
    return f"{min(int(digits) + steps, 999_999_999)}{bullet[len(digits) :]}" if digits else bullet
