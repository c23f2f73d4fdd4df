"""todo.txt: a task on each line, with `x` for done, `(A)` for a priority, dates, `+tags` and `key:value`."""

import re
from calendar import monthrange

from workspace_todo.formats.core.assembly import document_of, problems_of_any_text
from workspace_todo.formats.core.conflicts import markers_in
from workspace_todo.formats.core.dates import date_or_none
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.inline import ITEM, normalise
from workspace_todo.formats.core.items import Blocks, Stated, item_at
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.model import CANCELLED, NOT_WORK, State
from workspace_todo.system.text.letters import is_letter_or_digit

TODO_TXT = Form("todo.txt", "todotxt.writer:TodoTxtWriter", is_markdown=False)
LETTERS = "ABCD"
"""For the priorities 0 to 3. Any later letter is 3 too."""
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
# Real files put the priority before or after the dates.
HEAD = rf"\s*+(?P<done>x (?:(?P<closed>{_DATE}) )?)?(?P<front>(?:(?:\((?P<letter>[A-Z])\)|{_DATE}) ++){{0,3}})"
TAG = r"(?<!\S)[+@](\w[\w./-]*+)(?!\S)"
FIELD = r"(?<!\S)([A-Za-z][\w-]{0,20}+):(?!//)([^\s:]++)(?!\S)"
DAY_TO_RETURN_TO = "recday"
"""Our own key, on a monthly round that a short month has brought forward. `rec:` cannot name a day."""
_KNOWN_FIELDS = ("due", "pri", "owner", "t", "rec", "id", "dep", "from", "h", DAY_TO_RETURN_TO)
_HIDDEN = "h:1"
"""todo.txt's tools show no such line. It mostly serves to keep a project's name on offer."""
_SURE_SIGN = rf"x {_DATE} |\([A-Z]\) |{_DATE} \S"


def is_todo_txt(lines: list[str]) -> bool:
    """Whether the lines are in this format. Many a file of that name holds bullets, boxes or paragraphs instead."""
    texts = [text for line in lines if (text := normalise(line)).strip()]
    heads = (ITEM.match(text) for text in texts)
    listed = sum(bool(head and (head["bullet"] or head["box"] is not None)) for head in heads)
    signs = sum(bool(re.match(_SURE_SIGN, text)) for text in texts)
    if listed or signs:
        return signs > listed
    is_laid_out = any(text[0] in " \t#=-" or text.rstrip().endswith(":") for text in texts)
    has_gaps = bool(texts) and len("\n".join(map(normalise, lines)).strip().split("\n")) > len(texts)
    has_tags = any(re.search(TAG, text) for text in texts)
    return not is_laid_out and (has_tags or not has_gaps)


def read_if_todo_txt(lines: list[str], repo: str) -> Document | None:
    return read_todo_txt(lines, repo) if is_todo_txt(lines) else None


def read_todo_txt(lines: list[str], repo: str) -> Document:
    markers = markers_in(lines)
    blocks = Blocks(conflict=min(markers, default=None))
    for number, line in enumerate(map(normalise, lines), 1):
        is_a_remark = line.startswith("# ") or number in markers
        if any(map(is_letter_or_digit, line[:2000])) and not is_a_remark:
            blocks.items.append(item_at(line, number, TODO_TXT, _stated(line)))
    document = document_of(TODO_TXT, blocks, blocks.items, repo)
    document.marks_start = False
    for task in document.tasks:
        if _HIDDEN in lines[task.line - 1].split():
            task.held = NOT_WORK
    document.problems = sorted([*document.problems, *problems_of_any_text(lines, blocks)])
    return document


def title_end(text: str) -> int:
    """Where the tags and fields that trail the title begin."""
    end = len(text.rstrip())
    while start := text.rfind(" ", 0, end) + 1:
        word = text[start:end]
        if not (re.fullmatch(TAG, word) or _is_a_known_field(word)):
            break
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
    stated.state = State.OPEN
    if head["done"]:
        stated.state = State.CANCELLED if CANCELLED in stated.tags else State.DONE
    if re.fullmatch("[A-Z]", letter):
        stated.priority = min(ord(letter) - ord("A"), 3)
    stated.closed = date_or_none(head["closed"])
    stated.owner = fields.get("owner")
    stated.due = date_or_none(fields.get("due"))
    stated.defer = date_or_none(fields.get("t"))
    if rule := fields.get("rec"):
        # Without a plus, todo.txt counts from the day on which the task was finished.
        stated.every = rule[1:] if rule.startswith("+") else f"{rule} when done"
        stated.every = _with_its_day(stated.every, fields.get(DAY_TO_RETURN_TO, ""), stated.due or stated.defer)
    if stated.due is None and "due" in fields and not head["done"]:
        stated.words += f" due:{fields['due']}"  # where it is seen, rather than lost
    return stated


def _with_its_day(rule: str, day: str, planned: str | None) -> str:
    """The rule with the day to return to, unless the task's date has since been moved off the end of its month."""
    span = re.fullmatch(r"([0-9]{1,2})([my])", rule)
    if not (span and planned and day in ("29", "30", "31")):
        return rule
    year, month, planned_day = map(int, planned.split("-"))
    if planned_day != min(int(day), monthrange(year, month)[1]):
        return rule
    months = 12 * int(span[1]) if span[2] == "y" else int(span[1])
    return Recurrence(months, "m", days_of_month=(int(day),)).in_words().removeprefix("every ")
