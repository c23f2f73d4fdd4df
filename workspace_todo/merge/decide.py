"""What becomes of each node: whether it stays, under which parent, in what order, and with what text."""

from dataclasses import dataclass, field

from workspace_todo.formats.core.dialect import Dialect
from workspace_todo.formats.core.headings import OUT_OF_SIGHT
from workspace_todo.formats.markdown.renumber import RENUMBERED_FROM
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.merge.heads import finisher, merge_heads, states_clash
from workspace_todo.merge.order import merge_order
from workspace_todo.merge.tables import later, merge_table
from workspace_todo.merge.tree import TABLES, TRAILER, Node
from workspace_todo.merge.trio import Trio, Unsure, clash, pick
from workspace_todo.model import last_number
from workspace_todo.system.text.quoting import shortened


@dataclass(slots=True, eq=False)
class Merged:
    trio: Trio[Node]
    node: Node
    """One side's version of it, for what the sides have in common."""
    text: str
    ending: str
    outdented: bool
    kept: bool = True
    parent: "Merged | None" = None
    children: list["Merged"] = field(default_factory=list)
    conflict: str | None = None
    """Why a person must choose. If only one side has the node, the choice covers all under it."""


class Decisions:
    def __init__(self, trios: list[Trio[Node]], dialect: Dialect) -> None:
        self._dialect = dialect
        entries = [_decide(trio) for trio in trios if trio.sides]
        self.root = entries[0]
        self.of: dict[Node | None, Merged] = {node: entry for entry in entries for node in entry.trio.versions}
        for entry in entries[1:]:
            self._place(entry)
        if len(_walk(self.root)) < len(entries):
            raise Unsure("the two sides nest the same tasks under each other")
        self._keep_what_holds_work(self.root, out_of_sight=False)
        self._arrange(self.root, disputed=False)

    def _place(self, entry: Merged) -> None:
        base, ours, theirs = entry.trio.base, entry.trio.ours, entry.trio.theirs
        followed = entry.node
        if ours and theirs:
            old = base and (self.of.get(base.parent) or base.parent)
            parents = old, self.of[ours.parent], self.of[theirs.parent]
            followed = theirs if parents[1] is old else ours
            if clash(*parents) and ours.task and theirs.task:
                if ended_by := finisher(base.task if base else None, ours.task, theirs.task):
                    followed = entry.trio.on(ended_by) or followed
                elif base:
                    entry.conflict = f"ours moved it to {_where(ours)}, theirs to {_where(theirs)}"
        entry.parent = self.of[followed.parent]
        entry.parent.children.append(entry)

    def _keep_what_holds_work(self, entry: Merged, out_of_sight: bool) -> None:
        """What one side removed comes back if the other has put something under it."""
        node = entry.node
        out_of_sight = out_of_sight or (node.heading is not None and _is_out_of_sight(entry.trio))
        for child in entry.children:
            self._keep_what_holds_work(child, out_of_sight)
        if not entry.kept and any(child.kept and child.node.field_name != RENUMBERED_FROM for child in entry.children):
            entry.kept = True
            entry.conflict = _removal(entry.trio) if node.task else None
        elif out_of_sight and len(entry.trio.versions) == 1 and node.task and node.task.unfinished:
            entry.conflict = "it is new, and the other side archived or deleted its parent"

    def _arrange(self, entry: Merged, disputed: bool) -> None:
        one_sided = len(entry.trio.sides) == 1
        if disputed and not one_sided:
            raise Unsure("one side moved a task under another that the other side removed")
        if disputed:
            entry.conflict = None
        disputed = disputed or (one_sided and entry.conflict is not None)
        if not entry.children:
            return
        kept = {child for child in entry.children if child.kept or disputed}
        base, ours, theirs = (
            [self.of[child] for child in node.children if child in self.of] if node else []
            for node in (entry.trio.base, entry.trio.ours, entry.trio.theirs)
        )
        entry.children = merge_order(base, ours, theirs, kept, self._combine)
        if entry is self.root:
            entry.children.sort(key=lambda section: section.node.slot == TRAILER)
        for child in entry.children:
            self._arrange(child, disputed)

    def _combine(self, anchor: Merged | None, ours: list[Merged], theirs: list[Merged]) -> list[Merged]:
        """A list goes on before text starts, and notes come before subtasks, or they would be a subtask's notes."""
        after_task = anchor is not None and anchor.node.task is not None

        def split(run: list[Merged]) -> tuple[list[Merged], list[Merged]]:
            end = next((n for n, entry in enumerate(run) if bool(entry.node.task) != after_task), len(run))
            return run[:end], run[end:]

        runs = zip(split(ours), split(theirs), strict=True)
        combined = []
        for our_run, their_run in runs:
            if our_run and their_run and self._rank(their_run) < self._rank(our_run):
                combined += their_run + our_run
            else:
                combined += our_run + their_run
        return combined

    def _rank(self, run: list[Merged]) -> int:
        """Ids stay in the file's order, and the archive comes before the trash."""
        first = run[0]
        if first.node.heading and first.node.heading.kind in OUT_OF_SIGHT:
            return 1 + OUT_OF_SIGHT.index(first.node.heading.kind)
        if not (first.node.task and first.node.task.id):
            return 0
        number = last_number(TaskLine(first.text).label.strip(" \t*#")) or 0
        newest_first = self._dialect.newest_child_first if first.node.task.parent else self._dialect.newest_first
        return -number if newest_first else number


