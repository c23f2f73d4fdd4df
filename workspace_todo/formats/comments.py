"""TODO and FIXME comments in code."""

import re
from typing import NamedTuple

WORDS = "TODO|FIXME"
_OPENER = r"<!--|/\*++|\{-|\(\*|\{#|//[/!]?|#++|--++|(?<!;);++|%++|\"\"\"|'''|\.\.(?= )|(?i:rem)(?= )"
_AFTER_CODE = rf"(?:^|(?<=[\s;,(){{}}]))(?P<opener>{_OPENER})"
_INSIDE_A_BLOCK = r"^\s*+(?P<star>[*'\"](?= ))?"
_THE_WORD = rf"[@\\]?(?P<word>{WORDS})\b(?![.-]\w|[/'\"`_])"  # and no name, such as TODO.md
_WHO = r"\s?[(\[](?P<who>[^)\]]{0,60})[)\]]"
_COLON = r"(?P<colon>\s*+[:!–—-]++)"
_COMMENT = rf"(?:{_AFTER_CODE}|{_INSIDE_A_BLOCK})\s*+{_THE_WORD}(?:{_WHO})?{_COLON}?\s*+(?P<text>.*)"
_CLOSER = r"(?:\*/\}?|-->|-\}|\*\)|#\}|\"\"\"|''').*"
_PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".org", ".rst", ".adoc")


class CodeComment(NamedTuple):
    word: str
    text: str
    owner: str | None
    lines: int


def read_comment(path: str, line: str, following: list[str]) -> CodeComment | None:
    """The comment that starts on this line, if one does. `following` are the lines after it."""
    found = re.search(_COMMENT, line)
    if found is None or _is_quoted(line[: found.start()]):
        return None
    opener = found["opener"] or found["star"]
    # In prose `#` makes a heading. With no opener at all, it is a line of a longer comment, or else a name in the code.
    if path.lower().endswith(_PROSE_SUFFIXES) and opener not in ("<!--", "..") and not (opener and found["colon"]):
        return None
    if not opener and not found["colon"]:
        return None
    parts = [re.sub(_CLOSER, "", found["text"])]
    is_open = opener and parts[0] == found["text"] and not line[: found.start()].strip()
    lead = line[: found.start("word")].rstrip(" \t@\\").replace("/**", " *").replace("/*", " *")
    for other in following:
        more = other.removeprefix(lead)
        goes_on = more != other and more[:1].isspace() and not re.search(WORDS, more) and not _is_whole(parts[-1])
        is_code = more.rstrip().endswith((";", "{", ")")) and "(" in more[:25]
        if is_code or not (is_open and goes_on and more.strip()[:1].isalpha()):
            break
        parts.append(re.sub(_CLOSER, "", more))
    who = (found["who"] or "").strip().removeprefix("@")
    is_a_name = re.fullmatch(r"[^\W\d][\w.@-]*", who) is not None
    words = " ".join(parts).split()
    if who and not is_a_name:
        words += f"({who})".split()
    return CodeComment(found["word"], " ".join(words), who if is_a_name else None, len(parts))


def _is_quoted(before: str) -> bool:
    return any(before.count(quote) % 2 for quote in '"`') or (before.count("'") % 2 == 1 and "&'" not in before)


def _is_whole(text: str) -> bool:
    return text.rstrip().endswith((".", "?", "!"))
