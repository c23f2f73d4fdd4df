"""One task's line, taken apart so that a piece can change and the rest stay as written."""

import re
from collections.abc import Callable

from workspace_todo.formats.core.badges import Mark, block_id_start, split_marks
from workspace_todo.formats.core.handle_title import handle_title_end
from workspace_todo.formats.core.inline import ITEM, normalise
from workspace_todo.system.text.letters import composed


class TaskLine:
    def __init__(self, line: str, span: tuple[int, int] | None = None) -> None:
        """`span` says where the title's words are, on a line that has more than a bullet, a box and an id beside."""
        head = ITEM.match(normalise(line if span is None else line[: span[0]]))
        assert head  # the pattern matches any line
        start, end = span or (head.end(), len(line))
        self.box: str | None = head["box"]
        bare = max(head.end("gap"), head.end("indent"))
        box_start, box_end = (bare, bare) if self.box is None else (head.start("box") - 1, head.end("box") + 1)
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
        return split_marks(normalise(self.text))[0]

    @property
    def marks(self) -> list[Mark]:
        return split_marks(normalise(self.text))[1]

    def has(self, kind: str, value: str | None = None) -> bool:
        return any(mark.kind == kind and value in (None, mark.value) for mark in self.marks)

    def set_id(self, task_id: str) -> None:
        self.label = re.sub(r"\*\*#.*", "", self.label) + f"**#{task_id}** "

    def add_tag(self, tag: str, *, backticks: bool) -> None:
        self.add_tags([tag], backticks=backticks)

    def add_tags(self, tags: list[str], *, backticks: bool) -> None:
        """After the other tags and before the dates, which is where ai-todo and Obsidian look."""
        text = normalise(self.text)
        title_end, marks = split_marks(text)
        present = {mark.value: mark.end for mark in marks if mark.kind == "tag"}
        # A tag in the midst of the text that the handle comes from would change the handle.
        end = max([title_end, handle_title_end(text, title_end), *present.values()])
        new = dict.fromkeys(map(composed, tags))
        added = "".join(f" {spell_tag(tag, backticks)}" for tag in new if tag not in present)
        self.text = self.text[:end] + added + self.text[end:]

    def set_value(self, mark: Mark, value: str) -> None:
        """Give a mark another value where it stands, and keep the way that it is written."""
        start = normalise(self.text).rindex(mark.value, mark.start, mark.end)
        self.text = self.text[:start] + value + self.text[start + len(mark.value) :]

    def drop(self, unwanted: Callable[[Mark], bool]) -> None:
        """Take marks out. A tag in mid-sentence loses only its `#`, since the word is part of the title."""
        title_end = self.title_end
        for mark in reversed(self.marks):
            if unwanted(mark):
                before, after = self.text[: mark.start], self.text[mark.end :].removeprefix("\ufe0f")
                if mark.kind == "tag" and mark.start < title_end:
                    self.text = before + self.text[mark.start + 1 :]
                else:
                    self.text = (before.rstrip(" \t\xa0") + after if before else after.lstrip()) or self.text

    def drop_tags(self, *tags: str) -> None:
        self.drop(lambda mark: mark.kind == "tag" and mark.value in tags)

    def drop_last(self, kind: str) -> None:
        self.drop_mark(next((mark for mark in reversed(self.marks) if mark.kind == kind), None))

    def drop_mark(self, unwanted: Mark | None) -> None:
        self.drop(lambda mark: mark == unwanted)


def spell_tag(tag: str, backticks: bool) -> str:
    return f"`#{tag}`" if backticks and "/" not in tag else f"#{tag}"
