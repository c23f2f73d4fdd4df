"""A model on loopback that answers from a script, and keeps what it was asked."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from typing import NamedTuple

from tests.harness.wires import wire_for

WINDOW = 100_000
PADDING = " Here is some filler that pushes earlier messages past the tail that compaction keeps." * 8
ERRAND = "Count the ostriches."
"""A subagent's task, by which its requests are known."""


class Answer(NamedTuple):
    text: str
    tokens: int
    """The size that is reported for the request."""
    tool: str = ""
    arguments: dict | None = None


OVERFLOW = Answer("", 0)


def says(text="Fine." + PADDING, *, tokens=1000):
    return Answer(text, tokens)


def calls(tool, *, tokens=1000, **arguments):
    return Answer(PADDING, tokens, tool, arguments)


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def tool_results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._summaries = 0
        self.will()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def provider(self):
        model = {"id": "m", "name": "m", "contextWindow": WINDOW, "maxTokens": 2000}
        return {"baseUrl": f"{self.url}/v1", "api": "openai-completions", "apiKey": "x", "models": [model]}

    def will(self, *answers, subagent=()):
        """Forget earlier requests, and answer the next ones so. After that it says "Fine."."""
        self.requests, self.subagent_requests = [], []
        self._script, self._subagent_script = deque(answers), deque(subagent)

    def answer(self, request):
        if not request["tools"]:
            self.requests.append(request)
            self._summaries += 1
            return says(self._latest_summary + PADDING)
        opening = takewhile(lambda message: message["role"] not in ("assistant", "model", "tool"), request["messages"])
        is_subagent = any(ERRAND in message["content"] for message in opening)
        (self.subagent_requests if is_subagent else self.requests).append(request)
        script = self._subagent_script if is_subagent else self._script
        return script.popleft() if script else says()

    @property
    def last(self):
        return [request for request in self.requests if request["tools"]][-1]

    def after_compaction(self):
        """The text of each request that starts from the latest summary."""
        assert not all(request["tools"] for request in self.requests), "there was no compaction"
        return [text for text in map(text_of, self.requests) if self._latest_summary in text]

    def first_after_compaction(self):
        return self.after_compaction()[0]

    @property
    def _latest_summary(self):
        return f"Some work was done earlier (summary {self._summaries})."


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count" in self.path.lower():
            return self._send(200, json.dumps({"input_tokens": 100, "totalTokens": 100}))
        wire = wire_for(self.path)
        answer = self.server.answer(wire.read(body))
        return self._send(*wire.overflow()) if answer is OVERFLOW else self._send(200, wire.write(answer))

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if body.startswith("{") else "text/event-stream")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass
