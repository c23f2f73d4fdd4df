"""TODO and FIXME comments in code."""

import re
from typing import NamedTuple

WORDS = "TODO|FIXME|todo|fixme|Todo|Fixme"
_OPENER = r"<!--|/\*++|\{-|\(\*|\{#|//[/!]?|#++|--++|(?<!;);++|%++|\"\"\"|'''|\.\.(?= )|(?i:rem)(?= )"
_AFTER_CODE = rf"(?:^|(?<=[\s;,(){{}}]))(?P<opener>{_OPENER})"
_INSIDE_A_BLOCK = r"^\s*+(?P<star>[*'\"](?= ))?"
_THE_WORD = rf"(?P<sign>[@\\])?(?P<word>{WORDS})\b(?![.-]\w|[/'\"`_])"  # and no name, such as TODO.md
_WHO = r"\s?[(\[](?P<who>[^)\]]{0,60})[)\]]"
_COLON = r"(?P<colon>\s*+[:!–—-]++)"
_COMMENT = rf"(?:{_AFTER_CODE}|{_INSIDE_A_BLOCK})\s*+{_THE_WORD}(?:{_WHO})?{_COLON}?\s*+(?P<text>.*)"
_ANOTHER = r"TODO|FIXME|(?i:\b(?:todo|fixme):)"
_CLOSER = r"(?:\*/\}?|-->|-\}|\*\)|#\}|\"\"\"|''').*"
_NO_OPERATORS = ("<!--", "/*", "//", "#", "{#", '"""', "'''")
"""The openers that start a comment after code too. There `%`, `;` and `--` may be code themselves."""
_PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".org", ".rst", ".adoc")


class CodeComment(NamedTuple):
    word: str
    text: str
    owner: str | None
    lines: int
    has_an_opener: bool
    is_certain: bool
    """False where its line alone does not tell it from code, as with `TODO: "Not started"`."""


def read_comment(path: str, line: str, following: list[str]) -> CodeComment | None:
    """The comment that starts on this line, if one does. `following` are the lines after it."""
    found = re.search(_COMMENT, line)
    if found is None or _is_quoted(line[: found.start()]):
        return None
    opener = found["opener"] or found["star"]
    # In lower case it is an ordinary word, unless it is a tag of JSDoc or Doxygen, or a colon makes it a label.
    if not (found["word"].isupper() or found["sign"] or (opener and ":" in (found["colon"] or ""))):
        return None
    # In prose `#` makes a heading. With no opener at all, it is a line of a longer comment, or else a name in the code.
    if path.lower().endswith(_PROSE_SUFFIXES) and opener not in ("<!--", "..") and not (opener and found["colon"]):
        return None
    if not (opener or found["colon"] or found["sign"]):
        return None
    parts = [re.sub(_CLOSER, "", found["text"])]
    starts_its_line = not line[: found.start()].strip()
    is_open = opener and parts[0] == found["text"] and starts_its_line
    lead = line[: found.start("word")].rstrip(" \t@\\").replace("/**", " *").replace("/*", " *")
    for other in following:
        more = other.removeprefix(lead)
        goes_on = more != other and more[:1].isspace() and not re.search(_ANOTHER, more) and not _is_whole(parts[-1])
        is_code = more.rstrip().endswith((";", "{", ")")) and "(" in more[:25]
        if is_code or not (is_open and goes_on and more.strip()[:1].isalpha()):
            break
        parts.append(re.sub(_CLOSER, "", more))
    who = (found["who"] or "").strip().removeprefix("@")
    is_a_name = re.fullmatch(r"[^\W\d][\w.@-]*", who) is not None
    words = " ".join(parts).split()
    if who and not is_a_name:
        words += f"({who})".split()
    is_certain = opener is not None and (starts_its_line or opener.startswith(_NO_OPERATORS))
    owner = who if is_a_name else None
    return CodeComment(found["word"].upper(), " ".join(words), owner, len(parts), bool(opener), is_certain)


def lines_in_comments(path: str, text: str) -> set[int] | None:
    """The lines on which one of WORDS stands in a comment or a docstring. None for a language that is not known."""
    from pygments import lexers, token, util  # few repos have a line that needs it

    try:
        lexer = lexers.get_lexer_for_filename(path, stripnl=False)
    except util.ClassNotFound:
        return None
    numbers: set[int] = set()
    number = 1
    for kind, piece in lexer.get_tokens(text):
        if token.is_token_subtype(kind, token.Comment) or kind is token.String.Doc:
            numbers.update(number + n for n, line in enumerate(piece.split("\n")) if re.search(WORDS, line))
        number += piece.count("\n")
    return numbers


def _is_quoted(before: str) -> bool:
    return any(before.count(quote) % 2 for quote in '"`') or (before.count("'") % 2 == 1 and "&'" not in before)


def _is_whole(text: str) -> bool:
    return text.rstrip().endswith((".", "?", "!"))