def _decide(trio: Trio[Node]) -> Merged:
    base, ours, theirs = trio.base, trio.ours, trio.theirs
    node = trio.sides[0]
    entry = Merged(trio, node, node.text, node.ending, node.outdented)
    old = base.text if base else None
    if node.kind in TABLES:
        text = merge_table(node.kind, old, ours.text if ours else None, theirs.text if theirs else None)
        entry.text, entry.kept = text or "", text is not None
    elif ours and theirs:
        entry.outdented = pick(base and base.outdented, ours.outdented, theirs.outdented) or False
        text = _merge_text(base, ours, theirs)
        if text is None:
            entry.conflict = "both sides changed it"
        else:
            entry.text = text
    elif base:
        entry.kept = node.text.strip() != base.text.strip() and node.kind != "footer"
        entry.conflict = _removal(trio) if entry.kept and node.kind != "section" else None
    if base and ours and theirs:
        entry.ending = pick(base.ending, ours.ending, theirs.ending)
    return entry


def _merge_text(base: Node | None, ours: Node, theirs: Node) -> str | None:
    old = base.text if base else None
    if ours.task and theirs.task and states_clash(base.task if base else None, ours.task, theirs.task):
        return None
    if not clash(old, ours.text, theirs.text):
        return pick(old, ours.text, theirs.text)
    if ours.task and theirs.task:
        ended_by = finisher(base.task if base else None, ours.task, theirs.task)
        return merge_heads(old, ours.text, theirs.text, ended_by)
    if ours.kind == "footer":
        return later(old, ours.text, theirs.text)
    if ours.kind == "section" and base is None:
        return ours.text  # the same heading, perhaps with a rule before it
    bare = old and old.strip(), ours.text.strip(), theirs.text.strip()
    if clash(*bare):
        return None
    we_changed_only_spaces = bare[1] == bare[0]
    return theirs.text if we_changed_only_spaces else ours.text


def _is_out_of_sight(section: Trio[Node]) -> bool:
    """Whether it ends up in the archive or the trash. A side can change that by editing only the heading above."""
    kinds = [node.heading.kind for node in section.versions if node.heading]
    if len(kinds) < 3:
        return kinds[0] in OUT_OF_SIGHT
    ours, theirs, base = kinds
    return pick(base, ours, theirs) in OUT_OF_SIGHT


def _removal(trio: Trio[Node]) -> str:
    return "theirs removed it, ours changed it" if trio.ours else "ours removed it, theirs changed it"


def _where(node: Node) -> str:
    parent = node.parent
    title = parent and ((parent.task and parent.task.title) or (parent.heading and parent.heading.title))
    return repr(shortened(title)) if title else "the top"


def _walk(entry: Merged) -> list[Merged]:
    entries = [entry]
    for member in entries:
        entries += member.children
    return entries
