"""The four APIs that harnesses speak to a model. Each reads a request into one shape, and spells an answer its own way.

That shape is the chat API's: `messages`, each with a `role` and its text as `content`, and `tools`. A request for a
summary has no tools.
"""

import json
from itertools import count

_NUMBERS = count(1)
_TOO_LONG = "This model's maximum context length is 100000 tokens, and your input exceeds it."


def wire_for(path):
    if "/messages" in path:
        return Anthropic()
    if "/responses" in path:
        return Responses()
    return Gemini(streams="stream" in path) if "/models/" in path else Chat()


class Chat:
    def overflow(self):
        error = {"message": _TOO_LONG, "type": "invalid_request_error", "code": "context_length_exceeded"}
        return 400, json.dumps({"error": error})

    def read(self, body):
        messages = [message | {"content": _text(message.get("content"))} for message in body["messages"]]
        asks_for_summary = body.get("tool_choice") == "none" or "<overview>" in messages[-1]["content"]
        return {"messages": messages, "tools": [] if asks_for_summary else body.get("tools", [])}

    def write(self, answer):
        delta = {"role": "assistant", "content": answer.text}
        if answer.tool:
            function = {"name": answer.tool, "arguments": json.dumps(answer.arguments)}
            delta["tool_calls"] = [{"index": 0, "id": _new_id("call"), "type": "function", "function": function}]
        usage = {"prompt_tokens": answer.tokens, "completion_tokens": 10, "total_tokens": answer.tokens + 10}
        finish = "tool_calls" if answer.tool else "stop"
        chunks = [
            {"choices": [{"index": 0, "delta": delta}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
        ]
        head = {"id": _new_id("chat"), "object": "chat.completion.chunk", "model": "m"}
        return _stream(head | chunk for chunk in chunks) + "data: [DONE]\n\n"


class Anthropic:
    def overflow(self):
        error = {"type": "invalid_request_error", "message": "prompt is too long: 1000100 tokens > 1000000 maximum"}
        return 400, json.dumps({"type": "error", "error": error})

    def read(self, body):
        messages = [_message("system", body.get("system"))]
        for message in body["messages"]:
            blocks = message["content"] if isinstance(message["content"], list) else [{"text": message["content"]}]
            messages += [
                _message("tool", block["content"]) if "tool_use_id" in block else _message(message["role"], [block])
                for block in blocks
            ]
        self.asks_for_summary = any("create a detailed summary" in message["content"] for message in messages[-3:])
        return {"messages": messages, "tools": [] if self.asks_for_summary else body.get("tools", [])}

    def write(self, answer):
        text = f"<summary>{answer.text}</summary>" if self.asks_for_summary else answer.text  # or it asks again
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
        if answer.tool:
            call = {"type": "tool_use", "id": _new_id("toolu"), "name": answer.tool, "input": {}}
            blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}))
        content = []
        for index, (block, delta) in enumerate(blocks):
            content.append({"type": "content_block_start", "index": index, "content_block": block})
            content.append({"type": "content_block_delta", "index": index, "delta": delta})
            content.append({"type": "content_block_stop", "index": index})
        usage = {"input_tokens": answer.tokens, "output_tokens": 10}
        message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": "m", "content": []}
        stop = {"stop_reason": "tool_use" if answer.tool else "end_turn"}
        return _stream(
            [
                {"type": "message_start", "message": message | {"usage": usage}},
                *content,
                {"type": "message_delta", "delta": stop, "usage": usage},
                {"type": "message_stop"},
            ]
        )


class Responses:
    """Codex declares its tools among the input, and its model calls most of them from JavaScript."""

    def overflow(self):
        error = {"message": _TOO_LONG, "code": "context_length_exceeded"}
        return 200, _stream([{"type": "response.failed", "response": {"id": _new_id("resp"), "error": error}}])

    def read(self, body):
        messages = [
            _message("tool", item["output"]) if "output" in item else _message(item.get("role"), item.get("content"))
            for item in body["input"]
        ]
        asks_for_summary = "CONTEXT CHECKPOINT COMPACTION" in messages[-1]["content"]
        return {"messages": messages, "tools": [] if asks_for_summary else ["declared among the input"]}

    def write(self, answer):
        items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer.text}]}]
        call = {"call_id": _new_id("call"), "name": answer.tool.rpartition(".")[2]}
        if answer.tool == "exec":
            items.append(call | {"type": "custom_tool_call", "input": answer.arguments["script"]})
        elif answer.tool:
            call |= {"type": "function_call", "namespace": answer.tool.partition(".")[0]}
            items.append(call | {"arguments": json.dumps(answer.arguments)})
        usage = {"input_tokens": answer.tokens, "output_tokens": 10, "total_tokens": answer.tokens + 10}
        response = {"id": _new_id("resp")}
        return _stream(
            [
                {"type": "response.created", "response": response},
                *({"type": "response.output_item.done", "item": item} for item in items),
                {"type": "response.completed", "response": response | {"usage": usage}},
            ]
        )


class Gemini:
    def __init__(self, streams):
        self.streams = streams

    def read(self, body):
        messages = [
            _message("tool", "\n".join(map(str, part["functionResponse"]["response"].values())))
            if "functionResponse" in part
            else _message(content["role"], [part])
            for content in body["contents"]
            for part in content["parts"]
        ]
        tools = [tool for group in body.get("tools", []) for tool in group.get("functionDeclarations", [])]
        return {
            "messages": [_message("system", body.get("systemInstruction", {}).get("parts")), *messages],
            "tools": tools,
        }

    def write(self, answer):
        text = answer.text if self.streams else f"<state_snapshot>{answer.text}</state_snapshot>"
        parts = [{"text": text}]
        if answer.tool:
            parts.append({"functionCall": {"name": answer.tool, "args": answer.arguments}})
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}
        usage = {"promptTokenCount": answer.tokens, "candidatesTokenCount": 10, "totalTokenCount": answer.tokens + 10}
        response = {"candidates": [candidate], "usageMetadata": usage}
        return _stream([response]) if self.streams else json.dumps(response)


def _message(role, content):
    return {"role": role, "content": _text(content)}


def _text(content):
    return (
        content
        if isinstance(content, str)
        else "\n".join(part.get("text") or part.get("encrypted_content", "") for part in content or [])
    )


def _stream(events):
    names_and_data = ((f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)) for event in events)
    return "".join(f"{name}data: {data}\n\n" for name, data in names_and_data)


def _new_id(prefix):
    return f"{prefix}_{next(_NUMBERS)}"
