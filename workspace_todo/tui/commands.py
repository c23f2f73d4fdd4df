"""The keys that change tasks: each asks for what it needs, and makes its change off the UI thread."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from workspace_todo.errors import WtodoError, explain
from workspace_todo.model import Action, Ref, Task
from workspace_todo.operations.transaction.apply import Operation, Outcome, apply
from workspace_todo.operations.transaction.undo import undo
from workspace_todo.output.common.page import BAD, GOOD, NOTICE, QUIET, REF, Span
from workspace_todo.output.common.task_rows import PAST_TENSE, shown_title, title_span
from workspace_todo.system.text.quoting import and_more, counted, shortened
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tui import changes, choices
from workspace_todo.tui.changes import SeenTask
from workspace_todo.tui.dialogs import Dialog, FormDialog, PickDialog
from workspace_todo.tui.panes import Panes
from workspace_todo.tui.rows import ListRow
from workspace_todo.tui.strips import MessageLine
from workspace_todo.tui.watcher import Watcher
from workspace_todo.workspace.context import Context

_MOST_UNBLOCKED_NAMED = 3


class Receipt(NamedTuple):
    words: list[Span]
    cursor: Ref | None
    """The task to put the cursor on."""


class Commands:
    def __init__(self, panes: Panes, watcher: Watcher, message: MessageLine) -> None:
        self._panes = panes
        self._watcher = watcher
        self._message = message
        self._one_at_a_time = asyncio.Lock()

    def run(self, name: str) -> Dialog | None:
        """Starts the change, or returns the dialog that asks for more."""
        without_tasks = {"add": self._add, "undo": self._undo}
        with_tasks: dict[str, Callable[[list[Task]], Dialog | None]] = {
            "start_or_stop": lambda tasks: self._at_once(changes.start_or_stop(_seen(tasks))),
            "finish": lambda tasks: self._at_once(changes.finish_or_reopen(_seen(tasks))),
            "hide": lambda tasks: self._at_once(changes.hide_or_unhide(_seen(tasks))),
            "move_down": partial(self._reorder, 1),
            "move_up": partial(self._reorder, -1),
            "edit": self._edit,
            "note": self._note,
            "move": self._move,
            "link": self._link,
            "accept": self._accept,
        }
        if name in without_tasks:
            return without_tasks[name]()
        if not self._panes.chosen:
            return None
        return with_tasks[name](self._panes.chosen)

    def _add(self) -> Dialog:
        kind, _, name = self._panes.scope.partition(":")
        repo = name if kind == "repo" else None

        def explain_route(text: str) -> str:
            try:
                return changes.where_it_would_go(TaskSet(self._watcher.fresh_context()), text, repo)
            except (WtodoError, OSError) as error:
                return explain(error)

        def add(typed: dict[str, str]) -> Operation:
            return changes.add(typed["Title"], repo)

        return FormDialog("Add a task", {"Title": ""}, add, self._apply, explain_route)

    def _edit(self, tasks: list[Task]) -> Dialog:
        fields = changes.fields_to_edit(tasks)
        return FormDialog(f"Edit {_named(tasks)}", fields, partial(changes.edit, _seen(tasks), fields), self._apply)

    def _note(self, tasks: list[Task]) -> Dialog:
        def note(typed: dict[str, str]) -> Operation:
            return changes.note(_seen(tasks), typed["Note"])

        return FormDialog(f"Note on {_named(tasks)}", {"Note": ""}, note, self._apply)

    def _move(self, tasks: list[Task]) -> Dialog:
        def move(row: ListRow, _: str) -> Operation:
            return changes.move(_seen(tasks), choices.destination_of(row))

        offered = partial(choices.destinations, self._panes.snapshot, tasks[0])
        return PickDialog(f"Move {_named(tasks)}", offered, move, self._apply)

    def _link(self, tasks: list[Task]) -> Dialog:
        def link(row: ListRow, label: str) -> Operation:
            assert row.task  # only tasks are offered
            return changes.link(_seen(tasks), choices.LINK_KINDS_BY_LABEL[label], SeenTask.of(row.task))

        offered = partial(choices.link_targets_for, self._panes.snapshot, tasks)
        return PickDialog(f"Link {_named(tasks)}", offered, link, self._apply, tuple(choices.LINK_KINDS_BY_LABEL))

    def _reorder(self, step: int, tasks: list[Task]) -> None:
        if len(tasks) > 1:
            self._message.say(("J and K move one task at a time. Esc lets go of the selection.", BAD))
        else:
            self._at_once(changes.reorder(SeenTask.of(tasks[0]), step))

    def _accept(self, tasks: list[Task]) -> None:
        known = self._panes.snapshot.proposals
        if proposals := [known[task] for task in tasks if task in known]:
            self._at_once(changes.accept(proposals))
        else:
            self._message.say(("y accepts the repo that is proposed for a task in the Inbox.", BAD))

    def _undo(self) -> None:
        def take_back(context: Context) -> Receipt:
            events, outcome = undo(context)
            words = [(f"undid {events[0].action} ", GOOD), (f"{events[0].ref} ", REF), (events[0].title, "")]
            return Receipt(words, outcome.tasks[0].ref if outcome.tasks else None)

        self._panes.run_worker(self._in_the_background(take_back), group="change")

    def _at_once(self, operation: Operation) -> None:
        self._panes.run_worker(self._apply(operation), group="change")

    async def _apply(self, operation: Operation) -> str | None:
        return await self._in_the_background(lambda context: _receipt_for(apply(context, operation)))

    async def _in_the_background(self, change: Callable[[Context], Receipt]) -> str | None:
        """Make the change, say what it did, and reload. Returns why it was refused, if it was."""
        panes = self._panes
        async with self._one_at_a_time:
            cursor = panes.selected_ref
            picked = set(panes.picked)
            told = set(panes.snapshot.task_set.context.warnings)
            try:
                context = await asyncio.to_thread(self._watcher.fresh_context)
                receipt = await asyncio.to_thread(change, context)
            except (WtodoError, OSError) as error:
                self._message.say((explain(error), BAD))
                return explain(error)
            panes.pick(panes.picked - picked)
            warnings = [(f"  {message}", NOTICE) for repo, message in context.warnings if (repo, message) not in told]
            self._message.say(*receipt.words, *warnings)
            has_moved_on = panes.selected_ref != cursor
            await asyncio.to_thread(self._watcher.reload, None if has_moved_on else receipt.cursor)
            return None


def _receipt_for(outcome: Outcome) -> Receipt:
    if not outcome.effects:
        return Receipt([("Nothing to change.", QUIET)], None)
    action, task, remark = outcome.effects[0]
    words = [(f"{PAST_TENSE.get(action, action)} ", GOOD), (f"{task.ref} ", REF), title_span(task)]
    if len(outcome.tasks) > 1:
        words.append((f" {and_more(len(outcome.tasks) - 1)}", ""))
    if remark:
        words.append((f"  ({remark})", QUIET))
    if freed := outcome.unblocked[:_MOST_UNBLOCKED_NAMED]:
        words.append((f"  unblocked {', '.join(one.ref for one in freed)}", GOOD))
    return Receipt(words, None if action is Action.DONE else task.ref)


def _seen(tasks: list[Task]) -> list[SeenTask]:
    return [SeenTask.of(task) for task in tasks]


def _named(tasks: list[Task]) -> str:
    if len(tasks) > 1:
        return counted(len(tasks), "task")
    return f"{tasks[0].ref} {shortened(shown_title(tasks[0]), 40)}"
