"""A task's own lines, taken apart so that a piece can change and the rest stay as written."""

import re
from collections.abc import Callable

from workspace_todo.formats.core.badges import Badge, block_id_start, split_badges
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.handle_title import handle_title_end
from workspace_todo.formats.core.inline import ITEM, normalise
from workspace_todo.model import Task
from workspace_todo.system.text.letters import composed


class TaskLine:
    def __init__(self, line: str, span: tuple[int, int] | None = None, pattern: re.Pattern[str] = ITEM) -> None:
        """`span` says where the title's words are, on a line that has more than a bullet, a box and an id beside."""
        head = pattern.match(normalise(line if span is None else line[: span[0]]))
        assert head  # the pattern matches any line
        start, end = span or (head.end(), len(line))
        self.box: str | None = head["box"]
        bare = max(head.end("gap"), head.end("indent"))
        box_start = box_end = bare
        if self.box is not None:
            box_start, box_end = head.start("box") - 1, head.end("box") + 1
        self._written_box = line[box_start:box_end]
        self._original_box = self.box
        self.lead = line[:box_start]
        """The indent and the bullet."""
        self.label = line[box_end:start]
        """What stands between the box and the text: a space, and the id if there is one."""
        text = line[start:end].rstrip(" \t\xa0")
        self.text = text[: block_id_start(normalise(text))]
        self.block_id = text[len(self.text) :]
        """Obsidian's `^id` with the gap before it. It works only at the end of the line, so it is kept apart."""
        self._tail = line[start + len(text) :]

    def __str__(self) -> str:
        box = self._written_box if self.box == self._original_box else f"[{self.box}]"
        gap = " " if box and not self._written_box else ""
        return f"{self.lead}{box}{gap}{self.label}{self.text}{self.block_id}{self._tail}"

    @property
    def title_end(self) -> int:
        return split_badges(normalise(self.text)).title_end

    @property
    def badges(self) -> list[Badge]:
        return split_badges(normalise(self.text)).badges

    def set_id(self, task_id: str) -> None:
        self.label = re.sub(r"\*\*#.*", "", self.label) + f"**#{task_id}** "

    def add_tag(self, tag: str, *, backticks: bool) -> None:
        self.add_tags([tag], backticks=backticks)

    def add_tags(self, tags: list[str], *, backticks: bool) -> None:
        """After the other tags and before the dates, which is where ai-todo and Obsidian look."""
        text = normalise(self.text)
        title_end, badges = split_badges(text)
        present = {badge.value: badge.end for badge in badges if badge.kind == "tag"}
        # A tag in the midst of the text that the handle comes from would change the handle.
        end = max([title_end, handle_title_end(text, title_end), *present.values()])
        new = dict.fromkeys(map(composed, tags))
        added = "".join(f" {spell_tag(tag, backticks)}" for tag in new if tag not in present)
        self.text = self.text[:end] + added + self.text[end:]

    def set_value(self, badge: Badge, value: str) -> None:
        """Give a badge another value where it stands, and keep the way that it is written."""
        start = normalise(self.text).rindex(badge.value, badge.start, badge.end)
        self.text = self.text[:start] + value + self.text[start + len(badge.value) :]

    def drop(self, unwanted: Callable[[Badge], bool]) -> None:
        """Take badges out. A tag in mid-sentence loses only its `#`, since the word is part of the title."""
        title_end = self.title_end
        for badge in reversed(self.badges):
            if not unwanted(badge):
                continue
            before, after = self.text[: badge.start], self.text[badge.end :].removeprefix("\ufe0f")
            if badge.kind == "tag" and badge.start < title_end:
                self.text = before + self.text[badge.start + 1 :]
            elif before:
                self.text = before.rstrip(" \t\xa0") + after or self.text
            else:
                self.text = after.lstrip() or self.text

    def drop_tags(self, *tags: str) -> None:
        self.drop(lambda badge: badge.kind == "tag" and badge.value in tags)

    def drop_last(self, kind: str) -> None:
        self.drop_badge(next((badge for badge in reversed(self.badges) if badge.kind == kind), None))

    def drop_badge(self, unwanted: Badge | None) -> None:
        self.drop(lambda badge: badge == unwanted)


class TitleLines:
    """All the lines of one task's title in a draft, for an edit that may touch any of them."""

    def __init__(self, draft: Draft, task: Task) -> None:
        self._draft = draft
        item = draft.document.items[task]
        span = item.stated.span if item.stated else None
        self.first = TaskLine(draft.text(task.line), span, item.head.re if item.has_box else ITEM)
        self.by_number = {task.line: self.first} | {number: TaskLine(draft.text(number)) for number, _ in item.wraps}
        # ai-todo reads a task's first line alone.
        is_for_ai_todo = draft.dialect.layout or draft.dialect.managed
        self.end = self.first if is_for_ai_todo else list(self.by_number.values())[-1]
        """Where a new tag or date goes."""

    def drop(self, unwanted: Callable[[Badge], bool]) -> None:
        for line in self.by_number.values():
            line.drop(unwanted)

    def drop_tags(self, *tags: str) -> None:
        self.drop(lambda badge: badge.kind == "tag" and badge.value in tags)

    def badges(self, wanted: Callable[[Badge], bool]) -> list[tuple[TaskLine, Badge]]:
        return [(line, badge) for line in self.by_number.values() for badge in line.badges if wanted(badge)]

    def save(self) -> None:
        self._draft.expect_change(min(self.by_number))
        for number, line in self.by_number.items():
            self._draft.replace(number, str(line))


def spell_tag(tag: str, backticks: bool) -> str:
    return f"`#{tag}`" if backticks and "/" not in tag else f"#{tag}"
