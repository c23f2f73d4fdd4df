"""Plain text, in which a line or a short paragraph is a task."""

import re

from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading, kind_of, read_heading
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Blocks, BodyLine, Item, Stated, indent_of, item_at
from workspace_todo.formats.core.vocabulary import is_about_the_file, length_in_words, says_no_work, starts_with_a_verb
from workspace_todo.formats.core.wrapping import goes_on, is_left_hanging
from workspace_todo.formats.inferred.forms import LINE
from workspace_todo.formats.inferred.legend import take_legend
from workspace_todo.formats.inferred.page import MarkdownPage
from workspace_todo.formats.inferred.section_tree import top_of
from workspace_todo.formats.inferred.title_status import read_status
from workspace_todo.formats.markdown.blocks import without_indented_code
from workspace_todo.system.text.encoding import has_undecoded_bytes
from workspace_todo.system.text.letters import is_letter

_SHORTEST_FULL_LINE, _LONGEST_TASK = 50, 400
_TIGHT_DASH = r"\s*+-(?:> ++)?(?=[^\W\d_]{2}|a |~~|[^\x00-\x7f])"
# What people write about the list, or in place of one.
_REMARKS = (
    r"(?:this|these|here|below|the following|see|please see|moved|last updated|updated:|copyright|copying)\b",
    r"(?:nothing|none|empty|tbd|n/a|coming soon|lorem|(?:no|no open|all) (?:tasks|todos?|items)|all done)\b",
    r".{0,80}\b(?:moved to|(?:are|is) (?:now )?tracked)",
    r"(?:to ?-?dos?|tasks|roadmap)(?: list)?[\W_]*$",  # its title
    r"https?://\S+$|<|!?\[[^\]]*\][(:]",  # a link, an image or HTML
)
_SAYS_NO_TASK = rf"(?i)[\W_]*(?:{'|'.join(_REMARKS)})"


def read_as_lines(page: MarkdownPage, bullets: list[Item]) -> tuple[Blocks, list[Item]]:
    """The file as plain text, and its tasks: the entries, and those of `bullets` that stand under none."""
    blocks = without_indented_code(page.lines, page.blocks)
    take_legend(page.lines, blocks)
    headings = {heading.line: heading for heading in blocks.headings if heading.level < LABEL_LEVEL}
    listed = {item.line: item for item in page.blocks.items if item.parent is None}
    prose = set(blocks.prose)
    entries: list[Item] = []
    nested: dict[Item, Item] = {}
    heading: Heading | None = None
    outer: Heading | None = None
    current: Item | None = None
    for number, line in enumerate(page.lines, 1):
        text = line.strip()
        if number in headings:
            heading = outer = headings[number]
            current = None
        elif bullet := listed.get(number):
            if current and (bullet.indent > current.indent or number == current.end + 1):
                nested[bullet], current.end = current, bullet.end
            else:
                current = None
        elif current and number > current.end and text and _belongs_to(current, line, number, in_prose=number in prose):
            _extend(current, number, text)
        elif number in prose and _is_a_label(text):
            heading, current = read_heading(number, number, LABEL_LEVEL, text.strip("*:= "), outer), None
            blocks.headings.append(heading)
        elif number in prose:
            current = item_at(line, number, LINE, _after_a_dash(line), heading)
            read_status(current, blocks.legend)
            entries.append(current)
    blocks.headings = sorted({one.line: one for one in blocks.headings}.values(), key=lambda one: one.line)
    entries = [entry for entry in entries if _is_a_task(entry)]
    if _is_only_prose(entries):
        entries = []
    for bullet, entry in nested.items():
        texts = ((number, page.lines[number - 1].strip()) for number in range(bullet.line, bullet.end + 1))
        entry.body += [BodyLine(number, re.sub(r"^[-*+•] +", "", text), "text") for number, text in texts if text]
    free = [item for item in page.blocks.items if top_of(item) not in nested]
    blocks.items = sorted([*entries, *free], key=lambda item: item.line)
    return blocks, sorted([*entries, *(one for one in bullets if one not in nested)], key=lambda item: item.line)


def _after_a_dash(line: str) -> Stated | None:
    """`-like this` is no bullet to Markdown, but the dash is no part of the title either."""
    dash = re.match(_TIGHT_DASH, line)
    return Stated((dash.end(), len(line.rstrip()))) if dash else None


def _extend(item: Item, number: int, text: str) -> None:
    is_unbroken = number == item.end + 1 and (not item.body or item.body[-1].kind == "wrap")
    if text.startswith(">"):
        item.body.append(BodyLine(number, text[1:].removeprefix(" "), "quote"))
    else:
        item.body.append(BodyLine(number, text, "wrap" if is_unbroken else "quote"))
    item.end = number


def _is_only_prose(items: list[Item]) -> bool:
    """Mostly long paragraphs, or one sentence that asks for nothing."""
    if len(items) == 1 and items[0].text.rstrip("~ ").endswith(".") and not starts_with_a_verb(items[0].text):
        return True
    return 2 * sum(_length_of(item) > _LONGEST_TASK for item in items) > len(items)


def _belongs_to(item: Item, line: str, number: int, *, in_prose: bool) -> bool:
    text = line.strip()
    if indent_of(line) > item.indent:
        return in_prose or text.startswith(">")
    starts_anew = _after_a_dash(line) or read_field(text) or (text[:1].isupper() and starts_with_a_verb(text))
    if number != item.end + 1 or not in_prose or starts_anew:
        return False
    # In a file that starts every task in lower case, that is no sign of a wrapped line.
    first = item.text.removeprefix(STRIKE)
    previous = item.body[-1].text if item.body else item.text
    if len(previous.replace(STRIKE, "")) < _SHORTEST_FULL_LINE:
        return False
    reads_on = text.startswith("(") or (text[:1].islower() and first[:1].isupper()) or is_left_hanging(previous)
    is_a_paragraph = bool(item.body) and item.body[-1].kind == "wrap"
    return is_a_paragraph or (reads_on and goes_on(previous, text))


def _is_a_label(text: str) -> bool:
    """`Short term:`, `== Bugs ==`, `BUGS`, `Done`, or a sentence that leads in to the list."""
    length = length_in_words(text)
    if text.startswith(STRIKE) or (starts_with_a_verb(text) and length > 3):
        return False
    is_framed = text.startswith(("=", "**")) and text.endswith(("=", "**")) and length <= 5
    is_in_capitals = text.isupper() and not has_undecoded_bytes(text)
    is_a_word_or_two = length <= 2 and ": " not in text and (is_in_capitals or kind_of(text) is not None)
    return text.endswith((":", ":**", "-*-")) or is_framed or is_a_word_or_two


def _is_a_task(item: Item) -> bool:
    title = item.heading.title if item.heading else ""
    is_a_remark = is_about_the_file(title) or says_no_work(title)
    has_words = sum(map(is_letter, item.text[:200])) >= 2 and "|" not in item.text[:1]
    return has_words and not is_a_remark and re.match(_SAYS_NO_TASK, item.text[:200]) is None


def _length_of(item: Item) -> int:
    return len(item.text) + sum(len(text) for _, text, kind in item.body if kind == "wrap")
