"""The scanner and markdown-it-py must find the same checkboxes, with the same parents.

The documents are tidy. Where indentation is sloppy, the scanner deliberately sees a task that CommonMark does not.
"""

import re

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from workspace_todo.formats.markdown.reader import scan

BOX = re.compile(r"\[([ xX])\] \S")
decoys = st.lists(st.sampled_from(["- [ ] decoy", "  * [x] decoy", "", "# decoy", "``", "1. [ ] decoy"]), max_size=3)


@st.composite
def fence(draw):
    marker = draw(st.sampled_from(["```", "````", "~~~"]))
    return [marker + draw(st.sampled_from(["", "md"])), *draw(decoys), marker]


leaves = st.one_of(
    fence(),
    decoys.map(lambda lines: ["<!--", *lines, "-->"]),
    st.sampled_from(
        [
            ["prose"],
            ["prose", "[x](link) wrapped"],
            ["## Heading"],
            ["Heading", "======="],
            ["***"],
            ["> - [ ] quoted"],
            ["<!-- - [ ] short -->"],
            ["prose", "", "    - [ ] code", "", "      - [ ] more code"],
        ]
    ),
)


@st.composite
def item_list(draw, blocks):
    bullet = draw(st.sampled_from(["- ", "* ", "+ ", "1. ", "1) ", "-   "]))
    lines = []
    for _ in range(draw(st.integers(1, 3))):
        first = draw(st.sampled_from([["[ ] open"], ["[x] done"], ["[X] done", "wrapped"], ["plain"]]) | fence())
        inner = first + [line for block in draw(st.lists(blocks, max_size=2)) for line in ["", *block]]
        if draw(st.booleans()):
            inner += ["", "text", "- [ ] tight child"]
        lines += [bullet + inner[0], *(" " * len(bullet) + line if line else "" for line in inner[1:])]
    return lines


documents = st.lists(st.recursive(leaves, item_list, max_leaves=8), max_size=5).map(
    lambda blocks: ["- [ ] first", *(line for block in blocks for line in ["", *block])]
)


def commonmark_boxes(text):
    tokens, found, open_items = MarkdownIt("commonmark", {"maxNesting": 200}).parse(text), [], []
    for position, token in enumerate(tokens):
        if token.type == "list_item_open":
            quoted = sum(t.nesting for t in tokens[:position] if t.tag == "blockquote")
            box = tokens[position + 1].type == "paragraph_open" and BOX.match(tokens[position + 2].content)
            line = token.map[0] + 1 if box and not quoted else None
            if line:
                found.append((line, box[1] != " ", next(filter(None, reversed(open_items)), None)))
            open_items.append(line)
        elif token.type == "list_item_close":
            open_items.pop()
    return found


@settings(max_examples=300)
@given(documents)
def test_same_boxes_and_parents(lines):
    document = scan(lines)
    ours = [(t.line, t.state == "done", t.parent and document.by_key[t.parent].line) for t in document.tasks]
    assert ours == commonmark_boxes("\n".join(lines))
