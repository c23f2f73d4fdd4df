"""A headline's own lines, up to the next headline, and what Emacs does to them when it finishes a round."""

import re
from datetime import datetime

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.org.reader import HEADLINE, LOGGED_STATE, PLANNING, repeating_stamps
from workspace_todo.formats.org.timestamps import inactive_stamp, repeated
from workspace_todo.model import Task


class OrgEntry:
    def __init__(self, draft: Draft, task: Task) -> None:
        self._draft = draft
        self._first = task.line
        below = range(task.line + 1, task.end + 1)
        self._last = next((number - 1 for number in below if re.match(HEADLINE, draft.text(number))), task.end)
        self.planning = task.line + 1 if re.match(PLANNING, draft.text(task.line + 1)) else None
        """The number of the line with its dates, which Org looks for straight under the headline."""
        self._properties = self._drawer("PROPERTIES")

    def repeating_lines(self) -> list[int]:
        """The lines with a timestamp that repeats."""
        numbers = []
        is_in_a_block = False
        for number in range(self._first, self._last + 1):
            text = self._draft.text(number)
            if edge := re.match(r"(?i)\s*+#\+(begin|end)_", text):
                is_in_a_block = edge[1].lower() == "begin"
            elif not is_in_a_block and repeating_stamps(text):
                numbers.append(number)
        return numbers

    def move_repeating_stamps(self, now: datetime) -> None:
        """Raises OverflowError, and changes nothing, if one would pass the year 9999."""
        moved = {}
        for number in self.repeating_lines():
            text = self._draft.text(number)
            for stamp in reversed(repeating_stamps(text)):
                text = text[: stamp.start()] + repeated(stamp, now) + text[stamp.end() :]
            moved[number] = text
        for number, text in moved.items():
            self._draft.replace(number, text)

    def property(self, name: str) -> str | None:
        number = self._line_of_property(name)
        return self._draft.text(number).split(":", 2)[2].strip() if number else None

    def log_round(self, finished: str, former: str, now: datetime, indent: str, *, in_a_drawer: bool) -> None:
        """Write LAST_REPEAT, and the line of the log from which Org's agenda draws a habit's graph."""
        stamp, top = inactive_stamp(now), self.planning or self._first
        if number := self._line_of_property("LAST_REPEAT"):
            self._draft.replace(number, re.sub(r"(?<=(?i:LAST_REPEAT):).*", f" {stamp}", self._draft.text(number)))
        elif self._properties:
            self._draft.insert(self._properties[-1] - 1, [f"{indent}:LAST_REPEAT: {stamp}"])
        else:
            self._draft.insert(top, [indent + text for text in (":PROPERTIES:", f":LAST_REPEAT: {stamp}", ":END:")])

        quoted_finished, quoted_former = f'"{finished}"', f'"{former}"'
        line = f"{indent}- State {quoted_finished:12} from {quoted_former:12} {stamp}"
        logbook = self._drawer("LOGBOOK")
        after_properties = self._properties[-1] if self._properties else top
        if logbook and (in_a_drawer or any(re.match(LOGGED_STATE, self._draft.text(number)) for number in logbook)):
            self._draft.insert(logbook[0], [line])
        elif in_a_drawer:
            self._draft.insert(after_properties, [f"{indent}:LOGBOOK:", line, f"{indent}:END:"])
        else:
            self._draft.insert(after_properties, [line])

    def _line_of_property(self, name: str) -> int | None:
        lines = (number for number in self._properties if self._stripped(number).startswith(f":{name}:"))
        return next(lines, None)

    def _drawer(self, name: str) -> range:
        """Its lines, with the two that open and close it. Empty if there is none."""
        numbers = range(self._first + 1, self._last + 1)
        start = next((number for number in numbers if self._stripped(number) == f":{name}:"), self._last)
        end = next((number for number in numbers if number > start and self._stripped(number) == ":END:"), None)
        return range(start, end + 1) if end else range(0)

    def _stripped(self, number: int) -> str:
        return self._draft.text(number).strip().upper()
