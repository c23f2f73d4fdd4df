"""Editing an Org file."""

import re
from datetime import date
from functools import cached_property

from workspace_todo.errors import Refused
from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.field_lines import change_fields
from workspace_todo.formats.core.fields import fields_in
from workspace_todo.formats.core.items import Stated
from workspace_todo.formats.core.new_task import TaskFields, fields_of
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field, outline_from, walk_all
from workspace_todo.formats.core.recurrence import BUSINESS_DAYS, Recurrence
from workspace_todo.formats.core.sections import end_of_section, homes_among, section_named
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.org import planning
from workspace_todo.formats.org.counters import update_counters
from workspace_todo.formats.org.entry import OrgEntry
from workspace_todo.formats.org.reader import BOX_STATES, COOKIE, COUNTER, HEADLINE, PLANNING, TAGS, URGENT
from workspace_todo.formats.org.settings import Settings, settings_of
from workspace_todo.formats.org.timestamps import inactive_stamp
from workspace_todo.model import UNFINISHED, State, Task
from workspace_todo.system import clock
from workspace_todo.system.text.letters import folded, marks_as_letters
from workspace_todo.system.text.quoting import shortened

_ONLY_PLANNED_DAYS = r"(?: *(?:DEADLINE|SCHEDULED): *<[0-9-]{10}(?: [^\W\d]+\.?)?(?: \.?\+[0-9]{1,3}[dwmy])?>)+"
_BOX_OF = {state: box for box, state in BOX_STATES.items()}


