"""The board on a real terminal of 120 by 40: each time runs from a key, or the start, until its effect is drawn."""

import asyncio
import contextlib
import os
import pty
import select
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from workspaces import make_workspace

WTODO = Path(sys.executable).parent / "wtodo"
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
FILTER = "webhook"
IDLE_SECONDS = 20
REFRESHES = 1000


class Terminal:
    def __init__(self, command: list[str | Path], folder: Path) -> None:
        self._ours, theirs = pty.openpty()
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=theirs, stdout=theirs, stderr=theirs
        )
        os.close(theirs)

    def seconds_until(self, text: str, keys: str = "") -> float:
        started, seen = time.perf_counter(), b""
        os.write(self._ours, keys.encode())
        while text.encode() not in seen:
            if not select.select([self._ours], [], [], 60)[0]:
                sys.exit(f"the board never showed {text!r}")
            seen += os.read(self._ours, 1 << 16)
        return time.perf_counter() - started

    def rest(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while select.select([self._ours], [], [], max(end - time.monotonic(), 0))[0]:
            os.read(self._ours, 1 << 16)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


def board_table(home: Path) -> Iterator[str]:
    yield "| The board | 50 repos, 10,000 tasks | Target | 200 repos, 100,000 tasks |\n|---|--:|--:|--:|"
    usual, huge = make_workspace(home / "board", 50, 10_000, 20), make_workspace(home / "board-huge", 200, 100_000)
    targets = ["≤ 2.5", "≤ 50 ms", "≤ 150 ms", "≤ 2 s", ""]
    ours, at_most = _measure(usual, turns=21), _measure(huge, turns=3)
    for work, target in zip(ours, targets, strict=True):
        yield f"| {work} | {ours[work]} | {target} | {at_most[work]} |"
    early, late = asyncio.run(_megabytes_while_refreshing(usual))
    yield f"| Memory after {REFRESHES // 10} and {REFRESHES:,} refreshes | {early:.0f}, {late:.0f} MB | no growth | |"


def _measure(root: Path, turns: int) -> dict[str, str]:
    subprocess.run([WTODO, "sync"], cwd=root, capture_output=True, check=True)
    pairs = [
        (
            _first_screen([WTODO, "board"], root, "case 9"),
            _first_screen([sys.executable, "-c", EMPTY_APP], root, "ready"),
        )
        for _ in range(turns + 1)
    ][1:]
    ratio, seconds = statistics.median(a / b for a, b in pairs), statistics.median(a for a, _ in pairs)
    with contextlib.closing(Terminal([WTODO, "board"], root)) as board:
        board.rest(10)
        return {
            "First screen, against an empty Textual app": f"{ratio:.2f} ({seconds * 1000:,.0f} ms)",
            "Cursor move, 95th percentile": _slow_end(list(_cursor_moves(board))),
            "Filter keystroke, 95th percentile": _slow_end(list(_filter_keystrokes(board))),
            "A change by another program, at worst": f"{max(_changes_from_outside(board, root)):.1f} s",
            "Idle, share of one CPU": f"{_idle_share(board):.1%}",
        }


def _first_screen(command: list[str | Path], root: Path, text: str) -> float:
    started = time.perf_counter()
    with contextlib.closing(Terminal(command, root)) as terminal:
        terminal.seconds_until(text)
        return time.perf_counter() - started


def _cursor_moves(board: Terminal) -> Iterator[float]:
    """Until the detail pane names the file again, which is the last thing to be drawn."""
    for _ in range(60):
        yield board.seconds_until("TODO.md:", "j")
        board.rest(0.1)
    board.rest(2)


def _filter_keystrokes(board: Terminal) -> Iterator[float]:
    """Until the list's frame shows the filter, as it does once its rows are the matches."""
    for _ in range(6):
        board.seconds_until("look for", "/")
        for length, letter in enumerate(FILTER, 1):
            yield board.seconds_until(f"/{FILTER[:length]}", letter)
            board.rest(0.1)
        board.seconds_until("", "\x1b")
        board.rest(1)


def _changes_from_outside(board: Terminal, root: Path) -> Iterator[float]:
    board.seconds_until("", "g")
    file = root / "repo0/TODO.md"
    for number in range(7):
        board.rest(1 + number / 10)
        file.write_text(file.read_text().replace("## Tasks\n\n", f"## Tasks\n\n- [ ] Surprise{number}\n"))
        yield board.seconds_until(f"Surprise{number}")


def _idle_share(board: Terminal) -> float:
    def cpu_seconds() -> float:
        user, system = Path(f"/proc/{board.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    board.rest(8)
    before = cpu_seconds()
    board.rest(IDLE_SECONDS)
    return (cpu_seconds() - before) / IDLE_SECONDS


def _slow_end(seconds: list[float]) -> str:
    return f"{statistics.quantiles(seconds, n=20)[-1] * 1000:,.0f} ms"


async def _megabytes_while_refreshing(root: Path) -> tuple[float, float]:
    """With no terminal, so that a refresh need not wait for the watcher's next look. Each has a changed file."""
    from workspace_todo.tasks.query import Filters
    from workspace_todo.tui.app import BoardApp
    from workspace_todo.tui.snapshot import ALL, load_snapshot
    from workspace_todo.workspace.actor import Actor
    from workspace_todo.workspace.load import open_context

    file, sizes = root / "repo1/TODO.md", []
    text = file.read_text()
    app = BoardApp(load_snapshot(open_context(Actor("robin"), str(root)), Filters(), ALL))
    async with app.run_test(size=(120, 40)) as pilot:
        for number in range(REFRESHES):
            file.write_text(f"{text}- [ ] Refresh {number}\n")
            await asyncio.to_thread(app.main.watcher.reload)
            await pilot.pause(0)
            sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / (1 << 20))
    tenth = REFRESHES // 10
    return max(sizes[:tenth]), max(sizes[-tenth:])
