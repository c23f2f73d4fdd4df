"""The board as a Textual application."""

from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from workspace_todo.tui.screen import BoardScreen
from workspace_todo.tui.snapshot import Snapshot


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
