"""Editing todo.txt, as its own tools would."""

import re

from workspace_todo.formats.core.links import NewLink
from workspace_todo.formats.core.new_task import fields_of
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field, outline_from
from workspace_todo.formats.core.recurrence import Recurrence, read_rule
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.todotxt.reader import HEAD, LETTERS, title_end
from workspace_todo.model import CANCELLED, UNFINISHED, State, Task
from workspace_todo.system.text.letters import folded

_USE_A_LIST = "Move the task to a repo with a Markdown file, or say it in the title."


class TodoTxtWriter(TaskWriter):
    description = "a todo.txt"
    holds_notes = False

    def set_state(self, task: Task, state: State) -> None:
        if state == State.DELETED:
            raise self.cannot_hold("a deleted task", f"Use `wtodo cancel {task.ref}`.")
        line = self.draft.text(task.line)
        head = _head_of(line)
        rest = re.sub(rf" \+{CANCELLED}(?!\S)", "", line[head.start("front") :])
        done = "" if state in UNFINISHED else head["done"] or f"x {self.today} "
        indent = line[: head.start("done") if head["done"] else head.start("front")]
        if state == State.CANCELLED:
            rest += f" +{CANCELLED}"
        self.draft.replace(task.line, indent + done + rest)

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
        line = re.sub(r" pri:[A-Z](?!\S)", "", self.draft.text(task.line))
        head = _head_of(line)
        letter = "" if priority is None else f"({LETTERS[priority]}) "
        front = re.sub(r"\([A-Z]\) +", letter, head["front"], count=1) if head["letter"] else letter + head["front"]
        self.draft.replace(task.line, line[: head.start("front")] + front + line[head.end() :])

    def set_due(self, task: Task, due: str | None) -> None:
        self._set_key(task, "due", due)

    def set_defer(self, task: Task, day: str | None) -> None:
        self._set_key(task, "t", day)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        if rule is None:
            self._set_key(task, "rec", None)
            return
        if rule.weekdays or rule.day_of_month:
            raise self.cannot_hold("a rule that names days", "Give a span such as 1w, and a due date on that day.")
        span = f"{rule.times}{rule.unit}"
        self._set_key(task, "rec", span if rule.when_done else f"+{span}")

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
        words = []
        if outline.state not in UNFINISHED:
            words.append(f"x {outline.closed or self.today}")
        if fields.priority is not None:
            words.append(f"({LETTERS[fields.priority]})")
        if fields.notes:
            words.append(fields.notes[0].removeprefix("created: "))
        elif is_dated:
            words.append(str(self.today))
        words.append(self._checked(fields.title))
        words += map(self._spelled_tag, fields.tags)
        if fields.due:
            words.append(f"due:{fields.due}")
        if fields.owner:
            words.append(f"owner:{self._one_word(fields.owner)}")
        if outline.state == State.CANCELLED:
            words.append(f"+{CANCELLED}")
        return " ".join(words)

    def _set_key(self, task: Task, key: str, value: str | None) -> None:
        new = f" {key}:{self._one_word(value)}" if value else ""
        line, found = re.subn(rf" {key}:\S+", lambda _: new, self.draft.text(task.line))
        self.draft.replace(task.line, line if found else line.rstrip() + new)

    def _spelled_tag(self, tag: str) -> str:
        """As a context, if the file has it as one."""
        return f"@{tag}" if any(f"@{tag}" in line.text.split() for line in self.draft.lines) else f"+{tag}"

    def _one_word(self, value: str) -> str:
        if not re.fullmatch(r"[^\s:]+", value):
            raise self.cannot_hold("a value with a space or a colon", "Write it as one word.")
        return value

    def _checked(self, title: str) -> str:
        if _head_of(title).end():
            raise self.cannot_hold("a title that starts like a date, a priority or an x", "Reword it.")
        return title


def _keys_of_the_schedule(task: Task) -> list[str]:
    """Those whose values were understood, and are written anew where the task arrives."""
    keys = []
    if task.defer:
        keys.append("t")
    if task.every and read_rule(task.every):
        keys.append("rec")
    return keys


def _head_of(line: str) -> re.Match[str]:
    head = re.match(HEAD, line)
    assert head  # all its parts are optional
    return head
