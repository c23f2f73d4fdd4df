import gc
import os

from workspace_todo.cli.app import App, command
from workspace_todo.errors import WtodoError
from workspace_todo.mcp.caller import Caller


@command("mcp", "wtodo mcp -w ~/src --agent claude")
def mcp(app: App) -> None:
    """Serve the tasks to an agent over MCP, on stdio."""
    try:
        from workspace_todo.mcp.server import serve
    except ModuleNotFoundError as error:
        raise WtodoError(
            f"the MCP server needs the extra `mcp` ({error.name} is missing)",
            "In wtodo's clone, run `pipx install --force '.[mcp]'` or `pip install '.[mcp]'`.",
        ) from None
    gc.enable()  # unlike the other commands, this one lives long
    serve(app.root, Caller(app.actor, is_fixed=bool(app.session or os.environ.get("WTODO_SESSION"))))
