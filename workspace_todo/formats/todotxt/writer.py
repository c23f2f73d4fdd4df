"""Editing todo.txt, as its own tools would."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from workspace_todo.formats.core.links import NewLink
from workspace_todo.formats.core.new_task import fields_of
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field, outline_from
from workspace_todo.formats.core.recurrence import Recurrence, read_rule
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.todotxt.reader import DAY_TO_RETURN_TO, HEAD, LETTERS, title_end
from workspace_todo.model import CANCELLED, UNFINISHED, State, Task
from workspace_todo.system.text.letters import folded
from workspace_todo.system.text.quoting import shortened

_PRIORITY_KEY = r" pri:([A-Z])(?!\S)"
_ID_OR_DEPENDENCY = r" (?:id|p|dep):[^\s:]+(?!\S)"  # topydo writes the first two
_USE_A_LIST = "Move the task to a repo with a Markdown file, or say it in the title."


class _TodoLine(NamedTuple):
    """A task's line, which is written in the order that the format specifies."""

    indent: str
    is_done: bool
    closed: str | None
    letter: str | None
    created: str | None
    text: str

    def __str__(self) -> str:
        if self.is_done:
            # Nothing may stand before the x or between the dates, so the priority becomes a key.
            words = ["x", self.closed, self.created, self.text.rstrip(), self.letter and f"pri:{self.letter}"]
            return " ".join(filter(None, words))
        return self.indent + " ".join(filter(None, [self.letter and f"({self.letter})", self.created, self.text]))


def _taken_apart(line: str) -> _TodoLine:
    head = _head_of(line)
    text = line[head.end() :]
    as_a_key = re.search(_PRIORITY_KEY, text)
    letter = head["letter"] or (as_a_key[1] if as_a_key else None)
    created = " ".join(re.findall(r"[0-9-]{10}", head["front"])) or None
    indent = line[: len(line) - len(line.lstrip())]
    return _TodoLine(indent, bool(head["done"]), head["closed"], letter, created, re.sub(_PRIORITY_KEY, "", text))


