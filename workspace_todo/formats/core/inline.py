"""The start of a task's own line: bullet, box and id. And how a title is kept from being read as markup."""

import re

STRIKE = "~~"
DONE_SIGNS = ("x", "X", "✓", "✔", "✅", "☑")
"""What stands in the box of a task that is done."""

ITEM = re.compile(
    r"(?P<indent>[ \t]*+)"
    r"(?:(?P<bullet>[-*+•]|[0-9]{1,9}[.)])(?P<gap>[ \t]++|$|(?=\[.\][ \t])))?"
    r"(?:\[(?P<box>[ \t]*+(?P<sign>[^\s\]]?)\ufe0f?[ \t]*+)\](?:[ \t]++|$))?"
    r"(?:\*\*#(?P<id>(?:\w++-)?[0-9]{1,18}+(?:\.[0-9]{1,18}+)*+)\*\*[ \t]*+)?"
)
"""Matches the start of any line. A line is a list item if it has a bullet or a box; its text starts at the end."""

_WIDE_SIGN = r"(?![0-9]++\]|\^)[^\s\[\]]{2,4}|(?i:doing|partial|in.progress|blocked|skipped|cancell?ed)"
ITEM_WITH_A_WIDE_BOX = ITEM.pattern.replace(r"[^\s\]]?", _WIDE_SIGN)
"""The same, for a box such as `[WIP]` or `[??]`. That is one only among other boxes, and elsewhere a label."""

NO_ITEM = re.compile(r"(?P<indent>[ \t]*+)(?:(?P<bullet>(?!))(?P<gap>)(?P<box>)(?P<sign>)(?P<id>))?")
"""The same groups for a line that is no item: only its indent matches."""

_ESCAPE = r"^([0-9]{0,9})\\(?=[-+*#>\[<`~_=.)•\\])|(?<=[*`])\\(?=#)|\\(?=\((?:deleted )?[0-9]{4}-)"
# In a file that did not decode, the bullet and the no-break space of Windows must still hide no task.
_UNDECODED_LEAD = "^(?:[-*+ \\t\udca0]|\udc95(?=[ \\t]))++(?:\\[.\\]\udca0)?"


def normalise(line: str) -> str:
    """The line without its ending, with look-alike spaces made plain. Offsets into it hold for the original."""
    line = line.rstrip("\r\n")
    if line.isascii():
        return line
    line = re.sub(_UNDECODED_LEAD, lambda lead: lead[0].replace("\udca0", " ").replace("\udc95", "•"), line)
    return line.replace("\xa0", " ").replace("\u202f", " ")


def unstrike(title: str) -> str:
    """A title that starts with `~~`, without that pair."""
    inner = title[len(STRIKE) :]
    if inner.endswith(STRIKE) and f"{STRIKE} " not in inner.partition(f" {STRIKE}")[0]:
        return inner.removesuffix(STRIKE)
    return inner.replace(STRIKE, "", 1)


def without_last_strike(text: str) -> str:
    """The last line of a title that is struck through, without the `~~` that closes it."""
    return "".join(text.rsplit(STRIKE, 1))


def escape(title: str, *, leads_item: bool) -> str:
    """Backslash whatever would be read as markup. `leads_item` says that only a bullet comes before it."""
    title = re.sub(r"\*\*(?=#[\w.-]++\*\*)", r"**\\", title)
    title = re.sub(r"(?=\((?:deleted )?[0-9]{4}-[0-9]{2}-[0-9]{2}(?:, expires [0-9-]{10})?\)$)", r"\\", title)
    block_start = r"[-+*•](?: |$)|#{1,6}(?: |$)|>|\[ *\S? *\]|<!--|```|[-*_= ]{3,}$"
    if title.startswith(STRIKE) or (leads_item and re.match(block_start, title)):
        return f"\\{title}"
    if leads_item:
        return re.sub(r"^([0-9]{1,9})(?=[.)](?: |$))", r"\1\\", title)
    return title


def escape_code(line: str) -> str:
    """A line of a quoted snippet. ai-todo knows no fences, so an id and a comment still get their backslash."""
    return re.sub(r"(?<=\*\*)(?=#[\w.-]++\*\*)|^(?=<!--)", r"\\", line)


def unescape_code(line: str) -> str:
    return re.sub(r"(?<=\*\*)\\(?=#)|^\\(?=<!--)", "", line) if "\\" in line else line


def unescape(text: str) -> str:
    return re.sub(_ESCAPE, lambda match: match[1] or "", text) if "\\" in text else text
