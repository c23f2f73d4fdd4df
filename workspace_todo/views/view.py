"""What a front end can ask of any view."""

from typing import Protocol

from workspace_todo.render.data import Data
from workspace_todo.render.page import Page


class View(Protocol):
    def data(self) -> Data:
        """For `--json`."""

    def page(self) -> Page | str:
        """For people and models. A str is safe to print as it is."""
