"""What a front end can ask of any answer."""

import json
import re
from abc import ABC, abstractmethod
from os import terminal_size
from typing import Any

from workspace_todo.output.common.page import Page
from workspace_todo.system.text.encoding import legible

JSON_VERSION = 1
Data = dict[str, Any]
"""An answer for `--json`. Its keys are a promise: one may be added, and none is ever removed."""

# JSON itself escapes the C0 controls. These others also act on a terminal.
_ACTS_ON_A_TERMINAL = "[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"


class View(ABC):
    is_paged = False
    """Whether a page that is longer than the screen goes to the pager."""

    @abstractmethod
    def data(self) -> Data:
        """The answer for programs."""

    @abstractmethod
    def page(self) -> Page | str:
        """The answer for people and models. A str is printed as it is, so it must be safe to print."""

    def fitted(self, page: Page, screen: terminal_size) -> Page:
        """What a terminal of this size gets in place of its `page`."""
        return page

    def hints(self) -> list[str]:
        """Remarks for a person that are no part of the answer, such as what a limit left out."""
        return []

    def fails(self, *, strict: bool) -> bool:
        """Whether the command exits 1 although it has answered, as `sync --check` may."""
        return False

    def encoding(self) -> str | None:
        """The encoding that a page which is a str must be printed in. None means the locale's."""
        return None


def answer_json(data: Data, warnings: list[tuple[str | None, str]]) -> str:
    """One line of JSON that is safe to print."""
    answer = {
        "version": JSON_VERSION,
        **data,
        "warnings": [{"repo": repo, "message": message} for repo, message in warnings],
    }
    text = legible(json.dumps(answer, ensure_ascii=False))
    return re.sub(_ACTS_ON_A_TERMINAL, _escaped, text) + "\n"


def limit_hints(left_out: int) -> list[str]:
    """The hints of a view whose `--limit` has left out this many."""
    if not left_out:
        return []
    return [f"{left_out:,} more; raise --limit to see them."]


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
