"""What the tests need of any real harness: say something, have the model use a tool, force a compaction."""

import json
import os
import platform
import queue
import signal
import socket
import subprocess
import threading
from contextlib import suppress

from tests.harness.model import OVERFLOW, PADDING, WINDOW, says
from tests.harness.peers import environment, wait_until, wtodo

MACHINE = f"linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}"
SERVER = {"command": "wtodo", "args": ["mcp"]}
SECONDS = 180
REQUEST = "Now fix the footer."
FINDING = "The footer breaks in the grid."


class Driver:
    """One conversation. `quit` ends it, and whatever is said after that begins another."""

    name: str
    compactions: tuple[str, ...]
    nearly_full = WINDOW - 1000
    well_filled = WINDOW // 3
    """A size that a summary is sure to be smaller than, and that brings on no compaction yet."""
    subagent_ends = ()
    briefs_late_after = ()
    """The kinds of compaction after which one request may go out before any hook can add text."""

    def __init__(self, space, home, model, *, mcp=False, target=None, install=()):
        self.space, self.home, self.model, self.has_mcp = space, home, model, mcp
        self.folder, self.options = space.root, []
        self.process, self.is_under_way = None, False
        self.env = environment(home)
        (home / ".bash_profile").write_text(f"export PATH='{self.env['PATH']}'\n")
        self.configure()
        self.wtodo("install", target or self.name, *install)

    def say(self, message="Go on.", *steps, subagent=()):
        """The model takes the steps, and then says that it is done."""
        self.model.will(*steps, subagent=[*subagent, *self.subagent_ends])
        self.prompt(message)
        self.is_under_way = True
        wait_until(lambda: len(self.model.subagent_requests) >= len(subagent) + bool(subagent), lambda: "no subagent")

    def force(self, kind, first_step):
        """Take `first_step`. Then compact while the agent is at `REQUEST`, or has just answered it.

        It has said `FINDING`, and a command has failed. Then it uses a few tools, so that there are several requests.
        """
        if kind == "manual":
            self.say(REQUEST, first_step, self.failing(), says(PADDING * 20 + FINDING, tokens=self.well_filled))
            self.model.will()
            self.compact()
            summaries = self.model.requests
            self.say("ok go on", *self.retries(2))
            self.model.requests[:0] = summaries
            return
        self.say("ok", first_step, says(PADDING * 20, tokens=self.well_filled))
        finds = self.failing()._replace(text=PADDING + FINDING)
        cause = [finds, OVERFLOW] if kind == "overflow" else [finds._replace(tokens=self.nearly_full)]
        self.say(REQUEST, *cause, *self.retries(3))

    def failing(self, argument=""):
        return self.shell(f"python3 -m no_such {argument}".strip())

    def retries(self, count):
        """Failing commands, which differ, or OpenClaw stops them as a loop.

        They come with few words. A brief may follow one of them, and it holds only the end of what was said.
        """
        return [self.failing(number)._replace(text="Once more.") for number in range(count)]

    def stay_open(self):
        """Keep the session running between prompts, as most drivers do anyway."""

    def quit(self):
        self.is_under_way = False

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)  # with its MCP server, and what it is a launcher for
            self.process.wait()

    def wtodo(self, *arguments):
        return wtodo(self.space, self.env, *arguments)

    def put(self, name, content):
        (path := self.home / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def run(self, *command):
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL, "timeout": SECONDS}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def serve(self, command, *, ready):
        """Start a server, and wait for it to print `ready`."""
        log = self.home / "server.log"
        with log.open("w") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            self.process = subprocess.Popen(command, cwd=self.folder, env=self.env, start_new_session=True, **streams)
        wait_until(lambda: ready in log.read_text(), log.read_text)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class JsonLines:
    """A program that takes and gives one JSON object on each line."""

    def __init__(self, command, folder, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **pipes)
        self._lines = queue.Queue()
        threading.Thread(target=lambda: [*map(self._lines.put, self.process.stdout), self._lines.put("")]).start()

    def send(self, message, until):
        print(json.dumps(message), file=self.process.stdin, flush=True)
        while line := self._lines.get(timeout=SECONDS):
            event = json.loads(line)
            assert "error" not in event, event
            if until(event):
                return event
        raise AssertionError("it has exited")

    def close(self):
        self.process.stdin.close()
        self.process.wait(SECONDS)
