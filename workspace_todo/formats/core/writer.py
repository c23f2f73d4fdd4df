"""Every edit that can be made to a task. Each format has a subclass, which refuses what its files cannot hold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import date, timedelta

from workspace_todo.errors import Refused
from workspace_todo.formats.core import links
from workspace_todo.formats.core.draft import Draft, DraftLine
from workspace_todo.formats.core.field_lines import field_lines, rewrite_field
from workspace_todo.formats.core.inline import escape
from workspace_todo.formats.core.items import Item
from workspace_todo.formats.core.links import NewLink
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.relocate import Spot, cut_families, move_families, number_in_order, put, spot_next_to
from workspace_todo.formats.core.sections import Standing
from workspace_todo.model import State, Task


class TaskWriter(ABC):
    """Each method takes tasks of the draft's `document`, and queues its edit in the draft."""

    description: str
    """Of the file, for a refusal: "it is …, which cannot hold …"."""

    def __init__(self, draft: Draft, today: date) -> None:
        self.draft = draft
        self.today = today

    def as_of(self, day: date) -> "TaskWriter":
        """The same writer, but one that dates its edits to this day."""
        return type(self)(self.draft, day)

    def item(self, task: Task) -> Item:
        return self.draft.document.items[task]

    def cannot_hold(self, what: str, remedy: str = "Edit it by hand.") -> Refused:
        return Refused(f"it is {self.description}, which cannot hold {what}", remedy)

    # What each format spells in its own way. None takes a value away.

    @abstractmethod
    def set_state(self, task: Task, state: State) -> None: ...

    @abstractmethod
    def set_title(self, task: Task, title: str) -> None: ...

    @abstractmethod
    def change_tags(self, task: Task, add: list[str], remove: list[str]) -> None: ...

    @abstractmethod
    def set_priority(self, task: Task, priority: int | None) -> None: ...

    @abstractmethod
    def set_due(self, task: Task, due: str | None) -> None: ...

    @abstractmethod
    def set_defer(self, task: Task, day: str | None) -> None: ...

    @abstractmethod
    def set_every(self, task: Task, rule: Recurrence | None) -> None: ...

    @abstractmethod
    def set_owner(self, task: Task, owner: str | None) -> None: ...

    @abstractmethod
    def add_notes(self, task: Task, notes: list[str]) -> None: ...

    @abstractmethod
    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        """Add tasks under the parent, in the section, or else in a neutral one. Gives each outline its token."""

    @abstractmethod
    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        """The task and all under it, to be written anew elsewhere."""

    def nearest_tag(self, tag: str) -> str:
        """The tag itself or, if the format cannot hold that, one like it."""
        return tag

    # Fields and links, which are notes unless the format has a place for them.

    @property
    def holds_notes(self) -> bool:
        return True

    def holds_links(self, task: Task) -> bool:
        return self.holds_notes

    def set_field(self, task: Task, name: str, value: str | None) -> None:
        """Set or remove a field whose value is all its words. Of several lines, the last counts."""
        numbers = [number for number, _ in field_lines(self.draft, task, name)]
        if not value:
            self.draft.remove(numbers)
        elif numbers:
            rewrite_field(self.draft, numbers[-1], escape(value, leads_item=False))
        else:
            self.add_notes(task, [f"{name}: {value}"])

    def add_links(self, new_links: list[NewLink]) -> None:
        for_rows = []
        for link in new_links:
            if links.fits_a_row(self.draft, link):
                for_rows.append(link)
            else:
                self.add_notes(link.task, [f"{link.kind}: {links.spell_target(link.target)}"])
        links.add_rows(self.draft, for_rows)

    def replace_links(self, task: Task, kind: str, changes: dict[str, str | None]) -> None:
        """Point links elsewhere. A target that is mapped to None is removed."""
        links.replace_links(self.draft, task, kind, changes)

    # The next round of a task that repeats.

    def copy_for_next_round(self, task: Task) -> int:
        """Copy a family's lines to straight above it, where Obsidian puts the next round. Returns the copy's token."""
        lines = [self.draft.new_line(self.draft.text(number)) for number in range(task.line, task.end + 1)]
        put(self.draft, spot_next_to(self.draft, task, before=True), [lines])
        return lines[0].token

    def start_afresh(self, task: Task, fields: Iterable[str]) -> None:
        """Take from a copy these fields, and whatever else belongs to the original alone."""
        numbers = [number for name in fields for number, _ in field_lines(self.draft, task, name)]
        self.draft.remove(number for number in numbers if number != task.line)

    def keep_day_of_month(self, task: Task, rule: Recurrence) -> None:
        """For a round that a short month has brought forward: write the rule, which now names the day to return to."""
        self.set_every(task, rule)

    def move_on(self, task: Task, rule: Recurrence | None) -> bool:
        """Finish a round in a form that repeats in place. Says whether it could. `rule` is as wtodo reads it.

        Raises OverflowError, and changes nothing, if the next round would be past the year 9999.
        """
        return False

    def shift_dates(self, task: Task, by: timedelta) -> None:
        token = self.draft.token(task)
        if task.due:
            self.set_due(task, str(date.fromisoformat(task.due) + by))
        if task.defer:
            self.set_defer(self.draft.task(token), str(date.fromisoformat(task.defer) + by))

    def bring_up_to_date(self) -> None:
        """After all the edits of a change: rewrite what the file derives from its tasks, such as counts."""
        return

    # Moving a task's lines as they are. Where that is not possible, the caller writes it anew from its outline.

    def shape_of(self, task: Task) -> object:
        """Tasks whose shapes are equal can change places."""
        return self.item(task).form

    def move_beside(self, tasks: list[Task], anchor: Task, *, before: bool) -> None:
        move_families(self.draft, tasks, spot_next_to(self.draft, anchor, before=before))

    def spot_in_section(self, task: Task, section: str) -> Spot | None:
        """Where in that section its lines can stand. None if they would need another shape there."""
        return None

    def can_change_parent(self, task: Task) -> bool:
        """Whether its lines can stand as they are under another parent, or under none."""
        return False

    def move_under(self, task: Task, parent: Task) -> None:
        raise self.cannot_hold("subtasks")

    def move_to(self, tasks: list[Task], spot: Spot) -> None:
        move_families(self.draft, tasks, spot)

    def number_in_order(self, moved: Task) -> None:
        """In a numbered list, leave the numbers where they were before this task moved."""
        number_in_order(self.draft, moved)

    def keep_priority(self, token: int, former: Standing) -> None:
        """Give a family that has moved the priority that it had from its former heading, if it has lost that."""
        if former.priority is None:
            return
        for member in self.draft.each([self.draft.token(member) for member in self.draft.family(token)]):
            has_its_own = member.priority is not None and not member.priority_is_from_heading
            if member.priority != former.priority and not has_its_own:
                self.set_priority(member, former.priority)

    def cut_out(self, heads: list[Task]) -> list[list[DraftLine]]:
        """Take families out of the file, and return their lines. Their relationship rows stay."""
        return cut_families(self.draft, heads)

    def remove(self, heads: list[Task]) -> None:
        """Take families out of the file for good."""
        links.remove_rows(self.draft, [member for head in heads for member in self.draft.document.family(head)])
        self.cut_out(heads)

    # Headings that give a state, and the archive. Only Markdown has those.

    @property
    def can_be_rearranged(self) -> bool:
        """Whether the file's tasks can be archived, pruned and given boxes."""
        return False

    def column_for(self, task: Task, state: State) -> int | None:
        """The token of the heading that a card moves under for this state. None if it is no card, or is there."""
        return None

    def move_to_column(self, cards: list[Task], column: int) -> None:
        raise self.cannot_hold("columns")

    def move_among_the_open(self, task: Task) -> None:
        """Move a reopened task away from a heading that overrules its state. If the format cannot, it stays."""
        return

    def put_away(self, heads: list[Task], kind: str) -> None:
        """Move families under the heading of the `archive` or of the `deleted`."""
        raise self.cannot_hold("an archive")

    def bring_out(self, task: Task, former: Standing) -> None:
        """Move a family from under such a heading to its parent, or to where it stood."""
        raise self.cannot_hold("an archive")

    def take_in_pruned(self, families: list[list[DraftLine]], states: dict[int, State]) -> dict[int, int]:
        """Write lines that were cut out into this archive file. `states` and the new tokens go by the old tokens."""
        raise self.cannot_hold("pruned tasks")

    def take_back(
        self, head: Task, lines: list[DraftLine], states: dict[int, State], former: Standing
    ) -> dict[int, int]:
        """The reverse of `take_in_pruned`, for one family."""
        raise self.cannot_hold("a task from a Markdown archive", "Copy it by hand.")

    def add_boxes(self) -> None:
        raise self.cannot_hold("boxes")

    def add_ids(self, issued: Issued) -> None:
        raise self.cannot_hold("ids")

    def change_ids(self, new_ids: dict[Task, str]) -> None:
        raise self.cannot_hold("ids")
