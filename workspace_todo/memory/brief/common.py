"""What both kinds of brief say about a task: where it is, what it is part of, and what was decided."""

from collections.abc import Iterator

from workspace_todo.board.board import Board
from workspace_todo.git.status import GitState
from workspace_todo.memory.brief.budget import ESSENTIAL, Fact, Quote
from workspace_todo.model import State, Task
from workspace_todo.storage.files import relative_path
from workspace_todo.todofile.fields import field_values, read_field

MOST_LISTED = 20

Parts = tuple[str | Quote, ...]


def named(task: Task) -> Parts:
    return (f"{task.ref} ", Quote(task.title), *([" (inferred)"] if task.inferred else []))


def listed(section: str, entries: list[Parts], rank: float, *, step: float = 0.01, rest: str = "") -> Iterator[Fact]:
    """Each entry matters `step` less than the one before. `rest` is the command that shows those past the cap."""
    shown = entries[:MOST_LISTED] if rest else entries
    for position, parts in enumerate(shown):
        yield Fact(section, parts, rank + position * step)
    if rest and (more := len(entries) - MOST_LISTED) > 0:
        yield Fact(section, (f"{more} more: {rest}",), rank + MOST_LISTED * step)


def whereabouts(board: Board, task: Task, git: GitState | None) -> Iterator[Fact]:
    file = board.file_of(task)
    branch = f", branch {git.branch or 'detached'}" if git else ""
    place = f"{relative_path(file.path, file.repo.path)}:{task.line}"
    yield Fact("Repo", (f"{file.repo.name} at {file.repo.path}{branch} (task at {place})",), ESSENTIAL)
    ancestors = board.ancestors(task)
    for depth, ancestor in enumerate(ancestors):
        yield Fact("Part of", named(ancestor), 0.5 if depth in (0, len(ancestors) - 1) else 3)


def blockers(board: Board, task: Task) -> Iterator[Fact]:
    entries = [
        named(target.task) if target.task and not target.problem else (Quote(target.ref), f" {target.problem}")
        for target in board.dependencies.blockers(task)
    ]
    return listed("Blocked by", entries, 1, step=1, rest=f"wtodo show {task.ref}")


def needed_by(board: Board, task: Task, rank: float) -> Iterator[Fact]:
    entries = [named(waiter) for waiter in board.dependencies.needing(task)]
    return listed("Needed by", entries, rank, step=1, rest=f"wtodo show {task.ref}")


def working_context(board: Board, task: Task) -> Iterator[Fact]:
    """The task's own, or else its nearest ancestor's."""
    for holder in [task, *reversed(board.ancestors(task))]:
        if values := field_values(holder.notes, "context"):
            yield Fact("Context", (Quote(values[-1]), "" if holder is task else f" (of {holder.ref})"), 0.3)
            return


def decisions(board: Board, task: Task) -> Iterator[Fact]:
    """Those of the whole family, and of the goals that it serves. The first and the latest two are kept longest."""
    family = board.family(board.top(task))
    waiting = (waiter for member in family for waiter in board.dependencies.waiting_on(member))
    goals = dict.fromkeys(board.top(waiter) for waiter in waiting if waiter.repo == board.workspace.inbox.name)
    holders = [*(member for goal in goals for member in board.family(goal)), *family]
    made = {text: holder for holder in holders for text in field_values(holder.notes, "decision")}
    for position, (text, holder) in enumerate(made.items()):
        age = len(made) - 1 - position
        rank = 0.2 if age < 2 or position == 0 else 1.5 + age / len(made)
        yield Fact("Decisions", (Quote(text), "" if holder.repo == task.repo else f" (of {holder.ref})"), rank)


def inherited_decisions(board: Board, task: Task) -> Iterator[Fact]:
    """Those of the other families that the task depends on."""
    tops = dict.fromkeys(map(board.top, board.dependencies.prerequisites(task)))
    entries: list[Parts] = [
        (Quote(text), f" (of {top.ref})")
        for top in tops
        if top is not board.top(task)
        for text in field_values(top.notes, "decision")
    ]
    return listed("Decisions", entries, 2.5, step=0.3)


def plain_notes(task: Task, rank: float) -> Iterator[Fact]:
    said_elsewhere = ("context", "decision", "depends-on")
    notes = [note for note in task.notes if (read_field(note) or ("",))[0] not in said_elsewhere]
    return listed("Notes", [(Quote(note),) for note in notes], rank, step=0.3, rest=f"wtodo show {task.ref}")


def steps(section: str, board: Board, parent: Task, rank: float, current: Task | None = None) -> Iterator[Fact]:
    """A parent's children in plan order. The unfinished ones are kept longest."""
    children = [child for child in board.children(parent) if child.state != State.DELETED and child is not current]
    shown = set(sorted(children, key=lambda child: not child.unfinished)[:MOST_LISTED])
    for position, child in enumerate(child for child in children if child in shown):
        state = "blocked" if board.dependencies.is_blocked(child) else child.state
        yield Fact(section, (f"{state} ", *named(child)), rank + position / 10 + (not child.unfinished))
    if len(children) > len(shown):
        yield Fact(section, (f"{len(children) - len(shown)} more: wtodo show {parent.ref}",), rank + 3)
