"""Which tasks the text of a commit message closes, and which it only mentions.

A closing word counts where it starts a line, a bullet or a sentence, outside quotes and code. Whatever stands before
it in its sentence may deny it, so no such sentence is judged.
"""

import re

_NAME = r"(?<![\w./+-])[\w./+-]*+#[\w./-]*\w"
_MARKED_NAME = rf"[`*]{{0,2}}{_NAME}(?![\w'’])[`*]{{0,2}}"
_GAP = r"[ \t]*+\n?[ \t]*+"  # a line may wrap, but a paragraph ends the list
_BETWEEN_NAMES = rf"(?:{_GAP}(?:,{_GAP}and\b|[,&]|and\b){_GAP}|[ \t]++)"
_CLOSING = (
    r"(?i)(?<![\w/*-])[*_]{0,2}(?P<word>fix(?:e[sd])?|close[sd]?|resolve[sd]?)[*_]{0,2}(?::[*_]{0,2}|(?=\s))"
    rf"{_GAP}(?P<names>{_MARKED_NAME}(?:{_BETWEEN_NAMES}{_MARKED_NAME})*+)"
)
_WITHIN_A_PARAGRAPH = r"(?:(?!\n[ \t]*\n).)"
_QUOTED = "|".join(
    (
        r"^[ \t]*(?P<fence>```|~~~).*?(?:(?P=fence)|\Z)",
        r"<!--.*?(?:-->|\Z)",
        r"^(?: {4}|\t| {0,3}>)[^\n]*",
        # One that is never closed runs to the end of its paragraph.
        rf"(?P<mark>`+|~~|\"){_WITHIN_A_PARAGRAPH}*?(?:(?P=mark)|(?=\n[ \t]*\n)|\Z)",
        rf"[“„«「](?:(?![”“»」]){_WITHIN_A_PARAGRAPH})*.?",
        rf"(?<!\S)['‘](?:(?!['’]\B){_WITHIN_A_PARAGRAPH})*",
    )
)
_BULLET = r" {0,3}(?:[-*+•]|\d+[.)])[ \t]+"
# Neither "e.g." nor "..." ends a sentence.
_END_OF_A_SENTENCE = r"(?<!\b[a-z]\.[a-z])(?<!\.)[.!?][*_)]*\s+\Z"
_MOST_LOOKED_BACK = 200


def names_in(text: str) -> list[str]:
    """Whatever has a `#`, such as `api#3`, `#3` or `owner/api#3`."""
    return re.findall(_NAME, text)


def names_closed_by(text: str) -> list[str]:
    """Those of its names that follow a closing word which counts."""
    if "#" not in text:
        return []
    unquoted = re.sub(_QUOTED, lambda quote: re.sub(r"\S", '"', quote[0]), text, flags=re.DOTALL | re.MULTILINE)
    closed = []
    for match in re.finditer(_CLOSING, text):
        is_quoted = unquoted[match.start("word")] == '"'
        before = text[max(match.start() - _MOST_LOOKED_BACK, 0) : match.start()]
        if not is_quoted and _starts_a_sentence(match["word"], before):
            closed += _names_of_the_list(match["names"], after=text[match.end() : match.end() + _MOST_LOOKED_BACK])
    return closed


def _starts_a_sentence(word: str, before: str) -> bool:
    above, _, line = before.rpartition("\n")
    if re.fullmatch(_BULLET, line) or re.search(_END_OF_A_SENTENCE, before):
        return True
    if line.strip():
        return False
    # A line may start in the middle of a sentence that was wrapped. Then its first word has no capital.
    line_above = above.rpartition("\n")[2].strip()
    return not line_above or word.istitle() or "#" in line_above.split()[-1]


def _names_of_the_list(listed: str, after: str) -> list[str]:
    """A question closes nothing. In "Fixes a#1, a#2 is next", the last name starts another clause."""
    names = names_in(listed)
    if re.match(r"[^.!\n]*\?", after):
        return []
    starts_a_clause = len(names) > 1 and re.match(r"[ \t]+\w", after)
    return names[:-1] if starts_a_clause else names
