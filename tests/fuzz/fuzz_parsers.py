"""Fuzzes one of our parsers with atheris: `python tests/fuzz/fuzz_parsers.py scanner -max_total_time=180`.

The targets are scanner, refs, working and hook. Each may refuse its input with one of our errors, and must otherwise
keep the promises that it asserts. Input bytes from 128 up stand for whole pieces of syntax, which a fuzzer would
take hours to spell.
"""

import json
import os
import sys
import tempfile
from contextlib import suppress
from datetime import date
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["workspace_todo"]):
    from workspace_todo.agents.harnesses.registry import all_harnesses
    from workspace_todo.agents.hooks.respond import respond
    from workspace_todo.errors import WtodoError
    from workspace_todo.formats.core.draft import Draft
    from workspace_todo.formats.core.outline import Outline
    from workspace_todo.formats.markdown.reader import scan
    from workspace_todo.formats.markdown.writer import ListWriter
    from workspace_todo.sessions import working_file
    from workspace_todo.system.text.encoding import split_lines
    from workspace_todo.tasks.refs import repo_or_task
    from workspace_todo.tasks.task_set import TaskSet
    from workspace_todo.workspace.actor import Actor
    from workspace_todo.workspace.load import open_context

    HARNESSES = all_harnesses()

PIECES = (
    *("\n- [ ] ", "\n  - [x] ", "\n\t* [/] ", "\n1. ", "\n- ", "\n  > ", "\n", "\n\n", "\r\n", "\n    ", "\n[ ] "),
    *("**#1** ", "**#1.1** ", "**#2** ", " `#a`", " #p1", " #inprogress", " #cancelled", "~~", " ✅", "\xa0", "é", "²"),
    *(" (2026-01-02)", " 📅 2026-03-01", "due: ", "1 Mar 2026", "depends-on: ", "**ID**: ", "priority: ", "r#", "\\"),
    *("\n## Tasks", "\n## Archive", "\n## Done", "\n## In Progress", "\n# ", "\nDone:", "\n---", "\n===", "\n```"),
    *("\n<!--", "-->", "\n<!-- TASK RELATIONSHIPS\n1:blocks:", "\n<!-- wtodo:index v1 -->", "\n<!-- /wtodo:index -->"),
    *("\n## Next Steps", "\n## Pending", "\n## Decisions", "\nLast updated: ", "\n<!-- wtodo:working v1 -->"),
)
EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "SessionEnd", "Stop"),
    *("BeforeAgent", "BeforeTool", "AfterTool", "sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse"),
    *("start", "prompt", "tool", "compact", "end"),
)
TOOLS = ("Edit", "Bash", "Grep", "TodoWrite", "TaskCreate", "TaskUpdate", "apply_patch", "edit", "bash", "Shell")
KEYS = (
    *("prompt", "cwd", "source", "transcript_path", "tool_input", "tool_response", "file_path", "path", "command"),
    *("todos", "content", "status", "subject", "taskId", "task", "id", "input", "flags", "exchange", "workspace_roots"),
)
TODAY = date(2026, 3, 1)
SCRATCH = tempfile.TemporaryDirectory()
ROOT = Path(SCRATCH.name)


def spell(data):
    return "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)


def scanner(data):
    source = spell(data).encode()
    draft = Draft(source, "r", reader=scan)
    tasks = draft.document.tasks
    assert draft.result() == source
    assert len({task.key for task in tasks}) == len(tasks)
    assert sum(len(draft.document.family(root)) for root in draft.document.children.get(None, [])) == len(tasks)
    if draft.document.blocks.conflict:
        return
    new = Outline("new")
    ListWriter(draft, TODAY).add([new], None, lambda _: 0)
    with suppress(WtodoError):
        assert (draft.task(new.token).title, draft.task(new.token).unfinished) == ("new", True)
        assert len(Draft(draft.result(), reader=scan).document.tasks) == len(tasks) + 1
    if tasks:
        draft = Draft(source, "r", reader=scan)
        line = tasks[len(data) % len(tasks)].line
        writer = ListWriter(draft, TODAY)
        writer.set_state(draft.task(line), ("done", "open", "active", "cancelled", "deleted")[data[-1] % 5])
        writer.set_title(draft.task(line), "2026-05-06")
        writer.set_due(draft.task(line), "2026-05-06")
        writer.add_notes(draft.task(line), ["note"])
        writer.put_away([draft.task(line)], "archive")
        assert len(Draft(draft.result(), reader=scan).document.tasks) >= len(tasks)


def refs(data):
    task_set = TaskSet(open_context(Actor("robin"), str(ROOT)))
    typed = spell(data)
    task_set.dependencies.target("r", typed)
    found = repo_or_task(task_set, typed)
    assert repo_or_task(task_set, getattr(found, "ref", None) or found.name) is found


def working_file(data):
    text = spell(data).replace("\0", "")
    once = working_file.revised(text, "2026-03-01", {"next": ["ours"]}, [])
    twice = working_file.revised(once, "2026-03-02", {"next": ["newer"]}, [])
    theirs = [line for lines in working_file.hand_written(text).values() for line in lines]
    assert all(line in twice.replace("\xa0", " ").replace("\\", "") or "\\" in line for line in theirs)
    assert "- ours" in text or "- ours" not in [line.strip() for line in split_lines(twice)]


def hook(data):
    given = atheris.FuzzedDataProvider(data)

    def value(depth):
        kind = given.ConsumeIntInRange(0, 6 if depth else 4)
        if kind == 6:
            return {given.PickValueInList([*KEYS]): value(depth - 1) for _ in range(3)}
        if kind == 5:
            return [value(depth - 1), value(depth - 1)]
        return (None, 7, "in_progress", f"{ROOT}/r/a.py", None)[kind] if kind < 4 else spell(given.ConsumeBytes(24))

    harness, name, tool = (given.PickValueInList([*choices]) for choices in (HARNESSES, EVENTS, TOOLS))
    payload = {"hook_event_name": name, "event": name, "tool_name": tool, "tool": tool}
    payload |= dict.fromkeys(["session_id", "conversation_id", "session"], "s")
    payload |= {given.PickValueInList([*KEYS]): value(3) for _ in range(4)}
    # A transcript is read, so it may only name a file of this run's own.
    payload["transcript_path"] = str(ROOT / "r/TODO.md")
    if event := harness.read(payload):
        event.harness = "claude"
        json.dumps(
            harness.answer(
                payload, event, respond(open_context(Actor("robin", event.session), str(ROOT)), harness, event)
            )
        )


def main():
    target = {"scanner": scanner, "refs": refs, "working": working_file, "hook": hook}[sys.argv.pop(1)]
    os.environ["HOME"] = os.environ["XDG_STATE_HOME"] = str(ROOT)
    (ROOT / "r").mkdir()
    (ROOT / "r/TODO.md").write_text("- [/] **#1** a\n  - [ ] **#1.1** b\n- [ ] **#2** c\n- [ ] **#2** d\n- [ ] e\n")
    (ROOT / "WORKSPACE.toml").write_text('[[repo]]\npath = "r"\n')

    def run(data):
        with suppress(WtodoError):
            target(data)

    atheris.Setup(sys.argv, run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
