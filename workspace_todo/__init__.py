"""wtodo. The command line, the hooks and the MCP server are public; these modules are private."""

__version__ = "2.0.0"
