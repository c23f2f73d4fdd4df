"""One version as a tree: sections hold tasks and text, and a task holds its notes and the tasks indented under it."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fences import fenced
from workspace_todo.formats.core.fields import RELATIONSHIPS_START, fields_in
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.markdown.renumber import TIMESTAMPS_START
from workspace_todo.model import Task
from workspace_todo.system.text.encoding import line_ending

TABLES = ("index", "timestamps", "relationships")
TRAILER = "trailer"

_TABLE_STARTS = {TIMESTAMPS_START: "timestamps", RELATIONSHIPS_START: "relationships"}
_FOOTER = re.compile(r"\*\*(?:(?:ai-todo|todo-ai)[^|]{0,80}\| Last Updated:|Last Updated:\*\*)[\w :+-]{0,60}\s*$")
_METADATA_HEADING = "Task Metadata"
_SINGLE_FIELDS = ("due", "owner", "priority", "context", "id")


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    """`section`, `task`, `note` (a line that stands by itself), `text`, `footer`, or one of TABLES."""
    parent: "Node | None"
    text: str = ""
    """Without its last line ending and, unless `outdented`, its task's indent. Two sections have none."""
    ending: str = ""
    outdented: bool = False
    slot: Hashable = None
    """What it gives a value to, where there can be only one: a field, a key of the front matter, a heading's path."""
    field_name: str | None = None
    task: Task | None = None
    heading: Heading | None = None
    line: int = 0
    gap: str = ""
    """The blank lines before it."""
    previous: "Node | None" = None
    following: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def indent_of(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t"))]


def build_tree(document: Document, lines: list[str]) -> tuple[Node, str]:
    """The root, and the blank lines that end the file. Every line must have its ending."""
    builder = _Builder(document, lines)
    return builder.build(), "".join(lines[builder.done :])


class _Builder:
    def __init__(self, document: Document, lines: list[str]) -> None:
        self.lines = lines
        self.blocks = blocks = document.blocks
        self.tasks = {task.line: task for task in document.tasks}
        self.headings = {heading.line: heading for heading in blocks.headings}
        self.rules = set(blocks.rules)
        self.fields = {
            task.note_lines[position]: name for task in document.tasks for position, name, _ in fields_in(task.notes)
        }
        self.standalone = {item.line for item in blocks.items}
        quotes = {number for item in blocks.items for number, text, kind in item.body if kind == "quote" and text}
        # The lines of a snippet are one passage: that two sides both added a "```" does not make it the same line.
        snippets = {task.note_lines[position] for task in document.tasks for position in fenced(task.notes)}
        self.standalone.update(quotes - snippets)
        self.trailer = self._trailer_start(document)
        self.root = Node("section", None, slot="root")
        self.section = self._section("top")
        self.open_tasks: list[tuple[Node, Task]] = []
        self.open_headings: list[Heading] = []
        self.last: Node | None = None
        self.done = 0
        """The last line that a node has taken."""
        self.unclosed = False

    def build(self) -> Node:
        for number, line in enumerate(self.lines, 1):
            if number > self.done and line.strip(" \t\r\n"):
                self._read(number)
        return self.root

    def _read(self, number: int) -> None:
        while self.open_tasks and self.open_tasks[-1][1].end < number:
            self.open_tasks.pop()
        if number >= self.trailer and self.section.slot != TRAILER:
            self.section = self._section(TRAILER)
        parent = self.open_tasks[-1][0] if self.open_tasks else self.section
        if task := self.tasks.get(number):
            self.open_tasks.append((self._take(Node("task", parent, task=task), number, number), task))
        elif self.open_tasks:
            name = self.fields.get(number)
            kind = "note" if name or number in self.standalone else "text"
            self._take(
                Node(kind, parent, slot=name if name in _SINGLE_FIELDS else None, field_name=name), number, number
            )
        else:
            self._read_outside_tasks(number)

    def _read_outside_tasks(self, number: int) -> None:
        # A rule goes with the heading or footer that it leads up to, since new sections come between those.
        led_to = self._next_text(number) if number in self.rules else number
        heading = self.headings.get(led_to)
        if heading and led_to < self.trailer:
            self.open_headings = [*(h for h in self.open_headings if h.level < heading.level), heading]
            path = tuple((h.level, h.title[:200]) for h in self.open_headings)
            self.section = self._take(Node("section", self.root, slot=path, heading=heading), number, heading.last_line)
        elif led_to >= self.trailer and led_to <= len(self.lines) and _FOOTER.match(self.lines[led_to - 1]):
            self._take(Node("footer", self.section, slot="footer"), number, led_to)
        elif table := self._table_at(number):
            self._take(Node(table[0], self.section, slot=table[0]), number, table[1])
        else:
            is_front_matter = number < self.blocks.front_matter_end
            key = re.match(r"\w[\w .-]*+[:=]", self.lines[number - 1]) if is_front_matter else None
            kind = "note" if number >= self.trailer else "text"
            self._take(Node(kind, self.section, slot=key[0] if key else None), number, number)

    def _table_at(self, number: int) -> tuple[str, int] | None:
        if self.blocks.index and self.blocks.index[0] == number:
            return "index", self.blocks.index[1]
        kind = None if self.unclosed else _TABLE_STARTS.get(self.lines[number - 1].rstrip())
        if kind is None or (self.blocks.unclosed and number >= self.blocks.unclosed):
            return None
        for end in range(number + 1, len(self.lines) + 1):
            if end in self.tasks or end in self.headings:
                break  # it is a sample in a code fence
            if "-->" in self.lines[end - 1]:
                return kind, end
        self.unclosed = True
        return None

    def _section(self, slot: str) -> Node:
        self.root.children.append(Node("section", self.root, slot=slot))
        return self.root.children[-1]

    def _take(self, node: Node, first: int, last: int) -> Node:
        assert node.parent
        text = "".join(self.lines[first - 1 : last])
        indent = indent_of(self.lines[node.parent.line - 1]) if node.parent.task else ""
        node.ending = line_ending(self.lines[last - 1])
        node.outdented = not text.startswith(indent)
        node.text = text.removesuffix(node.ending).removeprefix(indent)
        node.line, node.gap, node.previous = first, "".join(self.lines[self.done : first - 1]), self.last
        if self.last:
            self.last.following = node
        self.last, self.done = node, last
        node.parent.children.append(node)
        return node

    def _next_text(self, number: int) -> int:
        later = range(number + 1, len(self.lines) + 1)
        return next((n for n in later if self.lines[n - 1].strip(" \t\r\n")), len(self.lines) + 1)

    def _trailer_start(self, document: Document) -> int:
        """Where ai-todo's metadata and footer begin. They belong to no section, and stay at the end."""
        content = [
            self.blocks.front_matter_end,
            *(task.end for task in document.tasks),
            *(heading.last_line for heading in self.blocks.headings if heading.title != _METADATA_HEADING),
        ]
        for number in range(max(content) + 1, len(self.lines) + 1):
            led_to = self._next_text(number) if number in self.rules else number
            line = self.lines[led_to - 1] if led_to <= len(self.lines) else ""
            if led_to in self.headings or line.rstrip() in _TABLE_STARTS or _FOOTER.match(line):
                return number
        return len(self.lines) + 2
