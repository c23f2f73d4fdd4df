"""What a front end can ask of any view."""

from typing import Protocol

from workspace_todo.output.data import Data
from workspace_todo.output.page import Page


class View(Protocol):
    def data(self) -> Data:
        """For `--json`."""

    def page(self) -> Page | str:
        """For people and models. A str is safe to print as it is."""
