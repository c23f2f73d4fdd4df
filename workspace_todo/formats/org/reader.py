"""Org: a headline is a task if it starts with a keyword such as TODO, and so is a list item with a box."""

import re
from dataclasses import dataclass, field, replace

from workspace_todo.errors import Refused
from workspace_todo.formats.core.assembly import document_of, problems_of_any_text
from workspace_todo.formats.core.conflicts import markers_in
from workspace_todo.formats.core.dates import date_or_none
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.headings import Heading, read_heading
from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.items import Blocks, BodyLine, Item, Stated, StatusSpan, indent_of, item_at
from workspace_todo.formats.core.vocabulary import STOCK, phrase_of
from workspace_todo.formats.org.settings import ACTIVE, CANCELLED, settings_of
from workspace_todo.formats.org.timestamps import REPEATING, rule_of
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, MAX_DEPTH, Problem, State

ORG = Form("org", "org.writer:OrgWriter", is_markdown=False, repeats_in_place=True)
URGENT = "p0"  # Org's letters stop at A
BOX_STATES = {" ": State.OPEN, "-": State.ACTIVE, "x": State.DONE, "X": State.DONE}
HEADLINE = r"(?P<stars>\*++) ++(?P<rest>.*)"
COOKIE = r"\[#([A-Z]|[0-9]{1,2})\] *+"
TAGS = r"[ \t]++:((?:[\w@#%-]++:)++)[ \t]*+$"
DEADLINE = r"DEADLINE: *<([0-9]{4}-[0-9]{2}-[0-9]{2})[^<>]*+>"
PLANNING = r"\s*+(?:DEADLINE|SCHEDULED|CLOSED):"
ITEM = r"(?:\s*+(?:[-+]|[0-9]{1,9}[.)])|\s++\*) ++(?:\[@[0-9]++\] *+)?(?:\[(?P<box>[ xX-])\] ++)?(?=\S)"
COUNTER = r"\[[0-9]*(?:%|/[0-9]*)\]"
LOGGED_STATE = r'\s*+- State "[^"]*+" ++from\b'
_TAG_OF_KEYWORD = {
    "WAITING": BLOCKED,
    "WAIT": BLOCKED,
    "BLOCKED": BLOCKED,
    "HOLD": DEFERRED,
    "SOMEDAY": DEFERRED,
    "REVIEW": IN_REVIEW,
}
_UNDECLARED = {*ACTIVE, *CANCELLED, *_TAG_OF_KEYWORD, "NEXT"} - {"NO", "REVIEW"}


def read_org(lines: list[str], repo: str) -> Document:
    reader = _OrgReader([normalise(line) for line in lines])
    blocks, tasks = reader.read()
    document = document_of(ORG, blocks, tasks, repo, rounds=reader.rounds)
    document.marks_start = False
    problems = [problem for problem in document.problems if problem.kind != "checked"]
    document.problems = sorted([*problems, *problems_of_any_text(lines, blocks), *reader.problems[:1]])
    return document


@dataclass(eq=False)
class _Headline:
    item: Item
    heading: Heading
    outer: "_Headline | None"
    is_commented: bool
    has_children: bool = False
    bullets: list[Item] = field(default_factory=list)


