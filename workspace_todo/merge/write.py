"""From decisions back to lines, and the check that those lines read as they were meant."""

from collections import Counter
from typing import NamedTuple

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Reader
from workspace_todo.merge.decide import Decisions, Merged
from workspace_todo.merge.tree import Node, indent_of
from workspace_todo.merge.trio import Unsure, pick
from workspace_todo.system.text.encoding import split_lines


class Clash(NamedTuple):
    line: int
    reason: str


class Writer:
    def __init__(self, decisions: Decisions, marker_size: int, spaced: bool) -> None:
        """`spaced` says that a blank line usually stands between root tasks."""
        self.lines: list[str] = []
        self.clashes: list[Clash] = []
        self.placed: dict[Merged, int] = {}
        """The line on which each entry starts."""
        self._marker_size, self._spaced = marker_size, spaced
        self._last: Merged | None = None
        self._write(decisions.root, "")

    def check(self, read: Reader, sides: list[Document], *, unique_ids: bool) -> None:
        """Lines mean what their neighbours make of them, so read the result as any command would."""
        result = read(split_lines("".join(self.lines)))
        tasks = {task.line: task for task in result.tasks}
        owners = {number: task.line for task in result.tasks for number in task.note_lines}
        notes = [{number for task in side.tasks for number in task.note_lines} for side in sides]
        for entry, line in self.placed.items():
            meant, task = [node.task for node in entry.trio.sides if node.task], tasks.pop(line, None)
            if meant:
                sound = task and task.title in (t.title for t in meant) and task.state in (t.state for t in meant)
            else:
                versions = zip((entry.trio.ours, entry.trio.theirs), notes, strict=True)
                owner = self.placed.get(entry.parent) if entry.parent and entry.parent.node.task else None
                was_note = {node.line in noted or not node.line for node, noted in versions if node}
                sound = task is None and owners.get(line) in {owner if noted else None for noted in was_note}
            if not sound:
                raise Unsure(f"{entry.text.strip()[:60]!r} would be read differently after the merge")
        if tasks or result.blocks.conflict or (result.blocks.unclosed and not any(s.blocks.unclosed for s in sides)):
            raise Unsure("the edits together change which lines are tasks")
        if unique_ids and _doubled(result) > sum(map(_doubled, sides)):
            raise Unsure("two tasks would share an id")

    def _write(self, entry: Merged, indent: str) -> None:
        if entry.text:
            self.lines += split_lines(self._gap(entry))
            self._last = entry
        if entry.conflict is None:
            self._write_family(entry, indent)
            return
        ours, theirs = entry.trio.ours, entry.trio.theirs
        self.clashes.append(Clash(len(self.lines) + 1, entry.conflict))
        for marker, label, node in (("<", " ours", ours), ("=", "", theirs), (">", " theirs", None)):
            self.lines.append(marker * self._marker_size + label + entry.ending)
            if node and ours and theirs:
                self.lines += split_lines(("" if node.outdented else indent) + node.text + entry.ending)
            elif node:
                self._write_family(entry, indent)
        if ours and theirs:
            self.placed[entry] = self.clashes[-1].line
            self._write_children(entry, indent)

    def _write_family(self, entry: Merged, indent: str) -> None:
        if entry.text:
            self.placed[entry] = len(self.lines) + 1
            self.lines += split_lines(("" if entry.outdented else indent) + entry.text + entry.ending)
        self._write_children(entry, indent)

    def _write_children(self, entry: Merged, indent: str) -> None:
        own = ""
        if entry.node.task:
            own = indent_of(entry.text) if entry.outdented else indent + indent_of(entry.text)
        for child in entry.children:
            self._write(child, own)

    def _gap(self, entry: Merged) -> str:
        """The blank lines that stood between these two, or else between two of their sorts."""
        trio, last = entry.trio, self._last
        old, our, their = (
            node.gap if node and self._comes_after(node, last) else None for node in (trio.base, trio.ours, trio.theirs)
        )
        if our is not None and their is not None:
            return pick(old, our, their) or ""
        if our is not None or their is not None:
            return our or their or ""
        if last is None:
            return ""
        for node in trio.sides:
            if node.previous and _region(node.previous) == _region(last.node):
                return node.gap
        for node in last.trio.sides:
            if node.following and _role(node.following) == _role(entry.node):
                return node.following.gap
        if _region(entry.node) == _region(last.node) == "task":
            return entry.ending if self._spaced and _role(entry.node) == ("task", False) else ""
        return entry.node.gap or entry.ending

    def _comes_after(self, node: Node, last: Merged | None) -> bool:
        return node.previous in last.trio.versions if last else node.previous is None


def _region(node: Node) -> str:
    return "task" if node.parent and node.parent.task else node.kind


def _role(node: Node) -> tuple[str, bool]:
    return node.kind, bool(node.parent and node.parent.task)


def _doubled(document: Document) -> int:
    return sum(uses - 1 for uses in Counter(task.id for task in document.tasks if task.id).values())
