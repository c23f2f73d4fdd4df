"""The MCP tools. A method's signature is its schema, and its docstring is what the model reads."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from workspace_todo.formats.core.outline import Outline
from workspace_todo.model import Action
from workspace_todo.operations import adding, editing, linking
from workspace_todo.operations.inputs import Extras
from workspace_todo.operations.memory.checklist import parse_items, with_full_refs, write_checklist
from workspace_todo.operations.memory.checkpointing import Notes, save_checkpoint
from workspace_todo.operations.placing import Destination, move_to
from workspace_todo.operations.transaction.apply import Operation, apply
from workspace_todo.operations.update import Update, update
from workspace_todo.output.brief import brief_of
from workspace_todo.output.changes import ChangeView
from workspace_todo.output.common.page import Page
from workspace_todo.output.list import ListView
from workspace_todo.output.next import next_up
from workspace_todo.output.show.view import detail_of
from workspace_todo.tasks.query import Filters
from workspace_todo.tasks.task_set import open_task_set
from workspace_todo.workspace.context import Context

READ_ONLY = ("brief", "list", "show")
DESTRUCTIVE = ("update",)
"""It can delete a task, or replace its title and context."""

Tool = Callable[..., Page | str]
Texts = tuple[str, ...]
Priority = Annotated[int, Field(ge=0, le=3)]
StateName = Literal["open", "active", "done", "cancelled", "deleted"]


class Todo(TypedDict):
    content: str
    activeForm: NotRequired[str | None]
    status: Literal["pending", "in_progress", "completed"]
    ref: NotRequired[str | None]


class Tools:
    """Made anew for each call, so that every answer sees the files as they are."""

    def __init__(self, open_context: Callable[[], Context]) -> None:
        """The workspace is opened only when a tool runs, so the tools can be listed without one."""
        self._open_context = open_context

    @cached_property
    def context(self) -> Context:
        return self._open_context()

    def by_name(self) -> dict[str, Tool]:
        return {
            "brief": self.brief,
            "list": self.list,
            "show": self.show,
            "add": self.add,
            "update": self.update,
            "next": self.next,
            "move": self.move,
            "link": self.link,
            "checkpoint": self.checkpoint,
            "todo_write": self.todo_write,
        }

    def brief(self, ref: str = "", max_chars: Annotated[int, Field(le=8000)] = 0) -> str:
        """Where work stands: the active task, its repo and path, decisions and next step. Call it at session start
        and after compaction. With ref: a hand-off of that task for a subagent."""
        return brief_of(open_task_set(self.context), ref, max_chars or None).page()

    def list(
        self,
        text: str = "",
        repo: str = "",
        source: str = "",
        tag: str = "",
        state: StateName | None = None,
        ready: bool = False,
        blocked: bool = False,
        overdue: bool = False,
        limit: Annotated[int, Field(ge=1, le=200)] = 50,
    ) -> str:
        """Unfinished tasks of all repos, one per line, each starting with its ref (like GoProX#12.3)."""
        filters = Filters(
            text,
            _given(repo),
            sources=_given(source),
            tags=_given(tag),
            states=_given(state),
            ready=ready,
            blocked=blocked,
            overdue=overdue,
            limit=limit,
        )
        listing = ListView(open_task_set(self.context), filters)
        if listing.left_out:
            return f"{listing.page()}{listing.left_out} more. Narrow the filters, or raise limit.\n"
        return listing.page() or "No task matches.\n"

    def show(self, ref: str) -> Page:
        """One task with its notes, subtasks and blockers; or, given a repo's name, that repo's task tree."""
        return detail_of(open_task_set(self.context), ref).page()

    def add(
        self,
        title: str,
        repo: str = "",
        parent: str = "",
        subtasks: Texts = (),
        tags: Texts = (),
        priority: Priority | None = None,
        due: str = "",
        defer: str = "",
        every: str = "",
        depends_on: Texts = (),
        note: str = "",
        start: bool = False,
    ) -> Page:
        """Add a task, with subtasks in order. With no repo or parent it is routed by its text, or goes to the
        inbox. Priority 0 is highest. start starts it, or its first subtask."""
        outline = Outline(title, children=[Outline(step) for step in _not_blank(subtasks)])
        adding.describe(outline, tags=_not_blank(tags), priority=priority, due=due, notes=_given(note))
        extras = Extras(defer=defer or None, every=every or None, depends_on=_not_blank(depends_on))
        return self._change(
            lambda change: adding.add(change, [outline], repo=repo, parent=parent, start=start, extras=extras)
        )

    def update(
        self,
        ref: str,
        action: Literal["start", "stop", "done", "reopen", "cancel", "delete", "restore"] | None = None,
        with_subtasks: bool = False,
        next: bool = False,
        note: str = "",
        context: str = "",
        title: str | None = None,
        tags: Texts = (),
        untags: Texts = (),
        priority: Priority | None = None,
        due: str | None = None,
        defer: str | None = None,
        owner: str | None = None,
    ) -> Page:
        """Change a task: its state by action, or its fields. note appends; context says where you are in the task
        and replaces the last. With done, next also finishes a completed parent and starts the next step. "none"
        clears due, defer or owner."""
        edits = editing.Edits(
            title=title,
            tags=_not_blank(tags),
            untags=_not_blank(untags),
            priority=None if priority is None else str(priority),
            due=due,
            owner=owner,
            defer=defer,
        )
        wanted = Update(edits, note, context, Action(action) if action else None, with_subtasks, next)
        return self._change(lambda change: update(change, ref, wanted))

    def next(self, repo: str = "", start: bool = False, goal: str = "") -> Page:
        """The best ready task, with its repo's path and the reason. start claims it, so no other agent gets it."""
        view = next_up(self.context, Filters(repos=_given(repo)), start=start, goal=goal)
        return view.page() if view.picks else Page().line("Nothing is ready.")

    def move(self, ref: str, repo: str = "", before: str = "", parent: str = "", section: str = "") -> Page:
        """Move a task with its subtasks and notes to another repo or place. The old ref forwards."""
        where = Destination(repo, before, parent=parent, section=section)
        return self._change(lambda change: move_to(change, change.resolve(ref), where))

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
        return self._change(
            lambda change: linking.link(change, change.resolve(ref), [(kind, change.resolve_target(target))])
        )

    def checkpoint(
        self, progress: Texts = (), decisions: Texts = (), exchange: Texts = (), pending: Texts = (), next: Texts = ()
    ) -> str:
        """Save where you are for the next brief. Call it on a decision, before long work and every few exchanges.
        Decisions accumulate; other fields carry over unless given; [""] clears one."""
        saved = save_checkpoint(self.context, Notes(progress, decisions, exchange, pending, next))
        refs = ", ".join(task.ref for task in saved.tasks)
        return f"Checkpoint saved for {refs or 'no active task'}.\n"

    def todo_write(self, todos: tuple[Todo, ...]) -> str:
        """Replace this session's checklist of small steps. Keep exactly one item in_progress."""
        items = with_full_refs(open_task_set(self.context), parse_items({"todos": [*todos]}))
        return f"{write_checklist(self.context, items).tally}\n"

    def _change(self, operation: Operation) -> Page:
        return ChangeView(apply(self.context, operation)).page()


def _given(value: str | None) -> Texts:
    return (value,) if value else ()


def _not_blank(texts: Texts) -> Texts:
    return tuple(text for text in texts if text.strip())
