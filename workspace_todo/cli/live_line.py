"""A line on standard error that is redrawn in place, and leaves no trace."""

from rich.console import Console
from rich.live import Live
from rich.text import Text

from workspace_todo.system.text.quoting import printable


class LiveLine:
    def __init__(self) -> None:
        console = Console(stderr=True)
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._live.start()
        console.show_cursor()  # or a command that is killed would leave it hidden

    def show(self, text: str) -> None:
        self._live.update(Text(printable(text), no_wrap=True, overflow="ellipsis"), refresh=True)

    def stop(self) -> None:
        self._live.stop()