class TodoTxtWriter(TaskWriter):
    description = "a todo.txt"
    holds_notes = False

    def set_state(self, task: Task, state: State) -> None:
        if state == State.DELETED:
            raise self.cannot_hold("a deleted task", f"Use `wtodo cancel {task.ref}`.")
        if state in UNFINISHED and task.unfinished:
            return
        line = _taken_apart(self.draft.text(task.line))
        text = re.sub(rf" \+{CANCELLED}(?!\S)", "", line.text)
        if state == State.CANCELLED:
            text += f" +{CANCELLED}"
        closed = None if state in UNFINISHED else line.closed or str(self.today)
        self.draft.replace(task.line, str(line._replace(closed=closed, is_done=closed is not None, text=text)))

    def set_title(self, task: Task, title: str) -> None:
        line = self.draft.text(task.line)
        start = _head_of(line).end()
        end = start + title_end(line[start:])
        kept = [tag for tag in re.findall(r"(?<!\S)[+@]\w\S*", line[start:end]) if tag not in title.split()]
        self.draft.replace(task.line, line[:start] + " ".join([self._checked(title), *kept]) + line[end:])

    def change_tags(self, task: Task, add: list[str], remove: list[str]) -> None:
        unwanted = set(map(folded, remove))
        line = re.sub(
            r" [+@](\S+)", lambda tag: "" if folded(tag[1]) in unwanted else tag[0], self.draft.text(task.line)
        )
        new = (tag for tag in add if tag not in task.tags or folded(tag) in unwanted)
        self.draft.replace(task.line, " ".join([line.rstrip(), *map(self._spelled_tag, new)]))

    def set_priority(self, task: Task, priority: int | None) -> None:
        if priority != task.priority:
            letter = None if priority is None else LETTERS[priority]
            self.draft.replace(task.line, str(_taken_apart(self.draft.text(task.line))._replace(letter=letter)))

    def set_due(self, task: Task, due: str | None) -> None:
        self._set_key(task, "due", due)

    def set_defer(self, task: Task, day: str | None) -> None:
        self._set_key(task, "t", day)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        if rule is None:
            self._set_key(task, "rec", None)
            self._set_key(task, DAY_TO_RETURN_TO, None)
            return
        day = date.fromisoformat(task.planned) if task.planned else rule.first_from(self.today)
        span = rule.as_span_from(day)
        if span is None:
            raise self.cannot_hold("a rule that names days", "Give a span such as 1w, and a due date on that day.")
        if rule.names_days and not task.planned:
            self.set_due(task, str(day))
        self._set_key(task, "rec", f"{span.times}{span.unit}" if span.when_done else f"+{span.times}{span.unit}")
        self._set_key(task, DAY_TO_RETURN_TO, None)

    def copy_for_next_round(self, task: Task) -> int:
        """To the end of the file, since todo.txt's tools name each task by its line's number."""
        copy = self.draft.new_line(self.draft.text(task.line))
        self.draft.insert(self.draft.last_text_line(len(self.draft.lines)), [copy])
        return copy.token

    def start_afresh(self, task: Task, fields: Iterable[str]) -> None:
        line = _taken_apart(self.draft.text(task.line))
        text = re.sub(_ID_OR_DEPENDENCY, "", line.text)
        self.draft.replace(task.line, str(line._replace(created=line.created and str(self.today), text=text)))

    def keep_day_of_month(self, task: Task, rule: Recurrence) -> None:
        self._set_key(task, DAY_TO_RETURN_TO, str(rule.days_of_month[0]))

    def shift_dates(self, task: Task, by: timedelta) -> None:
        for key, day in (("due", task.due), ("t", task.defer)):
            if day:
                self._set_key(task, key, str(date.fromisoformat(day) + by))

    def set_owner(self, task: Task, owner: str | None) -> None:
        self._set_key(task, "owner", owner)

    def add_notes(self, task: Task, notes: list[str]) -> None:
        raise self.cannot_hold("notes", _USE_A_LIST)

    def add_links(self, new_links: list[NewLink]) -> None:
        raise self.cannot_hold("links", "Another task can link to this one.")

    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        outline = outline_from(task)
        line = self.draft.text(task.line)
        head = _head_of(line)
        trailing = line[head.end() + title_end(line[head.end() :]) :].split()
        understood = ("due:", "owner:", "pri:", *(f"{key}:" for key in _keys_of_the_schedule(task)))
        others = [word for word in trailing if word[1:] not in outline.tags and not word.startswith(understood)]
        outline.title = " ".join([outline.title, *(word for word in others if word != f"+{CANCELLED}")])
        outline.notes += [f"created: {day}" for day in re.findall(r"[0-9-]{10}", head["front"])]
        return outline

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        if section:
            raise self.cannot_hold("sections", "Give it a tag instead.")
        if parent or any(outline.children for outline in outlines):
            raise self.cannot_hold("subtasks", "Add each as a task of its own.")
        heads = [_head_of(self.draft.text(task.line)) for task in self.draft.document.tasks]
        is_dated = 2 * sum("-" in head["front"] for head in heads) >= len(heads)
        lines = []
        for outline in outlines:
            lines.append(self.draft.new_line(self._spelled(outline, is_dated=is_dated)))
            outline.token = lines[-1].token
        self.draft.insert(self.draft.last_text_line(len(self.draft.lines)), lines)

    def _spelled(self, outline: Outline, *, is_dated: bool) -> str:
        """`is_dated` says that the file's tasks mostly have the day on which they were made."""
        fields = fields_of(outline)
        if any(not note.startswith("created: ") for note in fields.notes):
            raise self.cannot_hold("notes", _USE_A_LIST)
        created = str(self.today) if is_dated else None
        if fields.notes:
            created = fields.notes[0].removeprefix("created: ")
        words = [self._checked(fields.title)]
        words += map(self._spelled_tag, fields.tags)
        if fields.due:
            words.append(f"due:{fields.due}")
        if fields.owner:
            words.append(f"owner:{self._one_word(fields.owner)}")
        if outline.state == State.CANCELLED:
            words.append(f"+{CANCELLED}")
        is_done = outline.state not in UNFINISHED
        closed = (outline.closed or str(self.today)) if is_done else None
        letter = None if fields.priority is None else LETTERS[fields.priority]
        return str(_TodoLine("", is_done, closed, letter, created, " ".join(words)))

    def _set_key(self, task: Task, key: str, value: str | None) -> None:
        new = f" {key}:{self._one_word(value)}" if value else ""
        line, found = re.subn(rf" {key}:\S+", lambda _: new, self.draft.text(task.line))
        self.draft.replace(task.line, line if found else line.rstrip() + new)

    def _spelled_tag(self, tag: str) -> str:
        """As a context, if the file has it as one."""
        return f"@{tag}" if f"@{tag}" in self._words else f"+{tag}"

    @cached_property
    def _words(self) -> set[str]:
        return {word for text in self.draft.texts() for word in text.split()}

    def _one_word(self, value: str) -> str:
        if not re.fullmatch(r"[^\s:]+", value):
            raise self.cannot_hold("a value with a space or a colon", "Write it as one word.")
        return value

    def _checked(self, title: str) -> str:
        if _head_of(title).end():
            what = "a title that starts like a date, a priority or an x"
            raise self.cannot_hold(what, f"Reword “{shortened(title)}”.")
        return title


def _keys_of_the_schedule(task: Task) -> list[str]:
    """Those whose values were understood, and are written anew where the task arrives."""
    keys = []
    if task.defer:
        keys.append("t")
    if task.every and read_rule(task.every):
        keys += ["rec", DAY_TO_RETURN_TO]
    return keys


def _head_of(line: str) -> re.Match[str]:
    head = re.match(HEAD, line)
    assert head  # all its parts are optional
    return head