class _OrgReader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._keywords, self._priorities, _ = settings_of(lines)
        self._headlines: list[_Headline] = []
        self._open: list[_Headline] = []
        self._open_items: list[Item] = []
        self._items: list[Item] = []
        self.problems: list[Problem] = []
        self.rounds: dict[Item, str] = {}

    def read(self) -> tuple[Blocks, list[Item]]:
        skipping_until = ""
        for number, line in enumerate(self._lines, 1):
            text = line.strip()
            if headline := re.match(HEADLINE, line):
                self._open_headline(number, headline)
                skipping_until = ""
            elif text and not (self._open and self._open[-1].is_commented):
                skipping_until = self._read_body(number, line, skipping_until)
            if text:
                for item in [*(one.item for one in self._open), *self._open_items]:
                    item.end = number
        tasks = [item for item in self._items if item.stated and item.stated.is_certain] or self._inferred()
        headings = [headline.heading for headline in self._headlines]
        conflict = min(markers_in(self._lines), default=None)
        return Blocks(self._with_sections(set(tasks)), headings, conflict=conflict), tasks

    def _open_headline(self, number: int, found: re.Match[str]) -> None:
        level, line = len(found["stars"]), found.string
        self._open_items = []
        while self._open and self._open[-1].heading.level >= level:
            self._open.pop()
        if len(self._open) >= MAX_DEPTH:
            raise Refused(f"line {number} is nested over {MAX_DEPTH} levels deep", "Flatten the outline.")
        outer = self._open[-1] if self._open else None
        stated = self._stated(number, line, found.start("rest"))
        is_in_an_archive = bool(outer and outer.item.stated and outer.item.stated.archived)
        stated.archived = "ARCHIVE" in stated.tags or is_in_an_archive
        item = item_at(line, number, ORG, stated)
        self._take_repeater(item, line)
        item.parent = outer.item if outer else None
        heading = read_heading(number, number, level, item.text, None)
        is_commented = item.text.partition(" ")[0] == "COMMENT" or bool(outer and outer.is_commented)
        if outer:
            outer.has_children = True
        self._open.append(_Headline(item, heading, outer, is_commented))
        if not is_commented:
            self._headlines.append(self._open[-1])
            self._items.append(item)

    def _stated(self, number: int, line: str, start: int) -> Stated:
        word = line[start:].partition(" ")[0]
        stated = Stated((start, len(line)))
        if word in self._keywords and line[start + len(word) :].strip():
            stated.state, stated.is_certain = self._keywords[word].state, True
            stated.status = StatusSpan(number, start, start + len(word))
            if word in _TAG_OF_KEYWORD and stated.state != State.DONE:
                stated.tags = (_TAG_OF_KEYWORD[word],)
            start = len(line) - len(line[start + len(word) :].lstrip())
        elif word in _UNDECLARED:
            message = f"{word} is no keyword in this file, so its headlines are not counted"
            self.problems.append(Problem(number, "not-counted", message, "Declare it in a `#+TODO:` line."))
        if cookie := re.match(COOKIE, line[start:]):
            stated.priority, start = self._priorities.level_of(cookie[1]), start + cookie.end()
        end = len(line.rstrip())
        if line.rstrip().endswith(":") and (tags := re.search(TAGS, line[-300:])):
            end = len(line) - len(tags[0])
            stated.tags += tuple(tags[1].strip(":").split(":"))
        stated.span = (start, max(end, start))
        if URGENT in stated.tags:
            stated.priority = 0
        _take_words(stated, line)
        return stated

    def _read_body(self, number: int, line: str, skipping_until: str) -> str:
        """Returns the line that ends the drawer or block which this one is in, if it is in one."""
        text = line.strip()
        headline = self._open[-1] if self._open else None
        while self._open_items and indent_of(line) <= self._open_items[-1].indent and not skipping_until:
            self._open_items.pop()
        owner = headline.item if headline else None
        if self._open_items:
            owner = self._open_items[-1]
        if headline and skipping_until in ("", ":end:"):
            self._take_repeater(headline.item, line)
        if skipping_until:
            if text.lower() == skipping_until:
                return ""
            if owner and skipping_until != ":end:":
                owner.body.append(BodyLine(number, text, "code"))
            return skipping_until
        if block := re.match(r"(?i)#\+begin(_\w+)|:[\w-]+:$", text):
            return f"#+end{block[1].lower()}" if block[1] else ":end:"
        if re.match(LOGGED_STATE, line):
            return ""
        if bullet := re.match(ITEM, line):
            self._open_item(number, bullet, owner)
        elif headline and headline.item.stated and re.match(PLANNING, line):
            _take_dates(headline.item.stated, line)
        elif owner and not text.startswith(("# ", "#+")):
            owner.body.append(BodyLine(number, text.removeprefix(": "), "text"))
        return ""

    def _take_repeater(self, headline: Item, line: str) -> None:
        """Any active timestamp in a headline's own text makes it repeat, and the first gives the rule."""
        if headline.stated and headline not in self.rounds and (stamps := repeating_stamps(line)):
            headline.stated.every = rule_of(stamps[0])
            self.rounds[headline] = " ".join(filter(None, stamps[0].group("day", "start")))

    def _open_item(self, number: int, bullet: re.Match[str], owner: Item | None) -> None:
        line = bullet.string
        if len(self._open) + len(self._open_items) >= MAX_DEPTH:
            raise Refused(f"line {number} is nested over {MAX_DEPTH} levels deep", "Flatten the list.")
        stated = Stated((bullet.end(), len(line.rstrip())))
        if bullet["box"]:
            stated.state, stated.is_certain = BOX_STATES[bullet["box"]], True
            stated.status = StatusSpan(number, *bullet.span("box"))
        _take_words(stated, line)
        item = item_at(line, number, ORG, stated)
        item.parent = owner
        if self._open and not self._open_items:
            self._open[-1].bullets.append(item)
        self._open_items.append(item)
        self._items.append(item)

    def _inferred(self) -> list[Item]:
        """With no keyword and no box in the file: the bullets, and each headline that has nothing under it."""
        leaves = [one for one in self._headlines if not one.has_children and phrase_of(one.item.text) not in STOCK]
        chosen = {item for one in leaves for item in one.bullets or [one.item]}
        chosen.update(item for item in self._items if item.parent is None and not item.head.string.startswith("*"))
        return [item for item in self._items if item in chosen and item.text]

    def _with_sections(self, tasks: set[Item]) -> list[Item]:
        """The tasks, each under the nearest task and the nearest other headline. Other bullets become notes."""
        headings = {one.item: one.heading for one in self._headlines}
        for item in self._items:
            above = []
            parent = item.parent
            while parent:
                above.append(parent)
                parent = parent.parent
            item.heading = next((headings[up] for up in above if up in headings and up not in tasks), None)
            owner = next((up for up in above if up in tasks), None)
            if owner and item not in tasks and item not in headings:
                owner.body += [BodyLine(item.line, item.text, "text"), *item.body]
            if item.heading and item.stated and item.stated.is_certain:
                item.heading = replace(item.heading, kind=None)  # its keyword or box alone gives its state
        for item in self._items:
            while item.parent and item.parent not in tasks:
                item.parent = item.parent.parent
        return [item for item in self._items if item in tasks]


