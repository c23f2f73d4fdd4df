"""Which repo a task belongs to. A wrong guess is worse than none."""

from workspace_todo.tasks.routing.router import Route, Router

__all__ = ["Route", "Router"]
