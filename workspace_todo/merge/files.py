"""Merging two versions of a TODO file, given the one that both started from."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.dialect import Dialect, dialect_of
from workspace_todo.formats.core.draft import Reader
from workspace_todo.formats.markdown.convert import with_box
from workspace_todo.formats.markdown.notes import indent_under, spell_note
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.formats.markdown.renumber import RENUMBERED_FROM, relabelled
from workspace_todo.formats.todotxt.reader import is_todo_txt, read_todo_txt
from workspace_todo.merge.decide import Decisions
from workspace_todo.merge.identity import match_tasks, paired_by_id_alone
from workspace_todo.merge.ids import Numbering, settle_ids
from workspace_todo.merge.lines import match_nodes
from workspace_todo.merge.links import repoint_links
from workspace_todo.merge.tree import Node, build_tree
from workspace_todo.merge.trio import Unsure, clash, pick
from workspace_todo.merge.write import Clash, Writer
from workspace_todo.model import Task
from workspace_todo.system.text.encoding import UTF8, Decoded, decode, encode, line_ending

MARKER_SIZE = 7


class Renumbered(NamedTuple):
    old: str
    new: str
    title: str


class Retitled(NamedTuple):
    """A task that got one side's edits or links on the strength of its id or its place alone."""

    id: str
    old: str
    new: str


class Merge(NamedTuple):
    data: bytes
    clashes: list[Clash]
    """Where the data has conflict markers."""
    renumbered: list[Renumbered]
    retitled: list[Retitled]


def merge_files(
    base: bytes,
    ours: bytes,
    theirs: bytes,
    numbering: Numbering | None,
    marker_size: int = MARKER_SIZE,
    encoding: str = UTF8,
    name: str = "",
) -> Merge:
    """Merge task by task. With no `numbering`, tasks keep their ids even if that doubles one. `name` is the file's.

    Raises Refused if a version cannot be read as tasks, and Unsure if the result would not mean what the sides meant.
    """
    if not clash(base, ours, theirs):
        return Merge(pick(base, ours, theirs), [], [], [])
    files = [decode(data, encoding) for data in (base, ours, theirs)]
    read = _reader_for(name, files)
    versions = old, our, their = [_Version(file, read) for file in files]
    _follow_conversions(old, our, their)
    documents = [version.document for version in versions]
    dialect = dialect_of(our.document, our.lines, managed=False)

    tasks = match_tasks(*documents)
    ids, displaced = settle_ids(tasks, documents, numbering) if numbering else ({}, {})
    id_of = {task: new for trio, new in ids.items() for task in trio.versions if task.id and task.id != new}
    roots, tails = zip(*(version.tree(id_of) for version in versions), strict=True)
    node_of = {node.task: node for root in roots for node in root.walk()} if displaced else {}
    for trio, former in displaced.items():
        _add_note(node_of[trio.sides[0]], our if trio.ours else their, f"{RENUMBERED_FROM}: {former}", dialect)

    writer = Writer(Decisions(match_nodes(list(roots), tasks), dialect), marker_size, dialect.spaced)
    if not writer.clashes:
        writer.check(read, documents[1:], unique_ids=numbering is not None)
    text = "".join(writer.lines) + pick(*tails)
    if pick(old.ends_bare, our.ends_bare, their.ends_bare) and not writer.clashes:
        text = text.removesuffix("\n").removesuffix("\r")
    renumbered = [Renumbered(former, ids[trio], trio.sides[0].title) for trio, former in displaced.items()]
    retitled = [
        Retitled(ids.get(trio, task.key), trio.base.title, task.title)
        for trio in tasks
        if trio.base and (task := paired_by_id_alone(trio))
    ]
    lines = {node.task: line for entry, line in writer.placed.items() for node in entry.trio.sides if node.task}
    data, guesses = repoint_links(merged_bytes(text, old.file, our.file, their.file), encoding, tasks, lines, documents)
    retitled += [Retitled(was.key, was.title, now.title) for was, now in guesses]
    return Merge(data, writer.clashes, renumbered, retitled)


def _reader_for(name: str, versions: list[Decoded]) -> Reader:
    if name.lower().endswith("todo.txt") and all(is_todo_txt(version.lines) for version in versions):
        return partial(read_todo_txt, repo="")
    return scan


class _Version:
    def __init__(self, file: Decoded, read: Reader) -> None:
        self.file = file
        self.lines = file.lines
        self.endings = [ending for ending, _ in Counter(map(line_ending, self.lines)).most_common() if ending]
        self.ends_bare = bool(self.lines) and not line_ending(self.lines[-1])
        self.document = read(self.lines)
        if self.document.blocks.conflict:
            raise Refused("a version already has conflict markers")

    def use_newline(self, newline: str, everywhere: bool) -> None:
        if everywhere:
            self.lines = [line.rstrip("\r\n") + newline for line in self.lines]
        elif self.ends_bare:
            self.lines[-1] += newline

    def add_boxes(self) -> None:
        for task in self.document.tasks:
            self._replace(task.line, with_box(self.lines[task.line - 1].rstrip("\r\n"), task.state))
        self.document = scan(self.lines)

    def tree(self, new_ids: dict[Task, str]) -> tuple[Node, str]:
        """With the ids that the tasks will have, so that a new id counts as nobody's edit."""
        own = {task: new_ids[task] for task in self.document.tasks if task in new_ids}
        texts = [line.rstrip("\r\n") for line in self.lines] if own else []
        for number, text in relabelled(self.document, texts, own).items():
            self._replace(number, text)
        return build_tree(self.document, self.lines)

    def _replace(self, number: int, text: str) -> None:
        self.lines[number - 1] = text + line_ending(self.lines[number - 1])


def _follow_conversions(base: _Version, ours: _Version, theirs: _Version) -> None:
    """If one side changed the line endings, or gave a plain list boxes, what the other side added needs that too."""
    endings = pick(base.endings, ours.endings, theirs.endings)
    newline = [*endings, *ours.endings, *theirs.endings, "\n"][0]
    switched = len(endings) == 1 and endings != base.endings[:1]
    boxed = any(side.document.tasks and not side.document.inferred for side in (ours, theirs))
    converted = boxed and (base.document.inferred or not base.document.tasks)
    for version in (base, ours, theirs):
        version.use_newline(newline, everywhere=switched)
        if converted and version.document.inferred:
            version.add_boxes()


def _add_note(node: Node, version: _Version, note: str, dialect: Dialect) -> None:
    assert node.task
    indent = indent_under(version.document.items[node.task].bullet, dialect)
    position = next((n for n, child in enumerate(node.children) if child.task), len(node.children))
    added = Node("note", node, indent + spell_note(note, dialect), node.ending, field_name=RENUMBERED_FROM)
    added.previous = node.children[position - 1] if position else node
    node.children.insert(position, added)


def merged_bytes(text: str, base: Decoded, ours: Decoded, theirs: Decoded) -> bytes:
    """In the encoding of the side that changed it, if one did. Raises Unsure if that cannot hold the text."""
    sides = (ours, theirs) if pick(base.bom, ours.bom, theirs.bom) == ours.bom else (theirs, ours)
    try:
        return encode(text, *sides)
    except Refused:
        raise Unsure("the two sides are in different encodings, and neither holds the other's text") from None
