"""What Backlog.md, beads and Taskmaster share: each keeps records of its own, which only it may change.

A record's fields may hold anything, so each is read through a function here that takes any value.
"""

import shlex
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import ClassVar

from workspace_todo.errors import Refused
from workspace_todo.model import MAX_DEPTH, MAX_TITLE, Action, Problem, State, Task
from workspace_todo.sources.naming import names_from
from workspace_todo.sources.source import Source

MAX_NOTES = 40
MAX_PROBLEMS = 1_000
_LONGEST_NOTE = 1_000
_LONGEST_NAME = 200
_LONGEST_KEY = 100
_CUT = "… (the rest is in the file)"
_BLANKED = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ") | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")

Status = tuple[State, tuple[str, ...]]
"""A state, and the tags that say the rest of what the tool's status means."""
Note = tuple[int, str]
"""A line's number and its text."""


class Tracker(Source):
    tool: ClassVar[str]

    @property
    def project_folder(self) -> str:
        """Where the tool is run."""
        raise NotImplementedError

    def command_for(self, action: Action, task: Task) -> str | None:
        """The tool's own, if it has one. Capitals stand for what the user fills in."""
        raise NotImplementedError

    def command_with(self, task: Task, options: list[str]) -> str | None:
        """The tool's command that edits the task with these options."""
        return self.command_for(Action.EDIT, task)

    def option_for(self, field: str, value: str) -> str | None:
        """What that command takes to give a field of `refusal_of_edits` this value. None if the tool cannot."""
        return None

    def refusal_of_edits(self, task: Task, edits: Mapping[str, Sequence[str]]) -> Refused:
        options = [self.option_for(field, value) for field, values in edits.items() for value in values]
        command = self.command_with(task, list(filter(None, options))) if all(options) else None
        return self._refusal_with(command, Action.EDIT, task)

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        if task is None:
            return self.read_only(f"Make the change with {self.tool}, in {self.project_folder}.", task)
        return self._refusal_with(self.command_for(action, task), action, task)

    def _refusal_with(self, command: str | None, action: Action, task: Task) -> Refused:
        if command:
            remedy = f"Run `{command}` in {self.project_folder}."
            if action == Action.LINK:
                remedy += f" To link it to a task outside {self.tool}, copy it with `{copy_command(task)}`."
            return self.read_only(remedy, task)
        remedy = f"{self.tool} has no command for this. `{copy_command(task)}` makes a copy that wtodo can change."
        return self.read_only(remedy, task)

    def read_only(self, remedy: str, task: Task | None) -> Refused:
        place = task.file if task and task.file else self.path
        return Refused(f"it belongs to {self.tool}, so wtodo only reads it", remedy, place=place)

    def new_task(self, task_id: str, title: object, status: Status, line: int, labels: object) -> Task:
        state, tags = status
        return Task(
            repo=self.repo.name,
            key=key_for(task_id),
            id=task_id,
            title=as_line(title, MAX_TITLE) or task_id,
            state=state,
            archived=False,
            inferred=False,
            line=line,
            end=line,
            section=None,
            parent=None,
            tags=tuple(dict.fromkeys([*as_names(labels), *tags])),
        )


def names_in(project: str, short: str, projects: Iterable[str]) -> tuple[str, ...]:
    """What refs may call the tracker of one of a repo's projects. The one at the top keeps the short name."""
    names = names_from(short, project)
    return names[1:] if project and "" in projects else names


def copy_command(task: Task) -> str:
    return f"wtodo add --from {for_shell(task.ref)}"


def for_shell(word: str) -> str:
    return shlex.quote(word)


def id_for_shell(task: Task) -> str:
    """No quotes would keep a tool from taking `--all` for an option, so the user is left to fill that in."""
    return for_shell(task.id) if task.id and not task.id.startswith("-") else "ID"


class DecimalText(str):
    """What JSON wrote as a number with a fraction, and not in quotes."""

    __slots__ = ()


def number_as_text(written: str) -> str:
    """For JSON's numbers. No size of one can then fail, and the id `3.10` is not `3.1`."""
    return DecimalText(written.removesuffix(".0"))


