"""Tasks across repos: query, edit, route, dependencies, history and reports."""
