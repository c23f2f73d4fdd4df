"""The MCP tools. A method's signature is its schema, and its docstring is what the model reads."""

from collections.abc import Callable
from typing import Annotated, Literal, NotRequired

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from workspace_todo.board.board import open_board
from workspace_todo.board.overview import repo_detail
from workspace_todo.board.query import Filters, matching
from workspace_todo.board.refs import repo_or_task, resolve
from workspace_todo.changes.apply import Operation, apply
from workspace_todo.changes.change import Change
from workspace_todo.errors import UsageError, WtodoError
from workspace_todo.focus.ready import best_ready
from workspace_todo.history.timing import time_and_journal
from workspace_todo.memory.brief.compose import MAX_CHARS, compose_brief
from workspace_todo.memory.brief.handoff import compose_handoff
from workspace_todo.memory.checklist import parse_items, with_full_refs, write_checklist
from workspace_todo.memory.checkpoint import Notes, save_checkpoint
from workspace_todo.model import State, Task
from workspace_todo.operations import adding, archiving, editing, lifecycle, linking, moving
from workspace_todo.operations.take import take_next
from workspace_todo.render.changes import outcome_page
from workspace_todo.render.detail import repo_page, task_page
from workspace_todo.render.page import Page
from workspace_todo.render.picks import picks_page
from workspace_todo.render.tasklist import list_page
from workspace_todo.todofile.outline import Outline
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

READ_ONLY = ("brief", "list", "show")
NAMES = (*READ_ONLY, "add", "update", "next", "move", "link", "checkpoint", "todo_write")

# Models often send one text where a list of them is asked for.
Texts = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]
Priority = Annotated[int, Field(ge=0, le=3)]
StateName = Literal["open", "active", "done", "cancelled", "deleted"]


class Todo(TypedDict):
    content: str
    activeForm: NotRequired[str | None]
    status: Literal["pending", "in_progress", "completed"]
    ref: NotRequired[str | None]


