"""The MCP server, on stdio. It uses the SDK's low-level server, whose tool schemas can be kept small."""

import threading
from typing import Any
from urllib.parse import quote, unquote

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import TypeAdapter, ValidationError

from workspace_todo import __version__
from workspace_todo.errors import UsageError, WtodoError, from_os_error
from workspace_todo.mcp.arguments import as_meant
from workspace_todo.mcp.caller import Caller
from workspace_todo.mcp.tools import NAMES, READ_ONLY, Tools
from workspace_todo.output.common.page import Page
from workspace_todo.output.common.plain import plain_text
from workspace_todo.system.text.quoting import printable
from workspace_todo.workspace.load import open_context

MAX_ANSWER = 8000

_INSTRUCTIONS = (
    "Tasks of several repos, kept in their TODO.md files. Call brief first and after compaction, and work in the "
    "repo that it names. Start a task before working on it, and mark it done after."
)
_BRIEF_URI, _REPO_URI = "wtodo://brief", "wtodo://repo/"
_MOST_WARNINGS = 5
_DESTRUCTIVE = ("update",)
"""It can delete a task, or replace its title and context."""


def serve(root: str | None, caller: Caller) -> None:
    server = _Handlers(root, caller).server()

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


class _Handlers:
    def __init__(self, root: str | None, caller: Caller) -> None:
        self._root, self._caller = root, caller
        self._one_at_a_time = threading.Lock()

    def server(self) -> Server[Any]:
        return Server(
            "wtodo",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
        )

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(name) for name in NAMES])

    async def _call_tool(self, _: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        if request.name not in NAMES:
            raise MCPError(
                types.INVALID_PARAMS, f"There is no tool {request.name!r}. The tools are {', '.join(NAMES)}."
            )
        arguments = dict(request.arguments or {})
        # A shim cannot reach `_meta`, and adds an argument instead.
        session = arguments.pop("wtodo_session", None) or _session_in(request)
        try:
            text, failed = await anyio.to_thread.run_sync(self._answer, request.name, arguments, session), False
        except WtodoError as error:
            text, failed = f"error ({error.code}): {printable(str(error))[:MAX_ANSWER]}", True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def _list_resources(self, *_: object) -> types.ListResourcesResult:
        try:
            repos = open_context(self._caller.actor, self._root).workspace.repos
        except WtodoError:
            repos = []  # reading the brief says what is wrong
        uris = {_BRIEF_URI: "brief"} | {_REPO_URI + quote(repo.name, safe=""): repo.name for repo in repos}
        resources = [types.Resource(uri=uri, name=name, mime_type="text/plain") for uri, name in uris.items()]
        return types.ListResourcesResult(resources=resources)

    async def _list_templates(self, *_: object) -> types.ListResourceTemplatesResult:
        repo = types.ResourceTemplate(uri_template=_REPO_URI + "{name}", name="repo", mime_type="text/plain")
        return types.ListResourceTemplatesResult(resource_templates=[repo])

    async def _read_resource(self, _: object, request: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        uri = str(request.uri)
        tool, arguments = (
            ("brief", {}) if uri == _BRIEF_URI else ("show", {"ref": unquote(uri.removeprefix(_REPO_URI))})
        )
        try:
            text = await anyio.to_thread.run_sync(self._answer, tool, arguments, _session_in(request))
        except WtodoError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=uri, text=text, mime_type="text/plain")]
        )

    def _answer(self, name: str, arguments: dict[str, Any], session: object) -> str:
        try:
            with self._one_at_a_time:
                tools = Tools(self._caller.in_session(open_context(self._caller.actor, self._root), session))
                given = as_meant(arguments, _describe(name).input_schema)
                answer: Page | str = TypeAdapter(getattr(tools, name)).validate_python(given)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
            raise UsageError("; ".join(faults)) from None
        except OSError as error:
            raise from_os_error(error) from None
        warnings = [f"warning: {printable(message)[:400]}\n" for _, message in tools.context.warnings]
        if more := len(warnings[_MOST_WARNINGS:]):
            warnings[_MOST_WARNINGS:] = [f"warning: and {more} more; `wtodo doctor` lists them.\n"]
        text = answer if isinstance(answer, str) else plain_text(answer)
        return _bounded(text, MAX_ANSWER - sum(map(len, warnings))) + "".join(warnings)


def _session_in(request: types.RequestParams) -> object:
    return dict(request.meta or {}).get("sessionId")


def _bounded(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    room = text[: limit - 100]
    kept = room.rpartition("\n")[0] or room
    return f"{kept}\nCut here, with {text.count(chr(10), len(kept) + 1)} more lines. Ask for one repo or one task.\n"


def _describe(name: str) -> types.Tool:
    method = getattr(Tools.__new__(Tools), name)
    schema = TypeAdapter(method).json_schema()
    return types.Tool(
        name=name,
        description=" ".join((method.__doc__ or "").split()),
        input_schema=_compact(schema, schema.get("$defs", {})),
        annotations=_hints(name),
    )


def _hints(name: str) -> types.ToolAnnotations:
    """A hint that equals the specification's default is left out, since every request would pay for it."""
    if name in READ_ONLY:
        return types.ToolAnnotations(read_only_hint=True)
    return types.ToolAnnotations(destructive_hint=None if name in _DESTRUCTIVE else False, open_world_hint=False)


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Without titles, defaults, references and nulls, which every request to the model would pay for."""
    if "$ref" in schema:
        return _compact(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return _compact(schema["anyOf"][0], definitions)
    compact: dict[str, Any] = {
        key: schema[key] for key in ("type", "enum", "minimum", "maximum", "required") if key in schema
    }
    if "items" in schema:
        compact["items"] = _compact(schema["items"], definitions)
    if "properties" in schema:
        compact["properties"] = {key: _compact(value, definitions) for key, value in schema["properties"].items()}
    return compact
