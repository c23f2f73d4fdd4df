"""Hooks, installers and the MCP server."""
