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
from workspace_todo.mcp.tools import DESTRUCTIVE, READ_ONLY, Tool, Tools
from workspace_todo.output.common.page import Page
from workspace_todo.output.common.plain import plain_text
from workspace_todo.system.text.quoting import and_more, printable
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import open_context

MAX_ANSWER = 8000

_INSTRUCTIONS = (
    "Tasks of several repos, kept in their TODO.md files. Call brief first and after compaction, and work in the "
    "repo that it names. Start a task before working on it, and set it to done after."
)
_BRIEF_URI = "wtodo://brief"
_REPO_URI = "wtodo://repo/"
_MOST_WARNINGS = 5
_LONGEST_WARNING = 400
_MOST_FAULTS = 5
_ROOM_TO_SAY_IT_IS_CUT = 100


def serve(root: str | None, caller: Caller) -> None:
    server = _Handlers(root, caller).server()

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


class _Handlers:
    def __init__(self, root: str | None, caller: Caller) -> None:
        self._root = root
        self._caller = caller
        self._one_at_a_time = threading.Lock()
        tools = self._tools_for(session=None).by_name()
        self._descriptions = {name: _describe(name, tool) for name, tool in tools.items()}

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
        return types.ListToolsResult(tools=list(self._descriptions.values()))

    async def _call_tool(self, _: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        if request.name not in self._descriptions:
            names = ", ".join(self._descriptions)
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {request.name!r}. The tools are {names}.")
        arguments = dict(request.arguments or {})
        # A shim cannot reach `_meta`, and adds an argument instead.
        session = arguments.pop("wtodo_session", None) or _session_in(request)
        try:
            text = await anyio.to_thread.run_sync(self._answer, request.name, arguments, session)
        except WtodoError as error:
            text = f"error ({error.code}): {printable(str(error))[:MAX_ANSWER]}"
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=False)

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
        tool = "brief"
        arguments = {}
        if uri != _BRIEF_URI:
            tool = "show"
            arguments["ref"] = unquote(uri.removeprefix(_REPO_URI))
        try:
            text = await anyio.to_thread.run_sync(self._answer, tool, arguments, _session_in(request))
        except WtodoError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=uri, text=text, mime_type="text/plain")]
        )

    def _tools_for(self, session: object) -> Tools:
        def open_the_workspace() -> Context:
            return self._caller.in_session(open_context(self._caller.actor, self._root), session)

        return Tools(open_the_workspace)

    def _answer(self, name: str, arguments: dict[str, Any], session: object) -> str:
        tools = self._tools_for(session)
        given = as_meant(arguments, self._descriptions[name].input_schema)
        try:
            with self._one_at_a_time:
                answer: Page | str = _adapter_for(tools.by_name()[name]).validate_python(given)
        except ValidationError as error:
            raise UsageError(_faults_in(error)) from None
        except OSError as error:
            raise from_os_error(error) from None
        text = answer if isinstance(answer, str) else plain_text(answer)
        warnings = _warnings_of(tools.context)
        return _bounded(text, MAX_ANSWER - len(warnings)) + warnings


def _session_in(request: types.RequestParams) -> object:
    return dict(request.meta or {}).get("sessionId")


def _faults_in(error: ValidationError) -> str:
    faults = []
    for fault in error.errors()[:_MOST_FAULTS]:
        argument = ".".join(map(str, fault["loc"]))
        faults.append(f"{argument}: {fault['msg']}")
    return "; ".join(faults)


def _warnings_of(context: Context) -> str:
    messages = [printable(message)[:_LONGEST_WARNING] for _, message in context.warnings]
    shown = messages[:_MOST_WARNINGS]
    if len(messages) > len(shown):
        shown.append(f"{and_more(len(messages) - len(shown))}; `wtodo doctor` lists them.")
    return "".join(f"warning: {message}\n" for message in shown)


def _bounded(text: str, limit: int) -> str:
    """The text in at most `limit` characters. If it must be cut, that is at the end of a line, and it says so."""
    if len(text) <= limit:
        return text
    start = text[: limit - _ROOM_TO_SAY_IT_IS_CUT]
    kept = start.rpartition("\n")[0] or start
    lines_left = text.count("\n", len(kept) + 1)
    return f"{kept}\nCut here, with {lines_left} more lines. Ask for one repo or one task.\n"


def _adapter_for(tool: Any) -> TypeAdapter[Any]:
    """pydantic reads the schema from the tool's signature. Validating arguments against it calls the tool."""
    return TypeAdapter(tool)


def _describe(name: str, tool: Tool) -> types.Tool:
    schema = _adapter_for(tool).json_schema()
    return types.Tool(
        name=name,
        description=" ".join((tool.__doc__ or "").split()),
        input_schema=_compact(schema, schema.get("$defs", {})),
        annotations=_hints(name),
    )


def _hints(name: str) -> types.ToolAnnotations:
    """Only the hints that differ from the specification's defaults, since every request pays for each."""
    if name in READ_ONLY:
        return types.ToolAnnotations(read_only_hint=True)
    if name in DESTRUCTIVE:
        return types.ToolAnnotations(open_world_hint=False)
    return types.ToolAnnotations(destructive_hint=False, open_world_hint=False)


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """The schema without titles, defaults, references and nulls, which every request would pay for."""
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
