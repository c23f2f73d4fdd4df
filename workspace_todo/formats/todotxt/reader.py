"""todo.txt: a task on each line, with `x` for done, `(A)` for a priority, dates, `+tags` and `key:value`."""

import re

from workspace_todo.formats.core.conflicts import markers_in
from workspace_todo.formats.core.dates import parse_date
from workspace_todo.formats.core.document import Document, scan
from workspace_todo.formats.core.inline import ITEM, normalise
from workspace_todo.formats.markdown.blocks import Blocks, Form, ListItem, Stated, item_at
from workspace_todo.model import CANCELLED, State
from workspace_todo.system.text.letters import is_letter_or_digit

LETTERS = "ABCD"
"""For the priorities 0 to 3. Any later letter is 3 too."""
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
# Real files put the priority before or after the dates.
HEAD = rf"\s*+(?P<done>x (?:(?P<closed>{_DATE}) )?)?(?P<front>(?:(?:\((?P<letter>[A-Z])\)|{_DATE}) ++){{0,3}})"
TAG = r"(?<!\S)[+@](\w[\w./-]*+)(?!\S)"
FIELD = r"(?<!\S)([A-Za-z][\w-]{0,20}+):(?!//)([^\s:]++)(?!\S)"
_KNOWN_FIELDS = ("due", "pri", "owner", "t", "rec", "id", "dep", "from", "h")
_SURE_SIGN = rf"x {_DATE} |\([A-Z]\) |{_DATE} \S"


def is_todo_txt(lines: list[str]) -> bool:
    """The name proves nothing: many a todo.txt holds bullets, boxes, or paragraphs under headings."""
    texts = [text for line in lines if (text := normalise(line)).strip()]
    heads = (ITEM.match(text) for text in texts)
    listed = sum(bool(head and (head["bullet"] or head["box"] is not None)) for head in heads)
    signs = sum(bool(re.match(_SURE_SIGN, text)) for text in texts)
    if listed or signs:
        return signs > listed
    is_laid_out = any(text[0] in " \t#=-" or text.rstrip().endswith(":") for text in texts)
    blank_lines = len("\n".join(map(normalise, lines)).strip().split("\n")) - len(texts) if texts else 0
    return not is_laid_out and (not blank_lines or any(re.search(TAG, text) for text in texts))


def read_todo_txt(lines: list[str], repo: str) -> Document:
    document = scan(lines, repo, _line_items)
    document.form, document.marks_start = Form.TODO_TXT, False
    document.problems = [problem for problem in document.problems if problem.kind not in ("no-tasks", "checked")]
    return document


def _line_items(lines: list[str], as_markdown: Blocks) -> tuple[Blocks, list[ListItem]]:
    blocks = Blocks(conflict=as_markdown.conflict)
    markers = markers_in(lines)
    for number, line in enumerate(map(normalise, lines), 1):
        is_a_remark = line.startswith("# ") or number in markers
        if any(map(is_letter_or_digit, line[:2000])) and not is_a_remark:
            blocks.items.append(item_at(line, number, Form.TODO_TXT, _stated(line)))
    return blocks, blocks.items


def title_end(text: str) -> int:
    """Where the tags and fields that trail the title begin."""
    end = len(text.rstrip())
    while (start := text.rfind(" ", 0, end) + 1) and (
        re.fullmatch(TAG, text[start:end]) or _is_a_known_field(text[start:end])
    ):
        end = start
        while end and text[end - 1].isspace():
            end -= 1
    return end


def _is_a_known_field(word: str) -> bool:
    return word.partition(":")[0] in _KNOWN_FIELDS and re.fullmatch(FIELD, word) is not None


def _stated(line: str) -> Stated:
    head = re.match(HEAD, line)
    assert head  # all its parts are optional
    text = line[head.end() :]
    fields = dict(re.findall(FIELD, text))
    letter = head["letter"] or fields.get("pri", "")
    stated = Stated((head.end(), head.end() + title_end(text)), is_certain=True)
    stated.words = line[slice(*stated.span)] or line.strip()
    stated.tags = tuple(dict.fromkeys(re.findall(TAG, text)))
    is_cancelled = head["done"] and CANCELLED in stated.tags
    stated.state = State.CANCELLED if is_cancelled else State.DONE if head["done"] else State.OPEN
    stated.priority = min(ord(letter) - ord("A"), 3) if re.fullmatch("[A-Z]", letter) else None
    stated.closed, stated.owner = _date_or_none(head["closed"]), fields.get("owner")
    stated.due = _date_or_none(fields.get("due"))
    stated.defer = _date_or_none(fields.get("t"))
    # Without a plus, todo.txt counts from the day on which the task was finished.
    rule = fields.get("rec")
    stated.every = rule and (rule[1:] if rule.startswith("+") else f"{rule} when done")
    if stated.due is None and "due" in fields and not head["done"]:
        stated.words += f" due:{fields['due']}"  # where it is seen, rather than lost
    return stated


def _date_or_none(text: str | None) -> str | None:
    try:
        return parse_date(text or "")
    except ValueError:
        return None