class OrgWriter(TaskWriter):
    description = "an Org file"

    def set_state(self, task: Task, state: State) -> None:
        stated, line = self._stated(task), self.draft.text(task.line)
        if stated.status is None:
            start, end = stated.span
            new = self._struck(line[start:end], state)
        else:
            _, start, end = stated.status
            new = self._settings.keyword_for(state, line[start:end]) if self._level_of(task) else _BOX_OF.get(state)
        if new is not None:
            self.draft.replace(task.line, line[:start] + new + line[end:])
        elif state != State.ACTIVE:  # which the event log keeps
            raise self._lacks_a_keyword(state)
        if not (stated.status and self._level_of(task)):
            return
        if state in UNFINISHED:
            self._write_planning(task, planning.with_closed(self._planning(task), None))
        elif task.unfinished and {"logdone", "lognotedone"}.intersection(self._settings.startup):
            self._write_planning(task, planning.with_closed(self._planning(task), inactive_stamp(clock.now())))

    def shape_of(self, task: Task) -> object:
        return self._level_of(task)

    def set_title(self, task: Task, title: str) -> None:
        line, stated = self.draft.text(task.line), self._stated(task)
        is_struck = stated.status is None and stated.state == State.DONE
        counter = re.search(f" ?{COUNTER}", line[slice(*stated.span)])
        if self._level_of(task):
            self._checked(title)
        if is_struck:
            title = f"+{title}+"
        elif counter:
            title += f" {counter[0].lstrip()}"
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

    def nearest_tag(self, tag: str) -> str:
        return re.sub("[-/]", "_", tag)

    def set_priority(self, task: Task, priority: int | None) -> None:
        line, start = self._headline(task, "a priority"), self._stated(task).span[0]
        if priority == task.priority:
            return
        cookie = "" if priority is None else f"{self._cookie_for(priority)} "
        self.draft.replace(task.line, re.sub(f"{COOKIE}$", "", line[:start]) + cookie + line[start:])
        if priority == 0:
            self.change_tags(task, add=[URGENT], remove=[])
        elif URGENT in task.tags:
            self.change_tags(task, add=[], remove=[URGENT])

    def set_due(self, task: Task, due: str | None) -> None:
        self._headline(task, "a date")
        self._write_planning(task, planning.with_day(self._planning(task), "DEADLINE", due))

    def set_defer(self, task: Task, day: str | None) -> None:
        self._headline(task, "a date")
        self._write_planning(task, planning.with_day(self._planning(task), "SCHEDULED", day))

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        """A repeater stands in a timestamp, so a task with no date is scheduled for its first round."""
        self.set_field(task, "every", None)
        if rule is None and not self._level_of(task):
            return
        self._headline(task, "a repeater")
        entry = OrgEntry(self.draft, task)
        elsewhere = [number for number in entry.repeating_lines() if number != entry.planning]
        dates, span = self._planning(task), None
        if rule:
            day = date.fromisoformat(task.planned) if task.planned else rule.first_from(self.today)
            span = rule.as_span_from(day)
            if span is None or span.unit == BUSINESS_DAYS or (rule.names_days and elsewhere):
                raise self.cannot_hold("a rule that names days", "Give a span such as 1w, and a date on that day.")
            if not (task.planned or elsewhere):
                dates = planning.with_day(dates, "SCHEDULED", str(day))
        for number in elsewhere:
            self.draft.replace(number, planning.with_repeater(self.draft.text(number), span, adding=False))
        self._write_planning(task, planning.with_repeater(dates, span, adding=not elsewhere))

    def move_on(self, task: Task, rule: Recurrence | None) -> bool:
        status = self._stated(task).status
        if not self._level_of(task):
            return False
        entry, now = OrgEntry(self.draft, task), clock.now().replace(tzinfo=None, second=0, microsecond=0)
        indent = self._indent_under(task)
        if entry.repeating_lines():
            entry.move_repeating_stamps(now)
            self._write_planning(task, planning.without_spent_dates(self._planning(task)))
        elif rule:
            self._follow_a_note(task, rule)
        else:
            return False
        self.set_field(task, "context", None)
        if status is None:
            return True
        line = self.draft.text(task.line)
        former = line[status.start : status.end]
        keyword = self._settings.keyword_after_a_round(former, wanted=entry.property("REPEAT_TO_STATE"))
        self.draft.replace(task.line, line[: status.start] + keyword + line[status.end :])
        if "nologrepeat" not in self._settings.startup:
            finished = self._settings.keyword_for(State.DONE, former) or "DONE"
            entry.log_round(finished, former, now, indent, in_a_drawer="logdrawer" in self._settings.startup)
        return True

    def _follow_a_note(self, task: Task, rule: Recurrence) -> None:
        """For a rule in a note such as `every: 1w`, which Emacs knows nothing of."""
        planned = date.fromisoformat(task.planned) if task.planned else None
        following = rule.next_round(planned, self.today)
        if planned is None:
            self.set_due(task, str(following))
            return
        dates = self._planning(task)
        for keyword, day in (("DEADLINE", task.due), ("SCHEDULED", task.defer)):
            if day:
                dates = planning.with_day(dates, keyword, str(date.fromisoformat(day) + (following - planned)))
        self._write_planning(task, dates)

    def bring_up_to_date(self) -> None:
        update_counters(self.draft)

    def _planning(self, task: Task) -> str:
        """The line with a headline's dates. Empty if it has none."""
        following = self.draft.text(task.line + 1)
        return following if re.match(PLANNING, following) else ""

    def _write_planning(self, task: Task, dates: str) -> None:
        has_the_line = bool(self._planning(task))
        if has_the_line and dates.strip():
            self.draft.replace(task.line + 1, dates)
        elif has_the_line:
            self.draft.remove([task.line + 1])
        elif dates:
            self.draft.insert(task.line, [self._indent_under(task) + dates])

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
        if any(map(_needs_a_headline, walk_all(outlines))):
            roots = [task for task in roots if self._level_of(task)]
        homes = homes_among(self.draft, roots, outlines[0].priority, section)
        like = parent or max(homes, key=lambda task: (task.unfinished, task.line), default=None)
        heading = section_named(self.draft, section) if section else None
        lines: list[DraftLine | str] = []
        if like:
            after, lead = like.end, self._lead_beside(like)
            if parent:
                after, lead = self._place_under(parent, outlines)
        elif heading:
            after, lead = end_of_section(self.draft, heading), "*" * (heading.level + 1)
        else:
            after, lead = self.draft.last_text_line(len(self.draft.lines)), "*"
            if section:
                lines.append(f"{lead} {section}")
                lead = _deeper(lead)
        for outline in outlines:
            lines += self._spelled(outline, lead)
        self.draft.insert(after, lines)

    def _place_under(self, parent: Task, outlines: list[Outline]) -> tuple[int, str]:
        """The line that new subtasks follow, and their lead. Where the others are boxes, so are they if they can be."""
        steps = self.draft.document.children.get(parent.key, [])
        are_boxes = bool(steps) and not any(map(self._level_of, steps))
        if are_boxes and not any(map(_needs_a_headline, walk_all(outlines))):
            return steps[-1].end, self._lead_beside(steps[-1])
        return parent.end, _deeper(self._lead_beside(parent))

    def _lead_beside(self, task: Task) -> str:
        """The stars, or the indent and the bullet, of a new task beside this one."""
        if level := self._level_of(task):
            return "*" * level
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
                notes.insert(0, planning.with_day("", "DEADLINE", fields.due))
        elif _needs_a_headline(outline):
            raise self.cannot_hold("a tag, a priority or a date on an item of a list", "Make its parent a headline.")
        else:
            words = [lead, status, title]
            notes = [" " * (len(lead) + 1) + note for note in notes]
        lines = [self.draft.new_line(text) for text in [" ".join(filter(None, words)), *notes]]
        outline.token = lines[0].token
        for child in outline.children:
            lines += self._spelled(child, _deeper(lead))
        return lines

    def _status_for_a_new_task(self, state: State, *, is_headline: bool) -> str:
        if not is_headline:
            return "[ ]" if state == State.OPEN else "[X]"
        keyword = self._settings.keyword_for(state)
        if keyword is None:
            raise self._lacks_a_keyword(state)
        return keyword

    def _words_of_a_headline(self, title: str, fields: TaskFields) -> list[str]:
        words = [self._checked(title)]
        if fields.priority is not None:
            words.insert(0, self._cookie_for(fields.priority))
        tags = [*fields.tags, URGENT] if fields.priority == 0 else fields.tags
        if tags:
            words.append(self._spelled_tags(tags))
        return words

    def _lacks_a_keyword(self, state: State) -> Refused:
        remedy = "Add one after the `|` of a `#+TODO:` line."
        return self.cannot_hold(f"a {state} task without a keyword for that", remedy)

    @cached_property
    def _settings(self) -> Settings:
        return settings_of(self.draft.texts())

    def _cookie_for(self, priority: int) -> str:
        if cookie := self._settings.priorities.cookie_for(priority):
            return cookie
        raise self.cannot_hold(f"priority {priority}", "Widen the range of its `#+PRIORITIES:` line.")

    def _checked(self, title: str) -> str:
        """For a headline."""
        if re.match(rf"{COOKIE}|COMMENT(?: |$)", title) or re.search(TAGS, title):
            what = "a title that reads as a priority, as COMMENT or as tags"
            raise self.cannot_hold(what, f"Reword “{shortened(title)}”.")
        return title

    def _struck(self, title: str, state: State) -> str | None:
        """The title, struck through if done. This serves where there is no keyword: one would hide the other tasks."""
        bare = title[1:-1] if len(title) > 2 and title[0] == title[-1] == "+" else title
        return {State.OPEN: bare, State.DONE: f"+{bare}+"}.get(state)

    def _spelled_tags(self, tags: list[str]) -> str:
        if odd := next((tag for tag in tags if not re.fullmatch(r"[\w@#%]+", marks_as_letters(tag))), None):
            raise self.cannot_hold(f"the tag {odd}", f"Use letters, digits and _, as in {self.nearest_tag(odd)}.")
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


def _deeper(lead: str) -> str:
    """The stars, or the indent and the bullet, one level further in."""
    return f"{lead}*" if lead.startswith("*") else f"  {lead}"


def _needs_a_headline(outline: Outline) -> bool:
    """Org has no tags, priorities or dates on an item of a list."""
    fields = fields_of(outline)
    return bool(fields.tags or fields.due) or fields.priority is not None


def _inert(note: str) -> str:
    """The note, after `: ` if Org would otherwise read it as markup."""
    is_markup = re.match(r"\s|[*#:+|-]|[0-9]+[.)] |DEADLINE|SCHEDULED|CLOSED", note)
    return f": {note}" if is_markup else note
