"""Editing an Org file."""

import re

from workspace_todo.errors import Refused
from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.field_lines import change_fields
from workspace_todo.formats.core.fields import fields_in
from workspace_todo.formats.core.items import Stated
from workspace_todo.formats.core.new_task import TaskFields, fields_of
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field, outline_from
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.sections import end_of_section, homes_among, section_named
from workspace_todo.formats.core.writer import TaskWriter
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
_BOX_OF = {state: box for box, state in BOX_STATES.items()}
_LETTER_OF = {level: letter for letter, level in LETTERS.items()}


class OrgWriter(TaskWriter):
    description = "an Org file"

    def set_state(self, task: Task, state: State) -> None:
        stated, line = self._stated(task), self.draft.text(task.line)
        if stated.status is None:
            start, end = stated.span
            new = self._struck(line[start:end], state)
        else:
            _, start, end = stated.status
            new = self._keyword(state, line[start:end]) if self._level_of(task) else _BOX_OF.get(state)
        if new is not None:
            self.draft.replace(task.line, line[:start] + new + line[end:])
        elif state != State.ACTIVE:  # which the event log keeps
            raise self._lacks_a_keyword(state)

    def shape_of(self, task: Task) -> object:
        return self._level_of(task)

    def set_title(self, task: Task, title: str) -> None:
        line, stated = self.draft.text(task.line), self._stated(task)
        is_struck = stated.status is None and stated.state == State.DONE
        counter = re.search(r" \[[0-9]*(?:%|/[0-9]*)\]$", line[slice(*stated.span)])
        if is_struck:
            title = f"+{title}+"
        elif counter:
            title += counter[0]
        self.draft.replace(task.line, line[: stated.span[0]] + title + line[stated.span[1] :])

    def change_tags(self, task: Task, add: list[str], remove: list[str]) -> None:
        line = self._headline(task, "tags").rstrip()
        found = re.search(TAGS, line)
        unwanted = set(map(folded, remove))
        present = found[1].strip(":").split(":") if found else []
        kept = [tag for tag in present if folded(tag) not in unwanted]
        tags = list(dict.fromkeys([*kept, *add]))
        gap = found[0][: found[0].index(":")] if found else " "
        if found:
            line = line[: found.start()]
        if tags:
            line += gap + self._spelled_tags(tags)
        self.draft.replace(task.line, line)

    def set_priority(self, task: Task, priority: int | None) -> None:
        line, start = self._headline(task, "a priority"), self._stated(task).span[0]
        cookie = "" if priority is None else f"{_cookie_for(priority)} "
        self.draft.replace(task.line, re.sub(f"{COOKIE}$", "", line[:start]) + cookie + line[start:])
        if priority == 0:
            self.change_tags(task, add=[URGENT], remove=[])
        else:
            self.change_tags(task, add=[], remove=[URGENT])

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
            if day:
                self.draft.insert(task.line, [self._indent_under(task) + _planned(keyword, day)])
            return
        if day:
            # Up to the weekday, so that a repeater or a warning period after it stays.
            old_date = rf"{keyword}: *<[0-9-]{{10}}(?: [^\W\d]+\.?)?"
            changed, found = re.subn(old_date, _planned(keyword, day).removesuffix(">"), planning)
            if not found:
                changed = f"{planning.rstrip()} {_planned(keyword, day)}"
        else:
            changed = re.sub(rf" ?{keyword}: *<[^>]*>", "", planning)
        if changed.strip():
            self.draft.replace(task.line + 1, changed)
        else:
            self.draft.remove([task.line + 1])

    def set_owner(self, task: Task, owner: str | None) -> None:
        has_a_field = change_fields(self.draft, task, "owner", owner)
        if owner and not has_a_field:
            self.add_notes(task, [f"owner: {owner}"])

    def add_notes(self, task: Task, notes: list[str]) -> None:
        following = self.draft.document.following(task)
        end = following.line - 1 if following and following.line <= task.end else task.end
        if self._level_of(task):
            end = next((n - 1 for n in range(task.line + 1, end + 1) if re.match(HEADLINE, self.draft.text(n))), end)
        lines = [self._indent_under(task) + _inert(note) for note in notes if note.strip()]
        self.draft.insert(self.draft.last_text_line(end), lines)

    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        document = self.draft.document
        # Whatever is no note, such as a drawer or a plain headline below it, would be lost in another form.
        read = {number for member in document.family(task) for number in (member.line, *member.note_lines)}
        unread = (self.draft.text(n).strip() for n in range(task.line, task.end + 1) if n not in read)
        if any(text and not re.fullmatch(_ONLY_PLANNED_DAYS, text) for text in unread):
            raise self.cannot_hold(
                "its drawers, dates and plain headlines when a task moves",
                f"Copy it with `wtodo add --from {task.ref}`.",
            )
        children = [self.outline_of(child, unwanted) for child in document.children.get(task.key, [])]
        outline = outline_from(task, children)
        dropped = {task.notes[position] for position, name, value in fields_in(task.notes) if unwanted(name, value)}
        outline.notes = [note for note in outline.notes if note not in dropped]
        return outline

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        roots = [task for task in self.draft.document.tasks if task.parent is None and not task.archived]
        homes = homes_among(self.draft, roots, outlines[0].priority, section)
        like = parent or max(homes, key=lambda task: (task.unfinished, task.line), default=None)
        heading = section_named(self.draft, section) if section else None
        lines: list[DraftLine | str] = []
        if like:
            after, lead = like.end, self._lead_beside(like)
            if parent:
                lead = _deeper(lead)
        elif heading:
            after, lead = end_of_section(self.draft, heading), _stars(heading.level + 1)
        else:
            after, lead = self.draft.last_text_line(len(self.draft.lines)), _stars(1)
            if section:
                lines.append(f"{lead} {section}")
                lead = _deeper(lead)
        for outline in outlines:
            lines += self._spelled(outline, lead)
        self.draft.insert(after, lines)

    def _lead_beside(self, task: Task) -> str:
        """The stars, or the indent and the bullet, of a new task beside this one."""
        if level := self._level_of(task):
            return _stars(level)
        return "-".rjust(self.item(task).indent + 1)

    def _spelled(self, outline: Outline, lead: str) -> list[DraftLine]:
        fields = fields_of(outline)
        is_headline = lead.startswith("*")
        state = State.OPEN if outline.state in UNFINISHED else outline.state
        title: str | None
        if not self.draft.original.inferred:
            status, title = self._status_for_a_new_task(state, is_headline=is_headline), fields.title
        elif outline.children:
            raise self.cannot_hold("subtasks while it has no keywords", "Write TODO before each of its tasks.")
        else:
            status, title = "", self._struck(fields.title, state)
            if title is None:
                raise self._lacks_a_keyword(state)
        notes = [_inert(note) for note in fields.notes if note.strip()]
        if fields.owner:
            notes.insert(0, f"owner: {fields.owner}")

        if is_headline:
            words = [lead, status, *self._words_of_a_headline(title, fields)]
            if fields.due:
                notes.insert(0, _planned("DEADLINE", fields.due))
        else:
            words = [lead, status, *_words_of_a_list_item(title, fields)]
            notes = [" " * (len(lead) + 1) + note for note in notes]
        lines = [self.draft.new_line(text) for text in [" ".join(filter(None, words)), *notes]]
        outline.token = lines[0].token
        for child in outline.children:
            lines += self._spelled(child, _deeper(lead))
        return lines

    def _status_for_a_new_task(self, state: State, *, is_headline: bool) -> str:
        if not is_headline:
            return "[ ]" if state == State.OPEN else "[X]"
        keyword = self._keyword(state, "")
        if keyword is None:
            raise self._lacks_a_keyword(state)
        return keyword

    def _words_of_a_headline(self, title: str, fields: TaskFields) -> list[str]:
        words = [title]
        if fields.priority is not None:
            words.insert(0, _cookie_for(fields.priority))
        tags = [*fields.tags, URGENT] if fields.priority == 0 else fields.tags
        if tags:
            words.append(self._spelled_tags(tags))
        return words

    def _lacks_a_keyword(self, state: State) -> Refused:
        remedy = "Add one after the `|` of a `#+TODO:` line."
        return self.cannot_hold(f"a {state} task without a keyword for that", remedy)

    def _keyword(self, state: State, current: str) -> str | None:
        """The first for that state, from the same `#+TODO:` line if that has one."""
        keywords = keywords_of([line.text for line in self.draft.lines])
        sequence = keywords[current].sequence if current in keywords else 0
        fitting = [word for word, keyword in keywords.items() if keyword.state == state]
        return min(fitting, key=lambda word: keywords[word].sequence != sequence, default=None)

    def _struck(self, title: str, state: State) -> str | None:
        """The title, struck through if done. This serves where there is no keyword: one would hide the other tasks."""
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
        text = following.lstrip()
        if text.startswith(("-", "+")):
            return ""
        return following.removesuffix(text)


def _stars(level: int) -> str:
    return "*" * level


def _deeper(lead: str) -> str:
    """The stars, or the indent and the bullet, one level further in."""
    return f"{lead}*" if lead.startswith("*") else f"  {lead}"


def _cookie_for(priority: int) -> str:
    return f"[#{_LETTER_OF[max(priority, 1)]}]"


def _words_of_a_list_item(title: str, fields: TaskFields) -> list[str]:
    """Org has no tags or dates there, so they are written as in Markdown."""
    words = [title, *(f"#{tag}" for tag in fields.tags)]
    if fields.priority is not None:
        words.append(f"#p{fields.priority}")
    if fields.due:
        words.append(f"due:{fields.due}")
    return words


def _planned(keyword: str, day: str) -> str:
    weekday, _, _ = with_weekday(day).partition(" ")
    return f"{keyword}: <{day} {weekday}>"


def _inert(note: str) -> str:
    """The note, after `: ` if Org would otherwise read it as markup."""
    is_markup = re.match(r"\s|[*#:+|-]|[0-9]+[.)] |DEADLINE|SCHEDULED|CLOSED", note)
    return f": {note}" if is_markup else note
