"""Editing an Org file."""

import re
from collections.abc import Callable

from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.fields import field_values, fields_in
from workspace_todo.formats.core.links import spell_target
from workspace_todo.formats.core.new_task import fields_of
from workspace_todo.formats.core.outline import Outline, outline_from
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.sections import end_of_section, homes_among, section_named
from workspace_todo.formats.markdown.blocks import Stated
from workspace_todo.formats.markdown.writer import Issued, TaskWriter
from workspace_todo.formats.org.reader import (
    BOX_STATES,
    COOKIE,
    DEADLINE,
    HEADLINE,
    LETTERS,
    PLANNING,
    TAGS,
    URGENT,
    keywords_of,
)
from workspace_todo.model import UNFINISHED, State, Task
from workspace_todo.system.text.letters import folded

_ONLY_PLANNED_DAYS = rf"(?: *(?:{DEADLINE}|SCHEDULED: *<[0-9-]{{10}}(?: [^\W\d]+\.?)?>))+"
_LETTER_OF = {level: letter for letter, level in LETTERS.items()}


class OrgWriter(TaskWriter):
    form = "an Org file"
    can_be_rearranged = False

    def set_state(self, task: Task, state: State) -> None:
        stated, line = self._stated(task), self.draft.text(task.line)
        if stated.mark is None:
            new = self._struck(line[slice(*stated.span)], state)
            start, end = stated.span
        else:
            _, start, end = stated.mark
            boxes = {its_state: box for box, its_state in BOX_STATES.items()}
            new = self._keyword(state, line[start:end]) if self._level_of(task) else boxes.get(state)
        if new is None and state != State.ACTIVE:
            raise self.cannot_hold(
                f"a {state} task without a keyword for that", "Add one after the `|` of a `#+TODO:` line."
            )
        if new is not None:
            self.draft.replace(task.line, line[:start] + new + line[end:])

    def move_among_the_open(self, task: Task) -> bool:
        return True

    def set_title(self, task: Task, title: str) -> None:
        line, stated = self.draft.text(task.line), self._stated(task)
        is_struck = stated.mark is None and stated.state == State.DONE
        counter = re.search(r" \[[0-9]*(?:%|/[0-9]*)\]$", line[slice(*stated.span)])
        new = f"+{title}+" if is_struck else title + (counter[0] if counter else "")
        self.draft.replace(task.line, line[: stated.span[0]] + new + line[stated.span[1] :])

    def change_tags(self, task: Task, add: list[str], remove: list[str]) -> None:
        line = self._headline(task, "tags").rstrip()
        found = re.search(TAGS, line)
        unwanted = set(map(folded, remove))
        present = found[1].strip(":").split(":") if found else []
        kept = [tag for tag in present if folded(tag) not in unwanted]
        tags = list(dict.fromkeys([*kept, *add]))
        gap = found[0][: found[0].index(":")] if found else " "
        self.draft.replace(
            task.line, line[: found.start() if found else None] + (gap + self._spelled_tags(tags) if tags else "")
        )

    def set_priority(self, task: Task, priority: int | None) -> None:
        line, start = self._headline(task, "a priority"), self._stated(task).span[0]
        cookie = f"[#{_LETTER_OF[max(priority, 1)]}] " if priority is not None else ""
        self.draft.replace(task.line, re.sub(f"{COOKIE}$", "", line[:start]) + cookie + line[start:])
        self.change_tags(task, [URGENT] if priority == 0 else [], [] if priority == 0 else [URGENT])

    def set_due(self, task: Task, due: str | None) -> None:
        self._set_planned(task, "DEADLINE", due)

    def set_defer(self, task: Task, day: str | None) -> None:
        self._set_planned(task, "SCHEDULED", day)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        planning = self.draft.text(task.line + 1)
        if re.match(PLANNING, planning):
            self.draft.replace(task.line + 1, re.sub(r" [.+]?\+[0-9]+[dwmy](?=[ >])", "", planning))
        self.set_field(task, "every", rule.in_words().removeprefix("every ") if rule else None)

    def _set_planned(self, task: Task, keyword: str, day: str | None) -> None:
        self._headline(task, "a date")
        planning = self.draft.text(task.line + 1)
        if not re.match(PLANNING, planning):
            self.draft.insert(task.line, [self._indent_under(task) + _planned(keyword, day)] if day else [])
            return
        if day:  # a repeater or a warning period after the date stays
            changed, found = re.subn(
                rf"{keyword}: *<[0-9-]{{10}}(?: [^\W\d]+\.?)?", _planned(keyword, day)[:-1], planning
            )
            changed = changed if found else f"{planning.rstrip()} {_planned(keyword, day)}"
        else:
            changed = re.sub(rf" ?{keyword}: *<[^>]*>", "", planning)
        if changed.strip():
            self.draft.replace(task.line + 1, changed)
        else:
            self.draft.remove([task.line + 1])

    def set_owner(self, task: Task, owner: str | None) -> None:
        if field_values(task.notes, "owner"):
            super().set_owner(task, owner)  # which keeps a remark beside the name
        else:
            self.set_field(task, "owner", owner)

    def add_notes(self, task: Task, notes: list[str]) -> None:
        following = self.draft.document.following(task)
        end = following.line - 1 if following and following.line <= task.end else task.end
        if self._level_of(task):
            end = next((n - 1 for n in range(task.line + 1, end + 1) if re.match(HEADLINE, self.draft.text(n))), end)
        self.draft.insert(
            self.draft.last_text_line(end), [self._indent_under(task) + _inert(note) for note in notes if note.strip()]
        )

    def add_links(self, links: list[tuple[Task, str, str]]) -> None:
        for task, kind, target in links:
            self.add_notes(task, [f"{kind}: {spell_target(target)}"])

    def outline_of(self, task: Task, unwanted: Callable[[str, str], bool] = lambda *_: False) -> Outline:
        document = self.draft.document
        # Whatever is no note, such as a drawer or a plain headline below it, would be lost in another form.
        read = {number for member in document.family(task) for number in (member.line, *member.note_lines)}
        unread = (self.draft.text(n).strip() for n in range(task.line, task.end + 1) if n not in read)
        if any(text and not re.fullmatch(_ONLY_PLANNED_DAYS, text) for text in unread):
            raise self.cannot_hold(
                "its drawers, dates and plain headlines when a task moves",
                f"Copy it with `wtodo add --from {task.ref}`.",
            )
        outline = outline_from(
            task, [self.outline_of(child, unwanted) for child in document.children.get(task.key, [])]
        )
        dropped = {task.notes[position] for position, name, value in fields_in(task.notes) if unwanted(name, value)}
        outline.notes = [note for note in outline.notes if note not in dropped]
        return outline

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        roots = [task for task in self.draft.document.tasks if task.parent is None and not task.archived]
        homes = homes_among(self.draft, roots, fields_of(outlines[0]).priority, section)
        like = parent or max(homes, key=lambda task: (task.unfinished, task.line), default=None)
        heading = section_named(self.draft, section) if section else None
        opening: list[DraftLine | str] = []
        if like:
            after, lead = like.end, self._lead(like, below=bool(parent))
        elif heading:
            after, lead = end_of_section(self.draft, heading), "*" * (heading.level + 1)
        else:
            after, lead = self.draft.last_text_line(len(self.draft.lines)), "**" if section else "*"
            opening = [f"* {section}"] if section else []
        self.draft.insert(after, [*opening, *(line for outline in outlines for line in self._spelled(outline, lead))])
        self.draft.settle()

    def _lead(self, like: Task, *, below: bool) -> str:
        """The stars, or the indent and the bullet, of a new task beside this one or below it."""
        if level := self._level_of(like):
            return "*" * (level + below)
        return " " * (self.item(like).indent + 2 * below) + "-"

    def _spelled(self, outline: Outline, lead: str) -> list[DraftLine]:
        fields, is_inferred = fields_of(outline), self.draft.original.inferred
        is_headline = lead.startswith("*")
        if is_inferred and outline.children:
            raise self.cannot_hold("subtasks while it has no keywords", "Write TODO before each of its tasks.")
        state = State.OPEN if outline.state in UNFINISHED else outline.state
        mark = (
            "" if is_inferred else self._keyword(state, "") if is_headline else "[ ]" if state == State.OPEN else "[X]"
        )
        if mark is None:
            raise self.cannot_hold(
                f"a {state} task without a keyword for that", "Add one after the `|` of a `#+TODO:` line."
            )
        title = self._struck(fields.title, state) if is_inferred else fields.title
        notes = [*([f"owner: {fields.owner}"] if fields.owner else []), *fields.notes]
        if is_headline:
            tags = [*fields.tags, *([URGENT] if fields.priority == 0 else [])]
            cookie = "" if fields.priority is None else f"[#{_LETTER_OF[max(fields.priority, 1)]}]"
            words = [lead, mark, cookie, title, self._spelled_tags(tags) if tags else ""]
            under = [
                *([_planned("DEADLINE", fields.due)] if fields.due else []),
                *map(_inert, filter(str.strip, notes)),
            ]
        else:
            tags = [*fields.tags, *([] if fields.priority is None else [f"p{fields.priority}"])]
            words = [lead, mark, title, *(f"#{tag}" for tag in tags), f"due:{fields.due}" if fields.due else ""]
            under = [" " * (len(lead) + 1) + _inert(note) for note in notes if note.strip()]
        lines = [self.draft.new_line(text) for text in [" ".join(filter(None, words)), *under]]
        outline.token = lines[0].token
        deeper = f"{lead}*" if is_headline else f"  {lead}"
        return [*lines, *(line for child in outline.children for line in self._spelled(child, deeper))]

    def _keyword(self, state: State, current: str) -> str | None:
        """The first for that state, from the same `#+TODO:` line if that has one."""
        keywords = keywords_of([line.text for line in self.draft.lines])
        sequence = keywords[current].sequence if current in keywords else 0
        fitting = [word for word, keyword in keywords.items() if keyword.state == state]
        return min(fitting, key=lambda word: keywords[word].sequence != sequence, default=None)

    def _struck(self, title: str, state: State) -> str | None:
        """With no keyword in the file, Org's strike-through says done. One keyword would make the rest no tasks."""
        bare = title[1:-1] if len(title) > 2 and title[0] == title[-1] == "+" else title
        return {State.OPEN: bare, State.DONE: f"+{bare}+"}.get(state)

    def _spelled_tags(self, tags: list[str]) -> str:
        if odd := next((tag for tag in tags if not re.fullmatch(r"[\w@#%-]+", tag)), None):
            raise self.cannot_hold(f"the tag {odd}", "Use letters, digits and _.")
        return f":{':'.join(tags)}:"

    def _stated(self, task: Task) -> Stated:
        stated = self.item(task).stated
        assert stated  # every item of an Org file has it
        return stated

    def _level_of(self, task: Task) -> int:
        """0 for an item of a list."""
        found = re.match(HEADLINE, self.draft.text(task.line))
        return len(found["stars"]) if found else 0

    def _headline(self, task: Task, what: str) -> str:
        if not self._level_of(task):
            raise self.cannot_hold(f"{what} on an item of a list", "Make the item a headline.")
        return self.draft.text(task.line)

    def _indent_under(self, task: Task) -> str:
        if not self._level_of(task):
            return " " * (self.item(task).indent + 2)
        following = self.draft.text(task.line + 1) if task.end > task.line else ""
        return (
            following[: len(following) - len(following.lstrip())]
            if not following.lstrip().startswith(("-", "+"))
            else ""
        )


def _planned(keyword: str, day: str) -> str:
    weekday, _, _ = with_weekday(day).partition(" ")
    return f"{keyword}: <{day} {weekday}>"


def _inert(note: str) -> str:
    """After `: `, Org takes a line as it is."""
    is_markup = re.match(r"\s|[*#:+|-]|[0-9]+[.)] |DEADLINE|SCHEDULED|CLOSED", note)
    return f": {note}" if is_markup else note
