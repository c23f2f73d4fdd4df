"""Which heading, note or line of text in one version is which in another. The tasks are paired already."""

from collections.abc import Hashable
from itertools import groupby

from workspace_todo.merge.tree import TABLES, Node
from workspace_todo.merge.trio import Pairing, Trio, trios_of
from workspace_todo.model import Task


def match_nodes(roots: list[Node], tasks: list[Trio[Task]]) -> list[Trio[Node]]:
    """From the roots of base, ours and theirs. The trio of the roots comes first."""
    base, ours, theirs = (list(root.walk()) for root in roots)
    node_of = {node.task: node for node in [*base, *ours, *theirs] if node.task}
    to_ours = Pairing((node_of[trio.base], node_of[trio.ours]) for trio in tasks if trio.base and trio.ours)
    to_theirs = Pairing((node_of[trio.base], node_of[trio.theirs]) for trio in tasks if trio.base and trio.theirs)
    _pair_edits(to_ours, base, ours)
    _pair_edits(to_theirs, base, theirs)

    def pair_additions(across: Pairing[Node], our_nodes: list[Node], their_nodes: list[Node]) -> None:
        across.add((node_of[t.ours], node_of[t.theirs]) for t in tasks if t.ours and t.theirs and not t.base)
        _pair_additions(across, our_nodes, their_nodes)

    return trios_of(base, ours, theirs, (to_ours, to_theirs), pair_additions)


def _pair_edits(pairing: Pairing[Node], olds: list[Node], news: list[Node]) -> None:
    _pair_landmarks(pairing, olds, news)
    sections = olds[0].children, news[0].children
    pairing.in_order(*sections, lambda node: node.heading and node.heading.title)
    anchors = pairing.anchors(sections)
    pairing.evenly(*sections, lambda node: node.heading and (anchors[node], node.heading.level, node.heading.kind))

    families = [node.children for node in [*olds, *news] if node.children]
    olds, news = ([node for node in nodes if node.kind in ("note", "text")] for nodes in (olds, news))
    pairing.unique(olds, news, lambda node: (pairing.origin(node.parent), node.text.strip()))
    pairing.unique(olds, news, lambda node: node.slot and (pairing.origin(node.parent), node.slot))
    anchors = pairing.anchors(families)
    pairing.in_order(olds, news, lambda node: (pairing.origin(node.parent), anchors[node], node.text.strip()))
    pairing.evenly(olds, news, lambda node: (pairing.origin(node.parent), node.text.strip()))
    # Text that a new heading, or the loss of one, put in another section.
    pairing.unique(olds, news, lambda node: None if node.parent and node.parent.task else node.text)
    # What is left in one place was reworded. Without this, two rewordings of a line would both be kept.
    anchors = pairing.anchors(families)
    pairing.in_order(olds, news, lambda node: (pairing.origin(node.parent), anchors[node], node.field_name))


def _pair_additions(pairing: Pairing[Node], ours: list[Node], theirs: list[Node]) -> None:
    _pair_landmarks(pairing, ours, theirs)
    pairing.in_order(ours, theirs, lambda node: node.slot and (pairing.origin(node.parent), node.slot))
    pairing.in_order(
        ours, theirs, lambda node: (pairing.origin(node.parent), node.text.strip()) if node.kind == "note" else None
    )
    # Two passages may share a line, such as a code fence, so only a whole one counts as added by both.
    passages: dict[Hashable, int] = {}
    places: dict[Node, Hashable] = {}
    for nodes in (ours, theirs):
        for (parent, kind), group in groupby(nodes, lambda node: (node.parent, node.kind)):
            run = list(group) if kind == "text" else []
            passage = passages.setdefault((pairing.origin(parent), *(node.text for node in run)), len(passages))
            places.update((node, (passage, position)) for position, node in enumerate(run))
    pairing.in_order(ours, theirs, places.get)


def _pair_landmarks(pairing: Pairing[Node], olds: list[Node], news: list[Node]) -> None:
    pairing.in_order(olds, news, lambda node: node.slot if node.kind in ("section", "footer", *TABLES) else None)
