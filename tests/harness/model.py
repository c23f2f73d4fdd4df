"""A model on loopback that speaks OpenAI's chat API, answers from a script, and keeps what it was asked."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WINDOW = 100_000
SUMMARY = "Some work was done earlier."
OVERFLOW = {"overflow": True}
PADDING = " Here is some filler that pushes earlier messages past the tail that compaction keeps." * 8


def says(text="Fine.", *, tokens=1000):
    return {"delta": {"content": text + PADDING}, "finish": "stop", "tokens": tokens}


def calls(tool, *, tokens=1000, **arguments):
    call = {"index": 0, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return {"delta": {"content": PADDING, "tool_calls": [call]}, "finish": "tool_calls", "tokens": tokens}


def text_of(request):
    contents = (message.get("content") or "" for message in request["messages"])
    return "\n".join(c if isinstance(c, str) else "\n".join(part.get("text", "") for part in c) for c in contents)


def tool_results(request):
    return [text_of({"messages": [message]}) for message in request["messages"] if message["role"] == "tool"]


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = deque()
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def provider(self):
        model = {"id": "m", "name": "m", "contextWindow": WINDOW, "maxTokens": 2000}
        url = f"http://127.0.0.1:{self.server_port}/v1"
        return {"baseUrl": url, "api": "openai-completions", "apiKey": "x", "models": [model]}

    def will(self, *answers):
        """Forget earlier requests, and answer the next ones so. After that it says "Fine."."""
        self.requests.clear()
        self.script = deque(answers)

    @property
    def last(self):
        return [request for request in self.requests if request.get("tools")][-1]

    def first_after_compaction(self):
        """A request with no tools asks for a summary."""
        summaries = [n for n, request in enumerate(self.requests) if not request.get("tools")]
        assert summaries, "there was no compaction"
        request = self.requests[summaries[-1] + 1]
        assert SUMMARY in text_of(request)
        return text_of(request)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        script = self.server.script
        answer = says(SUMMARY) if not request.get("tools") else script.popleft() if script else says()
        if answer is OVERFLOW:
            message = f"This model's maximum context length is {WINDOW} tokens, and your input exceeds it."
            error = {"message": message, "type": "invalid_request_error", "code": "context_length_exceeded"}
            return self._send(400, "application/json", json.dumps({"error": error}))
        for call in answer["delta"].get("tool_calls", []):
            call["id"] = f"call{id(answer)}{len(request['messages'])}"
        usage = {"prompt_tokens": answer["tokens"], "completion_tokens": 10, "total_tokens": answer["tokens"] + 10}
        chunks = [
            {"choices": [{"index": 0, "delta": {"role": "assistant", **answer["delta"]}}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": answer["finish"]}], "usage": usage},
        ]
        events = [json.dumps({"id": "c", "object": "chat.completion.chunk", "model": "m", **c}) for c in chunks]
        return self._send(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass
