"""The board run through Textual's pilot, from tests that are not themselves asynchronous."""

import asyncio
import contextlib
import time

from workspace_todo.tasks.query import Filters
from workspace_todo.tui.app import BoardApp
from workspace_todo.tui.snapshot import ALL, load_snapshot

_PATIENCE = 60


class User:
    """Every method returns once the board has done what it was asked."""

    def __init__(self, runner, pilot):
        self._runner = runner
        self.pilot = pilot
        self.app = pilot.app
        self.panes = pilot.app.main.panes

    def press(self, *keys):
        for key in keys:
            self.do(self.pilot.press(key))

    def press_without_waiting(self, *keys):
        self._runner.run(self.pilot.press(*keys))

    def type(self, text):
        self.do(self.pilot.press(*text))

    def click(self, text, **options):
        """On the first place of the screen that shows this text."""
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        self.do(self.pilot.click(offset=(line.index(text) + 1, y), **options))

    def look_at(self, scope):
        y = next(y for y, line in enumerate(self.lines) if line.startswith(f"│ {scope} "))
        self.do(self.pilot.click(offset=(2, y)))
        self.press("enter")

    def do(self, step):
        self._runner.run(step)
        self.wait_until(lambda: not any(worker.group == "change" for worker in self.app.workers))

    def wait_until(self, holds):
        deadline = time.monotonic() + _PATIENCE
        while not holds():
            assert time.monotonic() < deadline, self.screen
            self._runner.run(asyncio.sleep(0.02))
        if self.app.is_running:
            self._runner.run(self.pilot.pause())

    def sees(self, text):
        self.wait_until(lambda: text in self.screen)
        return True

    @property
    def selected(self):
        return self.panes.selected.title if self.panes.selected else None

    @property
    def titles(self):
        return [row.task.title for rows in self.panes.task_lists for row in rows.rows if row.task]

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def strips(self):
        with self.app._context():
            return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(self.lines)


@contextlib.contextmanager
def at_the_board(space, size=(120, 40), **filters):
    app = BoardApp(load_snapshot(space.context(), Filters(**filters), ALL))
    running = app.run_test(size=size)
    with asyncio.Runner() as runner:
        pilot = runner.run(running.__aenter__())
        try:
            runner.run(pilot.pause())
            yield User(runner, pilot)
        finally:
            runner.run(running.__aexit__(None, None, None))
