"""The board's one screen: it takes the keys and the watcher's news, and passes each on."""

import asyncio
from contextlib import nullcontext

from textual import work
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input

from workspace_todo.errors import WtodoError, explain
from workspace_todo.output.common.page import BAD
from workspace_todo.tui.commands import Commands
from workspace_todo.tui.dialogs import HelpDialog
from workspace_todo.tui.keys import SCREEN_ACTIONS, KeyBar, bindings
from workspace_todo.tui.panes import Panes
from workspace_todo.tui.rowlist import RowList
from workspace_todo.tui.snapshot import ALL, INBOX_VIEW, TODAY, Snapshot
from workspace_todo.tui.strips import READ_ONLY, AgentStrip, MessageLine
from workspace_todo.tui.watcher import News, Watcher
from workspace_todo.workspace.editor import open_in_editor


class Refreshed(Message):
    def __init__(self, news: News) -> None:
        super().__init__()
        self.news = news


class BoardScreen(Screen[None]):
    AUTO_FOCUS = "#tree"
    BINDINGS = bindings(SCREEN_ACTIONS)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.panes = Panes(snapshot)
        self.watcher = Watcher(snapshot, ALL, lambda news: self.post_message(Refreshed(news)))
        self.message = MessageLine(is_read_only=snapshot.task_set.workspace.implicit)
        self._filter = Input(placeholder="Words to look for", id="filter", compact=True, select_on_focus=False)
        self._agents = AgentStrip()
        self._keys = KeyBar()
        self._commands = Commands(self.panes, self.watcher, self.message)

    def compose(self) -> ComposeResult:
        yield from (self.panes, self._agents, self._filter, self.message, self._keys)

    def on_mount(self) -> None:
        self._filter.cursor_blink = False
        self.message.tell_warnings(self.panes.snapshot.task_set.context)
        self.call_after_refresh(self.watcher.start)
        self.call_after_refresh(self._prepare_the_filter)

    def on_unmount(self) -> None:
        self.watcher.stop()

    def on_refreshed(self, event: Refreshed) -> None:
        snapshot, git, agents, needs, failure, select = event.news
        if snapshot:
            self.panes.take(snapshot, select)
            self.message.tell_warnings(snapshot.task_set.context)
        if git is not None:
            self.panes.git = git
            self.panes.show_scopes()
        if agents is not None:
            self._agents.show(agents)
        if needs is not None:
            self.panes.take_needs(needs)
        if failure:
            self.message.tell_failure(failure)

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        self.message.move_on()
        if self.watcher.scope != self.panes.scope:
            self.watcher.scope = self.panes.scope
            self._keys.show(in_inbox=self.panes.scope == INBOX_VIEW)
            if self.panes.scope in (TODAY, INBOX_VIEW):
                self.run_worker(self.watcher.reload, thread=True)
        elif event.clicks and event.rows is not self.panes.scopes:
            if self.panes.selected is None:
                self.action_fold()
            elif event.clicks > 1:
                self.call_later(self.action_change, "edit")

    def on_input_changed(self, event: Input.Changed) -> None:
        self.panes.filter_by(event.value)

    def on_input_submitted(self) -> None:
        self._filter.display = False
        self.panes.go_to_the_first_task()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a filter is typed, the arrows and Enter belong to it."""
        return action == "clear" or self.focused is not self._filter

    def action_pane(self, step: int) -> None:
        order = [self.panes.scopes, *self.panes.task_lists]
        here = order.index(self.focused) if self.focused in order else len(order)
        there = max(min(here + step, len(order) - 1), 0)
        self.panes.focus_on(order[there])

    def action_enter(self) -> None:
        if self.focused is self.panes.scopes:
            self.set_focus(self.panes.active)
        elif self.panes.selected is None:
            self.action_fold()
        else:
            self.set_focus(self.panes.detail)

    def action_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)

    def action_clear(self) -> None:
        """Clear the filter, or the selection if there is no filter."""
        if not (self._filter.display or self._filter.value):
            self.panes.pick(set())
        self._filter.display = False
        self._filter.value = ""
        self.message.say()
        self.set_focus(self.panes.active)
        self.panes.filter_by("")

    def action_columns(self) -> None:
        self.panes.in_columns = not self.panes.in_columns
        self.panes.show_tasks()
        self.set_focus(self.panes.active)

    def action_fold(self) -> None:
        row = self.panes.active.current
        if row and row.group:
            self.panes.toggled ^= {row.group}
            self.panes.show_tasks(row.group)

    def action_select(self) -> None:
        if task := self.panes.selected:
            self.panes.pick(self.panes.picked ^ {task.ref})
            self.panes.active.action_step(1)

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog())

    def action_open(self) -> None:
        if task := self.panes.selected:
            with nullcontext() if self.app.is_headless else self.app.suspend():
                try:
                    open_in_editor(self.panes.snapshot.task_set.path_to_edit(task), task.line)
                except WtodoError as error:
                    self.message.say((explain(error), BAD))

    async def action_change(self, name: str) -> None:
        """Run the command of that name. It waits for a dialog to open, so that keys typed ahead land in it."""
        if self.panes.snapshot.task_set.workspace.implicit:
            self.message.say((READ_ONLY, BAD))
        elif dialog := self._commands.run(name):
            await self.app.push_screen(dialog)

    @work
    async def _prepare_the_filter(self) -> None:
        """Work out what `/` looks in after the first screen, and before the first key if there is time."""
        await asyncio.to_thread(lambda: self.panes.snapshot.words)
