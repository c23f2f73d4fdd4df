"""Words in any script: which characters belong to one, and when two spellings are the same."""

import re
from unicodedata import category, normalize

# They stand inside words in Persian, the Indic scripts, Catalan, Japanese, Tibetan and Hebrew.
_JOINERS = "\u200c\u200d\u00b7\u30fb\u0f0b\u05be\u05f3\u05f4"
# Unicode counts these as marks, but they make emoji.
_EMOJI_MARKS = "\ufe0e\ufe0f\u20e3"
_STAND_IN = "ª"


def marks_as_letters(text: str) -> str:
    """The text for a pattern to search, in which `\\w` matches vowel signs and accents too. Offsets stay the same."""
    return text if text.isascii() else re.sub(r"(?<=\w)[^\w\x00-\x7f]++", _with_stand_ins, text)


def is_letter(character: str) -> bool:
    """A byte that did not decode counts, or a title that has no others would be no task."""
    return character.isalpha() or "\udc00" <= character <= "\udcff"


def is_letter_or_digit(character: str) -> bool:
    return character.isalnum() or is_letter(character)


def composed(text: str) -> str:
    """With `é` as one character, whether it was typed as one or as two."""
    if text.isascii():
        return text
    return normalize("NFC", text)


def folded(text: str) -> str:
    """For comparing: letter case, Unicode form and character width make no difference."""
    if text.isascii():
        return text.lower()
    # The Turkish İ folds to an i with a second dot, which nobody types.
    return normalize("NFKC", normalize("NFKC", text).casefold()).replace("i\u0307", "i")


def section_title(typed: str) -> str:
    """People may type a heading with its `#` signs."""
    return " ".join(typed.lstrip("# ").split())


def _with_stand_ins(run: re.Match[str]) -> str:
    for length, character in enumerate(run[0]):
        is_mark = category(character).startswith("M") and character not in _EMOJI_MARKS
        if not is_mark and character not in _JOINERS:
            return _STAND_IN * length + run[0][length:]
    return _STAND_IN * len(run[0])