class Tools:
    """Made anew for each call, so that every answer sees the files as they are."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def brief(self, ref: str = "", max_chars: Annotated[int, Field(le=8000)] = MAX_CHARS) -> str:
        """Where work stands: the active task, its repo and path, decisions and next step. Call it at session start
        and after compaction. With ref: a hand-off of that task for a subagent."""
        board = open_board(self.context)
        if ref:
            return compose_handoff(board, resolve(board, ref), max_chars=max_chars).text
        return compose_brief(board, max_chars=max_chars).text

    def list(
        self,
        text: str = "",
        repo: str = "",
        tag: str = "",
        state: StateName | None = None,
        ready: bool = False,
        blocked: bool = False,
        limit: Annotated[int, Field(ge=1, le=200)] = 50,
    ) -> Page:
        """Unfinished tasks of all repos, one per line, each starting with its ref (like GoProX#12.3)."""
        board = open_board(self.context)
        filters = Filters(text, _given(repo), tags=_given(tag), states=_given(state), ready=ready, blocked=blocked)
        found = matching(board, filters)
        page = list_page(board, found[:limit])
        if more := len(found[limit:]):
            page.line(f"{more} more. Narrow the filters, or raise limit.")
        return page if found else page.line("No task matches.")

    def show(self, ref: str) -> Page:
        """One task with its notes, subtasks and blockers; or, given a repo's name, that repo's task tree."""
        board = open_board(self.context)
        found = repo_or_task(board, ref)
        if isinstance(found, Repo):
            return repo_page(board, *repo_detail(board, found))
        return task_page(board, found, *time_and_journal(board, found))

    def add(
        self,
        title: str,
        repo: str = "",
        parent: str = "",
        subtasks: Texts = (),
        tags: Texts = (),
        priority: Priority | None = None,
        due: str = "",
        note: str = "",
    ) -> Page:
        """Add a task, with subtasks in order. With no repo or parent it is routed by its text, or goes to the
        inbox. Priority 0 is highest."""
        outline = Outline(title, children=[Outline(step) for step in subtasks])
        adding.describe(outline, tags=tags, priority=priority, due=due, notes=_given(note))
        return self._change(lambda change: adding.add(change, [outline], repo=repo, parent=parent))

    def update(
        self,
        ref: str,
        action: Literal["start", "stop", "done", "reopen", "cancel", "delete", "restore"] | None = None,
        with_subtasks: bool = False,
        note: str = "",
        context: str = "",
        title: str | None = None,
        tags: Texts = (),
        untags: Texts = (),
        priority: Priority | None = None,
        due: str | None = None,
        owner: str | None = None,
    ) -> Page:
        """Change a task: its state by action, or its fields. note appends; context says where you are in the task
        and replaces the last."""
        edits = editing.Edits(title, tags, untags, None if priority is None else str(priority), due, owner)
        if not (action or note or context or edits != editing.Edits()):
            raise UsageError("give an action, a note, a context or a field to change")

        def operation(change: Change) -> None:
            task = change.resolve(ref, pruned=action == "restore")
            if change.board.is_pruned(task) and (note or context or edits != editing.Edits()):
                raise WtodoError(f"{task.ref} was pruned", "Restore it first, then change it.")
            if edits != editing.Edits():
                editing.edit(change, task, edits)
            if note:
                editing.add_note(change, task, note)
            if context:
                editing.set_context(change, task, context)
            if action:
                _act(change, task, action, with_subtasks)

        return self._change(operation)

    def next(self, repo: str = "", start: bool = False) -> Page:
        """The best ready task, with its repo's path and the reason. start claims it, so no other agent gets it."""
        filters = Filters(repos=_given(repo))
        if start:
            board, picks = take_next(self.context, filters)
        else:
            board = open_board(self.context)
            picks = best_ready(board, matching(board, filters), 1)
        return picks_page(board, picks, started=start) if picks else Page().line("Nothing is ready.")

    def move(self, ref: str, repo: str) -> Page:
        """Move a task with its subtasks and notes to another repo. The old ref forwards."""
        return self._change(lambda change: moving.move(change, {change.resolve(ref): self.context.repo(repo)}))

    def link(
        self,
        ref: str,
        target: str,
        kind: Literal["depends-on", "blocks", "related-to", "duplicate-of"] = "depends-on",
        remove: bool = False,
    ) -> Page:
        """Link two tasks in any repos; by default ref depends on target. A cycle is refused."""
        if remove:
            return self._change(lambda change: linking.unlink(change, change.resolve(ref), [(kind, target)]))
        return self._change(lambda change: linking.link(change, change.resolve(ref), [(kind, change.resolve(target))]))

    def checkpoint(
        self, progress: Texts = (), decisions: Texts = (), exchange: Texts = (), pending: Texts = (), next: Texts = ()
    ) -> str:
        """Save where you are for the next brief. Call it on a decision, before long work and every few exchanges.
        Decisions accumulate; other fields carry over unless given."""
        saved = save_checkpoint(self.context, Notes(progress, decisions, exchange, pending, next))
        return f"Checkpoint saved for {', '.join(task.ref for task in saved.tasks) or 'no active task'}.\n"

    def todo_write(self, todos: tuple[Todo, ...]) -> str:
        """Replace this session's checklist of small steps. Keep exactly one item in_progress."""
        items = with_full_refs(open_board(self.context), parse_items({"todos": [*todos]}))
        return f"{write_checklist(self.context, items).tally}\n"

    def _change(self, operation: Operation) -> Page:
        return outcome_page(apply(self.context, operation))


def _act(change: Change, task: Task, action: str, with_subtasks: bool) -> None:
    actions: dict[str, Callable[[], None]] = {
        "start": lambda: lifecycle.start(change, [task]),
        "stop": lambda: lifecycle.stop(change, [task]),
        "done": lambda: lifecycle.finish(change, [task], State.DONE, with_subtasks=with_subtasks),
        "cancel": lambda: lifecycle.finish(change, [task], State.CANCELLED, with_subtasks=with_subtasks),
        "reopen": lambda: lifecycle.reopen(change, [task], with_subtasks=with_subtasks),
        "delete": lambda: archiving.delete(change, [task]),
        "restore": lambda: archiving.restore(change, [task]),
    }
    actions[action]()


def _given(value: str | None) -> Texts:
    return (value,) if value else ()
