"""Events as each harness sends them, and a way to send one to `wtodo hook`."""

import json

EVENTS = {
    #            start           prompt              before_tool   after_tool     reply    compacting    end
    "claude": "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop PreCompact SessionEnd",
    "codex": "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop PreCompact SessionEnd",
    "gemini": "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent PreCompress SessionEnd",
    "cursor": "sessionStart beforeSubmitPrompt preToolUse postToolUse afterAgentResponse preCompact sessionEnd",
    "pi": "start prompt before_tool after_tool reply compacting end",
    "openclaw": "start prompt before_tool after_tool reply compacting end",
    "opencode": "start prompt before_tool after_tool reply compacting end",
    "copilot": "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop PreCompact SessionEnd",
}
HARNESSES = list(EVENTS)
KINDS = EVENTS["pi"].split()
_REPLY_KEYS = {"claude": "last_assistant_message", "codex": "last_assistant_message", "gemini": "prompt_response"}


def two_repos(space):
    space.repo("api", "- [ ] **#1** Rotate the signing keys\n- [ ] **#2** Retire the old endpoint\n")
    (space.repo("web", "- [ ] **#1** Darken the footer\n") / "page.html").write_text("hello")
    return space


class Agent:
    def __init__(self, space, harness="claude", session="s1", cwd="."):
        self.space, self.harness, self.session = space, harness, session
        self.cwd = str((space.root / cwd).resolve())

    def payload(self, kind, **fields):
        name = dict(zip(KINDS, EVENTS[self.harness].split(), strict=True)).get(kind, kind)
        if self.harness in ("pi", "openclaw", "opencode"):
            return {"version": 1, "event": name, "session_id": self.session, "cwd": self.cwd} | fields
        if self.harness == "cursor":
            return {"hook_event_name": name, "conversation_id": self.session, "workspace_roots": [self.cwd]} | fields
        return {"hook_event_name": name, "session_id": self.session, "cwd": self.cwd, "transcript_path": None} | fields

    def send(self, kind, **fields):
        """The answer, or None for silence. It runs elsewhere, since only the event says where the agent is."""
        result = self.space.run("hook", self.harness, stdin=json.dumps(self.payload(kind, **fields)), cwd="..")
        assert result.code == 0
        assert result.err == ""
        return result.json if result.out else None

    def hears(self, kind, **fields):
        answer = self.send(kind, **fields) or {}
        if specific := answer.get("hookSpecificOutput"):
            assert specific["hookEventName"] == self.payload(kind)["hook_event_name"]
            return specific["additionalContext"]
        return answer.get(
            {"cursor": "additional_context", "copilot": "additionalContext"}.get(self.harness, "context"), ""
        )

    def asks(self, prompt="Go on."):
        return self.hears("prompt", prompt=prompt)

    def replies(self, text):
        return self.send(
            "reply", **{_REPLY_KEYS.get(self.harness, "text" if self.harness == "cursor" else "reply"): text}
        )

    def edit_of(self, path):
        path = str(self.space.root / path)
        tool, arguments = {
            "claude": ("Edit", {"file_path": path, "old_string": "a", "new_string": "b"}),
            "codex": ("apply_patch", {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n+b\n*** End Patch"}),
            "gemini": ("replace", {"file_path": path, "old_string": "a", "new_string": "b"}),
            "copilot": ("Write", {"path": path, "file_text": "b"}),
            "cursor": ("Write", {"file_path": path, "content": "b"}),
        }.get(self.harness, ("edit", {"path": path}))
        return {"tool_name": tool, "tool_input": arguments}

    def edits(self, path, **fields):
        return self.hears("after_tool", **self.edit_of(path), **fields)

    def uses(self, tool, **arguments):
        return self.hears("after_tool", tool_name=tool, tool_input=arguments)

    def runs(self, *arguments, **options):
        return self.space.ok("--session", self.session, *arguments, **options)

    @property
    def brief(self):
        return self.space.run("--session", self.session, "brief").out
