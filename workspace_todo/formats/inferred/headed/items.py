"""Headings as items, with all that stands under them as their notes."""

from collections.abc import Container, Iterable

from workspace_todo.formats.core.fences import closes_fence, opening_fence
from workspace_todo.formats.core.inline import ITEM
from workspace_todo.formats.core.items import BodyLine, Item, item_at
from workspace_todo.formats.inferred.forms import HEADING
from workspace_todo.formats.inferred.headed.evidence import WeighedHeading
from workspace_todo.formats.inferred.section_tree import Section


def heading_items(chosen: list[WeighedHeading], lines: list[str]) -> list[Item]:
    items: dict[Section, Item] = {}
    for one in chosen:
        section = one.section
        item = item_at(lines[section.heading.line - 1], section.heading.line, HEADING, one.stated)
        item.parent = next((items[above] for above in section.ancestors if above in items), None)
        item.heading = next((above.heading for above in section.ancestors if above not in items), None)
        item.end = section.end
        items[section] = item
    for section, item in items.items():
        item.body = as_notes(lines, _description_of(section, items))
    return list(items.values())


def _description_of(section: Section, tasks: Container[Section]) -> list[int]:
    """The lines under its heading, with those of its subsections that are no tasks."""
    numbers = list(range(section.heading.last_line + 1, section.own_end + 1))
    for child in section.children:
        if child not in tasks:
            numbers += [*range(child.heading.line, child.heading.last_line + 1), *_description_of(child, tasks)]
    return numbers


def as_notes(lines: list[str], numbers: Iterable[int]) -> list[BodyLine]:
    """The lines of a description, without their bullets and the `>` of a quote."""
    notes, fence = [], ""
    for number in numbers:
        line = lines[number - 1].rstrip()
        text = line.lstrip()
        if fence:
            notes.append(BodyLine(number, line, "code"))
            if closes_fence(fence, text):
                fence = ""
        elif fence := opening_fence(text):
            notes.append(BodyLine(number, line, "code"))
        elif text.startswith(">"):
            notes.append(BodyLine(number, text[1:].removeprefix(" "), "quote"))
        elif text.strip("-*_= "):
            head = ITEM.match(line)
            words = line[head.end("gap") :] if head and head["bullet"] else text.lstrip("# ")
            notes.append(BodyLine(number, words, "text"))
    return notes