def as_line(value: object, longest: int = _LONGEST_NAME) -> str:
    """Text on one line, which can be printed. The readers keep numbers as text, and anything else is empty."""
    if not isinstance(value, str):
        return ""
    # Cut first, since YAML's aliases can repeat one long text many times.
    line = " ".join(value.lstrip()[: 4 * longest].split())
    if len(line) > longest:
        line = f"{line[: longest - 1]}…"
    return line if line.isprintable() else " ".join(line.translate(_BLANKED).split())


def as_list(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def as_names(value: object) -> list[str]:
    return [name for name in map(as_line, as_list(value)) if name]


def as_owner(value: object) -> str | None:
    """The first, where there are several."""
    return next((name.removeprefix("@") for name in as_names(value)), "") or None


def as_day(value: object) -> str | None:
    """The day that a date or a time starts with."""
    try:
        return date.fromisoformat(as_line(value)[:10]).isoformat()
    except ValueError:
        return None


def as_notes(line: int, *values: object) -> list[Note]:
    """For texts that all stand on one line of the file."""
    texts = (text for value in values if isinstance(value, str) for text in value.splitlines())
    return bounded((line, text) for text in texts)


def bounded(lines: Iterable[Note]) -> list[Note]:
    """The first that are not blank, and then one that says that there are more."""
    cleaned = ((number, as_line(text, _LONGEST_NOTE)) for number, text in lines)
    notes = list(islice((note for note in cleaned if note[1]), MAX_NOTES + 1))
    if len(notes) > MAX_NOTES:
        notes[-1] = (notes[-1][0], _CUT)
    return notes


def set_notes(task: Task, notes: Sequence[Note]) -> None:
    task.note_lines = tuple(number for number, _ in notes)
    task.notes = tuple(text for _, text in notes)


def key_for(name: str) -> str:
    """As it may stand in a ref. One that has to be respelled gets a checksum, so that it meets no other."""
    spelled = "".join(char if char.isalnum() or char in "_.-" else "-" for char in name[:_LONGEST_KEY])
    return name if name and spelled == name else f"{spelled.strip('-')}-{_checksum(name)}".lstrip("-")


def make_keys_unique(tasks: list[Task]) -> list[Task]:
    """The first to want a key keeps it. The others, which are returned, get one that comes from their title."""
    taken = {task.key for task in tasks}
    kept: set[str] = set()
    uses: Counter[str] = Counter()
    renamed = []
    for task in tasks:
        if task.key not in kept:
            kept.add(task.key)
            continue
        task.key = wanted = f"{task.key}-{_checksum(task.title)}"
        while task.key in taken:
            uses[wanted] += 1
            task.key = f"{wanted}-{uses[wanted] + 1}"
        taken.add(task.key)
        renamed.append(task)
    return renamed


def cut_bad_parents(tasks: list[Task]) -> list[Problem]:
    """Makes a root of each task whose parent closes a circle or lies too deep. Every parent must be among `tasks`."""
    by_key = {task.key: task for task in tasks}
    depths: dict[str | None, int] = {None: 0}
    problems = []
    for task in tasks:
        trail: dict[str, Task] = {}
        key: str | None = task.key
        while key is not None and key not in depths and key not in trail:
            trail[key] = by_key[key]
            key = by_key[key].parent
        for member in reversed(trail.values()):
            closes_a_circle = member.parent not in depths
            if closes_a_circle or depths[member.parent] >= MAX_DEPTH:
                fault = "is its own ancestor" if closes_a_circle else f"lies over {MAX_DEPTH} levels deep"
                message = f"{member.id} {fault}, so it is shown without its parent"
                problems.append(unreadable(member.line, message, "Give it another parent.", member.file))
                member.parent = None
            depths[member.key] = depths[member.parent] + 1
    return problems


def unreadable(line: int, message: str, remedy: str, file: str = "") -> Problem:
    return Problem(line, "unreadable", message, remedy, file)


def shared_id(task: Task) -> Problem:
    message = f"another task has the id {task.id} too, so this one's ref ends in {task.key}"
    return unreadable(task.line, message, "Remove one, or give it another id.", task.file)


def add_problem(problems: list[Problem], line: int, message: str, remedy: str) -> None:
    """A file of nothing but faults must not fill the cache with them."""
    if len(problems) < MAX_PROBLEMS:
        problems.append(unreadable(line, message, remedy))
    elif len(problems) == MAX_PROBLEMS:
        problems.append(unreadable(line, "from here on, what cannot be read is left out without a word", remedy))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"[:6]
