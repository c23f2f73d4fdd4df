"""Editing a file in which each heading is a task."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.new_task import next_id
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field, walk_all
from workspace_todo.formats.core.relocate import Spot, spot_next_to
from workspace_todo.formats.core.sections import OTHER_TASKS, end_of_section, homes_among, section_named
from workspace_todo.formats.inferred.forms import HEADING
from workspace_todo.formats.inferred.headed.title import NUMBER_LABEL
from workspace_todo.formats.inferred.writer import APART, BEFORE, BoxlessWriter
from workspace_todo.formats.markdown.notes import notes_end, spell_notes
from workspace_todo.formats.markdown.placement import heading_lines
from workspace_todo.formats.markdown.taskline import spell_tag
from workspace_todo.formats.markdown.values import spell_title
from workspace_todo.model import State, Task
from workspace_todo.system.text.letters import section_title

_DEEPEST = 6


class _Opening(NamedTuple):
    """Where new tasks go."""

    after: int
    level: int
    before: tuple[str, ...] = ()
    """The lines of a new section's heading."""


class HeadingWriter(BoxlessWriter):
    description = "a file with a heading for each task"

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        like = None if parent else self._last_open_root(outlines[0].tagged_priority, section)
        opening = _Opening(parent.end, self._level_of(parent) + 1) if parent else self._opening_after(like, section)
        ids = [task.id for task in self.draft.document.tasks if task.id]
        lines: list[DraftLine | str] = [*opening.before]
        for position, outline in enumerate(outlines, 1):
            label = "" if parent else self._label(like or self._roots()[-1], ids, position, issued)
            lines += self._spelled(outline, opening.level, label)
        if self.draft.text(opening.after + 1).strip():
            lines.append("")
        self.draft.insert(opening.after, lines)
        for node in walk_all(outlines):
            self._make_it_an_open_task(node.token)
            if node.state != State.OPEN:
                self.set_state(self.draft.task(node.token), node.state)

    def add_notes(self, task: Task, notes: list[str]) -> None:
        """In a quote, where no note can turn into a heading, a task or a row."""
        end = notes_end(self.draft, task)
        lines = self._as_notes(notes)
        if not self.draft.text(end).startswith(">"):
            lines.insert(0, "")
        if self.draft.text(end + 1).strip():
            lines.append("")
        self.draft.insert(end, lines)

    def _as_notes(self, notes: list[str]) -> list[str]:
        dialect = self.draft.dialect
        return spell_notes(notes, dialect._replace(note_bullet="  " if dialect.is_plain_text else "> "))

    def shape_of(self, task: Task) -> object:
        return HEADING, re.findall(r"^#*", self.draft.text(task.line))

    def spot_in_section(self, task: Task, section: str) -> Spot | None:
        roots = [root for root in self.draft.document.children[None] if root is not task]
        if there := homes_among(self.draft, roots, None, section):
            fits = self.item(there[-1]).form is HEADING and self.shape_of(there[-1]) == self.shape_of(task)
            return spot_next_to(self.draft, there[-1], before=False) if fits else None
        home, named = self.item(task).heading, section_named(self.draft, section)
        if home is None or home.is_a_title:
            return None
        if named is None:
            new_heading = heading_lines(self.draft.dialect, home.level, section_title(section))
            return Spot(end_of_section(self.draft, home), "", "", before=("", *new_heading, ""))
        if named.level == home.level:
            return Spot(end_of_section(self.draft, named), "", "", before=("",))
        return None

    def _spot_in_column(self, heading: Heading) -> Spot:
        return Spot(end_of_section(self.draft, heading), "", "", spaced=True, before=("",))

    def move_among_the_open(self, task: Task) -> None:
        token, heading = self.draft.token(task), self.item(task).heading
        if heading and heading.kind not in (None, "open"):
            opening = self._opening_after(self._last_open_root(task.priority))
            if opening.level == self._level_of(task):
                (family,) = self.cut_out([task])
                self.draft.insert(opening.after, [*opening.before, "", *family])
        self._make_it_an_open_task(token)

    def _make_it_an_open_task(self, token: int) -> None:
        """A heading that would read as a section, or as finished, gets a status that says otherwise."""
        task = self.draft.find(token)
        if task is None or not task.unfinished:
            number = self.draft.line_of(token)
            self.draft.replace(number, re.sub(r"^ *#+ +", r"\g<0>[TODO] ", self.draft.text(number)))

    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        outline = super().outline_of(task, unwanted)
        for node in outline.walk():
            if "```" not in "".join(node.body):
                node.body = [re.sub(r"^#{1,6} +(.+)", r"**\1**", line) for line in node.body]
            while node.body and not node.body[-1]:
                node.body.pop()
            while node.body and not node.body[0]:
                del node.body[0]
        return outline

    def _roots(self) -> list[Task]:
        return [task for task in self._tasks_in(HEADING) if not task.parent]

    def _last_open_root(self, priority: int | None, section: str | None = None) -> Task | None:
        """The task to follow."""
        roots = homes_among(self.draft, self._roots(), priority, section)

        def suitability(task: Task) -> tuple[bool, bool, int]:
            heading = self.item(task).heading
            return heading is not None and heading.priority is not None, task.unfinished, task.line

        return max(roots, key=suitability, default=None)

    def _opening_after(self, like: Task | None, section: str | None = None) -> _Opening:
        """Straight after that task. With none, in the section that was named, or in a new one."""
        if like:
            return _Opening(like.end, self._level_of(like))
        roots = self._roots()
        level = min(self._level_of(task) for task in roots)
        if section and (heading := section_named(self.draft, section)):
            return _Opening(end_of_section(self.draft, heading), min(heading.level + 1, _DEEPEST))
        if not any(heading.level < level and not heading.is_a_title for heading in self.draft.document.blocks.headings):
            raise self.cannot_hold("a section, since each of its headings is a task")
        finished = (self.item(task).heading for task in roots)
        first = next((heading for heading in finished if heading and heading.kind in ("done", "archive")), None)
        after = self.draft.last_text_line(first.line - 1) if first else roots[-1].end
        return _Opening(after, level, ("", *heading_lines(self.draft.dialect, level - 1, section or OTHER_TASKS)))

    def _level_of(self, task: Task) -> int:
        return next(heading.level for heading in self.draft.document.blocks.headings if heading.line == task.line)

    def _label(self, like: Task, ids: list[str], position: int, issued: Issued) -> str:
        """The id or the number that comes next, written as that task's is."""
        stated = self.item(like).stated
        if stated is None:
            return ""
        written = self.draft.text(like.line)[: stated.span[0]].lstrip("# ")
        status = self.status_of(like)
        if status and status.place == BEFORE:
            written = written.replace(status.text, "", 1)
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
        status = self.status_for_a_new_task(HEADING)
        words = [
            spell_title(outline.title, self.draft.dialect, leads_item=False),
            *(spell_tag(tag, False) for tag in outline.tags),
        ]
        words += [written for _, written in outline.badges]
        front = status.text if status and status.place == BEFORE else ""
        text, *underline = heading_lines(self.draft.dialect, level, front + label + " ".join(words))
        line = self.draft.new_line(text)
        outline.token = line.token
        lines: list[DraftLine | str] = ["", line, *underline]
        if status and status.place == APART:
            lines += ["", self._status_field(status.text)]
        if notes := [*(text.removeprefix("> ") for text in outline.body), *outline.notes]:
            lines += ["", *self._as_notes(notes)]
        return [*lines, *(line for child in outline.children for line in self._spelled(child, level + 1, ""))]

    def _status_field(self, value: str) -> str:
        """A line such as `**Status:** open`, with the field's name as the file writes it."""
        spans = ((item, item.stated.status) for item in self.draft.document.items.values() if item.stated)
        number, start, _ = next(span for item, span in spans if span and span.line != item.line)
        names = re.findall(r"(?:^[-*] )?(?:\*\*)?\w+(?:\*\*)?[:：](?:\*\*)?\s*", self.draft.text(number)[:start])
        name = names[-1] if names else "**Status:** "
        return name + value
