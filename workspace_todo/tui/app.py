"""The board as a Textual application."""

import gc
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from workspace_todo.tasks.query import Filters
from workspace_todo.tui.screen import BoardScreen
from workspace_todo.tui.snapshot import ALL, Snapshot, load_snapshot
from workspace_todo.workspace.context import Context


class BoardApp(App[None]):
    CSS_PATH = "board.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # the terminal's own colours, whatever its background
        self.main = BoardScreen(snapshot)

    def get_default_screen(self) -> BoardScreen:
        return self.main


def run_board(context: Context, filters: Filters) -> int:
    """Show the board until the user quits, and return the exit code."""
    context.status_line = None  # it would write over the screen
    gc.freeze()  # the modules stay, so no key need wait while they are searched for garbage
    board = BoardApp(load_snapshot(context, filters, ALL))
    gc.enable()  # other commands are over too soon to need it
    board.run()
    context.warnings.clear()  # the board has shown them
    return board.return_code or 0