def _take_words(stated: Stated, line: str) -> None:
    words = re.sub(rf"(?<! ) *+{COUNTER}", "", line[slice(*stated.span)]).strip()
    is_struck = len(words) > 2 and words.startswith("+") and words.endswith("+") and not stated.is_certain
    if is_struck:
        stated.words, stated.state = words[1:-1], State.DONE
    else:
        stated.words = words or line[slice(*stated.span)]


def _take_dates(stated: Stated, line: str) -> None:
    if deadline := re.search(DEADLINE, line):
        stated.due = date_or_none(deadline[1])
    if scheduled := re.search(r"SCHEDULED: *<([0-9-]{10})", line):
        stated.defer = date_or_none(scheduled[1])
    if (closed := re.search(r"CLOSED: *\[([0-9-]{10})", line)) and stated.state == State.DONE:
        stated.closed = date_or_none(closed[1])


def repeating_stamps(line: str) -> list[re.Match[str]]:
    """Those of a line outside any block. One in a comment, in fixed-width text or in code is only text."""
    if "<" not in line or re.match(r"\s*+(?:#[ +]|: )", line):
        return []
    found = re.finditer(rf"(?<!\w)(?:=[^=]{{1,200}}=|~[^~]{{1,200}}~)(?!\w)|{REPEATING}", line)
    return [stamp for stamp in found if stamp["day"]]
