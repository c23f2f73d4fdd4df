"""Editing a file in which each heading is a task."""

import re
from collections.abc import Callable

from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.new_task import next_id
from workspace_todo.formats.core.outline import Outline
from workspace_todo.formats.core.relocate import cut_families
from workspace_todo.formats.core.sections import OTHER_TASKS, end_of_section, homes_among, section_named
from workspace_todo.formats.inferred.headed.title import NUMBER_LABEL
from workspace_todo.formats.inferred.writer import APART, BEFORE, MarkedWriter
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.formats.markdown.notes import quoted
from workspace_todo.formats.markdown.taskline import spell_tag
from workspace_todo.formats.markdown.values import spell_title
from workspace_todo.formats.markdown.writer import Issued
from workspace_todo.model import PRIORITY_TAGS, State, Task

_DEEPEST = 6


class HeadingWriter(MarkedWriter):
    form = "a file with a heading for each task"

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        priority = next((PRIORITY_TAGS[tag] for tag in outlines[0].tags if tag in PRIORITY_TAGS), None)
        like = parent or self._last_open_root(priority, section)
        after, level, before = (
            (like.end, self._level_of(like) + bool(parent), []) if like else self._new_section(section)
        )
        ids = [task.id for task in self.draft.document.tasks if task.id]
        lines: list[DraftLine | str] = [*before]
        for position, outline in enumerate(outlines, 1):
            label = "" if parent else self._label(like or self._roots()[-1], ids, position, issued)
            lines += self._spelled(outline, level, label)
        self.draft.insert(after, [*lines, *([""] if self.draft.text(after + 1).strip() else [])])
        self.draft.settle()
        for node in (node for outline in outlines for node in outline.walk()):
            self._make_it_an_open_task(node.token)
            if node.state != State.OPEN:
                self.set_state(self.draft.task(node.token), node.state)
                self.draft.settle()

    def move_among_the_open(self, task: Task) -> bool:
        token, heading = self.draft.token(task), self.item(task).heading
        if heading and heading.kind not in (None, "open"):
            like = self._last_open_root(task.priority)
            after, level, before = (like.end, self._level_of(like), []) if like else self._new_section()
            if level == self._level_of(task):
                (family,) = cut_families(self.draft, [task])
                self.draft.insert(after, [*before, "", *family])
                self.draft.settle()
        self._make_it_an_open_task(token)
        return True

    def _make_it_an_open_task(self, token: int) -> None:
        """A heading that would read as a section, or as finished, gets a mark that says otherwise."""
        task = self.draft.find(token)
        if task is None or not task.unfinished:
            number = self.draft.line_of(token)
            self.draft.replace(number, re.sub(r"^ *#+ +", r"\g<0>[TODO] ", self.draft.text(number)))
            self.draft.settle()

    def outline_of(self, task: Task, unwanted: Callable[[str, str], bool] = lambda *_: False) -> Outline:
        outline = super().outline_of(task, unwanted)
        for node in outline.walk():
            node.body = (
                [re.sub(r"^#{1,6} +(.+)", r"**\1**", line) for line in node.body]
                if "```" not in "".join(node.body)
                else node.body
            )
            while node.body and not node.body[-1]:
                node.body.pop()
            while node.body and not node.body[0]:
                del node.body[0]
        return outline

    def _roots(self) -> list[Task]:
        return [
            task for task, item in self.draft.document.items.items() if item.form is Form.HEADING and not task.parent
        ]

    def _last_open_root(self, priority: int | None, section: str | None = None) -> Task | None:
        """The task to follow."""
        roots = homes_among(self.draft, self._roots(), priority, section)

        def suitability(task: Task) -> tuple[bool, bool, int]:
            heading = self.item(task).heading
            return heading is not None and heading.priority is not None, task.unfinished, task.line

        return max(roots, key=suitability, default=None)

    def _new_section(self, section: str | None = None) -> tuple[int, int, list[str]]:
        """The line to follow, the level of its tasks, and its heading, unless it is there already and only empty."""
        roots = self._roots()
        level = min(self._level_of(task) for task in roots)
        if section and (heading := section_named(self.draft, section)):
            return end_of_section(self.draft, heading), min(heading.level + 1, _DEEPEST), []
        if not any(heading.level < level and not heading.is_a_title for heading in self.draft.document.blocks.headings):
            raise self.cannot_hold("a section, since each of its headings is a task")
        finished = (self.item(task).heading for task in roots)
        first = next((heading for heading in finished if heading and heading.kind in ("done", "archive")), None)
        after = self.draft.last_text_line(first.line - 1) if first else roots[-1].end
        return after, level, ["", f"{'#' * (level - 1)} {section or OTHER_TASKS}"]

    def _level_of(self, task: Task) -> int:
        return next(heading.level for heading in self.draft.document.blocks.headings if heading.line == task.line)

    def _label(self, like: Task | None, ids: list[str], position: int, issued: Issued) -> str:
        """The id or the number that comes next, written as that task's is."""
        stated = self.item(like).stated if like else None
        if like is None or stated is None:
            return ""
        written = self.draft.text(like.line)[: stated.span[0]].lstrip("# ")
        mark = self.mark_of(like)
        written = written.replace(mark.text, "", 1) if mark and mark.place == BEFORE else written
        if like.id and like.id in written and (new := next_id([*ids, like.id], issued)):
            ids.append(new)
            return written.replace(like.id, new, 1)
        if re.fullmatch(NUMBER_LABEL.removesuffix(r"(?=\S)"), written):
            numbers = (re.match(r"#+ +([0-9]{1,4})[.)] ", self.draft.text(task.line)) for task in self._roots())
            highest = max((int(found[1]) for found in numbers if found), default=None)
            return "" if highest is None else re.sub(r"[0-9]+", str(highest + position), written, count=1)
        return ""

    def _spelled(self, outline: Outline, level: int, label: str) -> list[DraftLine | str]:
        if level > _DEEPEST:
            raise self.cannot_hold("a subtask so deep")
        mark = self.mark_for_a_new_task(Form.HEADING)
        words = [
            spell_title(outline.title, self.draft.dialect, leads_item=False),
            *(spell_tag(tag, False) for tag in outline.tags),
        ]
        words += [written for _, written in outline.marks]
        front = mark.text if mark and mark.place == BEFORE else ""
        line = self.draft.new_line(f"{'#' * level} {front}{label}{' '.join(words)}")
        outline.token = line.token
        lines: list[DraftLine | str] = ["", line]
        if mark and mark.place == APART:
            lines += ["", self._status_field(mark.text)]
        if notes := [*(text.removeprefix("> ") for text in outline.body), *outline.notes]:
            lines += ["", *map(quoted, notes)]
        return [*lines, *(line for child in outline.children for line in self._spelled(child, level + 1, ""))]

    def _status_field(self, value: str) -> str:
        marks = (
            (task, item.stated.mark)
            for task, item in self.draft.document.items.items()
            if item.stated and item.stated.mark
        )
        number, start, _ = next(mark for task, mark in marks if mark[0] != task.line)
        names = re.findall(r"(?:^[-*] )?(?:\*\*)?\w+(?:\*\*)?[:：](?:\*\*)?\s*", self.draft.text(number)[:start])
        return f"{names[-1] if names else '**Status:** '}{value}"
