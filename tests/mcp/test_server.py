"""The official client, against a real server process."""

import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.agent import Agent, two_repos
from tests.support import WTODO
from tests.systems import posix_only


def converse(space, conversation, options=("--session", "s1")):
    server = StdioServerParameters(
        command=WTODO[0], args=[*WTODO[1:], "mcp", *options], cwd=space.root, env=dict(os.environ)
    )

    async def run():
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result.content[0].text
                return result.content[0].text

            await conversation(client, call)

    anyio.run(run)


def test_a_whole_piece_of_work(demo):
    async def conversation(client, call):
        assert "GoProX#15.2  Write it" in await call(
            "add", title="Verify checksums", repo="gp", subtasks=["Plan", "Write it"]
        )
        await call("link", ref="GoProX#15.2", target="pi-infra#2.2")
        assert "started  GoProX#15.1" in await call(
            "update", ref="GoProX#15.1", action="start", context="Reading", due=None
        )
        await call("checkpoint", decisions=["Use BLAKE2"], next=["Compare with the card"])
        assert await call("todo_write", todos=[{"content": "Read the spec", "status": "in_progress"}]) == "▣ 0/1\n"
        brief = await call("brief")
        assert all(fact in brief for fact in ("GoProX#15.1", "Use BLAKE2", "Compare with the card", "Read the spec"))
        await call("update", ref="GoProX#15.1", action="done", note="Planned")
        assert "GoProX#15.2" in await call("list", blocked=True)
        assert "unblocked  GoProX#15.2" in await call("update", ref="pi-infra#2.2", action="done")
        assert "started  pi-infra#2.3" in await call("next", repo="pi-infra", start=True)
        assert "moved  pi-infra#4" in await call("move", ref="workspace#2", repo="pi-infra")
        assert "Planned" in await call("show", ref="GoProX#15.1")

        demo.write("pion-mcp", "- [ ] Written by hand\n")
        assert "Written by hand" in await call("list", repo="pion-mcp")
        assert "Written by hand" in (await client.read_resource("wtodo://repo/pion-mcp")).contents[0].text
        assert "pi-infra#2.3" in (await client.read_resource("wtodo://brief")).contents[0].text
        assert len((await client.list_resources()).resources) == 6

    converse(demo, conversation)
    assert "decision: Use BLAKE2" in demo.task("Verify checksums")["notes"]


def test_the_tool_list_is_small_answers_are_bounded_and_errors_reach_the_model(space):
    space.repo("big", "".join(f"- [ ] Task number {n} {'of some length ' * 5}\n" for n in range(500)))

    async def conversation(client, call):
        tools = (await client.list_tools()).tools
        assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 6000
        assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {"brief", "list", "show"}
        for answer in (await call("show", ref="big"), await call("list", limit=200)):
            assert len(answer) <= 8000
            assert "more lines" in answer
        assert "Did you mean big?" in await call("add", fails=True, title="x", repo="bug")
        assert "priority" in await call("add", fails=True, title="x", priority=9)
        assert "colour" in await call("list", fails=True, colour="red")
        with pytest.raises(MCPError, match="no tool") as unknown:
            await client.call_tool("_change", {})
        assert unknown.value.code == -32602
        with pytest.raises(MCPError, match="nowhere"):
            await client.read_resource("wtodo://repo/nowhere")
        space.config.write_text("version = [")
        assert "WORKSPACE.toml:1" in await call("brief", fails=True)

    converse(space, conversation)


def test_without_the_extra_it_says_how_to_install_it():
    script = "import sys; sys.modules['mcp'] = None; from workspace_todo.cli.main import run; sys.exit(run(['mcp']))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 1
    assert "'.[mcp]'" in done.stderr


def test_starting_and_going_on_in_one_call_each(demo):
    async def conversation(client, call):
        assert "started  GoProX#15.1" in await call("add", title="Sum", repo="gp", subtasks=["A", "B"], start=True)
        assert "started  GoProX#15.2" in await call("update", ref="GoProX#15.1", action="done", next=True)
        await call("update", ref="GoProX#15.2", next=True, fails=True)

    converse(demo, conversation)


def test_arguments_as_models_send_them_erase_and_garble_nothing(space):
    space.repo("r", "- [ ] **#1** Oil\n  > owner: sam\n  > due: 2031-01-01\n")

    async def conversation(client, call):
        unused = dict.fromkeys(("owner", "due", "title", "action", "priority", "tags", "with_subtasks"), "")
        await call("update", ref=1, note=42, untags=[""], **unused)
        await call(
            "add", title=2027, repo="r", subtasks='["Buy", "Pour"]', tags="['a', 'b']", priority="1", parent="null"
        )
        await call("update", ref="r#1", action="start")
        await call("checkpoint", next="[draft] the letter")
        await call("checkpoint", next="", pending=[], decisions='["Use oil"]')
        await call("todo_write", todos='[{"content": "Wipe", "status": "in_progress"}]')
        brief = await call("brief", ref="", max_chars="3000")
        assert all(part in brief for part in ('"[draft] the letter"', 'Decisions: "Use oil"', '"Wipe"'))

    converse(space, conversation)
    oil, added = space.task("Oil"), space.task("2027")
    assert oil["owner"] == "sam"
    assert oil["due"] == "2031-01-01"
    assert "42" in oil["notes"]
    assert added["tags"] == ["a", "b", "p1"]
    assert added["priority"] == 1
    assert space.titles()[2:] == ["Buy", "Pour"]


def test_hints_and_templates(space):
    two_repos(space)

    async def conversation(client, call):
        writing = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        writing = {name: hints for name, hints in writing.items() if not hints.read_only_hint}
        assert {hints.open_world_hint for hints in writing.values()} == {False}
        assert [name for name, hints in writing.items() if hints.destructive_hint is not False] == ["update"]
        (template,) = (await client.list_resource_templates()).resource_templates
        assert "Darken" in (await client.read_resource(template.uri_template.format(name="web"))).contents[0].text

    converse(space, conversation)


@posix_only
@pytest.mark.parametrize(
    ("options", "expected"), [((), ["env", "hooked", "meta", "shim", "env"]), (("--session", "mine"), ["mine"] * 5)]
)
def test_a_call_joins_the_session_that_is_best_known(space, monkeypatch, options, expected):
    two_repos(space)
    monkeypatch.setenv("COPILOT_AGENT_SESSION_ID", "env")

    async def conversation(client, call):
        await call("add", title="A", repo="api")
        Agent(space, "opencode", "hooked").send("start", pid=os.getpid())
        await call("add", title="B", repo="api")
        await client.call_tool("add", {"title": "C", "repo": "api"}, meta={"sessionId": "meta"})
        await call("add", title="D", repo="api", wtodo_session="shim")
        Agent(space, "opencode", "hooked too").send("start", pid=os.getpid())
        await call("add", title="E", repo="api")

    converse(space, conversation, options)
    (log,) = space.root.glob(".wtodo/events/*")
    assert [json.loads(line)["session"] for line in log.read_text().splitlines()] == expected
